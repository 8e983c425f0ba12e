"""The editor's server function, without a browser."""

import json
import threading
from concurrent.futures import ThreadPoolExecutor

import pytest
from hypothesis import given
from hypothesis import strategies as st

from groupsketch.core.behaviour import Behaviour
from groupsketch.core.project_file import project_to_data
from groupsketch.ui.editor import calls
from groupsketch.ui.editor.calls import EditorServer
from groupsketch.ui.editor.shelf import Shelf
from tests.builders import ball_and_box, project_of
from tests.ui.editor.scenes import animal


def bake_call(project, token=None, held=()):
    outline = project_to_data(project)
    text = json.dumps(outline.pop("shapes"))
    bulk = {"shapes": {"token": token} if token else {"text": text}}
    return {"name": "bake", "request": {"project": outline, "bulk": bulk, "held": list(held)}}


def header_of(reply):
    assert reply.status_code == 200, reply.body
    return json.loads(reply.body[4 : 4 + int.from_bytes(reply.body[:4], "little")])


def test_a_token_stands_for_shapes_only_on_the_server_that_saw_them():
    server = EditorServer()
    first = server.answer(bake_call(ball_and_box()))
    token = header_of(first)["tokens"]["shapes"]
    assert server.answer(bake_call(ball_and_box(), token)).body == first.body
    restarted = EditorServer()
    assert header_of(restarted.answer(bake_call(ball_and_box())))["tokens"]["shapes"] != token
    assert restarted.answer(bake_call(ball_and_box(), token)).status_code == 410


def test_only_groups_that_bend_and_have_changed_send_their_points():
    server, project = EditorServer(), animal(behaviours=(Behaviour(kind="swim"),))
    dog, ball = header_of(server.answer(bake_call(project)))["parts"]
    assert ("grid" in dog, "grid" in ball) == (True, False)
    again, _ = header_of(server.answer(bake_call(project, held=[dog["digest"]])))["parts"]
    assert ("grid" in again, again["digest"]) == (False, dog["digest"])


def test_an_empty_page_bakes():
    assert header_of(EditorServer().answer(bake_call(project_of())))["painted"] == []


def test_the_shelf_drops_the_least_recently_used():
    shelf = Shelf(capacity=10)
    shelf.put("a", 1, size=4)
    shelf.put("b", 2, size=4)
    shelf.get("a")
    shelf.put("c", 3, size=4)
    shelf.put("huge", 4, size=11)
    assert [shelf.get(token) for token in ("a", "b", "c", "huge")] == [1, None, 3, None]


def test_bakes_under_way_share_one_budget(monkeypatch):
    project, server = ball_and_box(), EditorServer()
    started, may_end = threading.Event(), threading.Event()

    def slow_preview(*_):
        started.set()
        may_end.wait()
        return b""

    monkeypatch.setattr(calls, "MAX_BAKED_POINTS", project.frames * project.point_count)
    monkeypatch.setattr(calls, "encode_preview", slow_preview)
    with ThreadPoolExecutor() as pool:
        first = pool.submit(server.answer, bake_call(project))
        started.wait(60)
        refused = server.answer(bake_call(project))
        may_end.set()
    assert (first.result().status_code, refused.status_code) == (200, 503)
    assert server.answer(bake_call(project)).status_code == 200


def request(name, **fields):
    return {"name": name, "request": fields}


@pytest.mark.parametrize(
    ("call", "cause"),
    [
        (None, "Invalid call"),
        (request("dance"), "no call 'dance'"),
        (request("bake", project={"format": 1}, bulk={"shapes": {"text": "[{"}}), "not JSON"),
        (request("bake", project={"format": 9}, bulk={}), "newer"),
        (request("stroke", points=[[0, 0]] * 2001, tolerance=1, longest=9), "2000"),
        (request("stroke", points=[[0, 0], [1e6, 0]], tolerance=1, longest=0.01), "Too many"),
        (request("stroke", points=[[0, float("nan")]], tolerance=1, longest=9), "points"),
        (request("recording", start=1439, offsets=[[0, 0]] * 9, tolerance=1), "Too many frames"),
        (request("rig", project=project_to_data(animal()), group="cat"), "no group 'cat'"),
    ],
)
def test_a_bad_call_gets_one_line(call, cause):
    reply = EditorServer().answer(call)
    detail = json.loads(reply.body)["detail"]
    assert (reply.status_code, detail.count("\n")) == (400, 0)
    assert cause in detail


places = st.tuples(st.floats(-500, 500), st.floats(-500, 500))


@given(st.lists(places, min_size=1, max_size=20))
def test_any_trail_of_the_pen_becomes_a_stroke_with_the_same_ends(trail):
    reply = EditorServer().answer(request("stroke", points=trail, tolerance=0.5, longest=16))
    points = json.loads(reply.body)["points"]
    assert points[:2] + points[-2:] == pytest.approx([*trail[0], *trail[-1]], abs=0.01)


@pytest.mark.parametrize("asked", [{}, {"tip": [0, 0]}, {"behaviour": {"kind": "walk"}}])
def test_a_group_with_no_shapes_can_be_asked_about(asked):
    project = animal().with_group(animal().group("dog").changed(shapes=()))
    call = request("rig", project=project_to_data(project), group="dog", **asked)
    assert json.loads(EditorServer().answer(call).body)["shapes"] == []


def test_a_long_recording_keeps_the_frames_of_its_turns():
    offsets = [[min(step, 1200 - step), 0] for step in range(1201)]
    reply = EditorServer().answer(request("recording", start=100, offsets=offsets, tolerance=5))
    keys = json.loads(reply.body)
    assert (keys[0][0], keys[-1][0]) == (100, 1300)
    assert all([x, y] == offsets[frame - 100] for frame, x, y in keys)
    assert max(keys, key=lambda key: key[1])[0] == pytest.approx(700, abs=5)
    assert len(keys) < 20
