"""The editor's server function, without a browser."""

import json

import pytest
from hypothesis import given
from hypothesis import strategies as st

from groupsketch.core.document.behaviour import Behaviour
from groupsketch.core.errors import InputError
from groupsketch.core.saving.project_file import project_to_data
from groupsketch.ui.editor import calls
from tests.builders import ball_and_box, project_of
from tests.ui.editor.scenes import animal


def bake_call(project, token=None, held=()):
    outline = project_to_data(project)
    text = json.dumps(outline.pop("shapes"))
    bulk = {"shapes": {"token": token} if token else {"text": text}}
    return {"name": "bake", "request": {"project": outline, "bulk": bulk, "held": list(held)}}


def ask(call, salt=b"salt"):
    return calls.answer(False, call["name"], json.dumps(call["request"]).encode(), salt)


def header_of(reply):
    return json.loads(reply[4 : 4 + int.from_bytes(reply[:4], "little")])


def test_a_token_stands_for_shapes_only_on_the_server_that_saw_them():
    first = ask(bake_call(ball_and_box()))
    token = header_of(first)["tokens"]["shapes"]
    assert ask(bake_call(ball_and_box(), token)) == first
    calls._bulk.clear()
    assert header_of(ask(bake_call(ball_and_box()), b"restarted"))["tokens"]["shapes"] != token
    with pytest.raises(calls.ForgottenError):
        ask(bake_call(ball_and_box(), token))


def test_only_groups_that_bend_and_have_changed_send_their_controls():
    project = animal(behaviours=(Behaviour(kind="swim"),))
    first = header_of(ask(bake_call(project)))
    dog, ball = first["parts"]
    assert ("controls" in dog, "controls" in ball) == (True, False)
    assert header_of(ask(bake_call(project, held=list(first["blobs"]))))["blobs"] == {}
    faster = animal(behaviours=(Behaviour(kind="swim", speed=2),))
    second = header_of(ask(bake_call(faster, held=list(first["blobs"]))))
    assert list(second["blobs"]) == [second["parts"][0]["controls"]]


def test_an_empty_page_bakes():
    assert header_of(ask(bake_call(project_of())))["painted"] == []


def request(name, **fields):
    return {"name": name, "request": fields}


@pytest.mark.parametrize(
    ("call", "cause"),
    [
        (request("dance"), "no call 'dance'"),
        (request("bake", project={"format": 1}, bulk={"shapes": {"text": "[{"}}), "not JSON"),
        (request("bake", project={"format": 9}, bulk={}), "newer"),
        (request("stroke", points=[[0, 0]] * 2001, tolerance=1, longest=9), "2,000"),
        (request("stroke", points=[[0, 0], [1e6, 0]], tolerance=1, longest=0.01), "Too many"),
        (request("stroke", points=[[0, float("nan")]], tolerance=1, longest=9), "points"),
        (request("recording", start=1439, offsets=[[0, 0]] * 9, tolerance=1), "Too many frames"),
        (request("skeleton", project=project_to_data(animal()), group="cat"), "no group 'cat'"),
    ],
)
def test_a_bad_call_gets_one_line(call, cause):
    with pytest.raises(InputError, match=cause):
        ask(call)


places = st.tuples(st.floats(-500, 500), st.floats(-500, 500))


@given(st.lists(places, min_size=1, max_size=20))
def test_any_trail_of_the_pen_becomes_a_stroke_with_the_same_ends(trail):
    reply = ask(request("stroke", points=trail, tolerance=0.5, longest=16))
    points = json.loads(reply)["points"]
    assert points[:2] + points[-2:] == pytest.approx([*trail[0], *trail[-1]], abs=0.01)


def test_a_group_with_no_shapes_can_be_asked_about():
    project = animal().with_group(animal().group("dog").changed(shapes=()))
    call = request("skeleton", project=project_to_data(project), group="dog")
    assert json.loads(ask(call))["limbs"] == []


def test_a_long_recording_keeps_the_frames_of_its_turns():
    offsets = [[min(step, 1200 - step), 0] for step in range(1201)]
    reply = ask(request("recording", start=100, offsets=offsets, tolerance=5))
    keys = json.loads(reply)
    assert (keys[0][0], keys[-1][0]) == (100, 1300)
    assert all([x, y] == offsets[frame - 100] for frame, x, y in keys)
    assert max(keys, key=lambda key: key[1])[0] == pytest.approx(700, abs=5)
    assert len(keys) < 20
