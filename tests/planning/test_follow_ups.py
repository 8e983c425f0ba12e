import pytest

from groupsketch.core.document.behaviour import Behaviour
from groupsketch.core.document.groups import Key
from groupsketch.core.document.sketch import Contour
from groupsketch.core.document.story import MAX_REQUESTS
from groupsketch.core.errors import InputError
from groupsketch.core.saving.project_file import project_from_json, project_to_json
from groupsketch.workflow.planning import PlanRejectedError, apply_reply, plan, write_request
from tests.planning.scenes import (
    UNIT,
    act,
    centres,
    court,
    first_reply,
    followed_up,
    gap,
    pieces,
    planned,
)

SHOT = act("ball", "throw", 0, 0.7, target="hoop@78.1,39.1", amount=10)
JUMP = act("player", "jump", 0, 0.4, amount=8)


@pytest.fixture(scope="module")
def game():
    return project_from_json(project_to_json(planned(SHOT, JUMP)))


def edited(project, name, /, **fields):
    return project.with_group(project.group(name).changed(**fields))


def test_a_follow_up_changes_only_what_it_names(game):
    request = write_request(game, "Make the jump higher.").text
    assert '"do":"jump"' in request and '"A game."' in request and "the user's own." not in request
    higher = followed_up(game, JUMP | {"amount": 20}, story="A high jump.").project
    assert min(key.bend[1] for key in higher.group("player").keys) == pytest.approx(-20 * UNIT)
    assert higher.group("ball") == game.group("ball")
    assert higher.prompt == "A high jump."


def test_contacts_follow_a_target_that_the_user_has_moved_and_renamed(game):
    moved = edited(game, "hoop", name="basket", keys=(Key(frame=50, x=-30),))
    assert '"target":"basket@78.1,39.1"' in write_request(moved, "Again.").text
    result = followed_up(moved, JUMP).project
    assert gap(centres(result, "ball")[70], (170, 100)) < 1
    assert result.group("basket") == moved.group("basket")


def test_points_follow_a_drawing_that_was_shifted(game):
    def shifted(shape):
        return shape.changed(contours=[Contour.from_chain(shape.contours[0].chain - (20, 0))])

    shapes = [shifted(s) if s.id in ("rim", "post") else s for s in game.shapes]
    result = followed_up(game.changed(shapes=shapes), JUMP).project
    assert gap(centres(result, "ball")[70], (180, 100)) < 1


def test_the_users_edit_outlives_a_restated_plan_and_later_ones(game):
    mine = edited(game, "player", keys=(Key(frame=30, x=33),))
    once = followed_up(mine, SHOT | {"amount": 20}, JUMP).project
    twice = followed_up(once, act("box", "move", dx=5)).project
    assert (30, 33) in [(key.frame, key.x) for key in twice.group("player").keys]
    assert twice.group("ball").keys != mine.group("ball").keys


def test_a_request_about_an_edit_replaces_it_and_says_so(game):
    mine = edited(game, "player", keys=(Key(frame=30, x=33),))
    result = followed_up(mine, JUMP | {"amount": 20})
    assert result.project.group("player").keys[-1].x == 0
    assert "Replaced motion that you had set for: player." in result.summary


def test_new_motion_adds_to_what_the_user_keyed():
    keys, spin = (Key(frame=40, x=50, ease="in-out"),), Behaviour(kind="spin")
    mine = edited(court(grouped=True), "ball", keys=keys, behaviours=(spin,))
    assert "at 0.56 it is 20,0 from where it is drawn; spin" in write_request(mine, "Fade.").text
    result = followed_up(mine, act("ball", "fade", amount=0), act("ball", "breathe")).project
    assert abs(centres(result, "ball")[:, 0] - centres(mine, "ball")[:, 0]).max() < 1
    assert result.group("ball").keys[-1].opacity == 0
    assert [cycle.kind for cycle in result.group("ball").behaviours] == ["spin", "breathe"]
    cleared = followed_up(result, act("ball", "reset")).project.group("ball")
    assert not cleared.keys and not cleared.behaviours


