"""Measures read from the curves themselves. Lengths are pixels of a picture 256 on its long side.

Points are complex numbers here, so that turning and scaling is one product.
"""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray
from scipy.spatial import KDTree

from groupsketch.core.animation import BACKING_PREFIX, Animation
from groupsketch.core.curves.geometry import bernstein, cubic_lengths

Tracks = NDArray[np.complexfloating]  # [F, N]

_SIDE = 256
_USUAL_FPS = 24
_SAMPLES = 400  # of each group, evenly along its curves
_NEIGHBOURS = 8
_TINY = 1e-9


@dataclass(frozen=True)
class MotionMeasures:
    """Each is a mean over the groups, so that a small ball counts as much as its player."""

    travel: float  # the length of a point's path
    articulation: float  # how far a point is from where its group as a whole would carry it
    roughness: float  # the change of a point's velocity from one 24th of a second to the next
    distortion: float  # percent: the change of distances between neighbours, the group's size apart
    off_path: float  # from the group's centre to its centre in the coarse animation


def measure_motion(animation: Animation, coarse: Animation) -> MotionMeasures:
    """The groups are the coarse animation's. With none, the whole drawing is one."""
    coarse = coarse.at(coarse.even_times(animation.frames))  # a clip may have set the length
    groups: list[str | None] = list(dict.fromkeys(filter(None, coarse.shape_groups)))
    rows = []
    for group in groups or [None]:
        tracks, planned = _tracks(group, animation), _tracks(group, coarse)
        looped = np.concatenate([tracks, tracks[:2]]) if animation.cyclic else tracks
        accelerations = np.diff(looped, 2, axis=0) * (animation.fps / _USUAL_FPS) ** 2
        rows.append(
            [
                abs(np.diff(looped[: len(tracks) + 1], axis=0)).sum(axis=0).mean(),
                _articulation(tracks),
                abs(accelerations).sum() / max(accelerations.size, 1),
                _distortion(tracks),
                abs((tracks - planned).mean(axis=1)).mean(),
            ]
        )
    return MotionMeasures(*np.mean(rows, axis=0).tolist())


def _tracks(group: str | None, animation: Animation) -> Tracks:
    """Points evenly along the group's curves."""
    layout, scale = animation.layout, _SIDE / animation.stage.long_side
    drawn = [
        group in (None, owner) and not shape.id.startswith(BACKING_PREFIX)
        for shape, owner in zip(animation.shapes, animation.shape_groups, strict=True)
    ]
    cubics = layout.cubic_points[np.array(drawn)[layout.cubic_shape]]
    along = np.append(0, np.cumsum(cubic_lengths(layout.rest[cubics]) * scale + _TINY))
    wanted = (np.arange(_SAMPLES) + 0.5) / _SAMPLES * along[-1]
    cubic, t = np.divmod(np.interp(wanted, along, np.arange(len(along))), 1)
    points, weights = cubics[cubic.astype(int)], bernstein(t) * scale
    return (animation.points[:, points] @ np.array([1, 1j]) * weights).sum(-1)


def _articulation(tracks: Tracks) -> float:
    """What the best shift, turn and scaling of frame 0, mirrored or not, leaves unexplained."""
    centred = tracks - tracks.mean(axis=1, keepdims=True)
    residuals = []
    for rest in (centred[0], centred[0].conj()):
        factor = centred @ rest.conj() / ((abs(rest) ** 2).sum() + _TINY)
        residuals.append(abs(centred - factor[:, None] * rest).mean(axis=1))
    return float(np.min(residuals, axis=0).mean())


def _distortion(tracks: Tracks) -> float:
    rest = np.stack([tracks[0].real, tracks[0].imag], axis=1)
    near = KDTree(rest).query(rest, k=_NEIGHBOURS + 1)[1][:, 1:]
    lengths = abs(tracks[:, near] - tracks[..., None]).reshape(len(tracks), -1) + 1e-4
    shares = lengths / lengths.sum(axis=1, keepdims=True)
    return float(100 * abs(shares - shares[0]).sum(axis=1).mean())
