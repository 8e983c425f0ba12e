"""The area that a drawing encloses, on a grid."""

from functools import cached_property

import numpy as np
from numpy.typing import ArrayLike, NDArray
from scipy import ndimage

from groupsketch.core.curves.geometry import Floats, Ints, sample_evenly
from groupsketch.rig.cache import cached_within
from groupsketch.rig.rest_geometry import RestGeometry

Mask = NDArray[np.bool_]

# Of the body's size: sketched outlines leave gaps this wide, and legs are further apart.
GAP = 0.035
CACHE_BYTES = 50_000_000


class Silhouette:
    """Cells are numbered row by row, and `cell` is a cell's side in stage units."""

    def __init__(self, body: RestGeometry, cells: int) -> None:
        self.cell = body.size / cells
        gap = GAP * cells
        margin = int(gap) + 3
        self.origin = body.low - margin * self.cell
        columns, rows = np.ceil((body.high - body.low) / self.cell).astype(int) + 2 * margin + 1
        self.ink = np.zeros((rows, columns), dtype=bool)
        self.ink.flat[self.cell_at(sample_evenly(body.cubics, self.cell / 2)[0])] = True
        enclosed = self.ink | _surrounded(dilated(self.ink, 1), gap)
        self.mask: Mask = ndimage.binary_fill_holes(closed(enclosed, gap / 2) | self.ink)
        self.nbytes = body.cubics.nbytes + 10 * self.ink.size

    def cell_at(self, points: ArrayLike) -> Ints:
        """The nearest cell to each point."""
        column, row = np.rint((np.asarray(points) - self.origin) / self.cell).astype(int).T
        return np.ravel_multi_index((row, column), self.ink.shape, mode="clip")

    def point_at(self, cells: ArrayLike) -> Floats:
        row, column = np.unravel_index(np.asarray(cells), self.ink.shape)
        return np.stack([column, row], axis=-1) * self.cell + self.origin

    def sample(self, field: Floats, points: Floats) -> Floats:
        """A value for each cell, read smoothly at any points."""
        places = ((points - self.origin) / self.cell).T[::-1]
        return ndimage.map_coordinates(
            field.reshape(self.ink.shape), places, order=1, mode="nearest"
        )

    @cached_property
    def thickness(self) -> Floats:
        """Each cell's distance from the outside, in cells."""
        return ndimage.distance_transform_edt(self.mask).ravel()


@cached_within(CACHE_BYTES)
def silhouette_of(body: RestGeometry, cells: int = 96) -> Silhouette:
    return Silhouette(body, cells)


def dilated(mask: Mask, radius: float) -> Mask:
    return ndimage.distance_transform_edt(~mask) <= radius if mask.any() else mask


def closed(mask: Mask, radius: float) -> Mask:
    return ~dilated(~dilated(mask, radius), radius)


def opened(mask: Mask, radius: float) -> Mask:
    return dilated(~dilated(~mask, radius), radius)


def _surrounded(ink: Mask, gap: float) -> Mask:
    """Cells that see ink in all eight directions: the inside of an outline that has gaps."""
    rows, columns = np.indices(ink.shape)
    boxed_in = _between(ink) & _between(ink.T).T
    result = boxed_in.copy()
    for diagonals in (columns + rows, columns - rows + len(ink) - 1):
        sheared = np.zeros((len(ink), sum(ink.shape)), dtype=bool)
        sheared[rows, diagonals] = ink
        result &= _between(sheared)[rows, diagonals]
    # Each gap throws a streak across the inside, and chance leaves slivers outside.
    return closed(opened(result, 2), 1.5 * gap) & (boxed_in | closed(result, gap))


def _between(ink: Mask) -> Mask:
    """Cells with ink both above and below."""
    return np.logical_or.accumulate(ink) & np.logical_or.accumulate(ink[::-1])[::-1]
