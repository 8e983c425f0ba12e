"""From the keys of a skeleton and its limbs to a pose at every frame, and back."""

from collections.abc import Sequence

import numpy as np

from groupsketch.core.curves.geometry import Floats
from groupsketch.core.document.groups import Group
from groupsketch.core.document.skeleton import LimbKey, TrunkKey
from groupsketch.motion.clock import Clock
from groupsketch.motion.keys.interpolation import interpolate
from groupsketch.motion.keys.reduction import linear_key_frames
from groupsketch.rig.bones import CHEST, HIPS, Bones, Chain
from groupsketch.rig.inverse_kinematics import bone_vectors, chord, fold, point, reach, tip_angle
from groupsketch.rig.pose import Pose, forward_kinematics

KEY_DECIMALS = 2
STRAIGHT_RADIANS = np.radians(3)


def limb_pose(group: Group, bones: Bones, clock: Clock) -> Pose:
    """What the limbs' keys say, at each of the clock's ticks."""
    pose = Pose.rest(bones, len(clock.ticks))
    for limb in group.limbs:
        if limb.keys:
            chain = bones.chains[limb.id]
            rows = _limb_rows(limb.keys, chain, bones)
            values = clock.closed(interpolate(limb.keys, rows, clock.ticks))
            pose.stretch[:, chain.bones] = values[:, [1]]
            pose.angles[:, chain.first + 1 : chain.last + 1] = values[:, 2:]
            point(pose, chain, values[:, 0])
    return pose


def _limb_rows(keys: Sequence[LimbKey], chain: Chain, bones: Bones) -> Floats:
    """For the drawing and each key: the tip's angle, the stretch, and each inner joint's turn."""
    pose = Pose.rest(bones, len(keys) + 1)
    inner = pose.angles[:, chain.first + 1 : chain.last + 1]
    for row, key in zip(inner[1:], keys, strict=True):
        row[: len(key.bends)] = np.radians(key.bends[: len(row)])
    reaches = np.array([1, *(key.reach for key in keys)])
    sides = np.where(inner.any(axis=1), _sides(pose, chain), chain.side)
    folded = pose * 1
    fold(folded, chain, reaches * abs(chord(pose, chain)), sides, most_stretch=np.inf)
    pose = pose * (reaches == 1) + folded * (reaches != 1)
    angles = np.radians([0, *(key.angle for key in keys)])
    return np.column_stack(
        [angles, pose.stretch[:, chain.first], pose.angles[:, chain.first + 1 : chain.last + 1]]
    )


def _sides(pose: Pose, chain: Chain) -> Floats:
    """[F]: the way that the chain is folded."""
    vectors = bone_vectors(pose, chain)
    bend = np.angle(vectors[:, -1] * vectors[:, 0].conj())
    return np.where(abs(bend) > STRAIGHT_RADIANS, np.sign(bend), chain.side)


def trunk_values(keys: Sequence[TrunkKey], ticks: Floats) -> Floats:
    """[F, 5]: x, y, lean, bend, and how firmly the feet are planted."""
    rows = [(key.x, key.y, key.lean, key.bend, key.planted) for key in keys]
    drawn = (0, 0, 0, 0, keys[0].planted if keys else True)
    return interpolate(keys, np.array([drawn, *rows], dtype=float), ticks)


def with_trunk_keys(pose: Pose, group: Group, bones: Bones, clock: Clock) -> Pose:
    """The pose with the trunk's keys on top. Planted feet stay where the pose had them."""
    if group.skeleton is None or not group.skeleton.keys:
        return pose
    x, y, lean, bend, planted = clock.closed(trunk_values(group.skeleton.keys, clock.ticks)).T
    carried = pose * 1
    carried.shift += x + 1j * y
    carried.angles[:, [HIPS, CHEST]] += np.radians([lean, bend]).T
    standing, before = carried * 1, forward_kinematics(bones, pose)
    for leg in bones.of_kind("leg"):
        is_posed = abs(pose.angles[:, leg.first + 1]).max() > 0
        reach(bones, standing, leg, before.tip(leg), _sides(pose, leg) if is_posed else None)
    weight = planted.clip(0, 1) * (abs(x) + abs(y) + abs(lean) + abs(bend) > 0)
    return standing * weight + carried * (1 - weight)


def keyed_with(group: Group, pose: Pose, tolerance: float) -> Group:
    """The group with its skeleton's and limbs' keys replaced by the few that play the pose.

    The pose has a row for each frame from 0, which is the drawing whatever its row says. Joints
    keep within about `tolerance` of it, in the drawing's units. Stretch is not kept.
    """
    bones = Bones.of(group)
    pose = pose * (np.arange(len(pose)) > 0)
    pose.stretch[:] = 0
    limbs = [
        limb.changed(keys=_limb_keys(pose, bones.chains[limb.id], tolerance))
        for limb in group.limbs
    ]
    skeleton = group.skeleton and group.skeleton.changed(keys=_trunk_keys(pose, bones, tolerance))
    return group.changed(limbs=limbs, skeleton=skeleton)


def _limb_keys(pose: Pose, chain: Chain, tolerance: float) -> list[LimbKey]:
    inner = pose.angles[:, chain.first + 1 : chain.last + 1]
    rows = np.column_stack([tip_angle(pose, chain), inner])
    # A turn moves the tip by the length of all the bones beyond its joint.
    levers = abs(np.diff(chain.joints))[::-1].cumsum()[::-1]
    frames = linear_key_frames(rows * levers, tolerance)[1:]
    return [
        LimbKey(frame=frame, angle=angle, bends=tuple(bends), ease="linear")
        for frame, (angle, *bends) in zip(frames, _rounded(np.degrees(rows[frames])), strict=True)
    ]


def _trunk_keys(pose: Pose, bones: Bones, tolerance: float) -> list[TrunkKey]:
    rows = np.column_stack([pose.shift.real, pose.shift.imag, pose.angles[:, [HIPS, CHEST]]])
    lever = abs(bones.ends - bones.hips).max()
    frames = linear_key_frames(rows * [1, 1, lever, lever], tolerance)[1:]
    rows[:, 2:] = np.degrees(rows[:, 2:])
    return [
        TrunkKey(frame=frame, x=x, y=y, lean=lean, bend=bend, planted=False, ease="linear")
        for frame, (x, y, lean, bend) in zip(frames, _rounded(rows[frames]), strict=True)
    ]


def _rounded(rows: Floats) -> list[list[float]]:
    return (rows.round(KEY_DECIMALS) + 0.0).tolist()
