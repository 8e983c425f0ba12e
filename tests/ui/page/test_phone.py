"""The page under a finger, upright and on its side."""

import pytest
from playwright.sync_api import expect

from groupsketch.core.document.groups import Group, Key
from groupsketch.core.saving.link import project_to_fragment
from tests.builders import ellipse, project_of
from tests.ui.conftest import lasting_page
from tests.ui.page.visitor import Visitor

UPRIGHT, SIDEWAYS = {"width": 360, "height": 640}, {"width": 740, "height": 340}
# Those in sight that are cut off at a side, or that something else lies over.
UNREACHABLE = """(controls) => controls.filter((control) => {
    const isShown = control.checkVisibility({ opacityProperty: true, visibilityProperty: true });
    if (!isShown || control.offsetWidth < 2) return false;
    control.scrollIntoView({ block: "nearest" });
    const { left, right, top, bottom } = control.getBoundingClientRect();
    const hit = control.getRootNode().elementFromPoint((left + right) / 2, (top + bottom) / 2);
    return left < 0 || right > innerWidth + 0.5 || scrollY > 0 || !control.contains(hit);
}).map((control) => control.ariaLabel ?? control.textContent)"""


def crowd():
    keys = (Key(frame=10, x=1), Key(frame=60, x=2))
    names = [f"ball {number}" for number in range(9)]
    return project_of(
        *(ellipse(name, 20 + 26 * at, 128, 10) for at, name in enumerate(names)),
        groups=[Group(id=name, name=name, shapes=(name,), keys=keys) for name in names],
    )


@pytest.fixture(scope="module")
def phone(browser, laptop):
    """It arrives by a link."""
    options = {"viewport": UPRIGHT, "is_mobile": True, "has_touch": True}
    with lasting_page(browser, f"{laptop}#{project_to_fragment(crowd())}", **options) as visit:
        page, errors = visit
        person = Visitor(page)
        person.until("editor.playing")
        person.run("editor.seek(0)")
        assert person.project.groups == crowd().groups
        yield person
        assert not errors


@pytest.mark.parametrize("screen", [SIDEWAYS, UPRIGHT], ids=["sideways", "upright"])
def test_every_control_can_be_reached_with_the_stage_in_sight(phone, screen):
    phone.page.set_viewport_size(screen)
    controls = phone.page.locator("#workspace").locator("button:not(.mark), select, input")
    panels = [phone.button(name) for name in ("Timeline", "Tools", "Edit")]
    for panel in [*panels, *phone.page.get_by_role("tab").all()]:
        panel.tap()
        phone.painted()
        assert controls.evaluate_all(UNREACHABLE) == []
        expect(phone.canvas).to_be_in_viewport(ratio=0.99)


def test_a_tap_brings_up_the_moves_and_a_swipe_only_scrolls(phone):
    phone.page.touchscreen.tap(*phone.in_window((20, 128))[0])
    expect(phone.page.locator(".moves button").first).to_be_in_viewport(ratio=1)
    phone.button("Timeline").tap()
    phone.painted()
    rows = phone.page.locator(".rows")
    rows.evaluate("(rows) => rows.scrollTo(0, 0)")
    box = rows.bounding_box()
    device = phone.page.context.new_cdp_session(phone.page)
    for kind, rise in [("Start", 0), ("Move", 20), ("Move", 50), ("Move", 80), ("End", 80)]:
        finger = {"x": box["x"] + 240, "y": box["y"] + 100 - rise}
        points = [] if kind == "End" else [finger]
        device.send("Input.dispatchTouchEvent", {"type": f"touch{kind}", "touchPoints": points})
        phone.painted()
    assert rows.evaluate("(rows) => rows.scrollTop") > 0
    assert (phone.picked, phone.run("editor.frame")) == ({"ball 0"}, 0)


def test_a_typed_number_goes_to_its_own_key_when_the_ruler_is_tapped(phone):
    phone.run("editor.select({groups: ['ball 0']}), editor.seek(0), editor.openSheet('inspector')")
    phone.field("Offset across").fill("33")
    phone.page.touchscreen.tap(*phone.on_ruler(40))
    phone.until("editor.frame > 30")
    assert [key.x for key in phone.project.group("ball 0").keys] == [33, 2]
