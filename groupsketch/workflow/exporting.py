"""Writing a project out in any format."""

import re
from dataclasses import dataclass, replace
from functools import partial
from pathlib import Path
from typing import get_args

import numpy as np

from groupsketch.core.document.presentation import Aspect
from groupsketch.core.document.project import Project
from groupsketch.core.errors import InputError
from groupsketch.core.files import check_writable, is_same_file, read_bytes, written_whole
from groupsketch.core.saving.project_file import project_from_json, project_to_json
from groupsketch.exporters.destinations import DESTINATIONS, TALL_POST
from groupsketch.exporters.formats import FORMATS, Format, format_for
from groupsketch.exporters.options import DEFAULT_SIZE, DEFAULT_SPRITE_SIZE, ExportOptions
from groupsketch.exporters.posting import as_sticker, write_for
from groupsketch.exporters.render_job import RenderJob
from groupsketch.exporters.writing import write
from groupsketch.motion.bake import bake
from groupsketch.motion.presentation.camera import whole_view

__all__ = [
    "DESTINATIONS",
    "FORMATS",
    "ExportOptions",
    "Exported",
    "check_output",
    "export",
    "export_with_notes",
    "file_name",
]

_LONGEST_STEM = 50


@dataclass(frozen=True)
class Exported:
    path: Path
    notes: tuple[str, ...] = ()  # what was given up, and what the person may not expect


def export(project: Project, path: Path | str, options: ExportOptions | None = None) -> Path:
    """Write the file whole, or else raise a GroupSketchError and leave what was there."""
    return export_with_notes(project, path, options).path


def export_with_notes(
    project: Project, path: Path | str, options: ExportOptions | None = None
) -> Exported:
    path, options = Path(path), options or ExportOptions()
    chosen = _chosen_format(path, options)
    with written_whole(path) as scratch:
        if chosen.name == "project":
            scratch.write_text(project_to_json(project), encoding="utf-8")
            return Exported(path)
        job = _job(project, chosen, options)
        notes = _surprises(job, chosen)
        write_job = partial(write, chosen.name, project=project, path=scratch)
        if options.place:
            notes += write_for(options.place, job, write_job, scratch)
        else:
            write_job(job)
    return Exported(path, tuple(notes))


def file_name(project: Project, options: ExportOptions) -> str:
    """From its title, with the extension of the format, or the destination, or else MP4."""
    place = options.place
    stem = "-".join(re.findall(r"[^\W_]+", project.title.lower()))[:_LONGEST_STEM].rstrip("-")
    chosen = options.usual_format
    return (stem or "animation") + (f"-{place.name}" if place else "") + chosen.extension


def _chosen_format(path: Path, options: ExportOptions) -> Format:
    chosen = format_for(path, options.format, one_frame=options.frame is not None)
    if options.frame is not None and not chosen.still:
        raise InputError(f"One frame can be exported as .png or .svg, not as {chosen.name}.")
    if (place := options.place) and chosen.name not in place.formats:
        endings = " or ".join(FORMATS[name].extension for name in place.formats)
        raise InputError(f"A {place.label} needs a file name ending in {endings}.")
    if chosen.name == "mp4" and options.translucent:
        raise InputError("MP4 has no transparency. Choose a solid background, or WebM or WebP.")
    return chosen


def check_output(path: Path, options: ExportOptions, source: Path, *inputs: Path | None) -> None:
    """All that can be known beforehand. Only a project file may be saved over itself."""
    as_project = _chosen_format(path, options).name == "project"
    in_place = as_project and is_same_file(path, source) and _is_project_file(source)
    check_writable(path, None if in_place else source, *inputs)


def _is_project_file(path: Path) -> bool:
    try:
        project_from_json(read_bytes(path))
    except InputError:
        return False
    return True


def _job(project: Project, chosen: Format, options: ExportOptions) -> RenderJob:
    place, sides = options.place, options.sides
    if place:
        width, height = whole_view(project)
        sides = TALL_POST if place.name == "post" and height > width else place.size
    is_sticker = place is not None and place.sticker
    frames = [options.frame or 0] if chosen.still else None
    animation = bake(project if is_sticker else _with_aspect(project, sides), frames)
    size = max(sides, default=DEFAULT_SPRITE_SIZE if chosen.name == "sprites" else DEFAULT_SIZE)
    background = options.background or ("transparent" if is_sticker else None)
    job = replace(
        RenderJob.of(animation, size, background),
        loop=bool(options.loop),
        title=project.title,
        description=project.prompt,
        group_names={group.id: group.name for group in project.groups},
    )
    if len(sides) == 2:
        job = job.framed(*sides)
    if is_sticker:
        job = as_sticker(job)
    return job if chosen.still else job.at_rate(float(options.fps or animation.fps))


def _with_aspect(project: Project, sides: tuple[int, ...]) -> Project:
    """A camera with no aspect of its own takes the frame's, so that it follows within that."""
    for aspect in get_args(Aspect)[1:] if len(sides) == 2 else ():
        across, down = map(int, aspect.split(":"))
        if project.camera.aspect == "stage" and across * sides[1] == down * sides[0]:
            return project.changed(camera=project.camera.changed(aspect=aspect))
    return project


def _surprises(job: RenderJob, chosen: Format) -> list[str]:
    shown = job.animation
    starts, page = shown.layout.shape_start[:-1], (shown.stage.width, shown.stage.height)
    for points, opacity in zip(shown.points, shown.opacity, strict=True):
        low, high = np.minimum.reduceat(points, starts), np.maximum.reduceat(points, starts)
        if (((high >= 0) & (low <= page)).all(axis=1) & (opacity > 0)).any():
            break
    else:
        return ["The export is empty: nothing is drawn, or all of it is hidden or off the stage."]
    changes = (np.ptp(values, axis=0).max() > 1e-4 for values in (shown.opacity, shown.points))
    if chosen.still or any(changes):
        return []
    return ["Nothing moves in this export yet. Give it a sentence, a move or keys."]
