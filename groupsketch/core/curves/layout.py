"""Shapes as flat arrays: the form in which motion, rasterizers and exporters read them."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import chain
from typing import Self

import numpy as np
from numpy.typing import NDArray

from groupsketch.core.curves.geometry import Floats, Ints, ranks_within
from groupsketch.core.document.sketch import Shape


@dataclass(frozen=True, eq=False)
class Layout:
    """The P points of S shapes, C contours and N cubics, shape after shape."""

    rest: Floats  # [P, 2] the points as drawn
    shape_start: Ints  # [S + 1] shape s owns points shape_start[s]:shape_start[s + 1]
    contour_start: Ints  # [C + 1] likewise
    contour_shape: Ints  # [C]
    contour_closed: NDArray[np.bool_]  # [C]
    cubic_points: Ints  # [N, 4] indices of each cubic's control points
    cubic_contour: Ints  # [N]

    @classmethod
    def of(cls, shapes: Sequence[Shape]) -> Self:
        contours = [contour for shape in shapes for contour in shape.contours]
        sizes = np.array([len(contour.points) // 2 for contour in contours], dtype=np.int64)
        per_shape = np.array([len(shape.contours) for shape in shapes], dtype=np.int64)
        contour_start = np.concatenate([[0], np.cumsum(sizes)])
        cubic_contour = np.repeat(np.arange(len(contours)), sizes // 3)
        first_points = contour_start[cubic_contour] + 3 * ranks_within(sizes // 3)
        coordinates = chain.from_iterable(contour.points for contour in contours)
        return cls(
            rest=np.fromiter(coordinates, dtype=float).reshape(-1, 2),
            shape_start=contour_start[np.concatenate([[0], np.cumsum(per_shape)])],
            contour_start=contour_start,
            contour_shape=np.repeat(np.arange(len(shapes)), per_shape),
            contour_closed=np.array([contour.closed for contour in contours], dtype=bool),
            cubic_points=first_points[:, None] + np.arange(4),
            cubic_contour=cubic_contour,
        )

    @property
    def cubics(self) -> Floats:
        """[N, 4, 2] as drawn."""
        return self.rest[self.cubic_points]

    @property
    def cubic_shape(self) -> Ints:
        return self.contour_shape[self.cubic_contour]

    @property
    def point_shape(self) -> Ints:
        return np.repeat(np.arange(len(self.shape_start) - 1), np.diff(self.shape_start))

    def points_in(self, shapes: Sequence[int]) -> slice | Ints:
        """Those of these shapes, which are in order. A slice if it can be, which copies nothing."""
        if shapes[-1] - shapes[0] == len(shapes) - 1:
            return slice(self.shape_start[shapes[0]], self.shape_start[shapes[-1] + 1])
        counts = np.diff(self.shape_start)[shapes]
        return np.repeat(self.shape_start[shapes], counts) + ranks_within(counts)

    def points_of(self, shape: int) -> slice:
        return slice(self.shape_start[shape], self.shape_start[shape + 1])
