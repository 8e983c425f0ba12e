"""Points as complex numbers x + iy, in which a turn is one multiplication."""

import numpy as np
from numpy.typing import ArrayLike, NDArray

from groupsketch.core.geometry import Floats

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
