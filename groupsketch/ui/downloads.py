"""Exports as files that a visitor can fetch."""

from collections.abc import Generator
from pathlib import Path

from groupsketch.core.document.project import Project
from groupsketch.core.saving.project_file import project_from_json
from groupsketch.exporters.options import DEFAULT_SIZE
from groupsketch.motion.cost import bake_seconds
from groupsketch.ui.scratch import new_folder
from groupsketch.workflow.exporting import (
    Exported,
    ExportOptions,
    export_with_notes,
    file_name,
)
from groupsketch.workflow.running.pools import EXPORTS, TooCostlyError
from groupsketch.workflow.running.worker import UNLIMITED, Limits

# How many Gradio's queue lets in. They then wait for a worker of their own lane.
CONCURRENCY = 32
PUBLIC_LIMITS = Limits(seconds=90, memory_bytes=1.5e9)
_QUICK_SECONDS = 4
# On one core, over all frames.
_SECONDS_PER_PIXEL = 3e-8
_SECONDS_PER_POINT = 3e-7


def exporting(
    project_json: str, options: ExportOptions, public: bool
) -> Generator[Exported | None, None, None]:
    """None while it works, and at last the file. Closing it cancels the export."""
    limits = PUBLIC_LIMITS if public else UNLIMITED
    return EXPORTS.stream(_export, project_json, options, new_folder(), limits=limits)


def _export(quick: bool, project_json: str, options: ExportOptions, folder: Path) -> Exported:
    project = project_from_json(project_json)
    path = folder / file_name(project, options)
    # A destination may be written several times before it fits.
    if quick and (options.place or _seconds(project, options) > _QUICK_SECONDS):
        raise TooCostlyError
    return export_with_notes(project, path, options)


def _seconds(project: Project, options: ExportOptions) -> float:
    frames = project.frames * (options.fps or project.fps) / project.fps
    if options.usual_format.still:
        frames = 1
    pixels = max(options.sides, default=DEFAULT_SIZE) ** 2
    painting = pixels * _SECONDS_PER_PIXEL + project.point_count * _SECONDS_PER_POINT
    return bake_seconds(project) + frames * painting
