"""The Story step: sentences, planners and rows."""

import json
import threading

import pytest
from playwright.sync_api import expect

from groupsketch.core.document.story import Action
from groupsketch.planning.draft import Question
from groupsketch.ui.panels import story
from groupsketch.workflow.planning import PlanProgress
from tests.planning.scenes import act, centres, court, figures, first_reply, gap, told
from tests.ui.conftest import PATIENCE_MS

MARKUP = "<img src=x onerror=alert(1)>"
SHOT = Action(who="ball", do="arc", end=2, target="hoop", at="78.1,39.1")


@pytest.fixture(autouse=True)
def _no_planner_afterward(visitor):
    yield
    visitor.plan_with("none")


def completion(text):
    message = {"role": "assistant", "content": text}
    return json.dumps({"choices": [{"index": 0, "finish_reason": "stop", "message": message}]})


def use_server(visitor, address):
    visitor.plan_with("compatible")
    visitor.field("Server address").fill(address)
    visitor.field("Model").fill("any")


def choose(visitor, word, value, row=0):
    visitor.field(word).nth(row).select_option(value)
    visitor.settle()


def test_a_story_is_made_with_no_sentence_and_each_edit_is_one_undo_step(visitor):
    visitor.open(figures())
    visitor.step("Story")
    visitor.press("Add a row")
    visitor.click((40, 170))
    visitor.settle()
    choose(visitor, "Does", "throw")
    visitor.field("Where").select_option("pick")
    visitor.click((184, 100))
    visitor.settle()
    thrown = visitor.project
    [throw] = thrown.story.actions
    assert (throw.who, throw.item, throw.target) == ("player", "ball", "hoop")
    assert gap(centres(thrown, "ball")[-1], (184, 100)) < 2

    visitor.press("Add a row")
    visitor.settle()
    visitor.press("Earlier")
    visitor.settle()
    jump, later = visitor.project.story.actions
    assert (jump.do, jump.start, later.start) == ("jump", 0, pytest.approx(jump.end))
    bar = visitor.page.locator("#editor .deed").last.bounding_box()
    end = (bar["x"] + bar["width"] - 3, bar["y"] + bar["height"] / 2)
    visitor.drag_in_window(end, (end[0] - 60, end[1]))
    visitor.settle()
    assert visitor.project.story.actions[1].end < later.end - 0.2
    visitor.press("Remove row")
    visitor.settle()
    assert not visitor.project.group("ball").keys
    for _ in range(4):
        visitor.undo()
    assert visitor.project == thrown


def test_the_ball_still_goes_through_a_hoop_that_is_moved(visitor):
    before = told(court(grouped=True), SHOT)
    visitor.open(before)
    visitor.run("editor.setTool('arrange'), editor.select({groups: ['hoop']})")
    visitor.drag((216, 150), (186, 130))
    visitor.settle()
    moved = visitor.project
    assert gap(centres(moved, "rim")[0], (200, 100)) > 20
    assert gap(centres(moved, "ball")[48], centres(moved, "rim")[48]) < 1
    visitor.undo()
    assert visitor.project == before


def test_another_length_stretches_the_rows_and_their_keys_stay_the_storys(visitor):
    visitor.open(told(court(grouped=True), SHOT))
    visitor.type_into("Length in seconds", 6)
    visitor.settle()
    assert visitor.project.story.actions[0].end == pytest.approx(4, abs=0.1)
    visitor.step("Story")
    visitor.page.get_by_title("Timing and more").click()
    visitor.press("Remove row")
    visitor.settle()
    assert not visitor.project.group("ball").keys


def test_a_run_with_no_model_is_one_undo_step_and_the_planner_is_remembered(visitor):
    visitor.open(court())
    visitor.plan_with("none")
    visitor.page.locator("#story-words").fill("A game.")
    visitor.press("Animate")
    visitor.reads("story", "not used")
    assert visitor.project.groups
    visitor.press("Animate")
    visitor.reads("story", "Nothing changed")
    visitor.undo()
    assert visitor.project == court(prompt="A game.")
    assert visitor.run("localStorage.getItem('groupsketch-planner')") == "none"


