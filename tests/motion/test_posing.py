import numpy as np
import pytest

from groupsketch.core.document.groups import Group
from groupsketch.core.document.skeleton import Limb, LimbKey, Skeleton, TrunkKey
from groupsketch.motion.clock import Clock
from groupsketch.motion.keys.posing import keyed_with, limb_pose, with_trunk_keys
from groupsketch.rig.bones import Bones
from groupsketch.rig.inverse_kinematics import aim, place_trunk, reach
from groupsketch.rig.pose import Pose, forward_kinematics

CLOCK = Clock(40, 24, cyclic=False)
LEG = Limb(id="leg", kind="leg", root=(0, 0), joints=[(1, 20)], tip=(0, 40), attachment="hips")
ARM = Limb(id="arm", kind="arm", root=(5, -30), tip=(35, -20), attachment="chest")
TRUNK = Skeleton(plan="biped", facing="right", hips=(0, 0), chest=(0, -30))
FIGURE = Group(id="g", name="g", shapes=(), skeleton=TRUNK, limbs=(LEG, ARM))
BONES = Bones.of(FIGURE)


def played(group):
    pose = with_trunk_keys(limb_pose(group, BONES, CLOCK), group, BONES, CLOCK)
    return forward_kinematics(BONES, pose)


@pytest.mark.parametrize("side", [1, -1])
def test_a_foot_reaches_its_target_with_the_knee_on_the_side_asked_for(side):
    pose, leg = Pose.rest(BONES, 1), BONES.chains["leg"]
    place_trunk(BONES, pose, 3 + 8j, 13 - 20j)
    reach(BONES, pose, leg, 3 + 35j, side)
    hip, knee, foot = forward_kinematics(BONES, pose).joints(leg)[0]
    assert (hip, foot) == pytest.approx((3 + 8j, 3 + 35j))
    assert abs(knee - hip) + abs(foot - knee) == pytest.approx(leg.length)
    assert np.sign(knee.real - 3) == side


@pytest.mark.parametrize("distance", [0.3, 0.9, 1, 1.6])
def test_a_keyed_tip_lands_at_its_angle_and_reach(distance):
    arm = ARM.changed(keys=[LimbKey(frame=9, angle=-150, reach=distance)])
    tip = played(FIGURE.changed(limbs=(LEG, arm))).tip(BONES.chains["arm"])[9]
    assert tip == pytest.approx(5 - 30j + distance * (30 + 10j) * np.exp(-1j * np.radians(150)))


def test_the_feet_stay_while_the_hips_are_keyed():
    trunk = TRUNK.changed(keys=[TrunkKey(frame=20, x=-6, y=15, lean=30)])
    posed = played(FIGURE.changed(skeleton=trunk))
    assert posed.starts[20, 0] == pytest.approx(-6 + 15j)
    assert abs(posed.tip(BONES.chains["leg"]) - 40j).max() < 1e-6


def test_a_dense_pose_becomes_a_few_keys_that_play_it():
    pose, swing = Pose.rest(BONES, 41), np.sin(CLOCK.ticks / 8)
    place_trunk(BONES, pose, 5 * swing, -30j + 12 * swing)
    aim(BONES, pose, BONES.chains["arm"], (3 + 1j) * np.exp(-1j * np.outer(swing, [2.5, 3.5])))
    group = keyed_with(FIGURE, pose, tolerance=2)
    assert 2 < len(group.limbs[1].keys) < 20
    assert not group.limbs[0].keys
    assert abs(played(group).ends - forward_kinematics(BONES, pose).ends).max() < 5
