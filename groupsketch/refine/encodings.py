"""The two halves of Frame-aware Positional Encoding, as sines and cosines."""

import numpy as np

from groupsketch.core.curves.geometry import Floats
from groupsketch.refine.layers import WIDTH

_WAVES = WIDTH // 2
_GOLDEN_ANGLE = np.pi * (3 - np.sqrt(5))
_RADIANS_PER_RADIUS = (0.7, 10)  # of the longest and the shortest wave across a group


def point_code(rest: Floats) -> Floats:
    """[G, N, WIDTH] for nodes [G, N, 2].

    It encodes where a point is drawn and not its index, so that neighbours get similar codes.
    """
    centred = rest - rest.mean(axis=1, keepdims=True)
    radius = np.maximum(np.linalg.norm(centred, axis=-1).max(axis=1), 16)
    turns = _GOLDEN_ANGLE * np.arange(_WAVES)
    waves = np.geomspace(*_RADIANS_PER_RADIUS, _WAVES) * np.stack([np.cos(turns), np.sin(turns)])
    return _sines(centred / radius[:, None, None] @ waves)


def frame_code(phases: Floats, cyclic: bool) -> Floats:
    """[K, WIDTH] for moments in 0..1: from a trend over the whole clip to neighbouring frames."""
    cycles = np.geomspace(0.25, max(len(phases) / 2, 1), _WAVES)
    return _sines(2 * np.pi * phases[:, None] * (np.ceil(cycles) if cyclic else cycles))


def _sines(angles: Floats) -> Floats:
    return np.sqrt(2) * np.concatenate([np.sin(angles), np.cos(angles)], axis=-1)