def test_a_download_shows_a_question_is_answered_by_a_click_and_a_chat_is_one_click_away(
    visitor, monkeypatch
):
    seen, answered = threading.Event(), []

    def reader(project, change, planner, answers, **_):
        answered.append((planner, answers))
        if answers:
            yield PlanProgress("Done", told(project, SHOT), is_changed=True)
            return
        yield PlanProgress("Downloading the naming model: 200 of 800 MB")
        seen.wait(120)
        yield PlanProgress(
            "Which one is the dog?", question=Question("dog", "Which one is the dog?")
        )

    monkeypatch.setattr(story, "plan", reader)
    visitor.open(told(court(grouped=True, prompt="The dog jumps."), Action(who="box", do="spin")))
    visitor.plan_with("builtin")
    visitor.step("Draw")
    visitor.press("Animate")
    visitor.reads("story", "200 of 800 MB")
    assert visitor.report("story").locator("progress").get_attribute("value") == "0.25"
    seen.set()
    visitor.until("editor.tool === 'choose'")
    visitor.click((120, 205))
    visitor.reads("story", "Done")
    assert answered == [("builtin", {}), ("builtin", {"dog": ("box",)})]
    visitor.press("Ask a chat assistant")
    assert "The dog jumps." in visitor.field("Copy the text").input_value()


def test_a_chat_reply_is_corrected_and_is_refused_for_a_changed_drawing(visitor):
    project = court(prompt="The ball spins.")
    visitor.open(project)
    visitor.plan_with("chat")
    visitor.press("Write the request")
    assert "The ball spins." in visitor.field("Copy the text").input_value()
    visitor.field("The assistant's reply").fill(first_reply(project, act(MARKUP, "spin")))
    visitor.press("Use the reply")
    assert "onerror" in visitor.field("Copy the correction").input_value()
    assert (visitor.project, visitor.report("story").locator("img").count()) == (project, 0)

    reply = first_reply(project, act("ball", "spin"))
    visitor.field("The assistant's reply").fill(f"Sure!\n```json\n{reply}\n```")
    visitor.run("editor.commit('Erase', (p) => ({...p, shapes: p.shapes.slice(1)}))")
    visitor.press("Use the reply")
    visitor.reads("story", "The drawing has changed")
    visitor.undo()
    visitor.press("Use the reply")
    visitor.until("editor.project.story.actions.length")
    assert visitor.project.group("ball").behaviours[0].kind == "spin"


def test_a_model_follows_up_while_typing_goes_on_and_its_key_goes_nowhere_else(
    visitor, stand_in, copies
):
    project, asked, typed = court(), [], threading.Event()
    replies = [
        first_reply(project, act("ball", "spin")),
        json.dumps({"actions": [act("box", "sway")]}),
    ]

    def model(_, headers, body):
        asked.append((headers["Authorization"], body.decode()))
        typed.wait(120)
        return 200, completion(replies[len(asked) - 1])

    visitor.open(project)
    use_server(visitor, stand_in(model))
    key, sentence = visitor.field("API key"), visitor.page.locator("#story-words")
    key.fill("sk-visitor")
    sentence.press_sequentially("The ball spins\n")
    sentence.press_sequentially(" fast")
    typed.set()
    visitor.field("Ask for a change").fill("The box sways too")
    assert 'The ball spins\\"' in asked[0][1]
    assert sentence.input_value() == visitor.project.prompt == "The ball spins fast"
    visitor.press("Change")
    visitor.until("editor.project.groups.filter((group) => group.behaviours.length).length === 2")
    assert visitor.project.prompt == "The ball spins fast"
    assert [header for header, _ in asked] == ["Bearer sk-visitor"] * 2
    assert "The box sways too" in asked[1][1]
    sessions = copies().state_holder.session_data.values()
    kept = [visitor.project, visitor.run("JSON.stringify(localStorage)")]
    assert "sk-visitor" not in str([*kept, *(each.config_values for each in sessions)])
    visitor.plan_with("anthropic")
    expect(key).to_have_value("", timeout=PATIENCE_MS)


def test_a_cancelled_plan_changes_nothing(visitor, stand_in):
    project, answer = court(prompt="The ball spins."), threading.Event()
    reply = completion(first_reply(project, act("ball", "spin")))
    visitor.open(project)
    use_server(visitor, stand_in(lambda *_: (answer.wait(120), (200, reply))[1]))
    visitor.press("Animate")
    visitor.press("Cancel")
    visitor.reads("story", "Cancelled.")
    answer.set()
    visitor.step("Share")
    visitor.press("Get a link")
    visitor.field("Copy the link").wait_for()
    assert visitor.project == project
