import contextlib
import copy
import json

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from groupsketch.core.document.behaviour import Behaviour
from groupsketch.core.document.groups import Key, Parent
from groupsketch.core.document.skeleton import Limb, LimbKey
from groupsketch.core.errors import GroupSketchError, InputError
from groupsketch.core.files import check_writable, written_whole
from groupsketch.core.saving.project_file import (
    project_from_data,
    project_from_json,
    project_to_data,
    project_to_json,
)
from groupsketch.motion.bake import bake
from tests.builders import ball_and_box, with_refinement


def with_everything():
    project = ball_and_box(frames=8, title="Ünï <b>", prompt="a ball\nrolls", boil=1)
    limb = Limb(id="l", root=(195, 125), tip=(220, 150), keys=(LimbKey(frame=3, angle=20),))
    box = project.group("box").changed(
        limbs=(limb,), behaviours=(Behaviour(kind="wave"),), squash=1, follow_through=1, solid=True
    )
    ball = project.group("ball").changed(parents=(Parent(group="box", limb="l"),), orient=True)
    project = project.with_group(box).with_group(ball)
    return with_refinement(project, np.ones((2, 2)))


DATA = project_to_data(with_everything())


def test_a_project_survives_its_file():
    project = with_everything()
    assert project_from_json(project_to_json(project)) == project
    assert project_from_json(project_to_json(project).encode("utf-8-sig")) == project


def test_a_script_needs_to_give_a_group_only_a_name_and_shapes():
    data = project_to_data(ball_and_box()) | {"groups": [{"name": "toy", "shapes": ["ball"]}]}
    assert project_from_data(data).group("toy").shapes == ("ball",)


def replaced(data, path, value):
    result = target = copy.deepcopy(data)
    for step in path[:-1]:
        target = target[step]
    target[path[-1]] = value
    return result


@pytest.mark.parametrize(
    ("path", "value", "cause"),
    [
        (["format"], 99, "newer than this version"),
        (["format"], "1", "no format number"),
        (["groups", 0, "shapes"], ["kite"], "unknown shape 'kite'"),
        (["groups", 0, "shapes"], ["box"], "'box' appears twice"),
        (["groups", 0, "parents"], [{"group": "kite"}], "unknown group 'kite'"),
        (["groups", 0, "parents", 0, "limb"], "wing", "unknown limb 'wing'"),
        (["groups", 1, "parents"], [{"group": "ball"}], "ride on each other"),
        (["groups", 0, "keys", 0, "frame"], 8, "the last frame is 7"),
        (["groups", 0, "keys", 0, "frame"], 0, "frame must be 1 or more"),
        (["groups", 0, "keys", 0, "x"], float("nan"), "groups 1, keys 1, x must be a finite"),
        (["shapes", 0, "contours", 0, "points"], [0, 0, 1, 1], r"3n \+ 1 points"),
        (["shapes", 0, "stroke", "colour"], "red;<x>", "colour"),
        (["refinement", "fields", 0, "offsets"], "AAAA", "cut short"),
        (["frames"], 10**6, "frames must be 1,440 or less"),
    ],
)
def test_a_fault_is_named_in_one_line(path, value, cause):
    with pytest.raises(InputError, match=cause) as caught:
        project_from_json(json.dumps(replaced(DATA, path, value)))
    assert "\n" not in str(caught.value)


@pytest.mark.parametrize("text", ["", '{"format": 1, "sta', "[" * 100_000, b"\xff\x00\xfe"])
def test_what_is_not_json_is_refused(text):
    with pytest.raises(InputError, match="not JSON"):
        project_from_json(text)


def places(data, path=()):
    if isinstance(data, dict | list):
        for key in data if isinstance(data, dict) else range(min(len(data), 2)):
            yield (*path, key)
            yield from places(data[key], (*path, key))


ODD_VALUES = [None, True, 0, -1, 1, 2, 1e-30, 99, 1e6, 1e300, "", "box", "\ud800", [], {}, [0, 0]]


@settings(max_examples=300)
@given(st.sampled_from(list(places(DATA))), st.sampled_from(ODD_VALUES))
def test_a_damaged_project_is_refused_or_bakes_and_saves(path, value):
    with contextlib.suppress(GroupSketchError):
        project = project_from_json(json.dumps(replaced(DATA, path, value)))
        assert np.isfinite(bake(project).points).all()
        assert project_from_json(project_to_json(project).encode()) == project


def test_only_edits_to_the_motion_make_a_refinement_stale():
    project = with_everything()
    ball = project.group("ball")
    assert not project.with_group(ball.changed(name="orb", locked=True)).refinement_is_stale
    assert project.with_group(ball.changed(keys=(Key(frame=2, x=1),))).refinement_is_stale


def test_a_failed_write_leaves_the_old_file(tmp_path):
    target = tmp_path / "out.json"
    target.write_text("old")
    with pytest.raises(RuntimeError), written_whole(target) as scratch:
        scratch.write_text("half")
        raise RuntimeError
    assert [path.read_text() for path in tmp_path.iterdir()] == ["old"]


def test_an_output_under_a_file_is_refused_beforehand(tmp_path):
    (tmp_path / "file").touch()
    check_writable(tmp_path / "new" / "out.json")
    with pytest.raises(InputError, match="Cannot write"):
        check_writable(tmp_path / "file" / "out.json")
