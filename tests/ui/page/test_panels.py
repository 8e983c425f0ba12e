"""Each panel, in one browser tab."""

import numpy as np
import pytest
from PIL import Image, ImageDraw
from playwright.sync_api import expect

from groupsketch.core.saving.link import project_from_fragment, project_from_html
from groupsketch.core.saving.project_file import project_to_json
from groupsketch.workflow.examples import examples
from groupsketch.workflow.refining import has_gpu
from tests.builders import ball_and_box

MARKUP = "<img src=x onerror=alert(1)>${alert(2)}"
SVG = '<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 900 900">{}</svg>'


def file(name, text):
    return {"name": name, "mimeType": "application/octet-stream", "buffer": text.encode()}


@pytest.mark.parametrize(
    ("name", "text", "words"),
    [
        ("cut.svg", SVG[:60], "cut.svg"),
        ("empty.svg", " ", "is empty"),
        ("new.json", '{"format": 99}', "newer"),
        ("bad.json", project_to_json(ball_and_box()).replace('["box"]', f'["{MARKUP}"]'), MARKUP),
    ],
    ids=["truncated", "empty", "newer", "markup"],
)
def test_bad_input_gets_one_line_of_text_and_changes_nothing(visitor, name, text, words):
    visitor.open(ball_and_box())
    before = visitor.revision
    visitor.upload(file(name, text))
    visitor.reads("draw", words)
    assert visitor.report("draw").locator(".failed").count() == 1
    assert visitor.report("draw").locator("img, li").count() == 0
    assert visitor.revision == before


def test_a_dropped_drawing_lists_what_was_approximated_and_can_be_fitted_and_added_to(visitor):
    shaded = SVG.format(
        '<filter id="f"><feTurbulence/></filter>'
        '<rect x="9" y="9" width="60" height="40" filter="url(#f)"/>'
    )
    drop = """(text) => {
        const dataTransfer = new DataTransfer();
        dataTransfer.items.add(new File([text], "shaded.svg"));
        document.body.dispatchEvent(new DragEvent("drop", {dataTransfer, bubbles: true}));
    }"""
    visitor.step("Share")
    visitor.page.evaluate(drop, shaded)
    visitor.reads("draw", "ilter")
    wide = visitor.project.stage
    visitor.press("Fit to drawing")
    visitor.reads("draw", "now fits")
    assert visitor.project.stage != wide
    visitor.upload(file("dot.svg", SVG.format('<circle r="9"/>')), to="#draw .pairs")
    visitor.reads("draw", "Added 1 shape")
    assert (len(visitor.project.shapes), len(visitor.picked)) == (2, 1)
    visitor.press("Blank page")
    visitor.until("!editor.project.shapes.length")


def test_a_scene_folder_comes_as_several_files(visitor):
    drawing = SVG.format('<path d="M9 9L99 99" stroke="black"/><path d="M9 99H80" stroke="red"/>')
    visitor.upload(file("kite.svg", drawing), file("kite_semantic.txt", "kite\t0\nstring\t1\n"))
    visitor.reads("draw", "2 shapes in 2 groups")
    assert {group.name for group in visitor.project.groups} == {"kite", "string"}


def test_a_photo_is_traced_without_what_is_cropped_off_or_brushed_over(visitor, tmp_path):
    photo = Image.new("RGB", (400, 300), "#d8d2c4")
    ImageDraw.Draw(photo).ellipse((40, 80, 160, 200), outline="#222", width=5)
    ImageDraw.Draw(photo).line((240, 150, 340, 150), fill="#222", width=5)
    photo.save(tmp_path / "photo.jpg")
    visitor.step("Draw")
    visitor.press("Photo or camera")
    visitor.page.locator("#chooser input[type=file]").set_input_files(tmp_path / "photo.jpg")
    visitor.reads("photo", "2 shapes")
    to_window = """(svg, points) => points.map(([x, y]) => {
        const place = new DOMPoint(x, y).matrixTransform(svg.getScreenCTM());
        return [place.x, place.y];
    })"""
    picture = visitor.page.locator("#picture svg")
    visitor.drag_in_window(*picture.evaluate(to_window, [[400, 300], [210, 280]]))
    visitor.reads("photo", "1 shape")
    visitor.page.locator("#picture").get_by_text("Undo").click()
    visitor.reads("photo", "2 shapes")
    across = picture.evaluate(to_window, [[230, 150], [350, 150]])
    visitor.button("Use drawing").evaluate(
        """(button) => addEventListener("lostpointercapture", () => {
            window.atRelease = getComputedStyle(button).pointerEvents;
        }, {once: true})"""
    )
    visitor.drag_in_window(*across)
    assert visitor.run("atRelease") == "none"  # until the new trace is there
    visitor.reads("photo", "1 shape")
    visitor.press("Use drawing")
    visitor.reads("draw", "Opened 1 shape")
    assert np.ptp(visitor.project.shapes[0].contours[0].chain[:, 1]) > 50
    visitor.page.wait_for_function("!document.getElementById('workspace').inert")


