"""The tracker alone. tests/refine/test_run.py has it together with the GDN."""

from dataclasses import replace

import numpy as np
import pytest
from PIL import Image, ImageDraw

from benchmarks.known_motion import Filming, bent, film, least_area, point_error
from benchmarks.spoiling import spoiled, write_mp4
from groupsketch.core.document.groups import Group, Key
from groupsketch.core.document.skeleton import Limb, LimbKey, Skeleton
from groupsketch.core.document.sketch import Fill, Stroke
from groupsketch.core.errors import InputError
from groupsketch.importers.video import Sampling, read_video
from groupsketch.motion.bake import bake, bake_coarse
from groupsketch.refine.options import RefineOptions
from tests.builders import ball_and_box, ellipse, line, polygon, project_of
from tests.refine.teachers import animal, figure_and_kite, offsets_of, swinging

FRAMES = 8
KEYED = ball_and_box(frames=FRAMES)
KEYED = KEYED.changed(shapes=[*KEYED.shapes, polygon("roof", (25, 90), (55, 40), (100, 90))])
TRUTH, BARE = bake_coarse(KEYED), KEYED.changed(groups=(), frames=72)
MP4 = Filming("mp4", FRAMES)


def followed(project, clip):
    *_, last = RefineOptions(clip=clip).guidance.prepare(project)
    start = last.start()
    return start.project, start.notes


@pytest.fixture(scope="module")
def clip(tmp_path_factory):
    return film(TRUTH, tmp_path_factory.mktemp("clip"), MP4)


def test_things_that_move_apart_become_groups_and_their_travel_becomes_keys(clip):
    result, notes = followed(BARE, clip)
    ball, box = sorted(result.groups, key=lambda group: group.shapes)
    assert (ball.shapes, box.shapes, notes) == (("ball",), ("box",), ())
    assert (result.frames, result.fps) == (FRAMES, 12)
    assert len(box.keys) == 1 and len(ball.keys) <= 2
    assert (ball.keys[-1].x, box.keys[-1].y) == pytest.approx((100, -60), abs=1)
    # Keyed anew to go just as far, it goes no further.
    rekeyed = result.with_group(box.changed(keys=[Key(frame=FRAMES - 1, y=-60)]))
    assert point_error(rekeyed, TRUTH) < 1


def test_keys_that_agree_with_the_clip_stay_and_others_give_way(clip):
    wrong = KEYED.with_group(KEYED.group("box").changed(keys=[Key(frame=7, x=-80, opacity=0.9)]))
    result, [note] = followed(wrong, clip)
    assert result.group("ball") == KEYED.group("ball")
    assert point_error(result, TRUTH) < 1
    assert result.group("box").keys[-1].opacity == 0.9
    assert "takes the place of the keys and moves of “box”" in note


@pytest.mark.parametrize("spoiler", ["drifting", "redrawn", "recoloured", "watermarked"])
def test_what_a_service_spoils_is_left_out(clip, tmp_path, spoiler):
    frames = spoiled(read_video(clip, Sampling(FRAMES)).frames, spoiler)
    result, notes = followed(BARE, write_mp4(frames, tmp_path / "spoiled.mp4"))
    assert sorted(group.shapes for group in result.groups) == [("ball",), ("box",)]
    assert point_error(result, TRUTH) < 2.5
    assert any("camera drifts" in note for note in notes) == (spoiler == "drifting")


def test_a_thing_that_leaves_the_picture_goes_on_out_of_it(tmp_path):
    away = KEYED.with_group(KEYED.group("box").changed(keys=[Key(frame=7, x=175)]))
    result, [note] = followed(BARE, film(bake_coarse(away), tmp_path, MP4))
    box = next(group for group in result.groups if group.shapes == ("box",))
    assert box.keys[-1].x > 86
    assert least_area(result) > 0.85
    assert f"“{box.name}” is out of the clip's picture from 0.3 s to the end." == note


def test_a_thing_that_vanishes_keeps_its_shape_and_its_coarse_motion(tmp_path):
    opacity = TRUTH.opacity.copy()
    opacity[3:6, 2] = 0
    result, [note] = followed(KEYED, film(replace(TRUTH, opacity=opacity), tmp_path, MP4))
    assert "“box” could not be followed from 0.1 s to 0.2 s" in note
    assert point_error(result, TRUTH) < 0.7


