"""Soft shading as a stack of faint fills, like the contour lines of a hill.

Every player can paint those, and they bend with their group, which is not true of a blur filter.
"""

import math
from itertools import islice

import numpy as np
from skimage.measure import find_contours

from groupsketch.core.curves.geometry import Floats
from groupsketch.core.document.sketch import Fill
from groupsketch.importers.marks import Mark
from groupsketch.importers.smoothing import smooth_curves

ALPHA_STEP = 0.03  # between two layers, unless that takes too many
MOST_LAYERS = 32
FAINTEST = 0.01
TOLERANCE_CELLS = 0.15
CORNER_DEGREES = 50


def shading(alpha: Floats, colour: str, most_layers: int = MOST_LAYERS) -> list[Mark]:
    """Fills that add up to `alpha` [H, W], measured in its cells from its top-left corner."""
    if (peak := float(alpha.max())) < FAINTEST:
        return []
    count = min(math.ceil(peak / ALPHA_STEP), most_layers, MOST_LAYERS)
    # Shading that reaches the border stops exactly there.
    padded, size = np.pad(np.pad(alpha, 1, "edge"), 1), alpha.shape[::-1]
    levels = [find_contours(padded, (layer + 0.5) * peak / count) for layer in range(count)]
    runs = [(ring[:, ::-1] - 1.5).clip(0, size) for rings in levels for ring in rings]
    curves = iter(smooth_curves(runs, TOLERANCE_CELLS, CORNER_DEGREES))
    marks, reached = [], 0.0
    for layer, rings in enumerate(levels, 1):
        # In whole 255ths, as it will be painted, so that rounding does not add up.
        opacity = round(255 * (layer * peak / count - reached) / (1 - reached)) / 255
        reached += opacity * (1 - reached)
        fill = Fill(colour=colour, opacity=round(opacity, 4), rule="evenodd")
        marks.append(Mark(list(islice(curves, len(rings))), fill=fill, whole=True))
    return marks
