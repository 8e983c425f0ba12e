"""Step 2: say what happens, and edit it as rows. `web/page/story` draws the panel."""

import json
import re
import secrets
from collections.abc import Generator
from typing import Annotated, Any, Literal

import gradio as gr
from pydantic import Field, StringConstraints

from groupsketch.core.document.story import Request
from groupsketch.core.errors import InputError
from groupsketch.core.limits import MAX_SHAPES
from groupsketch.core.values import Id, Name, Value
from groupsketch.ui.deployment import Deployment
from groupsketch.ui.llm_access import LlmAccess
from groupsketch.ui.scratch import new_folder
from groupsketch.ui.scripts import download_offer, widget
from groupsketch.ui.status import Call, Edit, Report, Status
from groupsketch.workflow.planning import (
    PlanProgress,
    PlanRejectedError,
    ProviderName,
    ProviderSettings,
    apply_reply,
    make_provider,
    plan,
    write_request,
)
from groupsketch.workflow.running.runner import Runner

PLANNERS = {
    "builtin": "Built in (no key)",
    "chat": "Any chat assistant",
    "huggingface": "Hugging Face",
    "openai": "OpenAI",
    "anthropic": "Anthropic",
    "compatible": "My own server",
    "none": "Only find the objects",
}
# A plan mostly waits for its model.
CONCURRENCY = 8
_MOST_ANSWERS = 20
_DOWNLOADED = re.compile(r"(\d+) of ([1-9]\d*) MB")
Setting = Annotated[str, StringConstraints(max_length=2000)]


class Asking(Value):
    """What the panel sends besides the project, whose prompt is the sentence."""

    planner: ProviderName | Literal["chat"]
    change: Request = ""  # in words, to the story so far
    answers: dict[Name, Annotated[tuple[Id, ...], Field(max_length=MAX_SHAPES)]] = Field(
        default_factory=dict, max_length=_MOST_ANSWERS
    )
    key: Setting = Field("", repr=False)
    model: Setting = ""
    address: Setting = ""
    review: bool = False
    reply: str | None = None  # a chat assistant's
    code: Name = ""  # of the request that it answers


def sentence_box(place: str) -> None:
    """The project's sentence, for another panel to show and edit."""
    widget("story/box", f"{place}-sentence", place=place)


def story_panel(page: gr.Blocks, access: LlmAccess, runner: Runner, deployment: Deployment) -> None:
    offered = [p for p in PLANNERS.items() if not (deployment.public and p[0] == "compatible")]
    form = widget(
        "story/form",
        "story-form",
        planners=offered,
        ready=access.ready_provider,
        canSignIn=deployment.sign_in,
    )
    cancel = gr.Button("Cancel", elem_classes="when-busy")
    status = Status("story")
    rows = widget("story/panel", "story-rows")
    if deployment.sign_in:
        page.load(_on_arrival, None, rows, api_visibility="private", show_progress="hidden")

    def answer(call: Call, sent: str) -> Generator[Report, None, None]:
        asking = _read(sent)
        if asking.planner != "chat":
            asked = ProviderSettings(asking.planner, asking.model, asking.key, asking.address)
            planner = make_provider(access.settings(asked, call.request, call.token))
            options: dict[str, Any] = {"review": asking.review, "answers": asking.answers}
            for progress in plan(call.project, asking.change, planner, runner=runner, **options):
                yield report_of(progress)
        elif asking.reply is None:
            yield chat_request(call, asking)
        else:
            yield chat_reply(call, asking, asking.reply)

    def report_of(progress: PlanProgress) -> Report:
        if progress.question:
            return Report(progress.message, updates=outcome(question=vars(progress.question)))
        if progress.project is None:
            return Report(progress.message, busy=True, fraction=downloaded(progress.message))
        edit = Edit("apply", progress.project, "Story") if progress.is_changed else None
        return Report(progress.message, progress.notes, edit=edit, updates=outcome(done=True))

    def chat_request(call: Call, asking: Asking) -> Report:
        request = write_request(call.project, asking.change)
        picture = new_folder() / "pieces.png"
        picture.write_bytes(request.picture)
        offers = [
            {"kind": "text", "name": "Copy the text", "text": request.text},
            download_offer(picture) | {"kind": "attachment"},
        ]
        message = "Give both to a chat assistant, then paste its reply below."
        return Report(message, offers=offers, updates=outcome(code=request.code))

    def chat_reply(call: Call, asking: Asking, reply: str) -> Report:
        try:
            applied = apply_reply(
                call.project, asking.change, reply, code=asking.code, runner=runner
            )
        except PlanRejectedError as rejection:
            offer = {"kind": "text", "name": "Copy the correction", "text": rejection.feedback}
            message = "The plan needs mending. Paste the correction into the same chat."
            return Report(message, rejection.problems, failed=True, offers=[offer])
        return report_of(applied)

    def outcome(**news: Any) -> dict[Any, Any]:
        """Gradio tells the script only of a value that differs from the last."""
        return {rows: news | {"serial": secrets.token_hex(8)}}

    status.run(
        answer,
        [form.submit],
        [form],
        [rows],
        starting="Reading…",
        stop=cancel,
        stopped="Cancelled.",
        at_once=CONCURRENCY,
    )


def downloaded(message: str) -> float | None:
    match = _DOWNLOADED.search(message)
    return int(match[1]) / int(match[2]) if match else None


def _read(sent: str) -> Asking:
    try:
        return Asking.checked(json.loads(sent), "The request cannot be used")
    except (ValueError, TypeError):
        raise InputError("The page sent a damaged request. Reload it, and try again.") from None


def _on_arrival(token: gr.OAuthToken | None) -> object:
    return {"signedIn": True} if token else gr.skip()
