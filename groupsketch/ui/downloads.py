"""Exports as files that a visitor can fetch."""

import re
from collections.abc import Generator
from contextlib import closing
from pathlib import Path

from groupsketch.core.project import Project
from groupsketch.exporters.formats import format_named
from groupsketch.ui.scratch import new_folder
from groupsketch.ui.worker import Worker
from groupsketch.workflow.exporting import ExportOptions, export

# More at once would only take the cores from people's edits.
CONCURRENCY = 2
# An export has no yield at which to stop, so a cancel costs its process.
_WORKERS = [Worker("export", stop_seconds=0) for _ in range(CONCURRENCY)]


def exporting(project: Project, options: ExportOptions) -> Generator[Path | None, None, None]:
    """None each second, and at last the file. Closing it cancels the export."""
    extension = format_named(options.format or "").extension
    stem = "-".join(re.findall(r"[^\W_]+", project.title.lower()))[:50] or "animation"
    path = new_folder() / (stem + extension)
    worker = min(_WORKERS, key=lambda each: each.jobs)
    with closing(worker.stream(export, project, path, options)) as waits:
        yield from (None for finished in waits if not finished)
    yield path


def exported_file(project: Project, options: ExportOptions) -> Path:
    return next(filter(None, exporting(project, options)))
