"""The shapes' control points at every frame: what players and exporters read."""

from dataclasses import dataclass, replace
from itertools import zip_longest
from typing import Self

import numpy as np
from numpy.typing import ArrayLike

from groupsketch.core.curves.geometry import Floats
from groupsketch.core.curves.layout import Layout
from groupsketch.core.document.sketch import Shape, Stage

# Begins the id of a shape that stands for the paper, and hides what passes behind a group.
BACKING_PREFIX = "backing:"


@dataclass(frozen=True, eq=False)
class Animation:
    stage: Stage
    shapes: tuple[Shape, ...]  # all that is painted, in paint order
    layout: Layout  # of those shapes
    shape_groups: tuple[str | None, ...]  # [S] each shape's group id
    points: Floats  # [F, P, 2] float32, in stage units
    opacity: Floats  # [F, S] multiplies the stroke's and the fill's own
    width_scale: Floats  # [F, S] multiplies the stroke's width
    fps: float
    cyclic: bool = False  # the last frame leads into the first
    shape_parts: tuple[str | None, ...] = ()  # [S] each shape's limb id, if any figure is cut

    @property
    def frames(self) -> int:
        return len(self.points)

    @property
    def seconds(self) -> float:
        return self.frames / self.fps

    @property
    def period(self) -> int | None:
        return self.frames if self.cyclic else None

    @property
    def shape_owners(self) -> list[tuple[str | None, str | None]]:
        """[S] each shape's group and part."""
        return list(zip_longest(self.shape_groups, self.shape_parts))

    def at(self, times: ArrayLike) -> Self:
        """The animation at these frame numbers, which may fall between frames."""
        return replace(
            self,
            points=self.between(self.points, times),
            opacity=self.between(self.opacity, times),
            width_scale=self.between(self.width_scale, times),
        )

    def between(self, values: Floats, times: ArrayLike) -> Floats:
        """Values [F, ...] that go with its frames, blended at these frame numbers."""
        moments = np.atleast_1d(np.asarray(times, dtype=float))
        before = np.floor(moments).astype(int)
        blend = (moments - before).astype(np.float32)
        mode = "wrap" if self.cyclic else "clip"
        first, second = (values.take(before + step, axis=0, mode=mode) for step in (0, 1))  # type: ignore[call-overload]
        return first + (second - first) * blend.reshape(-1, *[1] * (values.ndim - 1))

    def even_times(self, count: int) -> Floats:
        """`count` frame numbers spread over the whole animation, from frame 0."""
        if self.cyclic:
            return np.linspace(0, self.frames, count, endpoint=False)
        return np.linspace(0, self.frames - 1, count)
