"""A group's drawing, measured once for all that moves it."""

import hashlib
from collections.abc import Sequence
from functools import cached_property

import numpy as np

from groupsketch.core.curves.geometry import Floats, bounds, cubic_lengths, sample_cubics
from groupsketch.core.curves.layout import Layout
from groupsketch.core.document.sketch import Shape
from groupsketch.rig.cache import cached_within
from groupsketch.rig.plane import Complexes, to_complex

SMALLEST_SIZE = 1e-3  # stage units
INK_SAMPLES = 5  # on each cubic
BYTES_PER_CUBIC = 500  # with the shapes that it is cached by
CACHE_BYTES = 100_000_000


class RestGeometry:
    """Bodies with the same curves are equal, so that costly results about them can be cached."""

    def __init__(self, cubics: Floats) -> None:
        self.cubics = cubics if len(cubics) else np.zeros((1, 4, 2))
        self.low, self.high = bounds(self.cubics)
        self.centre = (self.low + self.high) / 2
        self.width, self.height = np.maximum(self.high - self.low, SMALLEST_SIZE).tolist()
        self.nbytes = BYTES_PER_CUBIC * len(self.cubics)
        self.size = max(self.width, self.height)

    @staticmethod
    def of(shapes: Sequence[Shape]) -> "RestGeometry":
        return _measured(tuple(shapes))

    @cached_property
    def _digest(self) -> bytes:
        return hashlib.sha256(self.cubics.tobytes()).digest()

    def __hash__(self) -> int:
        return hash(self._digest)

    def __eq__(self, other: object) -> bool:
        return isinstance(other, RestGeometry) and self._digest == other._digest

    @property
    def base(self) -> Floats:
        """The middle of its lower edge, on which it stands."""
        return np.array([self.centre[0], self.high[1]])

    @cached_property
    def length(self) -> float:
        """Of all its curves."""
        return float(cubic_lengths(self.cubics).sum())

    @cached_property
    def ink(self) -> Complexes:
        """Points along its curves, from its centre."""
        return to_complex(sample_cubics(self.cubics, INK_SAMPLES) - self.centre)

    @cached_property
    def elongation(self) -> complex:
        """Its length is 0 for a disc and 1 for a line. Its angle is twice the long axis's."""
        weights = np.repeat(cubic_lengths(self.cubics)[:, None] + 1e-12, INK_SAMPLES, axis=1)
        spread = self.ink - np.average(self.ink, weights=weights)
        return complex((weights * spread**2).sum() / ((weights * abs(spread) ** 2).sum() + 1e-18))

    @property
    def axis(self) -> complex:
        """The unit direction in which it is longest, pointing right."""
        return complex(np.exp(0.5j * np.angle(self.elongation)))


@cached_within(CACHE_BYTES)
def _measured(shapes: tuple[Shape, ...]) -> RestGeometry:
    return RestGeometry(Layout.of(shapes).cubics)
