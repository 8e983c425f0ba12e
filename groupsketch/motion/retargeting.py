"""Giving one body's motion to another of other proportions (after Gleicher 1998).

Arms copy directions. Legs copy where the feet are, in leg lengths from the ground, so that a foot
that stands in the performance stands in the result.
"""

from dataclasses import dataclass, replace
from typing import Self

import numpy as np
from scipy import ndimage
from scipy.interpolate import PchipInterpolator

from groupsketch.core.curves.geometry import Floats
from groupsketch.core.document.skeleton import BodyPlan
from groupsketch.rig.bones import HIPS, Bones, Chain
from groupsketch.rig.inverse_kinematics import aim, reach
from groupsketch.rig.plane import Complexes, to_complex, to_pairs, wrapped
from groupsketch.rig.pose import Pose, forward_kinematics

# A trunk that is drawn within this angle of the performer's usual one keeps its drawn lean.
_SAME_LEAN_RADIANS = np.radians(25)
_CROSS_PLAN_LEAN = 0.5  # the share of its lean that a body of another plan takes
_HEAD_RADIANS = np.radians(30)  # the most that a head turns on its trunk
_CLEAR_BEND_RADIANS = np.radians(12)
# These are in leg lengths.
_SAME_GROUND = 0.33  # feet this near in height stand on one ground, seen a little from above
_NEARLY_STRAIGHT = 0.96
_MOST_SINKING = 0.08
_CONTACT_HEIGHT = 0.045
_CONTACT_SPEED = 0.4  # each second
_CONTACT_SECONDS = 0.15
_GROUND_PERCENTILE = 90


@dataclass(frozen=True, eq=False)
class Performance:
    """A body's joints at F moments. Points are complex numbers."""

    plan: BodyPlan
    facing: int  # 1 right, -1 left, 0 front
    seconds: Floats  # [F]
    # [F, chains, joints], from the root. "spine" and "head" are always there. "fore" and "hind"
    # are pairs: the left one first if it faces front, and otherwise the near one.
    chains: dict[str, Complexes]

    def at(self, seconds: Floats) -> Self:
        held = seconds.clip(self.seconds[0], self.seconds[-1])
        chains = {
            name: to_complex(PchipInterpolator(self.seconds, to_pairs(joints))(held))
            for name, joints in self.chains.items()
        }
        return replace(self, seconds=seconds, chains=chains)

    def mirrored(self) -> Self:
        chains = {name: -joints.conj() for name, joints in self.chains.items()}
        return replace(self, facing=-self.facing, chains=chains)

    def directions(self, name: str) -> Floats:
        """[F]: the angle from the root to the tip of a single chain, with no jumps."""
        joints = self.chains[name][:, 0]
        return np.unwrap(np.angle(joints[:, -1] - joints[:, 0]))


def retargeted(performance: Performance, bones: Bones) -> Pose:
    if performance.facing * bones.facing < 0:
        performance = performance.mirrored()
    pose = Pose.rest(bones, len(performance.seconds))
    spine = performance.directions("spine")
    lean = spine - np.median(spine)
    if performance.plan == bones.plan:
        apart = wrapped(np.median(spine) - np.angle(bones.chest - bones.hips))
        pose.angles[:, HIPS] = lean + apart * (abs(apart) > _SAME_LEAN_RADIANS)
    else:
        pose.angles[:, HIPS] = _CROSS_PLAN_LEAN * lean
    for kind, most in (("head", _HEAD_RADIANS), ("tail", np.pi)):
        for chain in bones.of_kind(kind) if kind in performance.chains else ():  # type: ignore[arg-type]
            turn = performance.directions(kind) - lean
            pose.angles[:, chain.first] = (turn - np.median(turn)).clip(-most, most)
    legs = _matched_legs(performance, bones)
    hips, chest = performance.chains["spine"][:, 0].T
    if legs:
        _stand(bones, pose, legs, performance)
    else:
        pose.shift[:] = (
            (hips - hips[0]) * abs(bones.chest - bones.hips) / np.median(abs(chest - hips))
        )
    if "fore" in performance.chains:
        for chain, joints in _matched(performance, "fore", bones.of_kind("arm", "wing"), bones):
            aim(bones, pose, chain, _per_bone(np.diff(joints), chain))
    return pose


