import io

import numpy as np
import pytest
from PIL import Image

from groupsketch.core.document.groups import Group, Key
from groupsketch.core.document.sketch import Stage
from groupsketch.motion.bake import bake
from groupsketch.planning.segmentation.pieces import MAX_PIECES, cut_into_pieces
from groupsketch.workflow.planning import plan, write_request
from tests.builders import ellipse, line, polygon, project_of
from tests.planning.scenes import court


def scribble(name, x, y, count, size=20):
    ends = np.random.default_rng(count).uniform(-size, size, (count, 2, 2)) + np.array([x, y])
    return [line(f"{name}{index}", *pair) for index, pair in enumerate(ends)]


def automatic(project, prompt=""):
    *_, last = plan(project, prompt)
    return last


def kinds(project):
    return sorted(sorted({shape[0] for shape in group.shapes}) for group in project.groups)


def test_things_on_one_ground_under_one_sky_are_told_apart():
    project = project_of(
        polygon("sky", (0, 0), (256, 0), (256, 256), (0, 256), fill="#aaddff"),
        line("ground", (5, 200), (250, 200)),
        *scribble("a", 50, 180, 20),
        ellipse("b-head", 170, 160, 40, fill="#ffffff"),
        ellipse("b-eye", 170, 160, 3),
        ellipse("c-sun", 60, 40, 14),
    )
    assert kinds(automatic(project).project) == [["a"], ["b"], ["c"]]


def test_things_that_touch_are_told_apart():
    shapes = [*scribble("a", 100, 100, 30), *scribble("b", 145, 100, 31)]
    project = project_of(*shapes[:30], line("a-hand", (115, 100), (130, 100)), *shapes[30:])
    assert kinds(automatic(project).project) == [["a"], ["b"]]


def test_with_no_model_things_idle_and_the_prompt_is_said_to_be_unused():
    result = automatic(court(), "The ball flies.")
    assert "prompt was not used" in result.summary[-1]
    points = bake(result.project).points
    assert 0.5 < abs(points - points[0]).max() < 15
    assert automatic(result.project).project.groups == result.project.groups


def test_existing_groups_and_their_motion_are_kept():
    mine = court(grouped=True)
    mine = mine.with_group(mine.group("ball").changed(keys=(Key(frame=5, x=9),)))
    result = automatic(mine).project
    assert [(g.name, g.shapes) for g in result.groups] == [(g.name, g.shapes) for g in mine.groups]
    assert result.group("ball") == mine.group("ball") and result.group("player").behaviours


def test_a_crowd_of_shapes_is_cut_into_few_pure_pieces():
    shapes = [*scribble("a", 60, 60, 600), *scribble("b", 190, 190, 601)]
    mine = Group(id="mine", name="mine", shapes=("a0", "a1"))
    pieces = cut_into_pieces(project_of(*shapes, groups=[mine]))
    assert len(pieces) <= MAX_PIECES
    assert sorted(shape.id for piece in pieces for shape in piece) == sorted(s.id for s in shapes)
    assert all(len({(s.id[0], s.id in mine.shapes) for s in piece}) == 1 for piece in pieces)


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize(
    "shapes",
    [
        [line("dot", (5, 5), (5, 5))],
        [line("flat", (0, 9), (256, 9))],
        [line(f"same{index}", (5, 5), (50, 5)) for index in range(400)],
        [line("near", (5, 5), (9, 9)), line("far", (9e3, 9e3), (9e3, 9.1e3))],
    ],
    ids=["dot", "line", "copies", "off the stage"],
)
def test_degenerate_drawings_can_be_planned(shapes):
    project = project_of(*shapes)
    assert np.isfinite(bake(automatic(project).project).points).all()
    assert write_request(project, "Go.").picture.startswith(b"\x89PNG")


def test_the_picture_shows_light_ink_on_a_dark_wide_stage():
    project = project_of(
        ellipse("moon", 60, 50, 30, colour="#ffffff"), ellipse("sun", 300, 50, 30, colour="#ffffff")
    ).changed(stage=Stage(width=400, height=100, paper="#000000"))
    request = write_request(project, "Go.")
    assert "100 wide and 25 high" in request.text
    pixels = np.asarray(Image.open(io.BytesIO(request.picture))).astype(int)
    tiles = pixels[-128:].reshape(128, 10, 128, 3)
    red = (tiles[..., 0] - tiles[..., 1] > 150).sum(axis=(0, 2))
    assert (red[:2] > 100).all() and not red[2:].any()
