"""Turning round to face the way that it travels."""

import numpy as np

from groupsketch.core.curves.geometry import Floats
from groupsketch.motion.moves.additive import KeyedMotion

TURN_SECONDS = 0.22
# A turning figure is never narrower than this, so that it does not blink out.
NARROWEST = 0.3
# Of the figure's size: a shorter way back is stepped backward.
SHORTEST_WAY = 0.15
# It hops as it turns, so that its feet are not dragged round. The height is of its own.
HOP_SECONDS, HOP_HEIGHT = 0.3, 0.05
# Travel that is less sideways than this share of its length shows no direction.
LEAST_SIDEWAYS = 0.25


def mirror_along(motion: KeyedMotion, travelling: np.ndarray) -> Floats:
    """[F] from 1 to -1, on top of the keys' own mirroring. `travelling` [F] says when it may."""
    clock = motion.clock
    keyed = np.where(np.linalg.det(motion.linear) < 0, -1, 1)
    steps = motion.steps
    sideways = steps.real * keyed
    heading = np.sign(sideways) * (abs(sideways) > LEAST_SIDEWAYS * abs(steps) + 1e-9) * travelling
    # Keys that mirror it say which way it faces, until it next travels.
    turns = {int(tick): (1, 0.0) for tick in np.flatnonzero(np.diff(keyed)) + 1}
    duration = min(TURN_SECONDS * clock.fps, clock.frames)
    for way in np.split(np.arange(len(heading)), np.flatnonzero(np.diff(heading)) + 1):
        if heading[way[0]] and abs(sideways[way].sum()) > SHORTEST_WAY * motion.body.size:
            wanted = int(heading[way[0]]) * motion.facing * int(keyed[way[len(way) * 3 // 4]])
            turns[max(int(way[0] - 1 - duration / 2), 0)] = (wanted, duration)
    if clock.cyclic:
        turns = {tick: turn for tick, turn in turns.items() if tick < clock.frames - duration}
        turns[int(clock.frames - duration)] = (1, duration)
    mirror = np.ones(len(heading))
    for tick, (wanted, frames) in sorted(turns.items()):
        progress = ((clock.ticks[tick:] - tick) / frames).clip(0, 1) if frames else 1
        mirror[tick:] = wanted + (mirror[tick] - wanted) * (1 + np.cos(np.pi * progress)) / 2
    return np.copysign(np.maximum(abs(mirror), NARROWEST), mirror)


def turning_hop(motion: KeyedMotion, mirror: Floats) -> Floats:
    """[F] its height above the ground, whether it turns by itself or by its keys."""
    clock = motion.clock
    turns = np.flatnonzero(np.diff(np.linalg.det(motion.linear) * mirror < 0)) + 0.5
    flight = np.subtract.outer(clock.ticks, turns) / (HOP_SECONDS * clock.fps / 2)
    heights = (1 - flight**2).max(axis=1, initial=0)
    heights[[0, -1]] = 0
    return HOP_HEIGHT * motion.body.height * heights
