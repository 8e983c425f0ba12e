"""Each verb, measured on the baked shapes."""

import numpy as np
import pytest

from groupsketch.motion.bake import bake
from groupsketch.motion.keys.interpolation import interpolate_poses
from groupsketch.planning.compiler.keying import keys_for
from tests.planning.scenes import ARM, UNIT, act, centres, followed_up, gap, planned, points


@pytest.mark.parametrize("verb", ["move", "through", "jump", "throw", "fall"])
def test_travel_meets_a_moving_target(verb):
    project = planned(
        act("hoop", "move", dx=-20, dy=-10),
        act("hoop", "sway"),
        act("ball", verb, 0.2, 0.7, target="hoop.rim"),
        traits={"hoop": {"points": [{"name": "rim", "at": "78.1,39.1"}]}},
    )
    assert gap(centres(project, "ball")[70], centres(project, "rim")[70]) < 1
    assert gap(centres(project, "rim")[70], (200, 100)) > 30
    assert gap(centres(project, "ball")[20], (80, 146)) < 0.01


def test_a_throw_is_one_arc_of_the_asked_height():
    project = planned(act("ball", "throw", 0, 0.5, dx=40, dy=10, amount=20))
    [key] = project.group("ball").keys
    assert (key.frame, key.path) == (50, "arc")
    assert centres(project, "ball")[:, 1].min() == pytest.approx(146 - 20 * UNIT, abs=0.2)


def test_a_fall_keeps_the_speed_that_it_has():
    project = planned(
        act("ball", "throw", 0, 0.5, dx=9, amount=10), act("ball", "fall", 0.5, 0.7, dy=25)
    )
    before, after = np.diff(centres(project, "ball")[49:52, 1])
    assert after == pytest.approx(before, rel=0.1)


def test_a_ball_rides_the_hand_then_flies_from_it():
    project = planned(
        act("player", "carry", 0, 0.3, part="hand", target="ball"),
        act("player", "move", 0, 0.3, dx=10),
        act("player", "reach", 0, 0.3, part="hand", dx=-3, dy=-8),
        act("ball", "throw", 0.3, 0.7, part="bottom", target="box.top"),
        act("ball", "spin"),
    )
    ball, hand = centres(project, "ball"), points(project, "arm")[:, -1]
    assert gap(hand[30], (70 + 7 * UNIT, 150 - 8 * UNIT)) < 1
    assert gap(ball[30], hand[30]) == pytest.approx(gap(ball[0], hand[0]), abs=0.5)
    assert gap(ball[70], (135, 181)) < 1
    assert np.linalg.norm(np.diff(ball, axis=0), axis=1).max() < 8


def test_a_release_ends_a_carry():
    project = planned(
        act("player", "carry", target="ball"),
        act("player", "release", 0.5, 0.5, target="ball"),
        act("player", "move", dx=20, ease="linear"),
    )
    assert centres(project, "ball")[-1, 0] == pytest.approx(80 + 10 * UNIT, abs=0.1)


def test_a_short_limb_makes_the_body_lean_and_return():
    project = planned(
        act("player", "reach", 0, 0.4, part="hand", target="ball.right"),
        act("player", "reach", 0.6, 1, part="hand"),
    )
    assert gap(points(project, "arm")[40, -1], (89, 146)) < 1
    head = centres(project, "head")
    assert head[40, 0] > head[0, 0] + 3
    assert gap(head[-1], head[0]) < 0.1


def test_two_things_that_aim_at_each_other_meet_halfway():
    project = planned(
        act("ball", "move", part="right", target="box.left"),
        act("box", "move", part="left", target="ball.right"),
    )
    assert gap(centres(project, "ball")[-1], ((89 + 120) / 2 - 9, (146 + 205) / 2)) < 1


def test_through_keeps_its_speed_and_move_stops():
    def speed_at_the_waypoint(verb):
        project = planned(act("ball", verb, 0, 0.5, dx=25, dy=-20), act("ball", "move", 0.5, dx=25))
        return gap(*centres(project, "ball")[[49, 51]])

    assert speed_at_the_waypoint("through") > 10 * speed_at_the_waypoint("move")