def test_a_photo_that_is_brought_to_be_added_is_not_offered_in_place_of_the_scene(
    visitor, tmp_path
):
    photo = Image.new("RGB", (400, 300), "white")
    for left in (40, 240):
        ImageDraw.Draw(photo).ellipse((left, 100, left + 80, 180), "orange", "black", 3)
    photo.save(tmp_path / "two.png")
    visitor.open(ball_and_box())
    visitor.step("Draw")
    with visitor.page.expect_file_chooser() as chooser:
        visitor.press("Add a drawing")
    chooser.value.set_files(tmp_path / "two.png")
    visitor.reads("photo", "shapes")
    expect(visitor.page.get_by_role("button", name="Use drawing")).to_be_hidden()
    visitor.press("Add to the scene")
    visitor.reads("draw", "in 1 group.")
    assert len(visitor.project.groups) == 3


def test_with_no_gpu_and_no_clip_the_page_says_what_works(visitor):
    if has_gpu():
        pytest.skip("This machine has a GPU.")
    visitor.open(ball_and_box(prompt="It rolls."))
    visitor.step("Refine")
    visitor.page.get_by_text("needs a GPU").wait_for()
    expect(visitor.page.get_by_text("From the sentence", exact=True)).to_be_hidden()
    visitor.press("Copy the move")
    visitor.reads("refine", "Choose a video first")
    visitor.page.get_by_text("Follow a clip").click()
    visitor.press("Refine")
    visitor.reads("refine", "Add a clip first")


def test_an_examples_clip_works_at_once_and_a_stop_keeps_the_result_to_go_on_from(visitor):
    example = next(example for example in examples() if example.clip_path)
    visitor.step("Draw")
    visitor.press(example.title)
    visitor.until(f"editor.project.title === {example.title!r}")
    visitor.step("Refine")
    visitor.page.get_by_text("Follow a clip").click()
    visitor.page.get_by_role("button", name="Advanced").click()
    visitor.field("Steps").fill("9000")
    visitor.press("Refine")
    visitor.reads("refine", "s left")
    visitor.until("editor.live && editor.latest.refinement")
    visitor.run("editor.pause()")
    assert visitor.run("editor.history.now.project.refinement") is None
    visitor.press("Stop and keep the result")
    visitor.reads("refine", "result so far is kept")
    stopped = visitor.project.refinement
    assert stopped
    visitor.field("Steps").fill("2")
    visitor.press("Refine more")
    visitor.reads("refine", "Refined after")
    assert visitor.project.refinement not in (None, stopped)
    visitor.undo()
    assert visitor.project.refinement == stopped


@pytest.mark.parametrize("label", ["GIF", "Animated SVG"])
def test_an_export_is_previewed_and_marked_once_it_is_out_of_date(visitor, label):
    visitor.open(ball_and_box(frames=6, title=label))
    visitor.step("Share")
    visitor.choose("Format", label)
    visitor.press("Export")
    visitor.reads("share", f".{label[-3:].lower()}")
    visitor.page.wait_for_function("document.querySelector('img.player')?.naturalWidth === 720")
    outdated = visitor.page.get_by_text("changed things since").filter(visible=True)
    assert outdated.count() == 0
    visitor.press("Hide ball")
    outdated.wait_for()


def test_the_export_settings_reach_the_file(visitor):
    visitor.open(ball_and_box(frames=12))
    visitor.step("Share")
    visitor.choose("Format", "GIF")
    visitor.page.get_by_text("Size, frame rate").click()
    visitor.choose("Long side", "256")
    visitor.choose("Frame rate", "8 fps")
    visitor.choose("Background", "Black")
    visitor.field("Loop forever").uncheck()
    visitor.press("Export")
    visitor.reads("share", "animation.gif")
    with Image.open(visitor.download()[0]) as gif:
        assert (gif.size, gif.n_frames, "loop" in gif.info) == ((256, 256), 4, False)
        assert gif.convert("RGB").getpixel((2, 2)) == (0, 0, 0)


def test_a_link_holds_the_project_and_a_large_project_gets_a_page_instead(
    visitor, laptop, monkeypatch
):
    visitor.open(ball_and_box())
    visitor.step("Share")
    visitor.run("history.replaceState(null, '', '?__sign=private')")
    visitor.press("Get a link")
    visitor.page.locator("#share .report:not(.is-outdated) textarea").wait_for()
    link = visitor.field("Copy the link").input_value()
    assert link.startswith(f"{laptop}#")
    assert project_from_fragment(link).groups == ball_and_box().groups

    monkeypatch.setattr("groupsketch.core.saving.link._MOST_BYTES", 100)
    visitor.press("Get a link")
    visitor.reads("share", "too large for a link")
    assert project_from_html(visitor.download()[0].read_bytes()).groups == ball_and_box().groups
