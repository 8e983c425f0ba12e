"""Keys, paths, recording, limbs, behaviours and the timeline."""

import numpy as np
import pytest
from pytest import approx

from groupsketch.core.document.behaviour import Behaviour
from groupsketch.core.document.groups import Key, Parent
from groupsketch.core.document.skeleton import Limb
from groupsketch.motion.hierarchy import solve
from tests.builders import ball_and_box
from tests.ui.editor.scenes import HOUSE, animal, loose_scene

TAIL = Limb(id="tail", kind="tail", root=(60, 104), tip=(20, 70))


def near(expected):
    return approx(expected, abs=0.8)


def frames_of(entries):
    return [entry.frame for entry in entries]


def test_a_first_drag_of_loose_strokes_animates_the_object_in_one_step(editor):
    editor.open(loose_scene())
    editor.drag((150, 190), (110, 150))
    [group] = editor.project.groups
    [key] = group.keys
    assert set(group.shapes) == HOUSE
    assert (key.frame, key.x, key.y) == near((71, -40, -40))
    assert editor.project.shapes == loose_scene().shapes
    editor.until("editor.playing && editor.frame > 2")
    editor.undo()
    assert editor.project == loose_scene()
    editor.press("Redo")
    assert editor.project.groups == (group,)


def test_an_outline_can_be_dragged_by_its_hollow(editor):
    editor.open(loose_scene())
    editor.drag((50, 100), (90, 60))
    assert editor.project.groups[0].shapes == ("ball",)


def test_dragging_at_a_frame_keys_it_and_escape_cancels(editor):
    editor.open(ball_and_box())
    editor.scrub(30)
    start = editor.centre_of("ball")
    editor.drag(start, (100, 120), release=False)
    assert editor.centre_of("ball") == near((100, 120))
    editor.page.keyboard.press("Escape")
    editor.page.mouse.up()
    assert editor.project == ball_and_box()
    editor.drag(start, (100, 120))
    assert solve(editor.project)["ball"].path[30] == near((100, 120))


def test_at_frame_0_a_keyed_group_changes_its_start_and_keeps_its_end(editor):
    editor.open(ball_and_box())
    editor.drag((50, 200), (30, 100))
    path = solve(editor.project)["ball"].path
    assert (*path[0], *path[-1]) == near((30, 100, 150, 200))


def test_handles_turn_more_than_once_and_scale_about_a_moved_pivot(editor):
    editor.open(animal())
    editor.press("ball")
    editor.press("Skeleton and pivot")
    editor.drag((210, 60), (200, 70))
    assert editor.project.group("ball").pivot == near((200, 70))
    editor.press("Move")
    editor.scrub(20)
    pivot, margin = np.array(editor.project.group("ball").pivot), 9 * editor.pixel
    stalk = np.array([210, 46 - margin - 22 * editor.pixel]) - pivot
    turns = complex(*stalk) * np.exp(1j * np.radians(np.linspace(0, 450, 6)))
    editor.drag(*(pivot + np.stack([turns.real, turns.imag], axis=1)))
    assert editor.project.group("ball").keys[0].rotation == approx(450, abs=2)
    editor.undo()
    corner = np.array([224 + margin, 46 - margin])
    editor.drag(corner, pivot + 1.5 * (corner - pivot))
    [key] = editor.project.group("ball").keys
    assert (key.scale_x, key.scale_y, key.x, key.y) == approx((1.5, 1.5, 0, 0), abs=0.03)


def test_a_path_is_bent_and_its_key_moved_on_the_stage(editor):
    editor.open(ball_and_box())
    editor.press("ball")
    editor.drag((100, 200), (100, 140))
    editor.drag((150, 200), (150, 180))
    [key] = editor.project.group("ball").keys
    assert (*key.bend, key.x, key.y) == near((0, -60, 100, -20))


def test_inspector_sets_every_motion_feature(editor):
    editor.open(ball_and_box())
    editor.press("ball")
    editor.field("Easing").select_option("hold")
    editor.field("Path").get_by_text("Throw").click()
    editor.press("+360°")
    editor.field("Opacity").fill("0.5")
    editor.field("Squash").fill("1.5")
    editor.field("Follow-through").fill("2")
    editor.field("Turn along its path").check()
    editor.field("Solid").check()
    editor.field("Loop").select_option("ping-pong")
    editor.click((20, 20))
    editor.field("Line boil").fill("1")
    project = editor.project
    ball = project.group("ball")
    [key] = ball.keys
    assert (key.ease, key.path, key.rotation, key.opacity) == ("hold", "arc", 360, 0.5)
    assert key.bend[1] < -20
    assert (ball.squash, ball.follow_through, ball.orient, ball.solid) == (1.5, 2, True, True)
    assert (project.loop, project.boil) == ("ping-pong", 1)


def test_recording_becomes_a_few_keys_in_one_step(editor):
    project = animal().changed(frames=1440)
    editor.open(project)
    editor.press("Record")
    editor.drag((210, 60), (210, 70), release=False)
    for place in [(210, 200), (170, 230)]:
        editor.page.mouse.move(*editor.in_window(place)[0], steps=4)
        editor.until(f"editor.frame > {editor.run('editor.frame') + 25}")
    editor.page.mouse.up()
    editor.settle()
    keys = editor.project.group("ball").keys
    path = solve(editor.project)["ball"].path
    assert 2 <= len(keys) < keys[-1].frame / 2
    assert path[-1] == near((170, 230))
    assert np.linalg.norm(path - (210, 200), axis=1).min() < 4
    editor.undo()
    assert editor.project == project


