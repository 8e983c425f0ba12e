"""Nothing late, lost or reloaded takes an edit away."""

import json
from pathlib import Path

import pytest
from playwright.sync_api import expect
from pytest import approx

from groupsketch.core.saving.project_file import project_from_json, project_to_data
from groupsketch.motion.hierarchy import solve
from tests.builders import ball_and_box, project_of
from tests.ui.editor.driver import BAKE_ROUTE, Driver
from tests.ui.editor.scenes import animal, refined


def near(expected):
    return approx(expected, abs=0.8)


def lift_ball(editor, to=(150, 100)):
    editor.scrub(71)
    editor.drag(editor.centre_of("ball"), to)


@pytest.fixture
def _no_aborts(editor):
    """Whether an outdated bake is aborted depends on how slow the test is."""
    editor.run("void (window.any = AbortSignal.any, AbortSignal.any = (all) => all.at(-1))")
    yield
    editor.run("void (AbortSignal.any = window.any)")


@pytest.mark.usefixtures("_no_aborts")
def test_edits_need_no_server_and_a_slow_bake_does_not_undo_them(editor):
    editor.open(ball_and_box())
    with editor.replies_held() as held:
        lift_ball(editor, (150, 100))
        lift_ball(editor, (100, 50))
        assert editor.centre_of("ball") == near((100, 50))
        editor.scrub(0)
        assert editor.centre_of("ball") == near((50, 200))
        editor.scrub(71)

        held.pop().continue_()
        editor.until("editor.baker.motion.project.groups[0].keys[0].y < 0")
        assert not editor.run("editor.baker.hasBaked(editor.project)")
        assert editor.centre_of("ball") == near((100, 50))
    editor.settle()
    assert editor.centre_of("ball") == near((100, 50))
    assert solve(editor.project)["ball"].path[-1] == near((100, 50))


def test_a_slow_answer_to_an_undone_edit_changes_nothing(editor):
    editor.open(animal())
    editor.press("dog")
    with editor.replies_held():
        editor.press("Walk")
        editor.undo()
    editor.settle()
    assert editor.project == animal()


def test_a_late_plan_waits_for_the_users_say(editor):
    editor.open(ball_and_box())
    planned = ball_and_box(boil=1)
    options = {"project": project_to_data(planned), "revision": editor.revision, "label": "Plan"}
    lift_ball(editor)
    edited = editor.project
    for answer, expected in [("Keep my edits", edited), ("Apply", planned)]:
        editor.run("void facade.apply(arg.project, arg)", options)
        assert editor.project == edited
        editor.press(answer)
        assert editor.project == expected
    editor.undo()
    assert editor.project == edited


def test_a_refinement_is_one_step_can_be_compared_and_goes_stale(editor):
    editor.open(ball_and_box())
    revision = editor.revision
    for lift in (5, 10):
        editor.run("facade.previewRefinement(arg)", project_to_data(refined(ball_and_box(), lift)))
    editor.settle()
    editor.scrub(71)
    assert editor.centre_of("ball") == near((150, 190))
    assert editor.revision == revision
    assert editor.project == refined(ball_and_box(), 10), "an export must get what the stage plays"

    result = {"project": project_to_data(refined(ball_and_box())), "revision": revision}
    editor.run("facade.applyRefinement(arg.project, arg)", result)
    editor.settle()
    assert not editor.run("facade.snapshot().stale")
    for view, height in [("Coarse", 200), ("Refined", 180)]:
        editor.press(view)
        editor.scrub(71)
        editor.settle()
        assert editor.centre_of("ball") == near((150, height))
    lift_ball(editor)
    expect(editor.page.get_by_text("Stale")).to_be_visible(timeout=60_000)
    assert editor.project.refinement_is_stale
    for _ in range(3):
        editor.undo()
    assert editor.project == ball_and_box()


def test_a_refinement_that_lands_in_mid_drag_is_merged(editor):
    editor.open(ball_and_box())
    result = {"project": project_to_data(refined(ball_and_box())), "revision": editor.revision}
    editor.scrub(71)
    editor.drag((150, 200), (150, 100), release=False)
    editor.run("facade.applyRefinement(arg.project, arg)", result)
    editor.page.mouse.up()
    editor.settle()
    assert editor.project.group("ball").keys[0].y == near(-100)
    assert editor.run("facade.snapshot().stale")


def test_a_server_that_goes_away_and_forgets_loses_nothing(editor):
    editor.open(ball_and_box())
    editor.page.route(BAKE_ROUTE, lambda route: route.abort())
    lift_ball(editor)
    expect(editor.page.get_by_text("cannot be reached")).to_be_visible(timeout=60_000)

    def as_if_restarted(route):
        call = route.request.post_data_json
        shapes = call["bulk"]["shapes"]
        sent.append(set(shapes))
        shapes["token"] = "from an earlier run"
        route.continue_(post_data=json.dumps(call))

    sent = []
    editor.page.route(BAKE_ROUTE, as_if_restarted)
    editor.settle()
    editor.page.unroute_all()
    assert sent == [{"token"}, {"text"}]
    assert editor.centre_of("ball") == near((150, 100))
    assert editor.page.get_by_text("cannot be reached").count() == 0


def test_an_edit_made_while_the_server_is_away_is_finished_when_it_returns(editor):
    editor.open(project_of())
    editor.page.route("**/editor/stroke", lambda route: route.abort(), times=1)
    editor.drag((40, 40), (60, 42), (80, 48), (100, 60))
    rough = editor.project
    editor.settle()
    assert editor.project.point_count < rough.point_count


def test_an_outdated_slow_bake_is_aborted(editor):
    editor.open(ball_and_box())
    with editor.replies_held(), editor.page.expect_event("requestfailed"):
        lift_ball(editor, (150, 100))
        lift_ball(editor, (100, 50))
    editor.settle()


def others_of(editor):
    return editor.run("(await autosave.others()).map((saved) => saved.project.title)")


def test_work_survives_reloads_examples_upgrades_and_other_tabs(newcomer):
    first = newcomer()
    assert first.start(ball_and_box(title="Example")) == "example"
    first.open(animal().changed(title="Traced"))
    for number in range(6):
        example = project_to_data(ball_and_box(title=str(number)))
        first.run("facade.open(arg, {builtIn: true}), editor.seek(0)", example)
    lift_ball(first)
    first.run("facade.setText({title: 'Mine'})")
    first.settle()
    mine = first.project
    assert others_of(first) == ["Traced"]

    page = first.page.context.new_page()
    page.goto(first.page.url, wait_until="domcontentloaded")
    second = Driver(page)
    assert (second.start(animal()), second.project) == ("saved", mine)
    second.canvas.focus()
    for keys in ("Control+a", "Delete"):
        page.keyboard.press(keys)
    second.settle()
    second.reload()
    assert (second.start(animal()), second.project.shapes) == ("saved", ())
    page.close()

    first.reload()
    assert (first.start(animal()), first.project) == ("saved", mine)
    lift_ball(first, (60, 60))
    first.settle()
    assert others_of(first) == ["Traced"]
    first.press("Recent drawings")
    first.page.locator(".drawing").get_by_text("Traced").click()
    first.until("editor.project.title === 'Traced'")

    released = Path(__file__).parents[2] / "core" / "released" / "format-1.json"
    first.run("facade.reopen({id: 'old', project: arg})", json.loads(released.read_text()))
    first.settle()
    assert first.project == project_from_json(released.read_text())
