"""The named HTTP endpoints. A project travels as the text of a project file."""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import fields
from pathlib import Path
from typing import Any

import gradio as gr
from gradio.data_classes import FileData

from groupsketch.core.errors import GroupSketchError, InputError
from groupsketch.core.saving.project_file import project_from_json, project_to_json
from groupsketch.ui import downloads
from groupsketch.ui.llm_access import LlmAccess
from groupsketch.ui.refining.refiner import CONCURRENCY, Refiner
from groupsketch.ui.scratch import uploaded
from groupsketch.ui.status import forget_inputs
from groupsketch.ui.streaming import latest_of
from groupsketch.workflow.exporting import ExportOptions
from groupsketch.workflow.opening import open_input
from groupsketch.workflow.planning import ProviderSettings, make_provider, plan
from groupsketch.workflow.refining import RefineOptions
from groupsketch.workflow.running.pools import IMPORTS
from groupsketch.workflow.running.remote import progress_to_data
from groupsketch.workflow.steps import planned_project

_EXPORT_OPTIONS = ", ".join(each.name for each in fields(ExportOptions) if each.name != "format")


def add_endpoints(access: LlmAccess, refiner: Refiner, public: bool) -> None:
    @gr.api(api_name="open", concurrency_limit=2)
    def open_file(file: FileData) -> dict:
        """Read a drawing, a photo, a project file or a zipped scene folder."""
        with _refusals():
            imported = IMPORTS.run(open_input, _upload(file))
            return {"project": project_to_json(imported.project), "notes": list(imported.notes)}

    @gr.api(api_name="plan", concurrency_limit=8)
    def plan_project(
        request: gr.Request,
        project: str,
        prompt: str = "",
        provider: str = "",
        api_key: str = "",
        model: str = "",
        review: bool = False,
    ) -> dict:
        """Suggest groups and motion for a project."""
        forget_inputs(request)
        with _refusals():
            _require_text(
                project=project, prompt=prompt, provider=provider, key=api_key, model=model
            )
            given = project_from_json(project)
            name = provider or ("builtin" if prompt.strip() or given.prompt.strip() else "none")
            asked = ProviderSettings(name, model, api_key)  # type: ignore[arg-type]
            chosen = make_provider(access.settings(asked, request, None))
            *_, last = plan(given, prompt, chosen, review=bool(review), runner=refiner.runner)
            return {
                "project": project_to_json(planned_project(last)),
                "message": last.message,
                "summary": list(last.summary),
            }

    # Gradio reads the type of one event from the return annotation.
    async def refine_project(  # type: ignore[misc]
        project: str, options: dict | None = None, clip: FileData | None = None
    ) -> dict:
        """Refine a project. Each event holds the result so far, and the last has `done`."""

        def events() -> Any:
            _require_text(project=project)
            chosen = RefineOptions.checked(options or {}, "Invalid option")
            if chosen.clip is not None:
                raise InputError("Upload the clip as `clip`: options cannot name a server's path.")
            chosen = chosen.changed(clip=_upload(clip) if clip else None)
            for progress in refiner.refine(project_from_json(project), chosen):
                yield progress_to_data(progress)

        with _refusals():
            async for event in latest_of(events()):
                yield event

    gr.api(refine_project, api_name="refine", concurrency_limit=CONCURRENCY)

    async def mimic_video(  # type: ignore[misc]
        project: str, video: FileData, group: str = "", start: float = 0, end: float | None = None
    ) -> dict:
        """Give a figure the move in a video. Each event holds any result so far."""

        def events() -> Any:
            _require_text(project=project, group=group)
            if not all(isinstance(time, int | float) for time in (start, end or 0)):
                raise InputError("The start and the end must be numbers of seconds.")
            given = project_from_json(project)
            for progress in refiner.runner.mimic(given, _upload(video), group or None, start, end):
                yield vars(progress) | {
                    "project": progress.project and project_to_json(progress.project)
                }

        with _refusals():
            async for event in latest_of(events()):
                yield event

    gr.api(mimic_video, api_name="mimic", concurrency_limit=CONCURRENCY)

    async def export_project(  # type: ignore[misc]
        project: str, format: str = "", options: dict | None = None
    ) -> FileData | None:
        """Write a project out. The events are empty until the last, which holds the file."""
        with _refusals():
            _require_text(project=project, format=format)
            try:
                chosen = ExportOptions(format=format or None, **options or {})
            except TypeError:
                raise InputError(f"The options are {_EXPORT_OPTIONS}.") from None
            # Only a call that yields can be cancelled, or stopped when its caller leaves.
            async for file in latest_of(downloads.exporting(project, chosen, public)):
                yield file and FileData(path=str(file.path), orig_name=file.path.name)

    gr.api(export_project, api_name="export", concurrency_limit=downloads.CONCURRENCY)


@contextmanager
def _refusals() -> Iterator[None]:
    try:
        yield
    except GroupSketchError as error:
        raise gr.Error(str(error), print_exception=False) from None


def _require_text(**arguments: object) -> None:
    """Gradio lists an endpoint's types but does not check them."""
    for name, value in arguments.items():
        if not isinstance(value, str):
            raise InputError(f"The {name} must be sent as a string.")


def _upload(file: object) -> Path:
    path = file.get("path") if isinstance(file, dict) else None
    if not isinstance(path, str):
        raise InputError("A file must be uploaded first, and sent as an object with its path.")
    return uploaded(path)
