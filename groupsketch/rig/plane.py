"""Points as complex numbers x + iy, in which a turn is one multiplication."""

import numpy as np
from numpy.typing import ArrayLike, NDArray

from groupsketch.core.curves.geometry import Floats

Complexes = NDArray[np.complexfloating]


def to_complex(points: ArrayLike) -> Complexes:
    pairs = np.asarray(points, dtype=float)
    return pairs[..., 0] + 1j * pairs[..., 1]


def to_pairs(points: ArrayLike) -> Floats:
    return np.stack([np.real(points), np.imag(points)], axis=-1)


def turn(radians: Floats) -> Complexes:
    """exp(i radians). In single precision, whose sine and cosine NumPy vectorises."""
    angles = radians.astype(np.float32)
    return np.stack([np.cos(angles), np.sin(angles)], axis=-1).view(np.complex64)[..., 0]


def unit(vectors: ArrayLike) -> Complexes:
    """Directions of length 1. A vector of no length points right."""
    return np.exp(1j * np.angle(np.asarray(vectors)))


def wrapped(radians: ArrayLike) -> Floats:
    """The same angles, between -pi and pi."""
    return (np.asarray(radians) + np.pi) % (2 * np.pi) - np.pi


def nearest_on_segments(points: ArrayLike, starts: ArrayLike, ends: ArrayLike) -> Complexes:
    """The nearest place to each point on each segment. The three broadcast together."""
    steps = np.subtract(ends, starts)
    along = (np.subtract(points, starts) * steps.conj()).real / (abs(steps) ** 2 + 1e-30)
    return starts + steps * along.clip(0, 1)


def along_chain(points: Complexes, joints: Complexes) -> tuple[Floats, Floats]:
    """For points [N]: how far along a polyline the nearest place is, and how far away."""
    nearest = nearest_on_segments(points[:, None], joints[:-1], joints[1:])
    gaps = abs(nearest - points[:, None])
    segment, rows = gaps.argmin(axis=1), np.arange(len(points))
    before = np.append(0, abs(np.diff(joints)).cumsum())
    return before[segment] + abs(nearest[rows, segment] - joints[segment]), gaps[rows, segment]
