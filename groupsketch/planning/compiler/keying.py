"""The few keys, with easing and bends, that play a pose given for every frame."""

from collections.abc import Collection, Iterable
from functools import cache
from itertools import pairwise

import numpy as np

from groupsketch.core.curves.easing import EASINGS
from groupsketch.core.curves.geometry import Floats
from groupsketch.core.document.groups import Key
from groupsketch.core.values import Ease
from groupsketch.motion.keys.reduction import key_frames

_TOLERANCE = 0.35  # grid units
_OPACITY_WEIGHT = 8  # grid units that a full fade counts as
_EASES: tuple[Ease, ...] = ("linear", "in-out", "in", "out", "overshoot", "anticipate", "bounce")
_FIELDS = ("x", "y", "rotation", "scale_x", "scale_y", "opacity")


def keys_for(
    poses: Floats, exact: Iterable[int], radius: float, unit: float, pins: Collection[int] = ()
) -> list[Key]:
    """Poses [F, 6] are met exactly at the `exact` frames, and within a tolerance between them.

    The `pins` get a key whether or not anything moves there.
    """
    weights = np.array([1, 1, np.radians(radius), radius, radius, _OPACITY_WEIGHT * unit]) / unit
    weighted = poses * weights
    changes = np.flatnonzero(abs(np.diff(weighted, axis=0)).max(axis=1) > 1e-5) + 1
    moving = {*changes.tolist(), *(changes - 1).tolist()}
    required = sorted({0, *changes[-1:].tolist(), *moving.intersection(exact), *pins})
    decimals = 3 - int(np.floor(np.log10(unit)))

    @cache
    def best_move(first: int, last: int) -> tuple[Ease, Floats, Floats]:
        return _best_move(weighted[first : last + 1])

    keys = []
    for first, last in pairwise(
        key_frames(lambda *span: best_move(*span)[2], required, _TOLERANCE)
    ):
        ease, bend, _ = best_move(first, last)
        values = [*poses[last, :2].round(decimals), *poses[last, 2:].round(4)]
        if last in pins:
            values = [*poses[last].round(9)]
        is_flight = ease == "linear" and abs(bend[0]) < 0.01 and bend[1] < 0
        fields = {
            **dict(zip(_FIELDS, np.add(values, 0.0).tolist(), strict=True)),
            "frame": last,
            "ease": ease,
            "path": "arc" if is_flight else "line",
            "bend": ((bend * unit).round(decimals) + 0.0).tolist(),
        }
        keys.append(Key.checked(fields, "A pose is out of range"))
    return keys


def _best_move(poses: Floats) -> tuple[Ease, Floats, Floats]:
    """The plainest ease and bend that fit, or else the nearest, with the error at each frame."""
    u = np.linspace(0, 1, len(poses))
    progress = np.array([EASINGS[ease](u) for ease in _EASES])
    straight = poses - poses[0] - progress[..., None] * (poses[-1] - poses[0])
    bulge = 4 * progress * (1 - progress)
    bends = np.einsum("ef,efd->ed", bulge, straight[..., :2]) / ((bulge**2).sum(1)[:, None] + 1e-9)
    bent = straight.copy()
    bent[..., :2] -= bulge[..., None] * bends[:, None]
    errors = np.linalg.norm(np.concatenate([straight, bent]), axis=-1)
    worst = errors.max(axis=1)
    best = int(np.flatnonzero(worst <= worst.min() + 0.02)[0])
    is_bent, ease = divmod(best, len(_EASES))
    return _EASES[ease], bends[ease] * is_bent, errors[best]
