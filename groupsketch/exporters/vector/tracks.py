"""A value over time, in as few keys as straight interpolation needs."""

from dataclasses import dataclass
from typing import Self

import numpy as np

from groupsketch.core.geometry import Floats


@dataclass(frozen=True, eq=False)
class Track:
    frames: list[int]  # [K] from 0. After the last, the value holds.
    values: Floats  # [K, ...]

    @classmethod
    def through(cls, values: Floats, tolerance: float) -> Self:
        """Keys that give every one of the frames' values [F, ...] within the tolerance."""
        rows = values.reshape(len(values), -1)
        unsettled = np.flatnonzero(np.abs(rows - rows[-1]).max(axis=1) > tolerance / 100)
        if np.abs(rows - rows[0]).max() <= tolerance / 2:
            return cls([0], values[:1])
        kept, ends = [0], [int(unsettled[-1]) + 1]
        while ends:
            start, end = kept[-1], ends[-1]
            share = np.arange(end - start, dtype=np.float32)[:, None] / (end - start)
            misses = np.abs(rows[start] + share * (rows[end] - rows[start]) - rows[start:end])
            worst = int(misses.argmax()) // rows.shape[1]
            if misses[worst].max() > tolerance:
                ends.append(start + worst)
            else:
                kept.append(ends.pop())
        return cls(kept, values[kept])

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
