"""A row is whole by itself. Each verb is measured on the baked shapes."""

import numpy as np
import pytest

from groupsketch.core.document.behaviour import MOVES
from groupsketch.core.document.groups import Group
from groupsketch.core.document.presentation import Transition
from groupsketch.core.document.story import Action, Role
from groupsketch.core.document.verbs import VERBS
from groupsketch.motion.hierarchy import solve
from groupsketch.motion.presentation.camera import camera_views
from groupsketch.planning.compiler.compile import compile_draft
from groupsketch.planning.draft import Draft
from groupsketch.planning.staging.stagings import PRESENTINGS, STAGINGS
from tests.builders import line
from tests.planning.scenes import centres, court, figures, gap, points, told


def row(who, do, start=0, end=2.5, **fields):
    return Action(who=who, do=do, start=start, end=end, **fields)


def tip(project, limb):
    return solve(project)["player"].limbs[limb].tip


def moves(project, name="player"):
    return [behaviour.kind for behaviour in project.group(name).behaviours]


def test_every_verb_has_one_function():
    assert sorted([*STAGINGS, *PRESENTINGS]) == sorted(VERBS)


@pytest.mark.parametrize("name", sorted(VERBS))
def test_every_verb_does_something_as_a_row_alone(name):
    verb = VERBS[name]
    held = [row("player", "carry", target="ball")] * (name == "release")
    action = row(
        "" if verb.family == "Camera" else "player",
        name,
        start=0.25,
        end=0.25 + verb.seconds,
        item="ball" * (verb.item != "none"),
        target=("ball" if name == "release" else "box") * (verb.target != "none"),
        amount=verb.usual,
    )
    before = told(figures(), *held)
    if name == "face":
        action = action.changed(target="", at="left")
    if name == "reach":
        action = action.changed(target="", at="top")
    after = told(before, *held, action)
    assert after.changed(story=before.story) != before


def test_running_to_a_thing_turns_runs_and_stops_beside_it_on_the_ground():
    project = told(
        figures(),
        row("player", "run", 0, 1.4, target="hoop"),
        row("player", "move", 1.4, 2.9, target="box"),
    )
    matrix = solve(project)["player"].matrix
    assert moves(project)[0] == "run"
    assert all(key.y == 0 for key in project.group("player").keys)
    assert 170 < points(project, "arm")[34, :, 0].max() < 190
    assert matrix[30, 0, 0] > 0 > matrix[-1, 0, 0]


def test_what_is_drawn_in_a_hand_stays_there_until_the_throws_own_release():
    project = told(
        figures(),
        row("player", "walk", 0, 1, dx=8),
        row("player", "throw", 1, 3, item="ball", target="box"),
    )
    ball, hand = centres(project, "ball"), tip(project, "arm")
    throw = project.group("player").behaviours[-1]
    release = round(throw.start + MOVES["throw"].contact.moment * (throw.end - throw.start))
    assert (throw.kind, throw.limbs) == ("throw", ("arm",))
    assert project.group("ball").parents[-1].frame == pytest.approx(release, abs=1)
    held = np.linalg.norm(ball - hand, axis=1)[: release - 1]
    assert np.ptp(held) < 2 and np.ptp(hand[:release], axis=0).max() > 20
    assert gap(ball[-1], (135, 205)) < 16


def test_a_kick_walks_up_and_the_thing_leaves_as_the_foot_meets_it():
    project = told(figures(), row("player", "kick", 0, 3, item="box", dx=20))
    box, foot = points(project, "box"), tip(project, "near leg")
    contact = np.flatnonzero(box[:, 0, 0] > box[0, 0, 0] + 0.01)[0] - 1
    assert foot[contact, 0] == pytest.approx(box[contact, :, 0].min(), abs=1)
    assert moves(project)[-1] == "kick" and len(moves(project)) == 2


def test_a_jump_crouches_before_it_leaves_the_ground():
    project = told(figures(), row("player", "jump", 0, 1.5, amount=15))
    head = centres(project, "head")[:, 1]
    assert head[: head.argmin()].max() > head[0] + 3 and head.min() < head[0] - 30


def test_a_chase_moves_both_and_a_catch_keeps_the_thing():
    project = told(figures(), row("player", "chase", target="box"))
    assert centres(project, "box")[-1, 0] > 200 and centres(project, "head")[-1, 0] > 150
    project = told(
        figures(),
        row("player", "catch", 0, 1.5, target="box"),
        row("player", "walk", 1.5, 3, at="left"),
    )
    assert gap(centres(project, "box")[-1], tip(project, "arm")[-1]) < 2
    assert centres(project, "box")[-1, 0] < 100


@pytest.mark.parametrize("faces", ["right", "neither"])
def test_a_thing_that_steers_leaps_nose_up_and_lands_level(faces):
    role = Role(group="player", faces=faces, steers=True)
    project = told(court(grouped=True), row("player", "over", 0, 2, target="box"), roles=(role,))
    matrix = solve(project)["player"].matrix
    tilt = np.degrees(np.arctan2(matrix[:, 1, 0], matrix[:, 0, 0]))
    assert -35 < tilt.min() < -10 and 10 < tilt.max() < 35 and tilt.argmin() < tilt.argmax()
    assert tilt[-1] == pytest.approx(0, abs=0.5)


def test_the_camera_closes_in_and_things_come_and_go():
    project = told(
        figures(),
        row("", "draw", 0, 1),
        row("", "zoom_in", 1, 2, target="ball"),
        row("box", "pop_out", 2, 2.5),
    )
    views = camera_views(project, solve(project))
    assert views[24, 2] == 256 and views[48, 2] < 100
    assert gap(views[48, :2] + views[48, 2:] / 2, (80, 146)) < 1
    assert project.entrance == Transition(kind="draw", length=24, edge="left")
    assert (project.group("box").exit.kind, project.group("box").exit.frame) == ("pop", 48)
    cleared = told(project)
    assert (cleared.entrance, cleared.camera.keys, cleared.group("box").exit) == (None, (), None)


def test_a_row_that_cannot_be_acted_out_is_reported_and_the_others_play():
    rows = (row("ball", "chase"), row("box", "spin"))
    compiled = compile_draft(Draft(court(grouped=True), rows))
    assert [(p.row, p.text) for p in compiled.problems] == [
        (0, "needs another object as its target.")
    ]
    assert moves(compiled.project, "box") == ["spin"]


def test_a_small_thing_that_is_drawn_on_another_goes_along():
    project = court(grouped=True)
    flag = line("flag", (210, 100), (210, 85), (216, 85))
    project = project.changed(
        shapes=(*project.shapes, flag),
        groups=(*project.groups, Group(name="flag", shapes=("flag",))),
    )
    moved = told(project, row("hoop", "move", dx=-10))
    assert gap(centres(moved, "flag")[-1] - centres(moved, "flag")[0], (-25.6, 0)) < 0.1
    assert not moved.group("box").parents
