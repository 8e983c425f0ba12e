"""Coloured pixels as fills, stacked as a printer would: light inks first, and outlines last.

VTracer often puts the outlines at the bottom, as one dark silhouette, which would show wherever a
figure is cut. So its patches are stacked anew, and each is trapped: spread a little under its later
neighbours, so that no seam opens. An edge gets points only as far as it can be seen.
"""

from collections.abc import Iterator
from itertools import islice

import numpy as np
from scipy import ndimage
from skimage.measure import find_contours

from groupsketch.core.colours import hex_colour
from groupsketch.core.curves.geometry import Floats, Ints
from groupsketch.core.document.sketch import Fill
from groupsketch.importers.marks import Mark
from groupsketch.importers.smoothing import smooth_curves
from groupsketch.importers.tracing.masks import Mask, grown, shrunk, spread_from
from groupsketch.importers.tracing.patches import Patch, patches_of

LUMA = np.array([0.3, 0.5, 0.2], np.float32)
BLUR_PX = 2  # how far an edge's colours mix
EDGE_CONTRAST = 0.2  # of a channel's range. Less is shading or grain, and is not sharpened.
OUTLINE_BUDGET_PX = 130_000  # for one figure: it keeps even crayon within a link
TRAP_PX = 3
BORDER_PX = TRAP_PX + 3  # round a patch, to work in
# An edge may be off by this many pixels over its contrast, within the range below.
EDGE_ERROR_PX = 0.3
TOLERANCE_RANGE_PX = (0.6, 2.0)
SMOOTHING_TOLERANCES, SMOOTHING_SHARE = 1.5, 0.1  # and at most that share of a ring
SHORTEST_RING_PX = 10
CORNER_DEGREES = 75

Outline = tuple[Floats, Floats]  # a closed run of points, and how far off each may be


def trace_areas(colours: Floats, covered: Mask, strokes: Mask | None = None) -> list[Mark]:
    """The pixels of `covered`, in paint order. `strokes` are lines that will be drawn over them."""
    if not covered.any():
        return []
    [box] = ndimage.find_objects(grown(covered, BLUR_PX).astype(int))
    colours, covered = colours[:, box[0], box[1]], covered[box]
    if strokes is not None:
        # Such an area was found loosely, so its rim is paper, and its strokes are not its colour.
        bare = shrunk(covered, TRAP_PX) & ~grown(strokes[box], BLUR_PX)
        colours = spread_from(colours, bare)
    patches, top_patch = patches_of(_sharpened(colours, covered), covered, OUTLINE_BUDGET_PX)
    fills = [fill for fill in _restacked(patches, top_patch) if fill[1]]
    outlines = [outline for _, own in fills for outline in own]
    corner = np.array([box[1].start, box[0].start])
    runs = [points + corner for points, _ in outlines]
    curves = iter(smooth_curves(runs, [tolerances for _, tolerances in outlines], CORNER_DEGREES))
    return [
        Mark(list(islice(curves, len(own))), fill=Fill(colour=hex_colour(rgb)))
        for rgb, own in fills
    ]


def _sharpened(colours: Floats, covered: Mask) -> Floats:
    """Toggle contrast (Kramer and Bruckner, 1975), or each blurred edge would be a third colour."""
    luma = np.tensordot(LUMA, colours, 1)
    # A pixel's place rides in the low bits of its luma, so a filter tells where its extreme is.
    ranked = np.rint(255 * luma) * luma.size + np.arange(luma.size).reshape(luma.shape)
    darkest, lightest = (
        colours.reshape(3, -1)[:, extreme(ranked, 3).astype(int) % luma.size]
        for extreme in (ndimage.minimum_filter, ndimage.maximum_filter)
    )
    to_dark, to_light = (np.square(colours - end).sum(axis=0) for end in (darkest, lightest))
    is_edge = np.abs(lightest - darkest).max(axis=0) > EDGE_CONTRAST
    sharp = np.where(is_edge, np.where(to_dark < to_light, darkest, lightest), colours)
    # The rim is mixed with paper, so it takes the colour from within.
    core = shrunk(covered, 1)
    return spread_from(sharp, core | (covered & ~grown(core, BLUR_PX)))


def _restacked(patches: list[Patch], top_patch: Ints) -> Iterator[tuple[Floats, list[Outline]]]:
    """Each fill's colour and outlines, in paint order."""
    if not patches:
        return
    colours = np.array([patch.colour for patch in patches])
    bases = np.array([patch.base for patch in patches])
    order = np.lexsort((bases, -(colours @ LUMA)[bases]))
    # Paper comes last in these tables, where -1 finds it. It is unlike every colour.
    turns = np.append(np.argsort(order), -1)
    colours = np.vstack([colours, np.full(3, np.inf)])
    top_patch = np.pad(top_patch, BORDER_PX, constant_values=-1)
    # An undercoat in the commonest colour closes the pinholes where loose edges meet.
    commonest = np.bincount(bases[top_patch[top_patch >= 0]]).argmax()
    if len(set(bases)) > 1:
        undercoat = shrunk(top_patch >= 0, TRAP_PX)
        yield colours[commonest], _outlines(undercoat, np.zeros(undercoat.shape), (0, 0))
    for index in order:
        patch = patches[index]
        rows, columns = (slice(side.start, side.stop + 2 * BORDER_PX) for side in patch.box)
        shown = top_patch[rows, columns]
        own, earlier = shown == index, turns[shown] < turns[index]
        hidden = ~grown(earlier, 1)
        stacked = np.pad(patch.inside, BORDER_PX) & (bases[shown] == patch.base) & ~earlier
        region = stacked | (grown(own, TRAP_PX) & hidden)
        region |= _hidden_holes(region, earlier)
        contrast = np.minimum(np.abs(colours - patch.colour).max(axis=1), 1)[shown] * earlier
        contrast = ndimage.maximum_filter(contrast, 3)
        yield patch.colour, _outlines(region, contrast, (columns.start, rows.start))


def _hidden_holes(region: Mask, earlier: Mask) -> Mask:
    """The holes that later fills cover whole."""
    holes = ndimage.label(~region)[0]
    is_hidden = np.bincount(holes[earlier], minlength=holes.max() + 1) == 0
    is_hidden[holes[0, 0]] = False
    return is_hidden[holes]


def _outlines(region: Mask, contrast: Floats, corner: tuple[int, int]) -> list[Outline]:
    outlines = []
    for ring in find_contours(region, 0.5, fully_connected="high"):
        if len(ring) > SHORTEST_RING_PX:
            seen = np.maximum(contrast[tuple(ring[:-1].astype(int).T)], 1e-3)
            tolerances = np.clip(EDGE_ERROR_PX / seen, *TOLERANCE_RANGE_PX)
            points = _steadied(ring[:-1, ::-1], tolerances.mean()) + corner + 0.5 - BORDER_PX
            # Starting at the far end, where there may well be a corner, saves a cubic.
            start = np.square(points - points.mean(axis=0)).sum(axis=1).argmax()
            turn = (start + np.arange(len(ring))) % len(points)
            outlines.append((points[turn], tolerances[turn]))
    return outlines


def _steadied(ring: Floats, tolerance: float) -> Floats:
    """Without the staircase of pixels. Smoothing the residue too keeps a ring from shrinking."""
    sigma = min(1 + SMOOTHING_TOLERANCES * tolerance, SMOOTHING_SHARE * len(ring))
    steady = ndimage.gaussian_filter1d(ring, sigma, axis=0, mode="wrap")
    return steady + ndimage.gaussian_filter1d(ring - steady, sigma, axis=0, mode="wrap")
