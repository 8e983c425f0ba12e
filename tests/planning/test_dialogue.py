import threading
from dataclasses import dataclass, field

import pytest

from groupsketch.core.errors import InputError, LimitError, UnavailableError
from groupsketch.workflow import planning
from groupsketch.workflow.planning import (
    MAX_REPLY_LENGTH,
    ProviderSettings,
    apply_reply,
    make_provider,
    plan,
    write_request,
)
from llm_priors.errors import KeyRejectedError, RateLimitedError
from tests.builders import project_of
from tests.planning.scenes import act, court, first_reply

COURT = court()
GOOD = first_reply(COURT, act("ball", "throw", target="hoop"), story="A <b>shot</b>.")
BETTER = first_reply(COURT, act("box", "move", dx=5))
OFF_STAGE = first_reply(COURT, act("ball", "move", dx=99))


@dataclass
class Scripted:
    replies: list
    asked: list = field(default_factory=list)
    label = "model"

    def complete(self, messages, schema):
        self.asked.append(messages)
        reply = self.replies[len(self.asked) - 1]
        if isinstance(reply, Exception):
            raise reply
        return reply() if callable(reply) else reply


def test_a_provider_and_the_paste_route_do_the_same():
    provider = Scripted([GOOD])
    *earlier, last = plan(COURT, "Shoot.", provider)
    assert earlier and all(progress.project is None for progress in earlier)
    request, [[sent]] = write_request(COURT, "Shoot."), provider.asked
    assert (sent.text, sent.picture) == (request.text, request.picture)
    assert last == apply_reply(COURT, "Shoot.", GOOD)
    assert last.project.prompt == "Shoot."
    assert last.summary == (
        "A <b>shot</b>.",
        "ball: is tossed to hoop.",
        "Still: player, hoop, box.",
    )


def test_failed_checks_are_fed_back():
    provider = Scripted(["", OFF_STAGE, GOOD])
    reports = list(plan(COURT, "Shoot.", provider))
    assert reports[-1].project.group("ball").keys
    assert any("repair 2 of 2" in report.message for report in reports)
    assert "holds no plan" in provider.asked[1][-1].text
    assert "right edge" in provider.asked[2][-1].text
    assert all(message.text for message in provider.asked[2])


def test_repairs_are_bounded():
    provider = Scripted([OFF_STAGE] * 9)
    with pytest.raises(UnavailableError, match=r"no valid plan after 2 repairs.*right edge"):
        list(plan(COURT, "Shoot.", provider))
    assert len(provider.asked) == 3


def test_a_review_sees_frames_and_its_failure_keeps_the_first_plan():
    provider = Scripted([GOOD, BETTER])
    *_, last = plan(COURT, "Shoot.", provider, review=True)
    assert provider.asked[1][-1].picture.startswith(b"\x89PNG")
    assert last.project.group("box").keys and not last.project.group("ball").keys
    *_, last = plan(COURT, "Shoot.", Scripted([GOOD, RateLimitedError("Slow down.")]), review=True)
    assert last.project.group("ball").keys and "Slow down." in last.summary[-1]


def test_it_reports_while_it_waits_and_can_be_cancelled():
    released = threading.Event()
    provider = Scripted([released.wait])
    run = plan(COURT, "Shoot.", provider)
    assert [next(run).message for _ in range(3)][1:] == ["model is planning"] * 2
    run.close()
    released.set()


def test_errors_are_the_products_own():
    with pytest.raises(InputError, match="Wrong key"):
        list(plan(COURT, "Shoot.", Scripted([KeyRejectedError("Wrong key.")])))
    with pytest.raises(InputError, match="needs an API key"):
        make_provider(ProviderSettings("openai"))
    with pytest.raises(InputError, match="needs a prompt"):
        write_request(COURT, " ")
    with pytest.raises(InputError, match="prompt"):
        write_request(COURT, "\ud83d")
    with pytest.raises(InputError, match="nothing to animate"):
        list(plan(project_of()))
    with pytest.raises(LimitError):
        apply_reply(COURT, "Shoot.", " " * MAX_REPLY_LENGTH + GOOD)


def test_figures_get_skeletons_and_a_plan_outlives_a_detector_that_cannot_be_had(monkeypatch):
    asked = []

    def offline(project, groups, plans):
        asked.append({project.group(group).name: plans[group] for group in groups})
        raise UnavailableError("The Hub cannot be reached.")

    monkeypatch.setattr(planning, "with_skeletons", offline)
    traits = {"player": {"figure": "biped"}}
    result = apply_reply(
        COURT, "Go.", first_reply(COURT, act("player", "run", dx=9), traits=traits)
    )
    assert asked == [{"player": "biped"}] and result.project.group("player").keys
    assert result.message == "Partly done" and "Hub cannot be reached" in result.notes[0]
