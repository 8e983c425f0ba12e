"""Moving curves by moving points that lie on them."""

from collections.abc import Callable

import numpy as np

from groupsketch.core.geometry import Floats, Ints, bernstein

_TO_CURVE = bernstein(np.linspace(0, 1, 4))
_TO_CONTROL = np.linalg.inv(_TO_CURVE)


def moved_curves(move: Callable[[Floats], Floats], control: Floats, cubics: Ints) -> Floats:
    """[F, P, 2]: control points whose cubics pass through the moved curve at their thirds.

    A handle may lie far from its curve, on another limb, so it cannot simply be moved itself.
    """
    on_curve = control.copy()
    on_curve[cubics[:, 1:3]] = _TO_CURVE[1:3] @ control[cubics]
    moved = move(on_curve)
    corners = [moved[:, cubics[:, corner]] for corner in range(4)]
    for handle in (1, 2):
        weights = _TO_CONTROL[handle].astype(moved.dtype)
        moved[:, cubics[:, handle]] = sum(w * c for w, c in zip(weights, corners, strict=True))
    return moved
