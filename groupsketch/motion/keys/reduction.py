"""Choosing the few frames that need a key, by the Douglas-Peucker algorithm."""

from collections.abc import Callable, Sequence

import numpy as np

from groupsketch.core.curves.geometry import Floats

# From the frames of two neighbouring keys to the error at each frame from the first to the last.
Misses = Callable[[int, int], Floats]


def key_frames(misses: Misses, required: Sequence[int], tolerance: float) -> list[int]:
    """The `required` frames, which are in order, and the worst between any two until all fit."""
    kept, pending = [required[0]], list(required[:0:-1])
    while pending:
        first, last = kept[-1], pending[-1]
        errors = misses(first, last)[1:-1]
        if errors.max(initial=0) > tolerance:
            pending.append(first + 1 + int(errors.argmax()))
        else:
            kept.append(pending.pop())
    return kept


def linear_key_frames(values: Floats, tolerance: float) -> list[int]:
    """Frames, from 0, between which straight lines give values [F, ...]. The last value holds."""
    rows = values.reshape(len(values), -1)
    if np.abs(rows - rows[0]).max() <= tolerance / 2:
        return [0]

    def misses(first: int, last: int) -> Floats:
        share = np.linspace(0, 1, last - first + 1, dtype=np.float32)[:, None]
        line = rows[first] + share * (rows[last] - rows[first])
        return np.abs(line - rows[first : last + 1]).max(axis=1)

    unsettled = np.flatnonzero(np.abs(rows - rows[-1]).max(axis=1) > tolerance / 100)
    return key_frames(misses, [0, int(unsettled[-1]) + 1], tolerance)


def spline_key_frames(
    misses: Callable[[list[int]], Floats], required: Sequence[int], tolerance: float
) -> list[int]:
    """For curves on which a new key also moves its neighbours' spans, so all are measured anew.

    `misses` takes all the keys' frames, and gives the error at each frame.
    """
    kept = sorted(required)
    while True:
        errors = misses(kept)
        errors[kept] = 0
        if errors.max() <= tolerance:
            return kept
        kept = sorted([*kept, int(errors.argmax())])
