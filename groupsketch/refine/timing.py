"""Matrices over sampled moments, which need not be evenly spaced. A loop has a `period`."""

import numpy as np
from scipy.interpolate import CubicSpline

from groupsketch.core.geometry import Floats

_DENSE = 24


def resampling(known: Floats, wanted: Floats, period: float | None) -> Floats:
    """[len(wanted), len(known)]: a spline through values at the known moments."""
    identity = np.eye(len(known))
    if period is None:
        return CubicSpline(known, identity)(wanted)
    closed = np.vstack([identity, identity[:1]])
    return CubicSpline([*known, period], closed, bc_type="periodic")(wanted)


def second_differences(times: Floats, period: float | None) -> Floats:
    """[K or K - 2, K]: the change of speed at each moment.

    Few moments are far apart, so the same motion differs more between them: that is evened out.
    """
    identity = np.eye(len(times)) * min(len(times) / _DENSE, 1) ** 2
    if period is not None:
        identity = identity[[-1, *range(len(times)), 0]]
        times = np.array([times[-1] - period, *times, period])
    gaps = np.diff(times)
    return np.diff(np.diff(identity, axis=0) * (gaps.mean() / gaps[:, None]), axis=0)
