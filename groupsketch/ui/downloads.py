"""Exports as files that a visitor can fetch."""

import re
from collections.abc import Generator
from pathlib import Path

from groupsketch.core.project_file import project_from_json
from groupsketch.exporters.formats import format_named
from groupsketch.exporters.options import DEFAULT_SIZE
from groupsketch.ui.scratch import new_folder
from groupsketch.workflow.exporting import ExportOptions, export
from groupsketch.workflow.pools import EXPORTS, TooCostlyError
from groupsketch.workflow.worker import UNLIMITED, Limits

# How many Gradio's queue lets in. They then wait for a worker of their own lane.
CONCURRENCY = 32
PUBLIC_LIMITS = Limits(seconds=90, memory_bytes=1.5e9)
# About three seconds' work: pixels over all frames, and points over all frames.
_QUICK_PIXELS = 100_000_000
_QUICK_POINTS = 3_000_000


def exporting(
    project_json: str, options: ExportOptions, public: bool
) -> Generator[Path | None, None, None]:
    """None while it works, and at last the file. Closing it cancels the export."""
    limits = PUBLIC_LIMITS if public else UNLIMITED
    return EXPORTS.stream(_export, project_json, options, new_folder(), limits=limits)


def _export(quick: bool, project_json: str, options: ExportOptions, folder: Path) -> Path:
    project, chosen = project_from_json(project_json), format_named(options.format or "")
    frames = 1 if chosen.still else project.frames * (options.fps or project.fps) / project.fps
    pixels = frames * (options.size or DEFAULT_SIZE) ** 2
    if quick and (pixels > _QUICK_PIXELS or project.frames * project.point_count > _QUICK_POINTS):
        raise TooCostlyError
    stem = "-".join(re.findall(r"[^\W_]+", project.title.lower()))[:50] or "animation"
    return export(project, folder / (stem + chosen.extension), options)
