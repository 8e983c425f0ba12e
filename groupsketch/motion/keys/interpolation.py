"""The values between keys. With default keys this is the paper's linear interpolation."""

from collections.abc import Sequence

import numpy as np

from groupsketch.core.curves.easing import EASINGS
from groupsketch.core.curves.geometry import Floats, Ints, bernstein
from groupsketch.core.document.groups import Key
from groupsketch.core.document.presentation import CameraKey
from groupsketch.core.document.skeleton import LimbKey, TrunkKey
from groupsketch.core.values import Ease

REST_POSE = (0, 0, 0, 1, 1, 1)


def interpolate_poses(keys: Sequence[Key], ticks: Floats) -> Floats:
    """[F, 6]: x, y, rotation, scale_x, scale_y and opacity."""
    poses = np.array(
        [REST_POSE, *((k.x, k.y, k.rotation, k.scale_x, k.scale_y, k.opacity) for k in keys)],
        dtype=float,
    )
    if not keys:
        return np.repeat(poses, len(ticks), axis=0)
    eases: list[Ease] = ["linear" if key.path == "arc" else key.ease for key in keys]
    move, progress = _progress([key.frame for key in keys], eases, ticks)
    result = poses[move] + progress[:, None] * (poses[move + 1] - poses[move])
    curves = _path_cubics(keys, poses[:, :2])
    result[:, :2] = np.einsum("fk,fkd->fd", bernstein(progress), curves[move])
    result[:, 5] = result[:, 5].clip(0, 1)
    return result


def interpolate(
    keys: Sequence[LimbKey | TrunkKey | CameraKey], rows: Floats, ticks: Floats
) -> Floats:
    """[F, C] from `rows` [1 + keys, C]: the values as drawn, and then those at each key."""
    if not keys:
        return np.repeat(rows, len(ticks), axis=0)
    move, progress = _progress([key.frame for key in keys], [key.ease for key in keys], ticks)
    return rows[move] + progress[:, None] * (rows[move + 1] - rows[move])


def _progress(frames: list[int], eases: Sequence[Ease], ticks: Floats) -> tuple[Ints, Floats]:
    """For each tick, the key that it is heading for and how far along it is."""
    times = np.array([0, *frames])
    move = np.minimum(np.searchsorted(frames, ticks), len(frames) - 1)
    progress = np.minimum((ticks - times[move]) / (times[move + 1] - times[move]), 1)
    for ease in set(eases):
        eased = (np.array(eases) == ease)[move]
        progress[eased] = EASINGS[ease](progress[eased])
    return move, progress


def _path_cubics(keys: Sequence[Key], places: Floats) -> Floats:
    """[keys, 4, 2]: the curve on which the group arrives at each key."""
    durations = np.diff([0, *(key.frame for key in keys)])[:, None]
    chords = np.diff(places, axis=0)
    leaving, arriving = chords.copy(), chords.copy()
    speeds = chords / durations
    for index in range(len(keys) - 1):
        before, after = speeds[index], speeds[index + 1]
        # The slower side leads, so that a pause stays a pause and no corner is overshot.
        weights = np.linalg.norm([after, before], axis=1) + 1e-12
        through = weights @ [before, after] / weights.sum()
        # Heights stay between those of their keys (Fritsch and Carlson): level ground stays level.
        steepest = 3 * min(abs(before[1]), abs(after[1])) * (before[1] * after[1] > 0)
        through[1] = np.clip(through[1], -steepest, steepest)
        if keys[index].path == "smooth":
            arriving[index] = through * durations[index]
        if keys[index + 1].path == "smooth":
            leaving[index + 1] = through * durations[index + 1]
    bends = np.array([(0, key.bend[1]) if key.path == "arc" else key.bend for key in keys])
    return np.stack(
        [
            places[:-1],
            places[:-1] + (leaving + 4 * bends) / 3,
            places[1:] - (arriving - 4 * bends) / 3,
            places[1:],
        ],
        axis=1,
    )
