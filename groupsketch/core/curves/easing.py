"""How far along a move is, for each fraction of its time."""

from collections.abc import Callable

import numpy as np
from numpy.typing import ArrayLike

from groupsketch.core.curves.geometry import Floats
from groupsketch.core.values import Ease


def smoothstep(values: ArrayLike) -> Floats:
    u = np.clip(np.asarray(values, dtype=float), 0, 1)
    return u * u * (3 - 2 * u)


def _anticipate(u: Floats) -> Floats:
    """Draws back by about a tenth, then eases into its end."""
    return smoothstep(u) - 10 * u**2 * (1 - u) ** 3


def _bounce(u: Floats) -> Floats:
    """A fall, and two rebounds under the same gravity."""
    landings = np.array([1, 1.9, 2.3])
    time = u * landings[-1]
    hop = np.minimum(np.searchsorted(landings, time), len(landings) - 1)
    take_offs = np.array([-1, *landings[:-1]])
    return 1 - (time - take_offs[hop]) * (landings[hop] - time)


EASINGS: dict[Ease, Callable[[Floats], Floats]] = {
    "linear": lambda u: u,
    "in": lambda u: u * u,
    "out": lambda u: u * (2 - u),
    "in-out": smoothstep,
    "anticipate": _anticipate,
    "overshoot": lambda u: 1 - _anticipate(1 - u),
    "bounce": _bounce,
    "hold": np.floor,
}