def test_over_clears_an_oncoming_obstacle():
    project = planned(act("box", "move", dx=-25), act("player", "over", 0.3, 0.9, target="box"))
    legs, box = points(project, "legs"), points(project, "box")
    crossing = abs(legs[..., 0].mean(axis=1) - box[..., 0].mean(axis=1)).argmin()
    assert legs[crossing, :, 1].max() < box[crossing, :, 1].min()
    assert legs[90, :, 0].min() > box[90, :, 0].max()
    assert legs[90, :, 1].max() == pytest.approx(220, abs=0.1)


def test_a_bounce_touches_the_surface_and_comes_back():
    project = planned(act("ball", "bounce_off", 0, 0.8, target="hoop"))
    right = points(project, "ball")[..., 0].max(axis=1)
    assert right[40] == pytest.approx(184, abs=0.5)
    assert right.argmax() == 40 and right[80] < 150


def test_follow_orbit_and_leave():
    project = planned(
        act("box", "move", dx=-20),
        act("player", "follow", target="box", amount=0.5),
        act("ball", "orbit", target="40,50", amount=180),
        act("hoop", "leave", 0.5, 1, target="right"),
    )
    assert points(project, "trunk")[-1, 0, 0] == pytest.approx(40 - 20 * UNIT + 43, abs=1)
    hub = np.array([40, 50]) * UNIT
    radii = np.linalg.norm(centres(project, "ball") - hub, axis=1)
    assert np.ptp(radii) < 1.5 and gap(centres(project, "ball")[-1], 2 * hub - (80, 146)) < 0.5
    assert 256 < points(project, "rim")[-1, :, 0].min() < 270


def test_face_aim_scale_and_fade():
    project = planned(
        act("player", "face", 0.5, 0.5, target="left"),
        act("box", "aim", part="right", target="52.7,0"),
        act("ball", "scale", amount=0.5),
        act("ball", "fade", amount=0.25),
    )
    arm = points(project, "arm")
    assert arm[49, -1, 0] > arm[49, 0, 0] and arm[-1, -1, 0] < arm[-1, 0, 0]
    assert project.group("box").keys[-1].rotation == pytest.approx(-90, abs=0.5)
    [key] = project.group("ball").keys
    assert (key.scale_x, key.scale_y, key.opacity) == (0.5, 0.5, 0.25)


def test_repeats_come_back_and_swings_die_away():
    project = planned(
        act("ball", "move", dy=-10, repeat=2),
        act("hoop", "swing", amount=10, repeat=2),
        traits={"hoop": {"pivot": "bottom"}},
    )
    assert [round(key.y / UNIT) for key in project.group("ball").keys] == [-10, 0, -10, 0]
    assert [round(key.rotation) for key in project.group("hoop").keys] == [10, -7, 5, -4, 0]


def test_behaviours_use_the_named_limbs_and_bodies_get_their_feel():
    project = planned(
        act("player", "wave", 0.2, 0.8, part="Hand", speed=2),
        traits={"player": {"limbs": [ARM], "body": "alive"}, "ball": {"body": "bouncy"}},
    )
    [wave] = project.group("player").behaviours
    assert (wave.kind, wave.limbs, wave.start, wave.end, wave.speed) == (
        "wave",
        ("hand",),
        20,
        80,
        2,
    )
    assert project.group("player").follow_through and project.group("ball").squash


def test_only_what_passes_in_front_becomes_solid():
    crossing = planned(act("ball", "move", dx=62, dy=10), act("box", "move", dx=5))
    assert [group.name for group in crossing.groups if group.solid] == ["ball"]
    assert any(shape.id.startswith("backing:") for shape in bake(crossing).shapes)


def test_keys_reproduce_any_curve():
    time = np.linspace(0, 1, 90)
    poses = np.column_stack(
        [40 * time, 15 * np.sin(9 * time), 90 * time**3, 1 + time, 1 + time, 1 - time / 2]
    )
    keys = keys_for(poses, [45], radius=10, unit=1)
    played = interpolate_poses(keys, np.arange(90.0))
    assert len(keys) < 16
    assert abs(played - poses)[:, :2].max() < 0.4 and abs(played - poses)[45].max() < 1e-3


def test_a_plan_adds_a_timed_label_and_a_follow_up_rewords_it():
    label = {"name": "tag", "words": "Hoop", "near": "hoop"}
    project = planned(act("tag", "pop", 0.2, 0.4), texts=[label])
    assert (project.group("tag").text.words, project.group("tag").entrance.frame) == ("Hoop", 20)
    reworded = followed_up(project, texts=[label | {"words": "Basket"}]).project
    assert [group.text.words for group in reworded.groups if group.text] == ["Basket"]
