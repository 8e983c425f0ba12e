"""Lines of ink as strokes, each with its own width and colour."""

from dataclasses import dataclass

import numpy as np
from scipy import ndimage
from skimage.morphology import skeletonize

from groupsketch.core.colours import hex_colour
from groupsketch.core.curves.geometry import Floats
from groupsketch.core.document.sketch import Stroke
from groupsketch.importers.marks import Mark
from groupsketch.importers.smoothing import smooth_curves
from groupsketch.importers.tracing.ink import Ink
from groupsketch.importers.tracing.palette import nearest, palette_of
from groupsketch.importers.tracing.sheet import Sheet
from groupsketch.importers.tracing.skeleton import long_runs

MAX_SKELETON_PIXELS = 80_000
MAX_INKS = 8
INK_SPREAD = 0.16  # how far apart in RGB, from 0 to 1, the lines of one pen may be
THINNEST_PX = 2.0
TOLERANCE_PX = 1.2
CORNER_DEGREES = 50
PIXEL_BIAS_PX = 0.2  # by which distances between pixel centres overstate a width
SMOOTHING_PX, SMOOTHING_WIDTHS = 1.5, 1 / 6
VOTE_PX = 8  # a line has a say in the palette for each of these in its length


class NotLineArtError(Exception):
    """The picture is texture all over."""


@dataclass(frozen=True)
class Line:
    points: Floats
    width: float
    colour: Floats
    strength: float
    on_area: bool

    @property
    def length(self) -> float:
        return float(np.linalg.norm(np.diff(self.points, axis=0), axis=1).sum())


def find_lines(sheet: Sheet, ink: Ink) -> list[Line]:
    if not ink.lines.any():
        return []
    skeleton = skeletonize(ink.lines)
    if skeleton.sum() > MAX_SKELETON_PIXELS:
        raise NotLineArtError
    radius = ndimage.distance_transform_edt(ink.lines)
    lines = []
    for points in long_runs(skeleton, radius):
        x, y = points.astype(int).T
        strength = ink.strength[y, x]
        # The edges of a line are mixed with paper, so its colour is that of its stronger half.
        core = strength >= np.median(strength)
        colour = sheet.colours[:, y[core], x[core]].mean(axis=1)
        width = max(2 * float(radius[y, x].mean()) - PIXEL_BIAS_PX, THINNEST_PX)
        on_area = bool(ink.areas[y, x].mean() > 0.5)
        lines.append(Line(points, width, colour, float(np.median(strength)), on_area))
    return lines


def strokes_of(lines: list[Line], sheet: Sheet) -> list[Mark]:
    """Lines from one pen get one colour. The lightest are painted first."""
    if not lines:
        return []
    colours = np.array([line.colour for line in lines])
    by_length = np.repeat(colours, [len(line.points) // VOTE_PX + 1 for line in lines], axis=0)
    palette = palette_of(by_length, INK_SPREAD, MAX_INKS)
    inks = palette[nearest(colours, palette)]
    curves = smooth_curves([_steadied(line) + 0.5 for line in lines], TOLERANCE_PX, CORNER_DEGREES)
    strokes = [
        Stroke(colour=hex_colour(sheet.true_colour(ink)), width=round(line.width, 1))
        for line, ink in zip(lines, inks, strict=True)
    ]
    return [Mark([curves[at]], strokes[at]) for at in np.argsort(-inks.sum(axis=1), kind="stable")]


def _steadied(line: Line) -> Floats:
    """Without the staircase of pixels. Its ends stay where they are."""
    points = line.points
    sigma = SMOOTHING_PX + SMOOTHING_WIDTHS * line.width
    steady = ndimage.gaussian_filter1d(points, sigma, axis=0, mode="nearest")
    steady[[0, -1]] = points[[0, -1]]
    return steady
