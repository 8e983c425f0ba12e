"""Writing a project out in any format."""

from dataclasses import replace
from pathlib import Path

from groupsketch.core.errors import InputError
from groupsketch.core.files import check_writable, is_same_file, read_bytes, written_whole
from groupsketch.core.project import Project
from groupsketch.core.project_file import project_from_json, project_to_json
from groupsketch.exporters.formats import FORMATS, Format, format_for
from groupsketch.exporters.options import DEFAULT_SIZE, DEFAULT_SPRITE_SIZE, ExportOptions
from groupsketch.exporters.render_job import RenderJob
from groupsketch.exporters.writing import write
from groupsketch.motion.bake import bake

__all__ = ["FORMATS", "ExportOptions", "check_output", "export"]


def export(project: Project, path: Path | str, options: ExportOptions | None = None) -> Path:
    """Write the file whole, or else raise a GroupSketchError and leave what was there."""
    path, options = Path(path), options or ExportOptions()
    chosen = _chosen_format(path, options)
    with written_whole(path) as scratch:
        if chosen.name == "project":
            scratch.write_text(project_to_json(project), encoding="utf-8")
        else:
            write(chosen.name, _job(project, chosen, options), project, scratch)
    return path


def _chosen_format(path: Path, options: ExportOptions) -> Format:
    chosen = format_for(path, options.format, one_frame=options.frame is not None)
    if options.frame is not None and not chosen.still:
        raise InputError(f"One frame can be exported as .png or .svg, not as {chosen.name}.")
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
    animation = bake(project, [options.frame or 0] if chosen.still else None)
    size = options.size or (DEFAULT_SPRITE_SIZE if chosen.name == "sprites" else DEFAULT_SIZE)
    job = replace(
        RenderJob.of(animation, int(size), options.background),
        loop=bool(options.loop),
        title=project.title,
        description=project.prompt,
        group_names={group.id: group.name for group in project.groups},
    )
    return job if chosen.still else job.at_rate(float(options.fps or animation.fps))
