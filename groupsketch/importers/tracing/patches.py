"""Pixels as a stack of flat patches, by VTracer's hierarchical clustering."""

import io
import re
from collections.abc import Iterator
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
import vtracer
from PIL import Image

from groupsketch.core.colours import rgb_of
from groupsketch.core.curves.geometry import Floats, Ints
from groupsketch.importers.tracing.masks import Mask

SPECKLE_PX = 4  # the side of the smallest patch
GRAIN_CONTRAST = 0.2  # of a channel's range. A patch that differs more is from another pen.
COLOUR_STEP = 16  # of 255: the least difference between a patch and the one beneath
# A patch's worth is its area times its squared contrast, over the cost of its outline.
LEAST_WORTHS = 0.008 * 1.5 ** np.arange(16)
PATCH_COST_PX = 40  # what any patch costs, as a length of outline

_PATH = re.compile(r'd="([^"]+)" fill="(#\w{6})" transform="translate\(([^,]+),([^)]+)\)"')
_SEPARATORS = str.maketrans("LZ,", "   ")


@dataclass
class Patch:
    colour: Floats
    box: tuple[slice, slice]
    inside: Mask  # within its box, with all that is stacked on it
    base: int  # the patch whose grain it is, or itself where the pen changes


class _Cluster(NamedTuple):
    colour: Floats
    box: tuple[slice, slice]
    inside: Mask
    seed: tuple[int, int]  # the row and column of one of its pixels
    cost: int  # as a length of outline


def patches_of(colours: Floats, mask: Mask, budget: float) -> tuple[list[Patch], Ints]:
    """The patches, lowest first, and the top one at each pixel or -1. `colours` is [3, H, W].

    The faintest are left out until the rest cost no more than `budget`, a length of outline.
    """
    clusters = list(_clusters(colours, mask))
    for least_worth in LEAST_WORTHS:
        patches, top_patch, cost = _worthwhile(clusters, mask.shape, least_worth)
        if cost <= budget:
            break
    # Each now stands for the fainter ones on it too, so it takes the mean of what it shows.
    bins, count = top_patch.ravel() + 1, len(patches) + 1
    sums = np.array([np.bincount(bins, plane.ravel(), count)[1:] for plane in colours]).T
    for patch, total, area in zip(patches, sums, np.bincount(bins, None, count)[1:], strict=True):
        if area:
            patch.colour = total / area
    return patches, top_patch


def _worthwhile(
    clusters: list[_Cluster], size: tuple[int, ...], least_worth: float
) -> tuple[list[Patch], Ints, int]:
    patches: list[Patch] = []
    top_patch, total_cost = np.full(size, -1, np.int32), 0
    for colour, box, inside, seed, cost in clusters:
        base, contrast = len(patches), 1.0
        if top_patch[seed] >= 0:
            beneath = patches[top_patch[seed]]
            contrast = np.abs(beneath.colour - colour).max()
            if np.abs(patches[beneath.base].colour - colour).max() < GRAIN_CONTRAST:
                base = beneath.base
        if np.count_nonzero(inside) * contrast**2 >= least_worth * cost:
            top_patch[box][inside] = len(patches)
            patches.append(Patch(colour, box, inside, base))
            total_cost += cost
    return patches, top_patch, total_cost


def _clusters(colours: Floats, mask: Mask) -> Iterator[_Cluster]:
    if not mask.any():
        return
    planes = np.concatenate([colours.clip(0, 1), mask[None]]) * mask
    # VTracer heeds clear pixels only if it meets enough of them, as it does in a clear border.
    pixels = np.pad(np.rint(255 * planes).astype(np.uint8), ((0, 0), (1, 1), (1, 1)))
    file = io.BytesIO()
    Image.fromarray(np.moveaxis(pixels, 0, 2)).save(file, "PNG", compress_level=0)
    # Its own splines take five times the points of a least-squares fit.
    svg = vtracer.convert_raw_image_to_svg(
        file.getvalue(),
        "png",
        mode="none",
        filter_speckle=SPECKLE_PX,
        color_precision=6,
        layer_difference=COLOUR_STEP,
    )
    for path, colour, x, y in _PATH.findall(svg):
        parts = path.translate(_SEPARATORS).split("M")[1:]
        shift = np.array([int(x), int(y)]) - 1
        polygons = [np.array(part.split(), int).reshape(-1, 2) + shift for part in parts]
        yield _filled(polygons, rgb_of(colour))


def _filled(polygons: list[Ints], colour: Floats) -> _Cluster:
    """From polygons that run along the sides of pixels."""
    starts = np.concatenate(polygons)
    ends = np.concatenate([part for polygon in polygons for part in (polygon[1:], polygon[:1])])
    (left, top), (right, bottom) = starts.min(axis=0), starts.max(axis=0)
    # By the even-odd rule, each end of an upright side switches all below it and to its right.
    upright = starts[:, 0] == ends[:, 0]
    x, y = np.concatenate([starts[upright], ends[upright]]).T
    switches = np.zeros((bottom - top + 1, right - left + 1), bool)
    np.logical_xor.at(switches, (y - top, x - left), True)
    inside = np.logical_xor.accumulate(np.logical_xor.accumulate(switches), axis=1)[:-1, :-1]
    cost = PATCH_COST_PX + int(np.abs(ends - starts).sum())
    seed = top, left + int(inside[0].argmax())
    return _Cluster(colour, np.s_[top:bottom, left:right], inside, seed, cost)
