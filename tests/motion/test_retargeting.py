import numpy as np
import pytest

from groupsketch.core.document.skeleton import Limb, Skeleton
from groupsketch.motion.bake import bake
from groupsketch.motion.performing import with_performance
from groupsketch.motion.retargeting import Performance, retargeted
from groupsketch.rig.bones import Bones
from groupsketch.rig.pose import forward_kinematics
from tests.motion.figures import one_group
from tests.perception.drawings import FEET, HANDS, PERSON

SECONDS = np.arange(25) / 12
SWELL = np.sin(np.pi * SECONDS / 2) ** 2


def rigged(facing="front"):
    def limb(name, root, tip, attachment):
        return Limb(id=name, kind=name.split()[-1], root=root, tip=tip, attachment=attachment)

    limbs = [
        limb("head", (128, 66), (128, 20), "chest"),
        limb("left arm", (108, 72), HANDS[0], "chest"),
        limb("right arm", (148, 72), HANDS[1], "chest"),
        limb("left leg", (116, 142), FEET[0], "hips"),
        limb("right leg", (140, 142), FEET[1], "hips"),
    ]
    skeleton = Skeleton(plan="biped", facing=facing, hips=(128, 138), chest=(128, 78))
    return one_group(PERSON, skeleton=skeleton, limbs=limbs)


def performance(hips, feet=0, facing=0):
    """Legs one unit long, on feet that are seen with a little noise. Both arms point right."""
    hips = hips + 0j * SECONDS
    noise = np.random.default_rng(0).normal(0, 0.004, (len(SECONDS), 2))
    roots = hips[:, None] + [-0.1, 0.1]
    tips = np.reshape(feet, (-1, 1)) + np.array([-0.15, 0.15]) + 1j + noise
    knees = (roots + tips) / 2 + np.sqrt((0.25 - abs(tips - roots) ** 2 / 4).clip(0)) * [-1, 1]
    at = hips[:, None, None]
    chains = {
        "spine": at + np.array([[0, -0.6j]]),
        "head": at + np.array([[-0.7j, -1.1j]]),
        "fore": at - 0.6j + np.array([[-0.2, 0.1, 0.4], [0.2, 0.5, 0.8]]),
        "hind": np.stack([roots, knees, tips], axis=-1),
    }
    return Performance("biped", facing, SECONDS, chains)


def posed(project, acted):
    bones = Bones.of(project.group("g"))
    return bones, forward_kinematics(bones, retargeted(acted, bones))


def test_feet_stay_planted_through_a_squat_and_a_sway():
    bones, result = posed(rigged(), performance((0.15 + 0.35j) * SWELL))
    assert np.ptp(result.starts[:, 0].imag) == pytest.approx(0.35 * 91, abs=4)
    for leg in bones.of_kind("leg"):
        assert abs(result.tip(leg) - result.tip(leg)[12]).max() < 1.5
    left_knee, right_knee = (result.joints(leg)[12, 1].real for leg in bones.of_kind("leg"))
    assert right_knee - left_knee > 60


def test_a_performer_who_faces_the_other_way_is_mirrored():
    for facing, way in (("right", 1), ("left", -1)):
        bones, result = posed(rigged(facing), performance(0, facing=1))
        root, _, tip = result.joints(bones.chains["left arm"])[5]
        assert (tip - root) / abs(tip - root) == pytest.approx(way, abs=0.01)


def test_a_leap_stays_in_view_and_a_second_move_replaces_the_first():
    project, leap = rigged(), -0.8j * SWELL**3
    leaping = with_performance(project, project.group("g"), performance(leap, leap))
    points = bake(leaping).points
    assert np.ptp(points[..., 1].max(axis=1)) > 40
    assert points.min() > 0
    short = performance(0).at(SECONDS[:13])
    assert with_performance(leaping, leaping.group("g"), short).frames == 31 < leaping.frames