def test_a_free_chain_is_drawn_moved_and_removed(editor):
    editor.open(animal())
    editor.press("dog")
    editor.press("Edit")
    editor.drag((61, 105), (35, 95), (21, 71))
    [tail] = editor.project.group("dog").limbs
    assert (tail.root, tail.tip, len(tail.joints)) == (near((61, 105)), near((21, 71)), 2)
    editor.drag(tail.root, (58, 102))
    assert editor.project.group("dog").limbs[0].root == near((58, 102))
    editor.click(tail.tip, key="Alt")
    assert not editor.project.group("dog").limbs


def test_a_template_is_placed_and_posed_by_a_foot_a_knee_and_the_hips(editor):
    def drag(start, by):
        editor.settle()
        editor.drag(start, start + np.array(by))
        return solve(editor.project)["dog"]

    editor.open(animal())
    editor.press("dog")
    editor.press("Edit")
    editor.press("Animal")
    hips = np.array(editor.project.group("dog").skeleton.hips)
    drag(hips + np.array([20, 0]), (5, 0))
    assert editor.project.group("dog").skeleton.hips == near(hips + np.array([5, 0]))
    editor.press("Done")
    editor.scrub(40)
    drawn = solve(editor.project)["dog"]
    crouched = drag(drawn.spine[40, 0], (0, 14))
    assert crouched.spine[40, 0] == near(drawn.spine[40, 0] + (0, 14))
    foot = drawn.limbs["near hind leg"].tip[40]
    assert crouched.limbs["near hind leg"].tip[40] == near(foot)
    assert drag(foot, (-15, -12)).limbs["near hind leg"].tip[40] == near(
        foot + np.array([-15, -12])
    )
    root, knee, _ = drawn.limbs["head"].joints[40]
    before = crouched.limbs["head"].joints[40]
    after = drag(before[1], (-14, -2)).limbs["head"].joints[40]
    assert after[1, 0] < before[1, 0] - 8
    assert np.linalg.norm(after[1] - after[0]) == pytest.approx(np.linalg.norm(knee - root))
    assert editor.page.get_by_role("button", name="Body key").count() == 1


def test_dragging_a_tip_keys_the_limb_even_on_a_turned_and_mirrored_group(editor):
    editor.open(animal(limbs=(TAIL,), keys=(Key(frame=10, rotation=30, scale_x=-1),)))
    editor.press("dog")
    editor.scrub(40)
    tip = solve(editor.project)["dog"].limbs["tail"].tip[40]
    editor.drag(tip, tip + np.array([10, 30]))
    assert frames_of(editor.project.group("dog").limbs[0].keys) == [40]
    assert solve(editor.project)["dog"].limbs["tail"].tip[40] == near(tip + np.array([10, 30]))


def test_a_ball_rides_a_limb_and_is_handed_over(editor):
    editor.open(animal(limbs=(TAIL,), keys=(Key(frame=20, rotation=90),)))
    editor.press("ball")
    editor.field("Rides from the start").select_option(label="dog: Tail")
    editor.scrub(30)
    editor.press("Hand over at frame 30")
    expected = (Parent(group="dog", limb="tail"), Parent(frame=30, group=None))
    assert editor.project.group("ball").parents == expected
    editor.scrub(15)
    editor.settle()
    editor.drag(editor.centre_of("ball"), (200, 200))
    assert solve(editor.project)["ball"].path[15] == near((200, 200))
    editor.press("dog")
    editor.painted()
    assert editor.field("Rides from the start").locator("option").count() == 1


def test_keys_are_dragged_copied_and_deleted_on_the_timeline(editor):
    editor.open(ball_and_box())

    def drag_key(start, end, **options):
        box = editor.button(f"Key of ball at frame {start}").bounding_box()
        row = box["y"] + box["height"] / 2
        editor.drag_in_window(*((editor.on_ruler(f)[0], row) for f in (start, end)), **options)
        return frames_of(editor.project.group("ball").keys)

    assert drag_key(71, 40) == [40]
    assert drag_key(40, 20, key="Alt") == [20, 40]
    editor.page.keyboard.press("Control+c")
    editor.scrub(60)
    editor.page.keyboard.press("Control+v")
    editor.press("Key of ball at frame 40")
    for _ in range(2):
        editor.page.keyboard.press("Delete")
    assert editor.project.group("ball").keys == (Key(frame=20, x=100), Key(frame=60, x=100))


def test_length_retimes_everything_and_speed_hurries_everything(editor):
    walk = Behaviour(kind="bounce", start=10, end=50)
    editor.open(
        animal(keys=(Key(frame=1, x=1), Key(frame=36, x=5), Key(frame=71)), behaviours=(walk,))
    )
    editor.type_into("Length in seconds", 1.5)
    editor.field("Speed").select_option("48")
    dog = editor.project.group("dog")
    assert (editor.project.frames, editor.project.fps) == (36, 48)
    assert frames_of(dog.keys) == [1, 18, 35]
    assert dog.behaviours == (walk.changed(start=5, end=25, speed=2),)


def test_a_length_of_nothing_is_refused_and_merged_keys_come_back_from_the_field(editor):
    project = animal(keys=(Key(frame=30, x=1), Key(frame=31, x=5)))
    editor.open(project)
    length = editor.field("Length in seconds")
    for seconds, notice in ((0, "two frames"), (0.25, "merged")):
        length.fill(str(seconds))
        length.press("Enter")
        assert notice in editor.run("editor.messages.notice")
        assert (editor.project == project) == (seconds == 0)
    length.press("Control+z")
    assert editor.project == project
