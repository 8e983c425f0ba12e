"""A `linearGradient` or `radialGradient` as ours, on the stage."""

import math
from itertools import product
from typing import NamedTuple

import numpy as np

from groupsketch.core.colours import hex_colour
from groupsketch.core.curves.geometry import Floats, transform
from groupsketch.core.document.sketch import MAX_STOPS, Gradient, Stop
from groupsketch.core.limits import MAX_COORDINATE
from groupsketch.importers.svg.context import Context
from groupsketch.importers.svg.losses import Loss, Losses
from groupsketch.importers.svg.paints.colours import BLACK, CLEAR, Rgba, colour_in
from groupsketch.importers.svg.syntax.node import Node
from groupsketch.importers.svg.syntax.units import (
    fraction,
    length,
    parse_transform,
    placement,
    unit_box,
)

FURTHEST_FOCUS = 0.99  # of the radius
_SAMPLES: Floats = np.array(list(product(np.linspace(0, 1, 7), repeat=2)))  # over the unit square


class Ink(NamedTuple):
    colour: Rgba  # a gradient's mean colour, at full strength
    gradient: Gradient | None = None


def gradient_ink(node: Node, box: Floats, context: Context, losses: Losses) -> Ink:
    """For a shape with this box in its own coordinates. What does not vary is a plain colour."""
    stops = _stops(node, context)
    if not len(stops):
        return Ink(CLEAR)
    is_radial = node.tag == "radialgradient"
    matrix, focus, inner = _geometry(node, box, context)
    is_sound = (np.abs(context.matrix @ matrix) < MAX_COORDINATE).all()
    if not (is_sound and abs(np.linalg.det(matrix)) > 1e-18 and np.ptp(stops[:, 1:], axis=0).any()):
        return Ink(tuple(stops[-1, 1:].tolist()))
    stops[:, 0] = inner + (1 - inner) * stops[:, 0]
    points = transform(np.linalg.inv(matrix) @ unit_box(box), _SAMPLES)
    along = np.hypot(*points.T) if is_radial else points[:, 0]
    if (spread := node.get("spreadmethod")) in ("repeat", "reflect"):
        first, last = 0 if is_radial else math.floor(along.min()), math.floor(along.max()) + 1
        if (turns := last - first) * len(stops) > MAX_STOPS:
            losses.add(Loss.GRADIENT)
            return Ink(_mean(stops, np.linspace(0, 1, len(_SAMPLES))))
        stops, along = _unrolled(stops, range(first, last), spread), (along - first) / turns
        # A circle grows about its focus, which therefore keeps its place within it.
        shift = np.multiply(focus, 1 - turns)
        matrix = matrix @ placement(first + shift[0], shift[1], turns, turns)
    gradient = Gradient(
        kind="radial" if is_radial else "linear",
        stops=tuple(
            Stop(offset=round(offset, 4), colour=hex_colour(rgb), opacity=round(alpha, 4))
            for offset, *rgb, alpha in stops.tolist()
        ),
        matrix=(1, 0, 0, 1, 0, 0),
        focus=focus,
    )
    return Ink((*_mean(stops, along)[:3], 1), gradient.moved(context.matrix @ matrix))


def _stops(gradient: Node, context: Context) -> Floats:
    """[N, 5] offset, red, green, blue and alpha."""
    stops = [child for child in gradient.children if child.tag == "stop"]
    if len(stops) > MAX_STOPS:
        stops = [stops[round(at)] for at in np.linspace(0, len(stops) - 1, MAX_STOPS)]
    colours = np.reshape(
        [colour_in(it.get("stop-color"), context) or BLACK for it in stops], (-1, 4)
    )
    offsets = np.maximum.accumulate([fraction(stop.get("offset", "0")) for stop in stops])
    alphas = colours[:, 3] * [fraction(stop.get("stop-opacity")) for stop in stops]
    return np.column_stack([offsets, colours[:, :3], alphas]).astype(float)


def _geometry(
    gradient: Node, box: Floats, context: Context
) -> tuple[Floats, tuple[float, float], float]:
    """The affine from the unit gradient to the shape's coordinates, the focus and its radius."""
    matrix, (width, height) = parse_transform(gradient.get("gradienttransform")), context.port
    if gradient.get("gradientunits").lower() != "userspaceonuse":
        matrix, width, height = unit_box(box) @ matrix, 1, 1

    def point(x: str, y: str, default: complex) -> complex:
        across = length(gradient.get(x), default.real, width)
        return complex(across, length(gradient.get(y), default.imag, height))

    focus, inner = 0j, 0.0
    if gradient.tag == "radialgradient":
        diagonal = math.hypot(width, height) / math.sqrt(2)
        origin = point("cx", "cy", complex(width, height) / 2)
        axis = complex(max(length(gradient.get("r"), diagonal / 2, diagonal), 0))
        if axis:
            focus = (point("fx", "fy", origin) - origin) / axis
            focus *= min(1, FURTHEST_FOCUS / (abs(focus) or 1))
            inner = min(max(length(gradient.get("fr"), 0, diagonal) / axis.real, 0), 1)
    else:
        origin = point("x1", "y1", 0j)
        axis = point("x2", "y2", complex(width)) - origin
    own = np.array(
        [[axis.real, -axis.imag, origin.real], [axis.imag, axis.real, origin.imag], [0, 0, 1]]
    )
    return matrix @ own, (round(focus.real, 4), round(focus.imag, 4)), inner


def _unrolled(stops: Floats, turns: range, spread: str) -> Floats:
    """All its repeats in one run, since neither a canvas nor Lottie can repeat."""
    mirrored = np.column_stack([1 - stops[:, 0], stops[:, 1:]])[::-1]
    runs = [mirrored if spread == "reflect" and turn % 2 else stops for turn in turns]
    unrolled = np.concatenate(runs)
    unrolled[:, 0] = (unrolled[:, 0] + np.repeat(range(len(turns)), len(stops))) / len(turns)
    return unrolled


def _mean(stops: Floats, along: Floats) -> Rgba:
    samples = np.stack([np.interp(along, stops[:, 0], part) for part in stops[:, 1:].T], axis=1)
    rgb = np.average(samples[:, :3], axis=0, weights=samples[:, 3] + 1e-9)
    return (*rgb.tolist(), float(samples[:, 3].mean()))
