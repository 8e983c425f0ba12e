"""The fit alone, on the maps that a perfect network would give."""

import numpy as np
import pytest

from groupsketch.perception.pose.anatomy import FACINGS, JOINTS, PLANS
from groupsketch.perception.pose.bodies import fit_body
from groupsketch.perception.pose.framing import View
from groupsketch.perception.pose.maps import JointMaps
from training.figure import Chain, Figure
from training.samples import target_maps

SIZE = (210, 210)


def maps_of(figure):
    facing = np.eye(3)[FACINGS.index(figure.facing)]
    plan = np.eye(5)[PLANS.index(figure.plan)]
    return JointMaps(target_maps(figure, SIZE).astype("f"), plan, facing, View(0, 1, SIZE))


def joints_of(body):
    return {
        limb.id: [complex(*point) for point in (limb.root, *limb.joints, limb.tip)]
        for limb in body.limbs
    }


def dog(*chains):
    head = {"neck": 150 + 85j, "skull": 165 + 60j, "nose": 198 + 62j}
    return Figure(
        "quadruped", joints={"hips": 60 + 100j, "chest": 140 + 100j} | head, chains=chains
    )


NEAR_FORE = Chain("fore", [140 + 112j, 150 + 150j, 165 + 190j])
NEAR_HIND = Chain("hind", [60 + 112j, 45 + 150j, 45 + 190j])


def test_crossed_legs_keep_their_own_knees_and_the_far_one_is_marked():
    far = Chain("fore", [155 + 112j, 132 + 152j, 118 + 188j], far=True)
    body = fit_body(maps_of(dog(NEAR_FORE, far, NEAR_HIND)), "quadruped")
    joints = joints_of(body)
    assert joints.keys() == {"head", "near foreleg", "far foreleg", "near hind leg"}
    assert joints["near foreleg"][1:] == pytest.approx(NEAR_FORE.points[1:], abs=3)
    assert joints["far foreleg"][1:] == pytest.approx(far.points[1:], abs=3)
    assert [limb.id for limb in body.limbs if limb.far] == ["far foreleg"]
    assert body.skeleton.facing == "right"


def test_a_lone_peak_is_not_taken_for_a_foot():
    maps = maps_of(dog(NEAR_FORE, NEAR_HIND))
    maps.maps[JOINTS.index("hind tip"), 5, 5] = 0.9
    assert len(fit_body(maps, "quadruped").limbs) == 3


def test_an_arm_that_is_not_drawn_is_not_invented():
    trunk = {"hips": 105 + 120j, "chest": 105 + 70j, "neck": 105 + 58j, "skull": 105 + 48j}
    chains = [
        Chain("fore", [88 + 66j, 60 + 80j, 40 + 55j]),
        Chain("hind", [95 + 125j, 88 + 160j, 85 + 198j]),
        Chain("hind", [115 + 125j, 122 + 160j, 125 + 198j]),
    ]
    figure = Figure("biped", "front", joints=trunk | {"crown": 105 + 12j}, chains=chains)
    joints = joints_of(fit_body(maps_of(figure), "biped"))
    assert joints.keys() == {"head", "left arm", "left leg", "right leg"}
    assert joints["left leg"] == pytest.approx(chains[1].points, abs=3)
    assert joints["head"] == pytest.approx([105 + 58j, 105 + 12j], abs=3)


@pytest.mark.parametrize("plan", PLANS)
def test_blank_maps_still_give_a_valid_body(plan):
    assert fit_body(maps_of(Figure("none")), plan).skeleton.plan == plan
