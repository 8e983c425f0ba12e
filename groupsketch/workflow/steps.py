"""Each step as one call that returns when it is done.

What a user should know goes to the "groupsketch" logger. Each step imports its own libraries, so
that a command pays only for those that it uses.
"""

import logging
from collections.abc import Callable
from pathlib import Path
from typing import TYPE_CHECKING

from groupsketch.core.errors import GroupSketchError, UnavailableError
from groupsketch.core.project import Project
from groupsketch.exporters.options import ExportOptions
from groupsketch.refine.options import RefineOptions
from groupsketch.refine.progress import Progress
from groupsketch.workflow.runner import HERE, Runner
from llm_priors.providers import ProviderSettings, default_provider

if TYPE_CHECKING:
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
    on_progress: Callable[[str], None] = lambda message: None,
) -> Project:
    """Add groups and motion.

    The default provider is the one whose key is in the environment, or else the built-in planner.
    With no sentence to read, it is "none".
    """
    from groupsketch.workflow import planning

    has_sentence = prompt.strip() or project.prompt.strip()
    name = default_provider() if has_sentence else "none"
    settings = provider or ProviderSettings(name, use_environment=True)
    for report in planning.plan(project, prompt, planning.make_provider(settings), review=review):
        on_progress(report.message)
    # With no model, the summary says that the prompt was not used.
    return _planned(report, logging.WARNING if settings.name == "none" else logging.INFO)


def plan_from_reply(project: Project, prompt: str, reply: str) -> Project:
    """Apply a model's saved reply to the request for this same project and prompt."""
    from groupsketch.workflow import planning

    return _planned(planning.apply_reply(project, prompt, reply), logging.INFO)


def _planned(report: "PlanProgress", level: int) -> Project:
    assert report.project is not None
    for line in report.summary:
        log.log(level, line)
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


def check_output(
    path: Path, source: Path, *inputs: Path | None, options: ExportOptions | None = None
) -> None:
    """Refuse beforehand what `export` would, and an output that would replace an input."""
    from groupsketch.workflow import exporting

    exporting.check_output(path, options or ExportOptions(), source, *inputs)


def export(project: Project, path: Path | str, options: ExportOptions | None = None) -> Path:
    """Write the format that the extension names. A .json is the project itself."""
    from groupsketch.workflow import exporting

    return exporting.export(project, path, options)
