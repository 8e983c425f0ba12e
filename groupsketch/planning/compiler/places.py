"""The points that a story names, and where they are at each frame."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from typing import Self

import numpy as np
import shapely

from groupsketch.core.curves.geometry import Floats, sample_cubics, transform
from groupsketch.core.curves.layout import Layout
from groupsketch.core.document.sketch import Shape, Stage
from groupsketch.core.document.story import GRID
from groupsketch.motion.hierarchy import Track

_EDGE_DEPTH = 0.03  # of the size: ink this near to the outermost counts as the same edge


def grid_unit(stage: Stage) -> float:
    return stage.long_side / GRID


def ink_of(shapes: Sequence[Shape]) -> Floats:
    """[N, 2] points along the curves."""
    return sample_cubics(Layout.of(shapes).cubics, 9).reshape(-1, 2)


def centre_of(points: Floats) -> Floats:
    return (points.min(axis=-2) + points.max(axis=-2)) / 2


def outline_of(shapes: Sequence[Shape]) -> Floats:
    """[N, 2] the corners of their convex hull."""
    return shapely.get_coordinates(shapely.linestrings(ink_of(shapes)).convex_hull)


@dataclass(frozen=True, eq=False)
class Place:
    """A point or an outline of the drawing, which moves with `group` if it has one."""

    group: str | None
    points: Floats  # [N, 2]
    side: tuple[int, int] | None = None  # on the stage: a spinning ball's bottom stays below
    limb: str | None = None  # it is this limb's tip

    @classmethod
    def point(cls, group: str | None, point: Iterable[float], limb: str | None = None) -> Self:
        return cls(group, np.array([list(point)], dtype=float), limb=limb)

    @property
    def is_whole(self) -> bool:
        return self.side is None and len(self.points) > 1

    @property
    def drawn(self) -> Floats:
        return _edge(self.points, self.side) if self.side else centre_of(self.points)

    def path(self, tracks: Mapping[str, Track], frames: int) -> Floats:
        """[F, 2] on the stage."""
        if self.group is None:
            return np.tile(self.drawn, (frames, 1))
        track = tracks[self.group]
        if self.limb is not None:
            return track.limbs[self.limb].tip[:frames].astype(float)
        if len(self.points) == 1:
            return track.move(self.points)[:frames, 0].astype(float)
        # An outline is taken as rigid, or every stride would shake what aims at it.
        if self.side is None:
            return transform(track.matrix[:frames], self.drawn[None])[:, 0]
        return _edge(transform(track.matrix[:frames], self.points), self.side)


def _edge(points: Floats, side: tuple[int, int]) -> Floats:
    """[..., 2]: a tip where the outline is pointed, and the middle of the edge where it is flat."""
    outward, along = np.array(side), np.abs(side[::-1])
    height, position = points @ outward, points @ along
    top = height.max(axis=-1, keepdims=True)
    # Ink counts for less the deeper it lies, so the point cannot leap as the outline turns.
    size = np.ptp(points, axis=-2).max(axis=-1, keepdims=True) + 1e-9
    penalty = size * ((top - height) / (_EDGE_DEPTH * size)) ** 2 / 2
    middle = ((position - penalty).max(axis=-1) + (position + penalty).min(axis=-1)) / 2
    return top * outward + middle[..., None] * along
