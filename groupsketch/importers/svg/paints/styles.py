"""An element's fill and stroke as ours."""

import math
from collections.abc import Sequence
from functools import lru_cache

from groupsketch.core.colours import hex_colour
from groupsketch.core.curves.geometry import cubic_lengths
from groupsketch.core.document.sketch import Fill, Stroke
from groupsketch.importers.marks import Curve, all_cubics
from groupsketch.importers.svg.context import Context
from groupsketch.importers.svg.losses import Loss, Losses
from groupsketch.importers.svg.paints.colours import Rgba
from groupsketch.importers.svg.syntax.units import fraction, length, lengths

MAX_STRETCH = 1.3
MAX_DASHES = 32
_MANNER = ("opacity", "linecap", "linejoin", "miterlimit")


def fill_of(colour: Rgba, context: Context) -> Fill | None:
    return _fill(colour, context.keyword("fill-opacity")[:40], context.keyword("fill-rule")[:40])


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
    scale = 1.0
    if node.get("vector-effect") != "non-scaling-stroke":
        scale = context.scale
        # The sum of a matrix's squares over its determinant is r + 1 / r, for a stretch of r.
        (a, c, _), (b, d, _), _ = context.matrix.tolist()
        if a * a + b * b + c * c + d * d > (MAX_STRETCH + 1 / MAX_STRETCH) * scale * scale:
            losses.add(Loss.STRETCHED_STROKE)
    manner = (style.get(f"stroke-{name}", "")[:40] for name in _MANNER)
    stroke = _solid_stroke(colour, stroke_width(context) * scale, *manner)
    dashes = lengths(style.get("stroke-dasharray", "")[:999], context.port[0], context.em)
    if not (stroke and sum(dashes) > 0 and min(dashes) >= 0):
        return stroke
    if (stated := length(node.get("pathlength"))) > 0:
        scale *= cubic_lengths(all_cubics(curves)[0]).sum() / stated
    return stroke.changed(
        dashes=[_short(dash * scale) for dash in dashes[:MAX_DASHES]],
        dash_offset=_short(context.x(style.get("stroke-dashoffset", "")) * scale),
    )


@lru_cache(maxsize=256)
def _solid_stroke(
    colour: Rgba, width: float, opacity: str, cap: str, join: str, miter_limit: str
) -> Stroke | None:
    if not (width > 0 and (strength := round(colour[3] * fraction(opacity), 4))):
        return None
    stroke = {
        "colour": hex_colour(colour[:3]),
        "opacity": strength,
        "width": _short(width),
        "cap": cap.lower() if cap.lower() in ("round", "square") else "butt",
        "join": join.lower() if join.lower() in ("round", "bevel") else "miter",
        "miter_limit": min(max(length(miter_limit, 4), 1), 1000),
    }
    return Stroke.checked(stroke, "The drawing has a stroke that is out of range")


def _short(value: float) -> float:
    return float(f"{value:.5g}")
