"""Where a gradient lies once its shape has moved.

It follows the affine that best takes the shape's points from where they are drawn to where they
are, so whatever moves points moves gradients. The stage's twin is `stage/gradients.js`.
"""

import numpy as np

from groupsketch.core.curves.geometry import Floats, affine
from groupsketch.core.document.sketch import Paint, Stroke

# Against shear, so that a straight line, which says nothing of its other axis, turns as a whole.
_RIDGE = 1e-6
_TINY = 1e-12


def fitted_affines(rest: Floats, points: Floats) -> Floats:
    """[F, 3, 3] by least squares, from `rest` [P, 2] to `points` [F, P, 2]."""
    source, targets = rest.mean(axis=0), points.mean(axis=1, dtype=float)
    # In complex numbers, the linear part takes z to turn * z + shear * conj(z).
    z, w = (rest - source) @ (1, 1j), (points - targets[:, None]) @ (1, 1j)
    spread, skew = np.vdot(z, z).real + _TINY, (z * z).sum()
    along, across = w @ z.conj() + _TINY, w @ z
    shear = (across - along * skew / spread) / (spread * (1 + _RIDGE) - abs(skew) ** 2 / spread)
    turn = (along - shear * skew.conjugate()) / spread
    columns = np.stack([turn + shear, 1j * (turn - shear)], axis=1)
    return affine(np.stack([columns.real, columns.imag], axis=1), source, targets)


def gradient_poses(paint: Paint, rest: Floats, points: Floats) -> Floats:
    """[F, 7] x, y, degrees, x radius, y radius, and the focus within the unit circle.

    That is the unit gradient scaled, turned and shifted, which every format can say. Only a radial
    fill has two radii: players cannot stretch a stroke's paint without stretching the stroke.
    """
    assert paint.gradient
    matrices = fitted_affines(rest, points) @ paint.gradient.affine
    (a, c, x), (b, d, y), _ = matrices.transpose(1, 2, 0)
    if paint.gradient.kind == "linear":
        # Its axis is square to the lines of one colour, even if those have been sheared.
        level = c + 1j * d
        axis = -1j * level * (a * d - b * c) / (np.abs(level) ** 2 + _TINY)
        angle, radii = np.unwrap(np.angle(axis)), np.stack([np.abs(axis)] * 2)
    else:
        # The singular value decomposition of a 2 x 2 matrix, in closed form.
        turn, shear = ((a + d) + 1j * (b - c)) / 2, ((a - d) + 1j * (b + c)) / 2
        is_round = np.minimum(np.abs(turn), np.abs(shear)) < 1e-4 * np.abs(turn + shear)
        angle = np.unwrap(np.angle(turn * shear) * ~is_round) / 2
        radii = np.abs([np.abs(turn) + np.abs(shear), np.abs(turn) - np.abs(shear)])
    radii = np.maximum(radii, 1e-6)
    focus = (matrices[:, :2, :2] @ paint.gradient.focus) @ (1, 1j) * np.exp(-1j * angle)
    focus_x, focus_y = focus.real / radii[0], focus.imag / radii[1]
    if isinstance(paint, Stroke):
        radii[:] = np.sqrt(radii.prod(axis=0))
    return np.stack([x, y, np.degrees(angle), *radii, focus_x, focus_y], axis=1)
