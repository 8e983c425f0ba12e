"""Picking strokes, and making and changing groups."""

from playwright.sync_api import expect

from groupsketch.core.document.groups import Parent
from tests.builders import ball_and_box
from tests.ui.editor.scenes import HOUSE, animal, loose_scene


def test_click_shift_click_and_box(editor):
    editor.open(loose_scene())
    editor.click((150, 190), key="Alt")
    assert editor.picked == {"left"}
    editor.click((50, 82))
    editor.click((210, 190), key="Shift")
    assert editor.picked == HOUSE | {"ball"}
    editor.click((150, 190), key="Shift")
    assert editor.picked == {"ball"}
    editor.click((100, 30))
    assert editor.picked == set()
    editor.drag((135, 115), (230, 230))
    assert editor.picked == HOUSE


def test_a_click_and_then_a_drag_take_the_whole_object_but_not_its_ground(editor):
    editor.open(loose_scene())
    editor.click((175, 175))
    editor.drag((175, 175), (135, 175))
    assert set(editor.project.groups[0].shapes) == HOUSE


def test_a_double_click_picks_a_part(editor):
    editor.open(loose_scene())
    editor.click((175, 175), count=2)
    editor.settle()
    assert {"window"} <= editor.picked < HOUSE


def test_lasso_then_group_and_name(editor):
    editor.open(loose_scene())
    editor.press("Lasso")
    editor.drag((140, 165), (180, 110), (225, 165), (180, 165))
    assert editor.picked == {"roof"}
    editor.press("Group")
    editor.type_into("Group name", "<img src=x onerror=alert(1)>")
    [group] = editor.project.groups
    assert (group.name, group.shapes) == ("<img src=x onerror=alert(1)>", ("roof",))
    expect(editor.page.locator("button.label")).to_have_text(group.name, timeout=60_000)
    assert editor.page.locator("#editor img").count() == 0


def test_brush_paints_into_a_group_and_out_of_it(editor):
    editor.open(loose_scene())
    editor.press("Group brush")
    editor.drag((140, 195), (220, 195))
    editor.click((180, 130))
    assert set(editor.project.groups[0].shapes) == {"left", "right", "roof"}
    editor.click((210, 195), key="Alt")
    assert set(editor.project.groups[0].shapes) == {"left", "roof"}


def test_a_locked_group_cannot_be_picked_and_a_hidden_one_is_not_painted(editor):
    editor.open(ball_and_box())
    editor.press("Lock ball")
    editor.drag((50, 200), (90, 100))
    assert editor.project.group("ball") == ball_and_box().group("ball").changed(locked=True)
    editor.press("Hide ball")
    editor.settle()
    red, green, _ = editor.picture().astype(int).transpose(2, 0, 1)
    assert (red - green).max() < 30


def test_order_by_button_and_by_dragging_a_row(editor):
    editor.open(ball_and_box())
    editor.press("box")
    editor.press("Send back")
    assert [shape.id for shape in editor.project.shapes] == ["ground", "box", "ball"]
    editor.painted()
    row = editor.button("box").bounding_box()
    editor.drag_in_window((row["x"] + 30, row["y"] + 12), (row["x"] + 30, row["y"] - 15))
    assert [shape.id for shape in editor.project.shapes] == ["ground", "ball", "box"]


def test_merge_ungroup_and_delete_leave_no_dangling_rider(editor):
    project = animal()
    project = project.with_group(project.group("ball").changed(parents=[Parent(group="dog")]))
    editor.open(project)
    editor.press("dog")
    editor.button("ball").click(modifiers=["Shift"])
    editor.press("Merge")
    [merged] = editor.project.groups
    assert len(merged.shapes) == 5
    editor.undo()
    editor.press("dog")
    editor.press("Ungroup")
    assert (len(editor.project.shapes), editor.project.group("ball").parents) == (5, ())
    editor.undo()
    editor.press("dog")
    editor.press("Delete the group")
    assert [shape.id for shape in editor.project.shapes] == ["ball"]


def test_keyboard_alone_picks_keys_and_moves(editor):
    editor.open(animal())
    editor.button("ball").focus()
    for key in ("Enter", "End", "k"):
        editor.page.keyboard.press(key)
    editor.canvas.focus()
    for _ in range(3):
        editor.page.keyboard.press("Shift+ArrowDown")
    assert editor.canvas.evaluate("(node) => getComputedStyle(node).outlineStyle") == "solid"
    [key] = editor.project.group("ball").keys
    assert (key.frame, round(key.y / editor.pixel)) == (71, 30)
    editor.page.keyboard.press("Control+z")
    assert editor.project.group("ball").keys[0].y == 0
