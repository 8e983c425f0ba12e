"""Opening whatever a person brings, and arranging it on the stage."""

import os
from pathlib import Path

from PIL import Image

from groupsketch.core.document.project import Project
from groupsketch.core.document.sketch import Stage
from groupsketch.core.errors import InputError
from groupsketch.core.files import read_bytes
from groupsketch.importers.folders import folder_on_disk
from groupsketch.importers.imported import DARKENED_PAPER, Imported
from groupsketch.importers.kinds import read_content, read_folder
from groupsketch.importers.pictures import decode_picture, looks_like_picture
from groupsketch.importers.placing import add_drawing, fit_stage, has_opposite_paper

__all__ = [
    "Imported",
    "add_drawing",
    "blank_project",
    "fit_stage",
    "is_picture",
    "notes_on_adding",
    "open_input",
    "read_picture",
    "trace_picture",
]


def open_input(path: Path | str, sensitivity: float = 0.5) -> Imported:
    """A drawing, a picture, a project file, or a peer's scene as a folder or a zip.

    `sensitivity` counts only if it is traced.
    """
    path = Path(path)
    if os.path.isdir(path):  # noqa: PTH112 (Path.is_dir raises on a name that is too long)
        return read_folder(folder_on_disk(path), sensitivity)
    return read_content(read_bytes(path), path.name, sensitivity)


def notes_on_adding(project: Project, other: Imported) -> tuple[str, ...]:
    """What to say of `add_drawing`, which keeps the scene's own paper."""
    notes = tuple(note for note in other.notes if note != DARKENED_PAPER)
    if has_opposite_paper(project, other.project):
        return ("Its light and dark inks trade places, to show on this paper.", *notes)
    return notes


def is_picture(path: Path | str) -> bool:
    """Whether `open_input` would trace it as it is, so that it is worth cropping first."""
    return Path(path).is_file() and looks_like_picture(read_bytes(Path(path)))


def read_picture(path: Path | str) -> Image.Image:
    """Upright, as RGB or RGBA, at most 2,400 pixels a side, and without its metadata."""
    content, name = read_bytes(Path(path)), Path(path).name
    if not looks_like_picture(content):
        raise InputError(f"{name} is not a picture in a format that can be traced.")
    return decode_picture(content, name)[0]


def trace_picture(picture: Image.Image, sensitivity: float = 0.5) -> Imported:
    """A higher `sensitivity`, from 0 to 1, keeps fainter marks. Clear pixels hold no ink."""
    from groupsketch.importers.tracing import tracer

    return tracer.trace_picture(picture, sensitivity)


def blank_project() -> Project:
    return Project(stage=Stage(width=800, height=600), shapes=())
