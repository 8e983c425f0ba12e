"""A drag recorded while the animation plays, reduced to a few keys."""

from collections.abc import Sequence

import numpy as np
from numpy.typing import ArrayLike

from groupsketch.core.curves.geometry import Floats
from groupsketch.core.document.groups import Key
from groupsketch.motion.keys.interpolation import interpolate_poses
from groupsketch.motion.keys.reduction import spline_key_frames


def keys_from_recording(
    frames: Sequence[float], offsets: ArrayLike, tolerance: float
) -> list[tuple[int, float, float]]:
    """Frames and offsets whose smooth path keeps to the recording, in place and in time.

    The first and last recorded frames are always among them, except frame 0, which takes no key.
    """
    times = np.asarray(frames, dtype=float)
    order = np.argsort(times, kind="stable")
    first, last = round(times.min()), round(times.max())
    ticks = np.arange(first, last + 1, dtype=float)
    recorded = np.asarray(offsets, dtype=float)[order]
    path = np.stack([np.interp(ticks, times[order], axis) for axis in recorded.T], axis=1)

    def picks(chosen: list[int]) -> list[tuple[int, float, float]]:
        return [(first + row, *path[row].tolist()) for row in chosen if first + row > 0]

    def misses(chosen: list[int]) -> Floats:
        keys = [Key(frame=frame, x=x, y=y, path="smooth") for frame, x, y in picks(chosen)]
        return np.linalg.norm(interpolate_poses(keys, ticks)[:, :2] - path, axis=1)

    return picks(spline_key_frames(misses, sorted({0, last - first}), tolerance))