def test_colour_tells_two_like_things_apart_as_they_cross(tmp_path):
    balls = [ellipse(c, x, 128, 14, fill=c) for c, x in (("#e03020", 60), ("#2040e0", 200))]
    ways = [Key(frame=7, x=x) for x in (140, -140)]
    groups = [
        Group(id=b.id, name="", shapes=[b.id], keys=[k]) for b, k in zip(balls, ways, strict=True)
    ]
    truth = bake_coarse(project_of(*balls, groups=groups, frames=FRAMES))
    assert point_error(followed(project_of(*balls), film(truth, tmp_path, MP4))[0], truth) < 2


def test_limbs_swing_far_and_stay_whole(tmp_path):
    project = animal().changed(frames=FRAMES)
    truth = swinging(project, hind=35, fore=-35, tail=40)
    result, _ = followed(project, film(truth, tmp_path, MP4))
    assert point_error(result, truth) < 0.3 * point_error(project, truth)
    assert least_area(result) > 0.75


def test_a_skeletons_motion_becomes_poses(tmp_path):
    arm = Limb(id="arm", kind="arm", root=(135, 95), tip=(200, 95), attachment="chest")
    skeleton = Skeleton(plan="biped", hips=(120, 170), chest=(120, 95))
    still = project_of(
        polygon("trunk", (100, 80), (140, 80), (140, 190), (100, 190), fill="#40a060"),
        polygon("arm", (135, 88), (205, 88), (205, 102), (135, 102), fill="#e0a070"),
        groups=[Group(id="g", name="", shapes=("trunk", "arm"), skeleton=skeleton, limbs=[arm])],
        frames=FRAMES,
    )
    raised = [arm.changed(keys=[LimbKey(frame=7, angle=-50)])]
    truth = bake_coarse(still.with_group(still.group("g").changed(limbs=raised)))
    result, _ = followed(still, film(truth, tmp_path, MP4))
    assert result.group("g").limbs[0].keys[-1].angle == pytest.approx(-50, abs=5)
    assert point_error(result.changed(refinement=None), truth) < 2
    assert point_error(result, truth) < 1


@pytest.mark.parametrize(
    ("project", "filming"),
    [
        (figure_and_kite(), Filming("mp4", 6, (480, 270), "#e8dcc0", "#334", 2, bars="#000")),
        (figure_and_kite(), Filming("gif", 6, (150, 200), "#203020", "#eee", 0.6)),
        (figure_and_kite(loop="seamless"), Filming(frames=12)),
    ],
    ids=["letterboxed", "chalk", "loop"],
)
def test_it_finds_most_of_a_known_bend(tmp_path, project, filming):
    truth = bent(project, seed=1)
    result, _ = followed(project, film(truth, tmp_path, filming))
    assert bake(result).frames == truth.frames
    assert point_error(result, truth) < 0.55 * point_error(project, truth)


def test_a_photographed_flipbook_with_margins_rules_and_shade(clip, tmp_path):
    pages = []
    for frame in read_video(clip, Sampling(FRAMES)).frames:
        page = Image.new("L", (400, 360), 255)
        page.paste(frame.convert("L"), (110, 30))
        ImageDraw.Draw(page).line([(0, 15), (400, 15)], fill=220)
        pages.append(Image.fromarray(np.uint8(page * np.linspace(0.95, 0.8, 400))).convert("RGB"))
    assert point_error(followed(BARE, write_mp4(pages, tmp_path / "pages.mp4"))[0], TRUTH) < 2


def test_fills_that_a_pencil_flipbook_leaves_out_are_not_squashed(tmp_path):
    filled = KEYED.changed(shapes=[s.changed(fill=Fill(colour="#e5484d")) for s in KEYED.shapes])
    outlines = [shape.changed(fill=None, stroke=Stroke()) for shape in TRUTH.shapes]
    result, notes = followed(filled, film(replace(TRUTH, shapes=outlines), tmp_path, MP4))
    assert notes == () and np.abs(offsets_of(result)).max() < 2


@pytest.mark.parametrize(("last", "cause"), [(0, "is blank"), (1, "starts blank")])
def test_a_blank_clip_and_a_fade_in_are_refused(tmp_path, last, cause):
    blank = replace(TRUTH, opacity=np.linspace([0] * 4, [last] * 4, FRAMES))
    with pytest.raises(InputError, match=cause):
        followed(BARE, film(blank, tmp_path, Filming("mp4", 4)))


def test_a_clip_of_something_else_gets_a_note_and_changes_nothing(clip):
    other = project_of(*(line(f"bar{x}", (x, 30), (x + 60, 220)) for x in range(20, 180, 30)))
    result, [note] = followed(other, clip)
    assert "does not look like the drawing" in note
    assert (result.changed(refinement=None), result.refinement.fields) == (other, ())
