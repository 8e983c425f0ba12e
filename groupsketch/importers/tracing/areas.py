"""Coloured areas as fills of a few flat colours."""

import numpy as np
from scipy import ndimage
from skimage.measure import find_contours

from groupsketch.core.geometry import Floats, Ints
from groupsketch.core.sketch import Fill
from groupsketch.importers.marks import Curve, Mark, hex_colour
from groupsketch.importers.smoothing import smooth_curve
from groupsketch.importers.tracing.ink import Ink
from groupsketch.importers.tracing.masks import (
    Mask,
    grown,
    pieces,
    pieces_holding,
    shrunk,
    spread_from,
)
from groupsketch.importers.tracing.palette import nearest, palette_of
from groupsketch.importers.tracing.sheet import Sheet

MAX_FILLS = 120
MAX_COLOURS = 12
MAX_HOLES = 30
COLOUR_SPREAD = 0.24
TOLERANCE = 1.8
CORNER_DEGREES = 55
STEP = 2  # areas are traced at every second pixel
SMALLEST_PATCH = 40  # cells


def trace_areas(sheet: Sheet, ink: Ink) -> list[Mark]:
    """The largest first, so that each tucks under its smaller neighbours and no seam shows."""
    cells = np.s_[..., ::STEP, ::STEP]
    areas = ink.areas[cells]
    if not areas.any():
        return []
    bare = shrunk(areas, 1) & ~grown(ink.lines, 2)[cells]
    colours = spread_from(sheet.colours[cells], bare if bare.any() else areas)
    patches = _patches(colours, areas)
    boxes, sizes = ndimage.find_objects(patches), np.bincount(patches.ravel())
    marks = []
    for number, box in enumerate(boxes, 1):
        if not sizes[number]:
            continue
        window = tuple(slice(max(side.start - 3, 0), side.stop + 3) for side in box)
        own, later = patches[window] == number, patches[window] > number
        region = own | (later & (grown(own, 2) | ndimage.binary_fill_holes(own)))
        colour = np.median(colours[:, window[0], window[1]][:, own], axis=1)
        fill = Fill(colour=hex_colour(sheet.true_colour(colour)), rule="evenodd")
        if curves := _outlines(region, (window[1].start, window[0].start)):
            marks.append(Mark(curves, fill=fill))
    return marks


def _patches(colours: Floats, areas: Mask) -> Ints:
    """Connected patches of one colour, numbered from 1 by falling size."""
    # The grain of crayon is averaged away. Flat colour has none, and keeps its sharp edges.
    grain = np.median(np.abs(colours - np.roll(colours, 1, axis=2)).max(axis=0)[areas])
    blur = 2 if grain > 0.004 else 0
    smooth = ndimage.gaussian_filter(colours, (0, blur, blur), truncate=2.5)
    # Where two colours meet, the blend would pass for a third.
    slope = ndimage.morphological_gradient(smooth, (1, 3, 3)).max(axis=0)[areas]
    smooth = smooth[:, areas].T
    level = smooth[slope <= max(np.percentile(slope, 70), 0.06)]
    palette = palette_of(level, COLOUR_SPREAD if blur else COLOUR_SPREAD / 3, MAX_COLOURS)
    owner = np.full(areas.shape, -1)
    owner[areas] = nearest(smooth, palette)
    patches = np.zeros(areas.shape, int)
    for index in range(len(palette)):
        labels = pieces(grown(shrunk(owner == index, 2 if blur else 1), 2 if blur else 1))
        patches += np.where(labels > 0, labels + patches.max(), 0)
    large = np.bincount(patches.ravel()) >= SMALLEST_PATCH * (2 if blur else 0.5)
    patches *= large[patches]
    # What no patch has claimed goes to the nearest one. An area with none is a patch itself.
    lonely = pieces(areas & ~pieces_holding(areas, patches > 0, 1))
    patches += np.where(lonely > 0, lonely + patches.max(), 0)
    sizes = np.bincount(patches.ravel())
    order = 1 + np.argsort(-sizes[1:], kind="stable")[:MAX_FILLS]
    rank = np.zeros(len(sizes), int)
    rank[order] = np.arange(1, len(order) + 1)
    patches = rank[patches]
    return spread_from(patches, patches > 0) * pieces_holding(areas, patches > 0, 1)


def _outlines(region: Mask, corner: tuple[int, int]) -> list[Curve]:
    soft = ndimage.gaussian_filter(np.pad(region, 3).astype(np.float32), 1.2)
    rings = sorted(find_contours(soft, 0.5), key=len, reverse=True)[: MAX_HOLES + 1]
    return [
        smooth_curve((ring[:, ::-1] - 3 + corner) * STEP + 0.5, TOLERANCE, CORNER_DEGREES)
        for ring in rings
        if len(ring) > 14
    ]
