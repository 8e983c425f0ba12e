from playwright.sync_api import expect

from groupsketch.core.saving.link import project_to_fragment
from groupsketch.workflow.examples import examples
from tests.builders import ball_and_box
from tests.ui.conftest import PATIENCE_MS
from tests.ui.page.visitor import Visitor

STEPS = ("Draw", "Story", "Refine", "Share")
OVERFLOW = """(() => {
    const page = document.documentElement;
    return [page.scrollWidth - page.clientWidth, page.scrollHeight - page.clientHeight];
})()"""


def test_a_public_page_plays_an_example_fits_a_laptop_and_asks_no_other_server(visit, public):
    person = Visitor(visit(public))
    person.until("editor.playing && editor.frame > 2")
    assert person.project.title == examples()[0].title
    person.run("editor.pause()")
    for step in STEPS:
        person.step(step)
        assert person.page.evaluate(OVERFLOW) == [0, 0]
    fetched = person.page.evaluate("performance.getEntriesByType('resource').map((e) => e.name)")
    assert [url for url in fetched if not url.startswith(public)] == []

    person.step("Refine")
    person.page.get_by_text("Follow a clip").click()
    person.page.get_by_text("Advanced").click()
    expect(person.field("Seed")).to_be_visible(timeout=PATIENCE_MS)
    assert person.page.get_by_text("Run on another copy").count() == 0
    assert person.page.get_by_text("Video model", exact=True).count() == 0

    person.step("Draw")
    person.press(examples()[1].title)
    person.until(f"editor.project.title === {examples()[1].title!r}")


def test_a_link_cut_short_says_so_and_changes_nothing(visitor):
    visitor.open(ball_and_box())
    visitor.run("(location.hash = arg)", project_to_fragment(ball_and_box(frames=9))[:-30])
    visitor.reads("draw", "link")
    assert visitor.project == ball_and_box()
