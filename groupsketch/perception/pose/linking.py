"""From each frame's candidates to one steady performance, by the Viterbi algorithm."""

from collections.abc import Sequence
from itertools import pairwise

import numpy as np
from scipy import ndimage

from groupsketch.core.curves.geometry import Floats
from groupsketch.motion.retargeting import Performance
from groupsketch.perception.pose.bodies import facing_of
from groupsketch.perception.pose.fitting import viterbi
from groupsketch.perception.pose.following import SEEN_SCORE, Sighting, likeliest_creature
from groupsketch.rig.bones import FACING_SIGNS
from groupsketch.rig.plane import Complexes

_STATES = 160  # for each frame
_JUMP_COST = 5.0  # for a joint that moves by the figure's whole size between frames
_JOINT_WEIGHTS = np.array([1.5, 1, 1])  # root, middle and tip
_CROSSED_COST = 6.0  # for roots that are on the wrong sides by the figure's whole size
_FAR_GAIN = 0.5
_LENGTH_COST = 1.5  # for each squared unit of the log of a bone's length over its usual one
_SMOOTHING_FRAMES = 0.65
_TRUNK_SMOOTHING_FRAMES = 1.0


def linked(sightings: Sequence[Sighting], seconds: Floats) -> Performance:
    plan = likeliest_creature(np.mean([each.maps.plan for each in sightings], axis=0))
    if plan != sightings[0].plan:  # the first look was misleading
        sightings = [Sighting.fitted(each.maps, plan) for each in sightings]
    facings = [facing_of(each.maps, each.trunk) for each in sightings]
    facing = FACING_SIGNS[max(FACING_SIGNS, key=facings.count)]  # type: ignore[arg-type]
    trunks = np.array([each.maps.in_source(np.array([*each.trunk.values()])) for each in sightings])
    hips, anchors = trunks[:, 0], trunks[:, :2].mean(axis=1)
    size = 2 * float(np.median(abs(trunks[:, -1] - hips)))
    # The trunk's shape is steadier than its place, which a jump changes quickly.
    shapes = _smoothed(_without_spikes(trunks - anchors[:, None]), _TRUNK_SMOOTHING_FRAMES)
    trunks = shapes + _smoothed(anchors, _SMOOTHING_FRAMES)[:, None]
    chains: dict[str, Complexes] = {"spine": trunks[:, None, :2], "head": trunks[:, None, [2, 4]]}
    for kind in ("fore", "hind", "tail"):
        if np.median([each.limbs[kind].scores.max() for each in sightings]) < SEEN_SCORE:
            continue
        states, scores = zip(
            *(_states(each, kind, facing, size) for each in sightings), strict=True
        )
        path = _best_path(
            [each - at for each, at in zip(states, anchors, strict=True)], scores, size
        )
        if facing and kind != "tail":
            path = _passing(path, sightings, anchors, size)
        chains[kind] = _smoothed(path + anchors[:, None, None], _SMOOTHING_FRAMES)
    return Performance(plan, facing, seconds, chains)


def _states(sighting: Sighting, kind: str, facing: int, size: float) -> tuple[Complexes, Floats]:
    """The best ways [N, limbs, 3] to lay a tail or an ordered pair, and their scores."""
    candidates = sighting.limbs[kind]
    joints = sighting.maps.in_source(candidates.joints)
    if kind == "tail":
        return joints[:, None], candidates.scores
    totals = candidates.pair_scores()
    if facing:
        farness = sighting.maps.farness(candidates.joints).mean(axis=1)
        totals += _FAR_GAIN * (farness - farness[:, None])
    else:
        across = joints[:, :2].real.mean(axis=1) / size
        totals -= _CROSSED_COST * (across[:, None] - across).clip(0)
    best = np.argsort(-totals, axis=None)[: _STATES * 4]
    pairs = np.column_stack(np.unravel_index(best, totals.shape))
    # Many pairs differ only in an elbow, so those with other tips come first.
    _, distinct = np.unique(joints[pairs][..., 2], axis=0, return_index=True)
    kept = np.union1d(np.arange(min(_STATES, len(best))), distinct)
    return joints[pairs[kept]], totals.ravel()[best[kept]]


def _best_path(states: Sequence[Complexes], scores: Sequence[Floats], size: float) -> Complexes:
    """[F, limbs, 3]: one state for each frame, which together score best and move least."""
    usual = np.median(
        [abs(np.diff(each[score.argmax()])) for each, score in zip(states, scores, strict=True)],
        axis=(0, 1),
    )
    gains = [
        score
        - _LENGTH_COST * (np.log((abs(np.diff(each)) + 1) / (usual + 1)) ** 2).sum(axis=(1, 2))
        for each, score in zip(states, scores, strict=True)
    ]
    steps = (
        gain - _JUMP_COST / size * (abs(after - before[:, None]) @ _JOINT_WEIGHTS).sum(axis=-1)
        for (before, after), gain in zip(pairwise(states), gains[1:], strict=True)
    )
    picks = viterbi(gains[0], steps)
    return np.array([each[pick] for each, pick in zip(states, picks, strict=True)])


def _passing(
    path: Complexes, sightings: Sequence[Sighting], anchors: Complexes, size: float
) -> Complexes:
    """Limbs seen from the side pass each other, where the least movement would have them rebound.

    So the pair is reordered for the least acceleration. A state is two frames' orders, as bits.
    """
    orders = np.stack([path, path[:, ::-1]], axis=1)  # [F, order, limb, joint]
    farness = np.array(
        [
            each.maps.farness(each.maps.in_cells(pair + at)).mean(axis=-1) @ [-1, 1]
            for each, pair, at in zip(sightings, orders, anchors, strict=True)
        ]
    )
    earlier, later = np.divmod(np.arange(4), 2)
    agree = np.where(later[:, None] == earlier, 0, -np.inf)

    def step(frame: int) -> Floats:
        first, second, third = orders[frame - 2 : frame + 1]
        change = (first[earlier] - 2 * second[later])[:, None] + third[later]
        return (
            agree
            - _JUMP_COST / size * abs(change).sum(axis=(2, 3))
            + _FAR_GAIN * farness[frame, later]
        )

    picks = viterbi(
        _FAR_GAIN * (farness[0, earlier] + farness[1, later]), map(step, range(2, len(path)))
    )
    return orders[np.arange(len(path)), [earlier[picks[0]], *later[picks]]]


def _without_spikes(points: Complexes) -> Complexes:
    x, y = (
        ndimage.median_filter(part, 3, mode="nearest", axes=0)
        for part in (points.real, points.imag)
    )
    return x + 1j * y


def _smoothed(points: Complexes, frames: float) -> Complexes:
    return ndimage.gaussian_filter1d(points, frames, axis=0, mode="nearest")
