"""Refinement on another running copy of GroupSketch, with the same progress and cancel."""

import os
import re
import time
from collections.abc import Callable, Generator, Iterator
from contextlib import closing, contextmanager, suppress
from dataclasses import fields, replace
from typing import TYPE_CHECKING, Any
from urllib.parse import urlsplit

from groupsketch.core.document.project import Project
from groupsketch.core.errors import GroupSketchError, InputError, UnavailableError
from groupsketch.core.files import read_bytes
from groupsketch.core.saving.project_file import project_from_json, project_to_json
from groupsketch.workflow.refining import Progress, RefineOptions

if TYPE_CHECKING:
    from gradio_client import Client

_SPACE = re.compile(r"(?:https://huggingface\.co/spaces/)?([\w.-]+/[\w.-]+)/?")
_TIMEOUT_SECONDS = 60
_POLL_SECONDS = 0.05
# The saved state stays where it was made: it is large, and a run can go on without it.
_REPORTED = [field.name for field in fields(Progress) if field.name not in ("project", "state")]


def progress_to_data(progress: Progress) -> dict[str, Any]:
    """One event of the /refine endpoint."""
    report = {name: getattr(progress, name) for name in _REPORTED}
    return report | {"project": project_to_json(progress.project)}


def progress_from_data(data: dict[str, Any]) -> Progress:
    report = {name: data[name] for name in _REPORTED}
    report["notes"] = tuple(report["notes"])
    return Progress(project_from_json(data["project"], "The other copy's result"), **report)


def refine_remotely(
    project: Project,
    options: RefineOptions,
    address: str,
    should_stop: Callable[[], bool] = lambda: False,
) -> Generator[Progress, None, None]:
    """Like `refining.refine`, at a URL or on the Space owner/name. Closing it cancels the run."""
    from gradio_client import handle_file

    if options.state is not None:
        raise InputError("A saved state cannot be sent to another copy. Continue without it.")
    if options.clip is not None:
        read_bytes(options.clip)  # a missing or oversized clip is refused before any upload
    settings = options.model_dump(mode="json", exclude_defaults=True, exclude={"clip"})
    report = Progress(project, "Waiting for the other copy")
    with _failures_named(address), closing(_connect(address)) as client:
        clip = options.clip and handle_file(options.clip)
        job = client.submit(project_to_json(project), settings, clip, api_name="/refine")
        try:
            received, reported_at = 0, 0.0
            while not should_stop():
                ended, events = job.done(), job.outputs()
                # A report is repeated each second, so that the caller always has a way out.
                if len(events) > received or time.monotonic() - reported_at > 1:
                    if received := len(events):
                        report = progress_from_data(events[received - 1])
                    reported_at = time.monotonic()
                    yield report
                if report.done:
                    return
                if ended:
                    job.result()
                    raise UnavailableError(f"{address} ended the refinement early.")
                time.sleep(_POLL_SECONDS)
        finally:
            if not (report.done or job.done()):
                with suppress(Exception):  # the copy may be gone, and then so is the run
                    job.cancel()
    yield replace(report, activity="Stopped", done=True)


def _connect(address: str) -> "Client":
    from gradio_client import Client

    source = address.strip()
    if space := _SPACE.fullmatch(source):
        source = space[1]
    elif not source.startswith(("http://", "https://")):
        raise InputError(f"{address!r} is neither a Space as owner/name nor an http(s) address.")
    # By default the client sends the saved Hugging Face token to whatever address it is given.
    is_hub = bool(space) or (urlsplit(source).hostname or "").endswith(".hf.space")
    token: Any = None if is_hub else False
    # The argument alone does not turn the client's telemetry off.
    os.environ["GRADIO_ANALYTICS_ENABLED"] = "False"
    return Client(
        source,
        token=token,
        verbose=False,
        analytics_enabled=False,
        download_files=False,
        httpx_kwargs={"timeout": _TIMEOUT_SECONDS},
    )


@contextmanager
def _failures_named(address: str) -> Iterator[None]:
    from gradio_client.exceptions import AppError

    try:
        yield
    except GroupSketchError:
        raise
    except AppError as error:
        raise UnavailableError(f"{address} says: {error}") from None
    except Exception as error:  # the client has no error type of its own
        cause = str(error)[:200] or type(error).__name__
        raise UnavailableError(f"No GroupSketch answers at {address}: {cause}") from None
