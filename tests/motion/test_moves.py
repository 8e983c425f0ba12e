from typing import get_args

import numpy as np
import pytest

from benchmarks.motion import foot_slide
from groupsketch.core.document.behaviour import MOVES, Behaviour, BehaviourKind
from groupsketch.core.document.groups import Key
from groupsketch.core.document.skeleton import LimbKey
from groupsketch.core.document.sketch import Stage
from groupsketch.motion.hierarchy import solve
from tests.builders import line
from tests.motion.figures import BALL, one_group
from tests.motion.performers import PERFORMERS, child, gull, horse, leaping_cat, runner

BODIES = {**PERFORMERS, "ball": lambda: one_group(BALL)}


def perform(project, *moves, loop="once", **fields):
    behaviours = [Behaviour(kind=move) if isinstance(move, str) else move for move in moves]
    group = project.group("g").changed(behaviours=behaviours, **fields)
    return solve(project.with_group(group).changed(loop=loop))["g"]


def points_of(track):
    """[F, N, 2]: the tips of its limbs, or else some of its outline."""
    tips = [limb.tip for limb in track.limbs.values()]
    return np.stack(tips, axis=1) if tips else track.move([(30, 200), (50, 180), (70, 200)])


def test_every_kind_has_its_facts():
    assert tuple(MOVES) == get_args(BehaviourKind)


@pytest.mark.parametrize("body", BODIES)
def test_every_move_starts_from_the_drawing_is_seen_and_closes_its_loop(body):
    project = BODIES[body]()
    drawn = points_of(perform(project))[0]
    size = np.ptp(drawn, axis=0).max()
    for kind in MOVES:
        points = points_of(perform(project, kind, loop="seamless"))
        steps = np.abs(np.diff(points, axis=0, append=points[:1])).max(axis=(1, 2))
        assert np.allclose(points[0], drawn, atol=1e-3), kind
        assert np.abs(points - drawn).max() > 0.02 * size, kind
        assert steps[-1] <= 1.2 * steps[:-1].max() < size, kind


@pytest.mark.parametrize("corners", [[(9, 9), (9, 9)], [(9, 9), (99, 9)], [(9, 9), (9, 99)]])
def test_a_dot_or_a_straight_line_can_do_anything(corners):
    keys = (Key(frame=9, x=50, scale_x=0, scale_y=0),)
    project = one_group([line("a", *corners)], keys=keys, squash=4, follow_through=4, orient=True)
    for kind in MOVES:
        assert np.isfinite(perform(project, kind, loop="seamless").move(corners)).all(), kind


@pytest.mark.parametrize("kind", ["walk", "run", "gallop"])
@pytest.mark.parametrize("make", [child, runner, horse, leaping_cat, gull])
def test_standing_feet_stay_where_they_are(make, kind):
    for distance, ease in [(60, "linear"), (200, "in-out"), (450, "linear")]:
        way = -1 if make().group("g").skeleton.facing == "left" else 1
        track = perform(make(), kind, keys=[Key(frame=71, x=way * distance, ease=ease)])
        assert foot_slide(track) < 0.1, distance


def test_the_slide_measure_sees_a_figure_that_is_dragged():
    assert foot_slide(perform(horse(), keys=[Key(frame=71, x=99)])) == pytest.approx(1)


def heights(track):
    """[F] for each foot, above where it is drawn."""
    feet = {name: limb.tip[:, 1] for name, limb in track.limbs.items() if name.endswith("leg")}
    return {name: foot[0] - foot for name, foot in feet.items()}


def test_a_horse_walks_hind_then_fore_on_one_side_and_then_the_other():
    feet = heights(perform(horse(), "walk"))
    landings = sorted(
        (frame, name)
        for name, height in feet.items()
        for frame in range(12, 71)
        if height[frame] > 0.5 >= height[frame + 1]
    )
    order = " ".join(name.removesuffix("_leg") for _, name in landings)
    assert "near_hind near_fore far_hind far_fore near_hind" in order


