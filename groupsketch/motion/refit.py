"""Moving curves by moving points that lie on them."""

from collections.abc import Callable

import numpy as np

from groupsketch.core.curves.geometry import Floats, Ints, at_thirds, bernstein

_TO_CONTROL = np.linalg.inv(bernstein(np.linspace(0, 1, 4)))


def moved_curves(move: Callable[[Floats], Floats], control: Floats, cubics: Ints) -> Floats:
    """[F, P, 2]: control points whose cubics pass through the moved curve at their thirds.

    A handle may lie far from its curve, on another limb, so it cannot simply be moved itself.
    """
    # Point by point, so that picking points copies whole rows.
    moved = move(at_thirds(control, cubics)).swapaxes(0, 1).copy()
    corners = moved[cubics].reshape(len(cubics), 4, 2 * moved.shape[1])
    handles = _TO_CONTROL[1:3].astype(moved.dtype) @ corners
    moved[cubics[:, 1:3]] = handles.reshape(len(cubics), 2, *moved.shape[1:])
    return moved.swapaxes(0, 1)