def _per_bone(steps: Complexes, chain: Chain) -> Complexes:
    """[F, n]: the upper direction for the first half of the chain's bones, then the lower."""
    count = len(chain.joints) - 1
    return steps[:, 2 * np.arange(count) // count]


def _matched(
    performance: Performance, kind: str, chains: list[Chain], bones: Bones
) -> list[tuple[Chain, Complexes]]:
    """Each chain with the performer's limb [F, 3] that it copies."""
    pair = performance.chains[kind]
    by_depth = performance.facing and bones.facing
    ordered = sorted(chains, key=lambda each: (each.far and by_depth, each.joints[:2].real.sum()))
    return [(chain, pair[:, index % pair.shape[1]]) for index, chain in enumerate(ordered)]


def _matched_legs(performance: Performance, bones: Bones) -> list[tuple[Chain, Complexes]]:
    if "hind" not in performance.chains:
        return []
    fore = [leg for leg in bones.of_kind("leg") if leg.attachment == "chest"]
    hind = [leg for leg in bones.of_kind("leg") if leg not in fore]
    fore_kind = "fore" if performance.plan == "quadruped" else "hind"
    return _matched(performance, "hind", hind, bones) + _matched(
        performance, fore_kind, fore, bones
    )


def _stand(
    bones: Bones, pose: Pose, legs: list[tuple[Chain, Complexes]], performance: Performance
) -> None:
    """Move the hips and the feet. The trunk is already turned. Arrays are [F, legs]."""
    chains, sources = [chain for chain, _ in legs], np.stack([joints for _, joints in legs], axis=1)
    lengths, seconds = np.array([chain.length for chain in chains]), performance.seconds
    leg_length, source_lengths = float(lengths.mean()), _leg_lengths(sources)
    scale = leg_length / source_lengths.mean()
    source_roots, source_feet = scale * sources[..., 0], scale * sources[..., 2]
    source_ground = _ground(np.percentile(source_feet.imag, _GROUND_PERCENTILE, axis=0), leg_length)
    ground = _drawn_ground(chains, leg_length)

    heights = (source_ground - source_feet.imag - _CONTACT_HEIGHT * leg_length).clip(0)
    flight = heights.min(axis=1, keepdims=True)
    hips = performance.chains["spine"][:, 0, 0]
    travel = scale * (hips - hips[0]).real
    roots = forward_kinematics(bones, pose).starts[:, [chain.first for chain in chains]]
    roots = roots + travel[:, None]
    # Each leg is as far extended as the performer's, on average.
    extension = (source_ground - source_roots.imag - flight) / (scale * source_lengths)
    if bones.plan == "quadruped":  # animals differ in how bent they stand
        extension /= np.percentile(extension.mean(axis=1), _GROUND_PERCENTILE)
    drop = (ground - extension * lengths - roots.imag).mean(axis=1)
    strides = (source_feet - source_roots).real * lengths / (scale * source_lengths)
    feet = roots.real + strides + 1j * (ground - heights + flight)

    speeds = abs(np.gradient(source_feet.real, seconds, axis=0))
    contacts = (heights == 0) & (speeds < _CONTACT_SPEED * leg_length)
    for index in range(len(chains)):
        contacts[:, index] = _plant(feet[:, index], contacts[:, index], seconds)
    # The hips sink until the planted feet can be reached, and the others can touch the ground.
    across = np.where(contacts, feet.real - roots.real, 0)
    sinking = feet.imag - np.sqrt((lengths**2 - across**2).clip(0)) - roots.imag - drop[:, None]
    sinking = ndimage.maximum_filter1d(
        np.where(heights == 0, sinking, 0).max(axis=1).clip(0, _MOST_SINKING * leg_length), 5
    )
    drop += ndimage.uniform_filter1d(sinking, 5)
    # A performer with short legs would otherwise throw a long-legged figure far too high.
    crown = performance.chains["head"][:, 0, -1]
    source_size = scale * np.median(abs(crown - hips)) + leg_length
    size = max(abs(head.tip - bones.hips) for head in bones.of_kind("head") or chains) + leg_length
    rise = flight[:, 0] * min(size / source_size, 1)
    pose.shift[:] = travel + 1j * (drop - rise)
    for chain, foot, source in zip(chains, feet.T, sources.swapaxes(0, 1), strict=True):
        side = _knee_sides(source, chain, bones, performance)
        reach(bones, pose, chain, foot - 1j * rise, side)


def _leg_lengths(joints: Complexes) -> Floats:
    """[legs]. Knees are seen less surely than feet, so a leg is measured when straightest."""
    straightest = np.percentile(abs(joints[..., 2] - joints[..., 0]), _GROUND_PERCENTILE, axis=0)
    return np.maximum(
        straightest, _NEARLY_STRAIGHT * np.median(abs(np.diff(joints)).sum(-1), axis=0)
    )


def _ground(lowest: Floats, leg_length: float) -> Floats:
    """Each foot's own ground, unless it is held in the air."""
    return np.where(lowest.max() - lowest < _SAME_GROUND * leg_length, lowest, lowest.max())


def _drawn_ground(legs: list[Chain], leg_length: float) -> Floats:
    """A leg that is drawn bent or lifted stands as low as it can, but no lower than the others."""
    feet = np.array([leg.tip.imag for leg in legs])
    reached = np.array([leg.root.imag + _NEARLY_STRAIGHT * leg.length for leg in legs])
    return _ground(np.maximum(feet, reached.clip(max=feet.max())), leg_length)


def _plant(foot: Complexes, is_still: np.ndarray, seconds: Floats) -> np.ndarray:
    """Hold the foot, in place, through each long stillness, and return where those are."""
    corrections = np.full(len(foot), np.nan)
    for (span,) in ndimage.find_objects(ndimage.label(is_still)[0]):
        if np.ptp(seconds[span]) >= _CONTACT_SECONDS:
            corrections[span] = np.median(foot[span].real) - foot[span].real
    is_held = ~np.isnan(corrections)
    if is_held.any():
        foot += np.interp(seconds, seconds[is_held], corrections[is_held])
    return is_held


def _knee_sides(
    joints: Complexes, chain: Chain, bones: Bones, performance: Performance
) -> Floats | int:
    """A knee seen from the side bends one way. From the front it bends as the performer's does."""
    if bones.facing or performance.facing:
        return (bones.facing or performance.facing) if bones.plan == "biped" else chain.side
    upper, lower = np.diff(joints).T
    bends = np.angle(lower * upper.conj())
    clear = np.flatnonzero(abs(bends) > _CLEAR_BEND_RADIANS)
    if not len(clear):
        return chain.side
    return np.where(np.interp(np.arange(len(joints)), clear, bends[clear]) < 0, -1.0, 1.0)
