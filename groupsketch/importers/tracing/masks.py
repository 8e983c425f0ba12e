"""Operations on boolean pictures, in forms whose cost does not grow with the radius."""

import numpy as np
from numpy.typing import NDArray
from scipy import ndimage

from groupsketch.core.curves.geometry import Floats, Ints

Mask = NDArray[np.bool_]

OUTLINE_PER_PIXEL = 0.75  # its length for each pixel along it, over all directions


def share_around(mask: Mask, radius: int) -> Floats:
    return ndimage.uniform_filter(mask.astype(np.float32), 2 * radius + 1)


def grown(mask: Mask, radius: int) -> Mask:
    return ndimage.maximum_filter(mask, 2 * radius + 1)


def shrunk(mask: Mask, radius: int) -> Mask:
    return ndimage.minimum_filter(mask, 2 * radius + 1)


def typical_width(mask: Mask) -> float:
    """Of the lines in it: twice its area over the length of its outline."""
    return float(2 * mask.sum() / max(OUTLINE_PER_PIXEL * (mask & ~shrunk(mask, 1)).sum(), 1))


def pieces(mask: Mask) -> Ints:
    return ndimage.label(mask, np.ones((3, 3)))[0]


def pieces_holding(mask: Mask, seeds: Mask, least: float) -> Mask:
    """The connected pieces with at least this many pixels of `seeds`."""
    labels = pieces(mask)
    kept = np.bincount(labels[seeds], minlength=labels.max() + 1) >= least
    kept[0] = False
    return kept[labels]


def without_pinholes(mask: Mask, area: float) -> Mask:
    labels = ndimage.label(~mask)[0]
    return mask | (np.bincount(labels.ravel()) < area)[labels]


def spread_from(values: np.ndarray, known: Mask) -> np.ndarray:
    """Every pixel takes the value of the nearest known one."""
    if known.all() or not known.any():
        return values
    nearest = ndimage.distance_transform_edt(~known, return_distances=False, return_indices=True)
    return values[..., nearest[0], nearest[1]]


def rim(shape: tuple[int, ...], width: int) -> Mask:
    band = np.ones(shape, bool)
    band[width:-width, width:-width] = False
    return band
