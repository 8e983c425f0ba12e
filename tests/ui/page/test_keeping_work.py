"""Links, a lost connection, and what is offered for taking away."""

from playwright.sync_api import expect

from groupsketch.core.saving.link import project_to_fragment
from tests.builders import ball_and_box
from tests.ui.conftest import PATIENCE_MS

SHARED = ball_and_box(title="Shared")
SHARE_SHEET = """(
    navigator.canShare = () => true,
    navigator.share = async (data) => void (window.shared = data.files?.[0].name ?? data.url),
    null
)"""


def test_the_address_holds_a_link_only_while_the_stage_shows_it(visitor):
    fragment = "#" + project_to_fragment(SHARED)
    for leave in ("facade.openBlank()", "facade.setText({title: 'Remix'})"):
        visitor.run("(location.hash = arg)", fragment)
        visitor.until("editor.project.title === 'Shared'")
        assert visitor.run("location.hash") == fragment
        visitor.run(leave)
        assert visitor.run("location.hash") == ""


def test_a_lost_connection_fails_one_job_and_keeps_the_page(visitor):
    visitor.open(ball_and_box(frames=4))
    visitor.field("Title").fill("My ball")
    visitor.step("Share")
    for route in ("**/queue/join*", "**/queue/data*"):
        visitor.page.route(route, lambda request: request.abort(), times=1)
        visitor.press("Export")
        visitor.reads("share", "out of reach")
    visitor.run(SHARE_SHEET)
    visitor.press("Export")
    visitor.press("Share…")
    assert (visitor.run("window.shared"), visitor.undo_label) == ("my-ball.mp4", "Open")

    visitor.page.context.set_offline(True)
    try:
        path, _ = visitor.download()
    finally:
        visitor.page.context.set_offline(False)
    assert path.read_bytes()[4:8] == b"ftyp"


def test_a_link_is_withdrawn_when_its_words_change(visitor):
    visitor.open(SHARED)
    visitor.step("Share")
    visitor.press("Get a link")
    expect(visitor.button("Copy the link")).to_be_visible(timeout=PATIENCE_MS)
    visitor.run("facade.setText({prompt: 'Other words'})")
    expect(visitor.button("Copy the link")).to_be_hidden()


def test_an_upload_shows_and_its_clip_is_not_kept_for_the_next_drawing(visitor, clip):
    visitor.open(SHARED)
    visitor.step("Refine")
    visitor.page.get_by_text("Follow a clip").click()
    held = []
    visitor.page.route("**/upload?*", lambda route: held.append(route), times=1)
    visitor.page.locator("#clip input[type=file]").set_input_files(clip)
    visitor.page.locator("body[data-uploading]").wait_for()
    while not held:
        visitor.painted()
    held[0].continue_()
    chosen = visitor.page.locator("#clip .file-preview")
    chosen.wait_for()
    assert visitor.page.locator("body[data-uploading]").count() == 0
    visitor.open(ball_and_box())
    chosen.wait_for(state="detached")


def test_a_result_that_is_declined_is_not_reported_as_done(visitor):
    visitor.open(ball_and_box())
    visitor.step("Draw")
    visitor.page.route(
        "**/queue/join*",
        lambda route: (visitor.field("Loop").select_option("seamless"), route.continue_()),
        times=1,
    )
    visitor.press("Fit to drawing")
    visitor.press("Keep my edits")
    visitor.reads("draw", "Not applied")
    assert visitor.project.stage == ball_and_box().stage
