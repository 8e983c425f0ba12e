"""Entrances, exits, draw-on and the camera."""

import numpy as np
import pytest

from groupsketch.core.document.groups import Key, Parent
from groupsketch.core.document.presentation import Camera, CameraKey, Transition
from groupsketch.exporters.painting import paint_frames
from groupsketch.exporters.render_job import RenderJob
from groupsketch.importers.text.lettering import add_text
from groupsketch.motion.bake import bake
from tests.builders import ball_and_box, polygon

KINDS = ["cut", "fade", "pop", "slide", "draw"]


def pictures(project, *frames):
    job = RenderJob.of(bake(project), 128)
    return [next(iter(paint_frames(job.showing(frame)))).astype(int) for frame in frames]


def ink(picture):
    return (255 - picture[..., :3]).sum()


def with_ball(project, **fields):
    return project.with_group(project.group("ball").changed(**fields))


def points_of(animation, group):
    own = np.array([each == group for each in animation.shape_groups])
    return animation.points[:, own[animation.layout.point_shape]]


@pytest.mark.parametrize("kind", KINDS)
def test_a_thing_is_absent_before_it_comes_and_after_it_goes_and_whole_between(kind):
    plain = ball_and_box(frames=40)
    entrance, exit = (Transition(kind=kind, frame=frame, length=8) for frame in (4, 25))
    shown = pictures(with_ball(plain, entrance=entrance, exit=exit), 0, 3, 12, 24, 33, 39)
    absent = pictures(with_ball(plain, hidden=True), 0, 3, 33, 39)
    expected = [*absent[:2], *pictures(plain, 12, 24), *absent[2:]]
    assert ink(expected[2]) > ink(expected[0])
    assert all(abs(got - want).max() <= 2 for got, want in zip(shown, expected, strict=True))


def test_a_slide_starts_beyond_its_edge():
    entrance = Transition(kind="slide", edge="right")
    project = with_ball(ball_and_box(frames=24), entrance=entrance)
    assert points_of(bake(project), "ball")[0, :, 0].min() > project.stage.width


def test_the_picture_draws_itself_a_little_at_a_time():
    still = with_ball(ball_and_box(frames=24), keys=())
    drawn = still.changed(entrance=Transition(kind="draw", length=500))
    amounts = [ink(picture) for picture in pictures(drawn, 0, 4, 8, 12, 16, 23)]
    assert amounts[0] == 0
    assert (np.diff(amounts) > 0).all()
    assert amounts[-1] == ink(pictures(still, 0)[0])


def test_text_is_written_in_reading_order():
    project = add_text(ball_and_box(frames=24), "ill WWW")
    title = project.groups[-1].changed(entrance=Transition(kind="draw", length=20))
    animation = bake(project.with_group(title))
    shapes = zip(animation.shapes, animation.shape_groups, animation.opacity[9], strict=True)
    letters = [shown for shape, group, shown in shapes if group == title.id and shape.fill]
    assert (letters[0], letters[-1]) == (1, 0)
    assert letters == sorted(letters, reverse=True)


def test_a_child_comes_with_its_parent():
    project = with_ball(ball_and_box(frames=24), entrance=Transition(kind="pop", frame=10))
    project = project.with_group(project.group("box").changed(parents=[Parent(group="ball")]))
    animation = bake(project)
    box = animation.opacity[:, animation.shape_groups.index("box")]
    assert (box[5], box[23]) == (0, 1)


@pytest.mark.parametrize(("aspect", "ratio"), [("16:9", 16 / 9), ("1:1", 1), ("9:16", 9 / 16)])
def test_an_aspect_adds_paper_and_cuts_nothing(aspect, ratio):
    project = ball_and_box()
    plain, framed = bake(project), bake(project.changed(camera=Camera(aspect=aspect)))
    assert framed.stage.width / framed.stage.height == pytest.approx(ratio)
    added = np.array(
        [framed.stage.width - plain.stage.width, framed.stage.height - plain.stage.height]
    )
    assert added.min() == pytest.approx(0)
    assert np.allclose(framed.points, plain.points + added / 2, atol=1e-3)


def test_a_taller_frame_keeps_painted_ground_at_its_bottom():
    project = ball_and_box()
    ground = polygon("grass", (0, 230), (256, 230), (256, 256), (0, 256), fill="#00aa00")
    tall = bake(project.changed(shapes=(ground, *project.shapes), camera=Camera(aspect="9:16")))
    assert tall.points[0, :, 1].max() == pytest.approx(tall.stage.height)


def test_a_zoom_enlarges_points_and_lines_about_the_keyed_centre():
    project = ball_and_box(frames=24)
    zoomed = bake(project.changed(camera=Camera(keys=[CameraKey(frame=23, x=10, zoom=2)])))
    plain, middle = bake(project), np.array([project.stage.width, project.stage.height]) / 2
    assert np.allclose(zoomed.points[0], plain.points[0], atol=1e-3)
    expected = (plain.points[23] - middle - [10, 0]) * 2 + middle
    assert np.allclose(zoomed.points[23], expected, atol=1e-3)
    assert np.allclose(zoomed.width_scale[23], 2)


def test_a_followed_group_stays_in_view_however_it_darts():
    keys = [Key(frame=10), Key(frame=14, x=400), Key(frame=30, x=-200, y=-150)]
    project = with_ball(ball_and_box(frames=40), keys=keys)
    animation = bake(project.changed(camera=Camera(aspect="9:16", follow="ball")))
    ball = points_of(animation, "ball") / [animation.stage.width, animation.stage.height]
    assert ball.min() > -0.01
    assert ball.max() < 1.01
    assert np.ptp(ball[0, :, 0]) > 0.35
