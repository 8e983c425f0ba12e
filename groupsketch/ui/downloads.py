"""Exports as files that a visitor can fetch."""

import re
import shutil
from pathlib import Path

from groupsketch.core.errors import InputError
from groupsketch.core.project import Project
from groupsketch.ui.scratch import new_folder
from groupsketch.workflow.exporting import FORMATS, ExportOptions, export

# More at once would only take the cores from people's edits.
CONCURRENCY = 2


def exported_file(project: Project, options: ExportOptions) -> Path:
    if options.format not in FORMATS:
        raise InputError(
            f"There is no format {options.format!r}. Choose from {', '.join(FORMATS)}."
        )
    stem = "-".join(re.findall(r"[^\W_]+", project.title.lower()))[:50] or "animation"
    folder = new_folder()
    try:
        return export(project, folder / (stem + FORMATS[options.format].extension), options)
    except Exception:
        shutil.rmtree(folder, ignore_errors=True)
        raise
