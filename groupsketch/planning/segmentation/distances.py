"""How near the shapes of a drawing lie to each other, at a cost that their number cannot raise."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Self

import numpy as np
import shapely

from groupsketch.core.curves.geometry import Floats, Ints, sample_cubics
from groupsketch.core.curves.layout import Layout
from groupsketch.core.document.sketch import Shape

MAX_UNITS = 320
_SAMPLES_IN_ALL = 2400
_FEWEST_SAMPLES, _MOST_SAMPLES = 12, 64


@dataclass(frozen=True, eq=False)
class DistanceMatrix:
    """Between U units in paint order. A unit is a shape, or in a crowd several with like bounds.

    Distances are fractions of the drawing's long side.
    """

    unit_of: Ints  # [S]
    first_shape: Ints  # [U]
    samples: Floats  # [U, K, 2] evenly along each unit's curves
    mean: Floats  # [U, U] from the row's curves to the column's, on average
    gap: Floats  # [U, U] where the two come closest

    @classmethod
    def of(cls, shapes: Sequence[Shape], owners: Ints | None = None) -> Self:
        """Shapes with different `owners` never share a unit."""
        layout = Layout.of(shapes)
        curves = sample_cubics(layout.cubics, 9)
        low, high = curves.min(axis=(0, 1)), curves.max(axis=(0, 1))
        curves = (curves - low) / max((high - low).max(), 1e-9)
        first_cubic = np.searchsorted(layout.cubic_shape, np.arange(len(shapes)))
        boxes = np.hstack([
            np.minimum.reduceat(curves.min(axis=1), first_cubic),
            np.maximum.reduceat(curves.max(axis=1), first_cubic),
        ])  # fmt: skip
        unit_of, first_shape = _units(boxes, np.zeros(len(shapes)) if owners is None else owners)
        samples = _even_samples(curves, unit_of[layout.cubic_shape], len(first_shape))
        distances = _distances(samples)
        flat = samples.reshape(-1, 2)
        for unit, shape in enumerate(first_shape):
            # An eye belongs with the head around it, however far it is from the outline.
            if shapes[shape].fill or shapes[shape].contours[0].closed:
                outline = curves[layout.cubic_contour == layout.cubic_contour[first_cubic[shape]]]
                inside = shapely.contains_xy(shapely.Polygon(outline.reshape(-1, 2)), *flat.T)
                distances[unit, inside.reshape(samples.shape[:2])] = 0
        gap = distances.min(axis=2)
        return cls(unit_of, first_shape, samples, distances.mean(axis=2).T, np.minimum(gap, gap.T))


def _units(boxes: Floats, owners: Floats | Ints) -> tuple[Ints, Ints]:
    cells, cell = np.arange(len(boxes)), 1 / 64
    while cells.max() >= MAX_UNITS:
        digits = np.column_stack([owners - owners.min(), boxes // cell]).astype(np.int64)
        cells = np.unique(np.ravel_multi_index(digits.T, digits.max(0) + 1), return_inverse=True)[1]
        cell *= 1.25
    first = np.unique(cells, return_index=True)[1]
    return first.argsort().argsort()[cells], np.sort(first)


def _even_samples(curves: Floats, cubic_unit: Ints, units: int) -> Floats:
    order = np.argsort(cubic_unit, kind="stable")
    starts = curves[order, :-1].reshape(-1, 2)
    steps = np.diff(curves[order], axis=1).reshape(-1, 2)
    lengths = np.linalg.norm(steps, axis=1) + 1e-7
    along = np.concatenate([[0], np.cumsum(lengths)])
    ends = along[np.searchsorted(cubic_unit[order], np.arange(units + 1)) * (curves.shape[1] - 1)]
    count = np.clip(_SAMPLES_IN_ALL // units, _FEWEST_SAMPLES, _MOST_SAMPLES)
    wanted = ends[:-1, None] + np.diff(ends)[:, None] * np.linspace(1e-3, 1 - 1e-3, count)
    step = np.searchsorted(along, wanted, side="right") - 1
    return starts[step] + steps[step] * ((wanted - along[step]) / lengths[step])[..., None]


def _distances(samples: Floats) -> Floats:
    """[U, U, K]: to the first unit, from each sample of the second."""
    points = samples.astype(np.float32)
    x, y = points.reshape(-1, 2).T.copy()
    squares = [((x - unit[:, :1]) ** 2 + (y - unit[:, 1:]) ** 2).min(axis=0) for unit in points]
    return np.sqrt(squares).reshape(len(points), *points.shape[:2])
