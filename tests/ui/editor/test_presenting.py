"""Entrances, exits, text and the camera."""

import numpy as np
from playwright.sync_api import expect
from pytest import approx

from groupsketch.core.document.presentation import Camera, CameraKey, Transition
from groupsketch.exporters.painting import paint
from groupsketch.motion.bake import bake
from tests.builders import ball_and_box
from tests.ui.conftest import PATIENCE_MS
from tests.ui.editor.test_picture import SOFT_EDGES, unexplained


def test_an_entrance_starts_at_the_playhead_and_its_group_can_be_picked_before_it(editor):
    editor.open(ball_and_box())
    editor.press("ball")
    editor.scrub(30)
    editor.field("Enters").select_option("pop")
    box = editor.button("Entrance of ball at frame 30").bounding_box()
    row = box["y"] + box["height"] / 2
    editor.drag_in_window(*((editor.on_ruler(frame)[0], row) for frame in (35, 45)))
    assert editor.project.group("ball").entrance == Transition(kind="pop", frame=40)
    editor.run("editor.select({}), editor.seek(0)")
    editor.settle()
    _, green, _ = editor.picture()[round(200 / editor.pixel), round(50 / editor.pixel)]
    assert 150 < green < 240, "it is a ghost"
    editor.click((50, 200))
    assert editor.picked == {"ball"}


def test_the_cameras_frame_is_keyed_by_dragging_it(editor):
    editor.open(ball_and_box())
    editor.press("Pan and zoom")
    editor.scrub(40)
    editor.drag((256, 256), (192, 192))
    editor.drag((128, 128), (100, 160))
    [key] = editor.project.camera.keys
    assert (key.frame, key.x, key.y, key.zoom) == approx((40, -28, 32, 2), abs=0.6)
    editor.press("Camera key of the picture at frame 40")
    editor.page.keyboard.press("Delete")
    assert editor.project == ball_and_box()


def test_the_stage_plays_what_is_exported(editor):
    project = ball_and_box(
        entrance=Transition(kind="draw", length=40),
        camera=Camera(aspect="9:16", follow="ball", keys=(CameraKey(frame=71, zoom=0.3),)),
    )
    box = project.group("box").changed(exit=Transition(kind="slide", frame=55, edge="top"))
    editor.open(project.with_group(box))
    animation = bake(project.with_group(box))
    for frame in (15, 34, 60):
        editor.run("(editor.play(arg), editor.begin({tick: () => (editor.frame = arg)}))", frame)
        picture = editor.picture()
        exported = paint(animation, frame, size=len(picture))
        width = min(picture.shape[1], exported.shape[1])
        assert np.ptp(exported) > 200
        assert unexplained(picture[:, :width], exported[:, :width]) < 1.5 * SOFT_EDGES


def test_a_caption_is_added_at_the_playhead_reworded_in_one_step_and_placed(editor):
    editor.open(ball_and_box())
    editor.scrub(6)
    editor.press("Text")
    editor.press("Caption")
    expect(editor.field("Words")).to_be_focused(timeout=PATIENCE_MS)
    added = editor.project
    editor.page.keyboard.type("It <rolls> on")
    editor.settle()
    caption = editor.project.groups[-1]
    assert (caption.name, caption.text.words) == ("It <rolls> on",) * 2
    assert (caption.entrance.frame, caption.exit.frame) == (6, 54)
    x, y = editor.centre_of(caption.shapes[3])
    editor.drag((x, y), (x, y - 150))
    assert editor.centre_of(caption.shapes[3]) == approx((x, y - 150), abs=1)
    assert editor.project.groups[-1].keys == ()
    for _ in range(2):
        editor.undo()
    assert editor.project == added
