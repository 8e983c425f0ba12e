"""Giving one body's motion to another of other proportions (after Gleicher 1998).

Arms copy directions. Legs copy where the feet are, in leg lengths from the ground, so that a foot
that stands in the performance stands in the result.
"""

from dataclasses import dataclass, replace
from typing import Self

import numpy as np
from scipy import ndimage
from scipy.interpolate import PchipInterpolator

from groupsketch.core.geometry import Floats
from groupsketch.core.skeleton import BodyPlan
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
_SAME_GROUND = 0.2  # feet this near in height stand on one ground, seen a little from above
_CONTACT_HEIGHT = 0.06
_CONTACT_SPEED = 0.45  # each second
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
        _stand(bones, pose, legs, hips, performance.seconds)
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
    bones: Bones, pose: Pose, legs: list[tuple[Chain, Complexes]], hips: Complexes, seconds: Floats
) -> None:
    """Move the hips and the feet. The trunk is already turned."""
    chains, sources = [chain for chain, _ in legs], np.stack([joints for _, joints in legs], axis=1)
    lengths = np.array([chain.length for chain in chains])
    source_lengths = np.percentile(abs(np.diff(sources)).sum(axis=-1), 75, axis=0)
    scale = lengths.sum() / source_lengths.sum()
    # All from here on is [F, legs], in the figure's units.
    source_roots, source_feet = scale * sources[..., 0], scale * sources[..., 2]
    leg_length = float(lengths.mean())
    source_ground = _ground(np.percentile(source_feet.imag, _GROUND_PERCENTILE, axis=0), leg_length)
    roots = forward_kinematics(bones, pose).starts[:, [chain.first for chain in chains]]
    ground = _ground(np.array([chain.tip.imag for chain in chains]), leg_length)

    travel = scale * (hips - hips[0]).real
    heights = source_ground - source_feet.imag
    feet = roots.real + travel[:, None] + (source_feet - source_roots).real
    feet = feet + 1j * (ground - (heights - _CONTACT_HEIGHT * leg_length / 2).clip(0))
    is_low = heights < _CONTACT_HEIGHT * leg_length
    speeds = abs(np.gradient(source_feet.real, seconds, axis=0))
    contacts = is_low & (speeds < _CONTACT_SPEED * leg_length)
    for index in range(len(chains)):
        feet[:, index] = _planted(feet[:, index], contacts[:, index], ground[index], seconds)

    # The hips are as high as the performer's, but never too high for a foot on the ground.
    root_heights = (source_ground - source_roots.imag) * lengths / (scale * source_lengths)
    drop = (ground - root_heights - roots.imag).mean(axis=1)
    reaches = np.sqrt((lengths**2 - (feet.real - roots.real - travel[:, None]) ** 2).clip(0))
    needed = (
        np.where(is_low, feet.imag - reaches - roots.imag - drop[:, None], 0).max(axis=1).clip(0)
    )
    pose.shift[:] = travel + 1j * (
        drop + ndimage.gaussian_filter1d(ndimage.maximum_filter1d(needed, 5), 1)
    )
    for index, chain in enumerate(chains):
        reach(bones, pose, chain, feet[:, index], _knee_sides(sources[:, index], chain))


def _ground(lowest: Floats, leg_length: float) -> Floats:
    """Each foot's own ground, unless it is held in the air."""
    return np.where(lowest.max() - lowest < _SAME_GROUND * leg_length, lowest, lowest.max())


def _planted(foot: Complexes, contact: np.ndarray, ground: float, seconds: Floats) -> Complexes:
    """Held at one spot through each contact. Between contacts the correction is blended."""
    labels, _ = ndimage.label(contact)
    corrections = np.full(len(foot), np.nan, complex)
    for (span,) in ndimage.find_objects(labels):
        if np.ptp(seconds[span]) >= _CONTACT_SECONDS:
            corrections[span] = complex(np.median(foot[span].real), ground) - foot[span]
    known = ~np.isnan(corrections)
    return foot + np.interp(seconds, seconds[known], corrections[known]) if known.any() else foot


def _knee_sides(joints: Complexes, chain: Chain) -> Floats:
    """[F]: the way that the knee is clearly bent, or was when it last was."""
    upper, lower = np.diff(joints).T
    bends = np.angle(lower * upper.conj())
    clear = np.flatnonzero(abs(bends) > _CLEAR_BEND_RADIANS)
    if not len(clear):
        return np.full(len(joints), float(chain.side))
    return np.where(np.interp(np.arange(len(joints)), clear, bends[clear]) < 0, -1.0, 1.0)
