"""The area that a drawing encloses, on a grid, and distances measured inside it."""

from functools import cached_property

import numpy as np
from numpy.typing import ArrayLike, NDArray
from scipy import ndimage, sparse
from scipy.sparse.csgraph import dijkstra

from groupsketch.core.geometry import Floats, Ints, sample_evenly
from groupsketch.rig.cache import cached_within
from groupsketch.rig.rest_geometry import RestGeometry

Mask = NDArray[np.bool_]

# Of the body's size: sketched outlines leave gaps this wide, and legs are further apart.
GAP = 0.035
GAP_COST = 30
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

    def smoothed(self, field: Floats, cells: float) -> Floats:
        """Blurred within the silhouette, so that values barely leak from one leg to the next."""
        weights = np.where(self.mask, 1, 1e-2)
        blurred = ndimage.gaussian_filter(field.reshape(weights.shape) * weights, cells)
        return (blurred / ndimage.gaussian_filter(weights, cells)).ravel()

    @cached_property
    def thickness(self) -> Floats:
        """Each cell's distance from the outside, in cells."""
        return ndimage.distance_transform_edt(self.mask).ravel()

    @cached_property
    def _nearest_inside(self) -> Ints:
        nearest = ndimage.distance_transform_edt(~self.mask, return_indices=True)[1]
        return np.ravel_multi_index(tuple(nearest), self.mask.shape).ravel()

    def inside_cell(self, point: ArrayLike) -> int:
        return int(self._nearest_inside[self.cell_at(point)])

    @cached_property
    def _direct_steps(self) -> sparse.csr_array:
        return self._steps(np.where(self.mask, 1.0, GAP_COST).ravel())

    def _steps(self, cost: Floats) -> sparse.csr_array:
        cells = np.arange(cost.size, dtype=np.int32).reshape(self.mask.shape)
        pairs = [
            (cells[:, :-1], cells[:, 1:], 1),
            (cells[:-1], cells[1:], 1),
            (cells[:-1, :-1], cells[1:, 1:], np.sqrt(2)),
            (cells[:-1, 1:], cells[1:, :-1], np.sqrt(2)),
        ]
        starts = np.concatenate([start.ravel() for start, _, _ in pairs])
        ends = np.concatenate([end.ravel() for _, end, _ in pairs])
        lengths = np.concatenate([np.full(start.size, length) for start, _, length in pairs])
        steps = sparse.csr_array(
            (lengths * (cost[starts] + cost[ends]) / 2, (starts, ends)), shape=(cost.size,) * 2
        )
        return steps + steps.T

    def routes_from(self, cell: int, central: bool = False) -> "Geodesics":
        """`central` ways keep to the middle of the flesh, like bones."""
        steps = self._steps(1 / (self.thickness + 0.3) ** 2) if central else self._direct_steps
        return Geodesics(*dijkstra(steps, indices=cell, return_predecessors=True))


class Geodesics:
    """The shortest ways from one cell to all others, on which crossing a gap is dear."""

    def __init__(self, distance: Floats, previous: Ints) -> None:
        self.distance = distance
        self._previous = previous

    def to(self, cell: int) -> Ints:
        """The cells on the way, from the start to this one."""
        cells = [cell]
        while self._previous[cells[-1]] >= 0:
            cells.append(int(self._previous[cells[-1]]))
        return np.array(cells[::-1])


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
