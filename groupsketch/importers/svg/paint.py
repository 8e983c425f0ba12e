"""An element's fill and stroke as ours."""

import math
from collections.abc import Sequence
from functools import lru_cache

from groupsketch.core.geometry import cubic_lengths
from groupsketch.core.sketch import Fill, Stroke
from groupsketch.importers.marks import Curve, all_cubics, hex_colour
from groupsketch.importers.svg.colours import Rgba
from groupsketch.importers.svg.context import Context
from groupsketch.importers.svg.losses import Loss, Losses
from groupsketch.importers.svg.units import fraction, length, lengths

MAX_STRETCH = 1.3
MAX_DASHES = 32


def fill_of(colour: Rgba, context: Context) -> Fill | None:
    return _fill(colour, context.style.get("fill-opacity", ""), context.keyword("fill-rule"))


@lru_cache(maxsize=256)
def _fill(colour: Rgba, opacity: str, rule: str) -> Fill | None:
    if not (strength := round(colour[3] * fraction(opacity), 4)):
        return None
    return Fill(
        colour=hex_colour(colour[:3]),
        opacity=strength,
        rule="evenodd" if rule == "evenodd" else "nonzero",
    )


def stroke_width(context: Context) -> float:
    """In the element's own coordinates."""
    diagonal = math.hypot(*context.port) / math.sqrt(2)
    return length(context.style.get("stroke-width", ""), 1, diagonal, context.em)


def stroke_of(
    colour: Rgba, curves: Sequence[Curve], context: Context, losses: Losses
) -> Stroke | None:
    if not colour[3]:
        return None
    node, style = context.trail[-1], context.style
    scales = node.get("vector-effect") != "non-scaling-stroke"
    scale = context.scale if scales else 1
    width = stroke_width(context) * scale
    opacity = round(colour[3] * fraction(style.get("stroke-opacity", "")), 4)
    if not (width > 0 and opacity):
        return None
    # The sum of a matrix's squares over its determinant is r + 1 / r, for a stretch of r.
    squares = float((context.matrix[:2, :2] ** 2).sum())
    if scales and squares > (MAX_STRETCH + 1 / MAX_STRETCH) * scale * scale:
        losses.add(Loss.STRETCHED_STROKE)
    cap, join = context.keyword("stroke-linecap"), context.keyword("stroke-linejoin")
    stroke = {
        "colour": hex_colour(colour[:3]),
        "opacity": opacity,
        "width": _short(width),
        "cap": cap if cap in ("round", "square") else "butt",
        "join": join if join in ("round", "bevel") else "miter",
        "miter_limit": min(max(length(style.get("stroke-miterlimit", ""), 4), 1), 1000),
    }
    dashes = lengths(style.get("stroke-dasharray", "")[:999], context.port[0], context.em)
    if sum(dashes) > 0 and min(dashes) >= 0:
        if (stated := length(node.get("pathlength"))) > 0:
            scale *= cubic_lengths(all_cubics(curves)[0]).sum() / stated
        stroke["dashes"] = [_short(dash * scale) for dash in dashes[:MAX_DASHES]]
        stroke["dash_offset"] = _short(context.x(style.get("stroke-dashoffset", "")) * scale)
    return Stroke.checked(stroke, "The drawing has a stroke that is out of range")


def _short(value: float) -> float:
    return float(f"{value:.5g}")
