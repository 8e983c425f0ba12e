"""The shipped weights, on DINOv2."""

import pytest

from groupsketch.core.document.skeleton import Limb, LimbKey
from groupsketch.core.errors import UnavailableError
from groupsketch.perception.pose import detector
from groupsketch.perception.skeletons import find_body
from groupsketch.workflow.rigging import with_skeletons
from tests.builders import ellipse, line, polygon
from tests.motion.figures import BEAST, one_group
from tests.motion.figures import FEET as PAWS
from tests.perception.drawings import FEET, HANDS, PERSON, TABLE


def tips(limbs, kind):
    found = sorted(limb.tip for limb in limbs if limb.kind == kind)
    return [complex(*tip) for tip in found]


def near(points):
    return pytest.approx([complex(*point) for point in points], abs=13)


def test_a_person_is_found_on_light_and_on_dark_paper():
    chalk = [shape.recoloured(lambda _: "#ffffff") for shape in PERSON]
    for skeleton, limbs in (find_body(PERSON), find_body(chalk, "#102018")):
        assert (skeleton.plan, skeleton.facing) == ("biped", "front")
        assert tips(limbs, "arm") == near(HANDS)
        assert tips(limbs, "leg") == near(FEET)


def test_an_animal_gets_four_legs_and_a_table_gets_none():
    face = ellipse("eye", 206, 80, 2), line("mouth", (208, 92), (219, 90))
    skeleton, limbs = find_body((*BEAST, *face, polygon("ear", (186, 70), (188, 50), (198, 65))))
    assert (skeleton.plan, skeleton.facing) == ("quadruped", "right")
    assert tips(limbs, "leg") == near(PAWS)
    assert tips(limbs, "tail") == near([(30, 60)])
    skeleton, limbs = find_body(TABLE)
    assert (skeleton.plan, limbs) == ("none", ())


def test_a_known_plan_overrules_the_classifier_even_for_a_dot():
    project = one_group([line("dot", (9, 9), (9, 9))])
    assert with_skeletons(project, ["g"], {"g": "fish"}).group("g").skeleton.plan == "fish"


def test_an_animal_that_is_drawn_like_a_person_is_a_biped():
    assert find_body(PERSON, plan="quadruped").skeleton.plan == "biped"
    assert find_body(PERSON, plan="none").skeleton.plan == "none"


def test_the_users_limbs_are_kept_and_a_figure_is_looked_at_once(monkeypatch):
    waving = Limb(id="mine", root=(148, 72), tip=HANDS[1], keys=(LimbKey(frame=9, angle=40),))
    feather = Limb(id="feather", root=(150, 40), tip=(175, 10))
    project = with_skeletons(one_group(PERSON, limbs=(waving, feather)), ["g"])
    limbs = {limb.id: limb for limb in project.group("g").limbs}
    assert limbs.keys() == {"mine", "feather", "head", "left arm", "left leg", "right leg"}
    assert limbs["mine"] == waving.changed(kind="arm", attachment="chest")
    assert limbs["feather"] == feather
    monkeypatch.setattr(detector, "CONTEXT_MODEL", "/nowhere")
    assert with_skeletons(project, ["g"]) == project


def test_with_no_model_the_error_says_what_to_do(monkeypatch):
    monkeypatch.setattr(detector, "CONTEXT_MODEL", "/nowhere")
    with pytest.raises(UnavailableError, match="place a skeleton by hand"):
        with_skeletons(one_group(PERSON), ["g"])
