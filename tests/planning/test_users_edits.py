"""What the user has set by hand outlives the story, or its loss is reported."""

import json
from pathlib import Path

import pytest

from groupsketch.core.document.groups import Key
from groupsketch.core.document.presentation import Transition
from groupsketch.core.document.story import Action
from groupsketch.core.saving.project_file import (
    project_from_data,
    project_from_json,
    project_to_json,
)
from groupsketch.planning.compiler.compile import compile_draft
from groupsketch.planning.draft import Draft
from groupsketch.planning.merge.ownership import has_users_motion
from tests.planning.scenes import centres, court, figures, gap, told

SHOT = Action(who="ball", do="arc", start=1, end=2, target="hoop", at="78.1,39.1")
FORMAT_1 = Path(__file__).parents[1] / "core/released/format-1.json"


def with_key(project, name, **fields):
    group = project.group(name)
    others = [key for key in group.keys if key.frame != fields["frame"]]
    return project.with_group(group.changed(keys=[*others, Key(**fields)]))


def place_at(project, name, frame):
    return next((key.x, key.y) for key in project.group(name).keys if key.frame == frame)


def test_compiling_again_changes_nothing():
    rows = (
        Action(who="player", do="throw", end=2, item="ball", target="hoop"),
        Action(who="player", do="cheer", start=2, end=3),
    )
    once = project_from_json(
        project_to_json(with_key(told(figures(), *rows), "ball", frame=66, x=9))
    )
    twice = told(once, *rows)
    assert told(twice, *rows) == twice and place_at(twice, "ball", 66) == (9, 0)


def test_keys_outside_a_changed_row_stay_and_the_row_still_meets_its_target():
    mine = with_key(
        with_key(told(court(grouped=True), SHOT), "ball", frame=12, x=-20, y=30),
        "ball",
        frame=65,
        x=100,
        y=60,
    )
    compiled = compile_draft(Draft(mine, (SHOT.changed(amount=12),)))
    result = compiled.project
    assert not compiled.replaced
    assert (place_at(result, "ball", 12), place_at(result, "ball", 65)) == ((-20, 30), (100, 60))
    assert gap(centres(result, "ball")[48], (200, 100)) < 1
    left = told(result).group("ball").keys
    assert [(key.frame, key.x, key.y) for key in left] == [(12, -20, 30), (65, 100, 60)]


def test_a_key_within_a_row_stays_until_that_row_changes_and_then_that_is_said():
    mine = with_key(told(court(grouped=True), SHOT), "ball", frame=48, x=50, y=5)
    again = compile_draft(Draft(mine, (SHOT,)))
    assert place_at(again.project, "ball", 48) == (50, 5)
    assert "set by hand stays" in again.problems[0].text
    changed = compile_draft(Draft(mine, (SHOT.changed(amount=12),)))
    assert changed.replaced == ("ball",) and not changed.problems


def test_a_move_that_the_user_changed_or_deleted_is_not_written_again():
    rows = Action(who="box", do="spin"), Action(who="box", do="sway")
    project = told(court(grouped=True), *rows)
    mine = project.group("box").behaviours[0].changed(speed=3)
    project = project.with_group(project.group("box").changed(behaviours=[mine]))
    assert told(told(project, *rows), *rows).group("box").behaviours == (mine,)


def test_the_users_entrance_stands_unless_a_row_for_it_is_added():
    project, mine = court(grouped=True), Transition(kind="pop", frame=5)
    project = project.with_group(project.group("box").changed(entrance=mine))
    assert told(project, SHOT).group("box").entrance == mine
    compiled = compile_draft(Draft(project, (Action(who="box", do="fade_in"),)))
    assert (compiled.project.group("box").entrance.kind, compiled.replaced) == ("fade", ("box",))


def test_a_format_1_plan_becomes_a_story_that_knows_whose_motion_is_whose():
    data = json.loads(FORMAT_1.read_bytes())
    project = project_from_data(data)
    ball, planned = project.group("ball"), json.loads(data["plan"]["plan"])["actions"]
    assert len(project.story.actions) == len(planned)
    shot = next(action for action in project.story.actions if action.do == "arc")
    assert (shot.who, project.group(shot.target).name, shot.at) == (ball.id, "rim", "top")
    assert not has_users_motion(project, ball)
    retold = compile_draft(Draft(project, project.story.actions))
    assert not retold.replaced and max(retold.misses) < 0.4

    next(group for group in data["groups"] if group["id"] == ball.id)["keys"][0]["x"] += 1
    edited = project_from_data(data)
    assert has_users_motion(edited, edited.group("ball"))


@pytest.mark.parametrize("text", ["{", '{"actions": [{"who": "ball", "do": "yodel"}]}'])
def test_a_damaged_format_1_plan_costs_no_motion(text):
    data = json.loads(FORMAT_1.read_bytes())
    whole = project_from_data(data)
    data["plan"]["plan"] = text
    assert project_from_data(data).groups == whole.groups
