"""A value over time, in as few keys as straight interpolation needs."""

from dataclasses import dataclass
from typing import Self

import numpy as np

from groupsketch.core.curves.geometry import Floats
from groupsketch.motion.keys.reduction import linear_key_frames


@dataclass(frozen=True, eq=False)
class Track:
    frames: list[int]  # [K] from 0. After the last, the value holds.
    values: Floats  # [K, ...]

    @classmethod
    def through(cls, values: Floats, tolerance: float) -> Self:
        """Keys that give every one of the frames' values [F, ...] within the tolerance."""
        frames = linear_key_frames(values, tolerance)
        return cls(frames, values[frames])

    @property
    def still(self) -> bool:
        return len(self.frames) == 1

    def columns(self, *columns: int) -> Self:
        """Those of its values [K, N]. It is still if they do not change."""
        values = self.values[:, columns]
        if np.allclose(values, values[0]):
            return type(self)([0], values[:1])
        return type(self)(self.frames, values)

    def times(self, factor: float) -> Self:
        return type(self)(self.frames, self.values * factor)