def test_the_users_groups_are_used_and_change_only_when_the_plan_says_so():
    mine = court(grouped=True)
    ground = pieces(mine, "ground")
    reply = {"objects": [{"name": "ring", "pieces": pieces(mine, "rim")}], "background": ground}
    with pytest.raises(PlanRejectedError, match="'hoop' is the user's own"):
        followed_up(mine, act("ring", "spin"), **reply)
    result = followed_up(mine, act("ring", "spin"), regroup=True, **reply)
    assert result.project.group("hoop").shapes == ("post",)
    assert "Regrouped: hoop." in result.summary


def test_another_name_for_a_users_group_is_that_group():
    mine = edited(court(grouped=True), "ball", name="Group 2", colour="#123456")
    result = apply_reply(mine, "Go.", first_reply(mine, act("ball", "move", dx=5))).project
    assert result.group("Group 2").keys and result.group("Group 2").colour == "#123456"
    assert len(result.groups) == len(mine.groups)


def test_locked_and_hidden_groups_are_left_alone(game):
    mine = edited(edited(game, "ball", locked=True), "box", hidden=True)
    with pytest.raises(PlanRejectedError, match="locked"):
        followed_up(mine, act("ball", "move", dx=5))
    result = followed_up(mine, act("hoop", "move", dx=-5)).project
    assert (result.group("ball"), result.group("box")) == (mine.group("ball"), mine.group("box"))


def test_a_shorter_plan_does_not_cut_off_the_users_keys(game):
    assert followed_up(game, JUMP, seconds=2).project.frames == 48
    mine = edited(game, "box", keys=(Key(frame=90, x=5),))
    assert followed_up(mine, JUMP, seconds=2).project.frames == 91


def test_a_deleted_target_does_not_block_planning(game):
    without = game.changed(groups=[group for group in game.groups if group.name != "hoop"])
    assert "hoop" not in write_request(without, "Again.").text.split("# The plan so far")[1]
    assert followed_up(without, JUMP).project.group("player").keys


def test_untouched_automatic_groups_make_way_for_a_model():
    *_, idle = plan(court())
    assert write_request(idle.project, "Go.").text == write_request(court(), "Go.").text
    renamed = edited(idle.project, "g1", name="mine")
    assert '"mine": pieces' in write_request(renamed, "Go.").text


def test_the_record_stays_small(game):
    for _ in range(MAX_REQUESTS + 1):
        game = followed_up(game, JUMP).project
    assert len(game.story.requests) == MAX_REQUESTS
    assert len(game.story.model_dump_json(exclude_defaults=True)) < 2500


def test_a_change_after_a_run_with_no_model_keeps_the_sentence():
    *_, idle = plan(court(), "The ball flies.")
    assert '"The ball flies."' in write_request(idle.project, "Higher.").text
    result = apply_reply(idle.project, "Higher.", first_reply(idle.project, SHOT))
    assert result.project.prompt == "The ball flies."


def test_a_reply_is_refused_once_its_pieces_are_others():
    project = court()
    code, erased = write_request(project, "Go.").code, project.changed(shapes=project.shapes[1:])
    assert apply_reply(project, "Go.", first_reply(project, SHOT, drawing=code), code=code).project
    with pytest.raises(PlanRejectedError, match="it has changed"):
        apply_reply(erased, "Go.", first_reply(project, SHOT, drawing=code))
    with pytest.raises(InputError, match="drawing has changed"):
        apply_reply(erased, "Go.", first_reply(project, SHOT), code=code)


def test_a_plan_that_changes_nothing_says_so(game):
    assert followed_up(game, JUMP).message == "Nothing changed"
    assert followed_up(game, JUMP | {"amount": 9}).message == "Done"
