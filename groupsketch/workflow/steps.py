"""Each step as one call that returns when it is done.

What a user should know goes to the "groupsketch" logger. Each step imports its own libraries, so
that a command pays only for those that it uses.
"""

import logging
from collections.abc import Callable, Mapping, Sequence
from contextlib import closing
from pathlib import Path
from typing import TYPE_CHECKING, Any

from groupsketch.core.document.project import Project
from groupsketch.core.errors import GroupSketchError, InputError, UnavailableError
from groupsketch.exporters.options import ExportOptions
from groupsketch.refine.options import RefineOptions
from groupsketch.refine.progress import Progress
from groupsketch.workflow.running.runner import HERE, Runner
from llm_priors.providers import ProviderSettings, default_provider

if TYPE_CHECKING:
    from groupsketch.importers.text.lettering import Role
    from groupsketch.workflow.planning import PlanProgress

log = logging.getLogger("groupsketch")


class RefinementCutShortError(UnavailableError):
    """A refinement failed on its way. `project` holds its result so far."""

    def __init__(self, message: str, project: Project) -> None:
        super().__init__(message)
        self.project = project


def load(path: Path | str, sensitivity: float = 0.5) -> Project:
    """Open a drawing, a project file or a scene folder, or trace a picture at this sensitivity."""
    from groupsketch.workflow.opening import open_input

    imported = open_input(Path(path), sensitivity)
    for note in imported.notes:
        log.warning(note)
    return imported.project


def plan(
    project: Project,
    prompt: str = "",
    provider: ProviderSettings | None = None,
    *,
    review: bool = False,
    answers: Mapping[str, Sequence[str]] | None = None,
    on_progress: Callable[[str], None] = lambda message: None,
) -> Project:
    """Add groups and motion.

    The default provider is the one whose key is in the environment, or else the built-in planner.
    With no sentence to read, it is "none". `answers` gives the ids of the shapes that a noun names.
    """
    from groupsketch.workflow import planning

    has_sentence = prompt.strip() or project.prompt.strip()
    name = default_provider() if has_sentence else "none"
    settings = provider or ProviderSettings(name, use_environment=True)
    for report in planning.plan(
        project, prompt, planning.make_provider(settings), review=review, answers=answers
    ):
        on_progress(report.message)
    return _reported(report)


def plan_from_reply(project: Project, prompt: str, reply: str) -> Project:
    """Apply a model's saved reply to the request for this same project and prompt."""
    from groupsketch.workflow import planning

    return _reported(planning.apply_reply(project, prompt, reply))


def planned_project(report: "PlanProgress") -> Project:
    """Where nobody can click an answer, a question is a refusal."""
    if report.project is None:
        raise InputError(
            f"{report.message} Open the drawing in the page to point at it, or give its layer or "
            "group that name."
        )
    return report.project


def _reported(report: "PlanProgress") -> Project:
    project = planned_project(report)
    for line in report.summary:
        log.log(logging.WARNING if line in report.notes else logging.INFO, line)
    return project


def mimic(
    project: Project,
    video: Path | str,
    group: str | None = None,
    *,
    start: float = 0,
    end: float | None = None,
    on_progress: Callable[[str], None] = lambda message: None,
    should_stop: Callable[[], bool] = lambda: False,
) -> Project:
    """Give `group`, or else the largest figure, the move of whoever is in the video."""
    with closing(HERE.mimic(project, Path(video), group, start, end)) as reports:
        for report in reports:
            on_progress(report.message)
            if should_stop():
                break
    if report.project is None:
        raise UnavailableError("Stopped before the figure was seen to move, so there is no result.")
    for note in report.notes:
        log.warning(note)
    log.info(report.message if report.fraction == 1 else "Stopped, with the move so far.")
    return report.project


def refine(
    project: Project,
    options: RefineOptions | None = None,
    *,
    remote: str | None = None,
    runner: Runner = HERE,
    on_progress: Callable[[Progress], None] = lambda progress: None,
    should_stop: Callable[[], bool] = lambda: False,
) -> Project:
    """Refine here, or on the copy of GroupSketch at `remote`."""
    last = Progress(project, "Starting")
    try:
        for report in runner.refine(project, options or RefineOptions(), remote, should_stop):
            for note in report.notes:
                if note not in last.notes:
                    log.warning(note)
            last = report
            on_progress(report)
    except GroupSketchError as error:
        if last.step == 0:
            raise
        raise RefinementCutShortError(str(error), last.project) from None
    if last.step == 0 and should_stop():
        raise UnavailableError("Stopped before the first step, so there is no result.")
    log.info(last.summary)
    return last.project


def add_text(project: Project, words: str, role: "Role" = "title", **placing: Any) -> Project:
    """A title, label or caption as a new last group. `placing` takes `at`, `near` and `font`."""
    from groupsketch.importers.text import lettering

    return lettering.add_text(project, words, role, **placing)


def check_output(
    path: Path, source: Path, *inputs: Path | None, options: ExportOptions | None = None
) -> None:
    """Refuse beforehand what `export` would, and an output that would replace an input."""
    from groupsketch.workflow import exporting

    exporting.check_output(path, options or ExportOptions(), source, *inputs)


def export(project: Project, path: Path | str, options: ExportOptions | None = None) -> Path:
    """Write the format that the extension names. A .json is the project itself."""
    from groupsketch.workflow import exporting

    exported = exporting.export_with_notes(project, path, options)
    for note in exported.notes:
        log.warning(note)
    return exported.path
