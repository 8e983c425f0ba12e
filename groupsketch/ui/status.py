"""How a panel runs a job: the project goes in from the editor, and reports come back to it.

`web/page/status.js` is the other half. It shows every report as text, never as markup.
"""

import json
import logging
import re
import threading
from collections.abc import AsyncIterator, Callable, Generator, Sequence
from contextlib import closing
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any, Literal

import gradio as gr
from gradio.context import LocalContext

from groupsketch.core.document.project import Project
from groupsketch.core.errors import GroupSketchError
from groupsketch.core.saving.project_file import project_from_json, project_to_json
from groupsketch.ui.scripts import call_js, widget
from groupsketch.ui.streaming import latest_of

logger = logging.getLogger(__name__)
# Messages are shared with the command line, and may name its flags in brackets.
_FLAG = re.compile(r" \(--[a-z-]+\)")


@dataclass(frozen=True)
class Call:
    """What a job knows about the visitor who started it."""

    project_json: str
    frame: int
    request: gr.Request
    token: gr.OAuthToken | None

    @cached_property
    def project(self) -> Project:
        return project_from_json(self.project_json)


@dataclass(frozen=True)
class Edit:
    """For the editor. Each is one undo step, and so are all the refinements of one job."""

    kind: Literal["open", "apply", "place", "refinement"]
    project: Project
    label: str = ""


@dataclass(frozen=True)
class Report:
    message: str = ""
    details: Sequence[str] = ()
    failed: bool = False
    busy: bool = False  # more reports follow
    fraction: float | None = None
    edit: Edit | None = None
    # To take away. See `Offer` in web/page/offers.js for the kinds.
    offers: Sequence[dict[str, Any]] = ()
    updates: dict[Any, Any] = field(default_factory=dict)  # of the job's other outputs

    def to_data(self, ticket: str) -> dict[str, Any]:
        shown = ("message", "details", "failed", "busy", "fraction", "offers")
        # As one string, or Gradio would walk through every coordinate on its event loop.
        edit = self.edit and vars(self.edit) | {"project": project_to_json(self.edit.project)}
        return {name: getattr(self, name) for name in shown} | {"ticket": ticket, "edit": edit}


Job = Callable[..., Report | Generator[Report, None, None]]


class Status:
    """The place in a panel where its jobs report. While one runs, the panel has `data-busy`."""

    def __init__(self, name: str) -> None:
        self.name = name
        self._view = widget("status", f"{name}-status", name=name)
        self._slot = gr.Textbox(visible=False)  # an input for the script to fill

    def js(self, method: str, *arguments: str) -> str:
        """An event's `js` that calls a method of the browser's half."""
        return call_js("status", f"statusNamed('{self.name}').{method}", *arguments)

    def run(
        self,
        job: Job,
        triggers: Sequence[Any],
        inputs: Sequence[Any] = (),
        outputs: Sequence[Any] = (),
        *,
        starting: str,
        stop: gr.Button | None = None,
        stopped: str = "",
        at_once: int = 2,
        **options: Any,
    ) -> None:
        """On a trigger, call `job(Call, *inputs)`, which returns one report or yields several."""
        # A cancel frees a place in Gradio's queue, though the job may not have reached a yield.
        places = threading.Semaphore(at_once)

        def in_turn(call: Call, values: Sequence[Any]) -> Generator[Report, None, None]:
            while not places.acquire(timeout=1):
                yield Report("Waiting for a turn", busy=True)
            try:
                outcome = job(call, *values)
                yield from [outcome] if isinstance(outcome, Report) else outcome
            finally:
                places.release()

        async def handle(
            request: gr.Request, token: gr.OAuthToken | None, envelope: str, *values: Any
        ) -> AsyncIterator[dict[Any, Any]]:
            forget_inputs(request)
            ticket, frame, project_json = envelope.split("\n", 2)
            call = Call(project_json, int(frame), request, token)
            async for report, data in latest_of(_sendable(in_turn(call, values), ticket)):
                yield {self._view: data} | report.updates

        event = gr.on(
            list(triggers),
            handle,
            [self._slot, *inputs],
            [self._view, *outputs],
            js=self.js("begin", json.dumps(starting), f"args.slice(1, {1 + len(inputs)})"),
            show_progress="hidden",
            api_visibility="private",
            concurrency_limit=at_once,
            **{"trigger_mode": "multiple"} | options,
        )
        event.failure(None, js=self.js("lose"))
        if stop is not None:
            stop.click(None, js=self.js("stop", json.dumps(stopped)), cancels=[event])


def forget_inputs(request: gr.Request) -> None:
    """Gradio keeps a copy of a session's last inputs, keys included, for its deep links."""
    if page := LocalContext.blocks.get(None):
        page.state_holder[request.session_hash or ""].config_values.clear()


def _sendable(
    reports: Generator[Report, None, None], ticket: str
) -> Generator[tuple[Report, dict[str, Any]], None, None]:
    last = Report()
    try:
        with closing(reports):
            for last in reports:
                yield last, last.to_data(ticket)
        return
    except GroupSketchError as error:
        message = _FLAG.sub("", str(error))
    except Exception:
        logger.exception("A job failed")
        message = "Something went wrong on the server. Your drawing is safe."
    # The stream may skip the report before this one, so its result comes along.
    failure = Report(message, failed=True, edit=last.edit, updates=last.updates)
    yield failure, failure.to_data(ticket)
