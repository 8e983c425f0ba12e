"""A picture that is one part of a drawing. It keeps its look, so its light is not evened out."""

from contextlib import suppress

import numpy as np
from PIL import Image

from groupsketch.core.colours import hex_colour
from groupsketch.importers.marks import Mark
from groupsketch.importers.tracing.areas import trace_areas
from groupsketch.importers.tracing.lines import NotLineArtError
from groupsketch.importers.tracing.masks import pieces_holding, rim
from groupsketch.importers.tracing.shading import shading
from groupsketch.importers.tracing.tracer import LONG_SIDE, trace_marks

WHITE = 0.94
PAPER_SHARE = 0.9  # of the rim. If that much is white, the picture is a drawing on paper.
LINE_ART_SHARE = 0.15  # the most of a line drawing that is ink
SOFT_SHARE = 0.5  # of what shows. If more is see-through, the picture is a shadow or a glow.
ROUGH_STEP = 0.06  # between two neighbouring pixels
MOST_ROUGH_PIXELS = 80_000
FAINTEST, SOLID = 0.02, 0.9  # alphas
MOST_ZOOM = 2  # enlarged further, its blurred edges would be traced as bands
SHADING_SIDE_PX = 120


def trace_inset(picture: Image.Image, long_side: int) -> list[Mark]:
    """Marks in the picture's own pixels, traced at `long_side`."""
    planes = _planes(picture, long_side)
    rough = (np.abs(np.diff(planes)).max(axis=0) > ROUGH_STEP).sum()
    if rough > MOST_ROUGH_PIXELS:  # each would start a cluster, and few would be kept
        planes = _planes(picture, int(max(planes.shape) * (MOST_ROUGH_PIXELS / rough) ** 0.5))
    colours, alpha = planes[:3], planes[3]
    shown, border = alpha > FAINTEST, rim(alpha.shape, 1)
    if not shown.any():
        return []
    is_white = (colours.min(axis=0) > WHITE) & (alpha > 0.5)
    covered = alpha > 0.5
    if is_white[border].mean() > PAPER_SHARE:
        covered &= ~pieces_holding(is_white, border, 1)
        is_line_art = (~is_white).mean() < LINE_ART_SHARE
    else:
        is_line_art = covered.mean() < LINE_ART_SHARE and not is_white.any()
    if is_line_art and long_side > LONG_SIDE / 2:
        with suppress(NotLineArtError):
            return trace_marks(picture).marks
    if (alpha[shown] < SOLID).mean() > SOFT_SHARE and not is_line_art:
        colour = hex_colour(np.average(colours, (1, 2), alpha))
        alpha = _planes(picture, min(long_side, SHADING_SIDE_PX))[3]
        marks = shading(alpha, colour)
    else:
        marks = trace_areas(colours, covered)
    matrix = np.diag([picture.width / alpha.shape[1], picture.height / alpha.shape[0], 1])
    return [mark.moved(matrix) for mark in marks]


def _planes(picture: Image.Image, long_side: int) -> np.ndarray:
    """[4, H, W] from 0 to 1."""
    zoom = min(long_side / max(picture.size), MOST_ZOOM)
    width, height = (max(1, round(zoom * side)) for side in picture.size)
    pixels = np.asarray(picture.convert("RGBA").resize((width, height), Image.Resampling.BILINEAR))
    return np.moveaxis(pixels, 2, 0).astype(np.float32, order="C") / 255