@pytest.mark.parametrize("make", [child, horse])
def test_a_run_leaves_the_ground_and_a_walk_never_does(make):
    def lowest_foot(kind):
        return np.min(list(heights(perform(make(), kind)).values()), axis=0).max()

    assert lowest_foot("walk") < 0.5 and lowest_foot("run") > 3 and lowest_foot("gallop") > 3


def test_a_walker_stands_still_once_its_path_stops():
    track = perform(horse(), "walk", keys=[Key(frame=30, x=80)])
    assert np.ptp(points_of(track)[60:], axis=0).max() < 0.5


def test_it_turns_round_with_its_path_but_not_twice():
    def facing(*keys):
        track = perform(horse(), "walk", keys=[Key(frame=30, x=80), *keys])
        return np.sign(np.linalg.det(track.matrix))

    for turned in (
        facing(Key(frame=71)),
        facing(Key(frame=35, x=80, scale_x=-1), Key(frame=71, scale_x=-1)),
        facing(Key(frame=71, scale_x=-1)),
    ):
        assert (turned[0], turned[-1], np.count_nonzero(np.diff(turned))) == (1, -1, 1)


def test_a_timed_move_rests_outside_its_frames():
    track = perform(horse(), Behaviour(kind="run", start=20, end=50), keys=[Key(frame=71, x=99)])
    points = points_of(track)[:, 2:] - track.path[:, None]
    moving = np.flatnonzero(np.abs(points - points[0]).max(axis=(1, 2)) > 0.01)
    assert (moving.min(), moving.max()) == (21, 49)


def test_one_move_passes_into_the_next_without_going_back_to_the_drawing():
    moves = Behaviour(kind="cheer", end=36), Behaviour(kind="wave", start=36)
    hand = perform(child(), *moves).limbs["right_arm"].tip[:, 1]
    assert (hand[30:42] < hand[0] - 10).all()


def test_a_wave_takes_an_arm_from_a_walk_and_leaves_it_the_legs():
    keys = [Key(frame=71, x=150)]
    track = perform(child(), "wave", "walk", keys=keys)
    hand = track.limbs["right_arm"].tip[:, 1]
    assert (hand[12:] < hand[0]).all() and foot_slide(track) < 0.1


@pytest.mark.parametrize(("leg", "way"), [("left_leg", -1), ("right_leg", 1)])
def test_the_named_leg_kicks_to_its_side_and_is_fastest_at_the_contact(leg, way):
    foot = perform(child(), Behaviour(kind="kick", end=40, limbs=(leg,))).limbs[leg].tip[:, 0]
    contact = round(40 * MOVES["kick"].contact.moment)
    assert way * (foot[contact] - foot[0]) > 30
    assert abs(np.argmax(way * np.diff(foot)) - contact) <= 4


def test_a_jump_crouches_before_a_keyed_arc_and_adds_no_height_to_it():
    keys = [Key(frame=20), Key(frame=40, x=60, path="arc", bend=(0, -50))]
    head = perform(child(), "jump", keys=keys).limbs["head"].tip[:, 1]
    rise = head[0] - head
    assert rise[17] < -15 and rise[43] < -15 and rise[30] == pytest.approx(50, abs=4)


def test_a_jump_on_the_spot_stays_on_the_stage():
    def highest(y):
        return perform(child(), "jump", keys=[Key(frame=1, y=y)]).limbs["head"].tip[1:, 1].min()

    assert highest(0) < 92 - 50 and 0 <= highest(-60) < 92 - 60 - 10


def test_a_key_turns_a_limb_on_top_of_its_move():
    def direction(keys):
        project = child()
        head, *others = project.group("g").limbs
        limb = perform(project, "dance", limbs=[head.changed(keys=keys), *others]).limbs["head"]
        return (limb.tip - limb.root) @ [1, 1j]

    turned = np.angle(direction([LimbKey(frame=5, angle=30)]) / direction([]), deg=True)
    assert np.allclose(turned[5:], 30, atol=0.1)


def test_a_dancer_at_the_edge_steps_inward():
    project = child().changed(stage=Stage(width=190, height=256))
    assert points_of(perform(project, "jig"))[12:, :, 0].max() < 190
    assert points_of(perform(child(), "jig"))[12:, :, 0].max() > 195
