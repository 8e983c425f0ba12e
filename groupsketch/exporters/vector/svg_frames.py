"""One frame as SVG, and a ZIP of them."""

from itertools import groupby, repeat
from operator import itemgetter
from pathlib import Path

from groupsketch.core.limits import MAX_BAKED_POINTS, check_limit
from groupsketch.exporters.archive import write_frames
from groupsketch.exporters.render_job import RenderJob
from groupsketch.exporters.vector.layers import gradient_tracks, units_per_pixel
from groupsketch.exporters.vector.svg_markup import (
    document,
    gradient_elements,
    group,
    path_data,
    style,
)


def write_svg_frame(job: RenderJob, path: Path) -> None:
    path.write_text(frame_svg(job, job.times[0]), encoding="utf-8")


def write_svg_frames(job: RenderJob, path: Path) -> None:
    points = job.frames * len(job.animation.layout.rest)
    check_limit(points, MAX_BAKED_POINTS, "points over all frames")
    write_frames(path, ".svg", (frame_svg(job, time).encode() for time in job.times))


def frame_svg(job: RenderJob, time: float) -> str:
    moment, unit = job.animation.at(time), job.scale * units_per_pixel(job)
    tracks = dict(gradient_tracks(moment.shapes, moment.layout, moment.points * unit))
    gradients, servers = gradient_elements(moment.shapes, tracks)
    opacities, widths = moment.opacity[0].tolist(), moment.width_scale[0].tolist()
    paths = zip(
        moment.shape_groups,
        map(style, moment.shapes, repeat(unit), opacities, widths, servers),
        path_data(moment.layout, moment.points[0] * unit),
        strict=True,
    )
    groups = []
    for group_id, members in groupby(paths, itemgetter(0)):
        runs = (
            group("", (f'<path d="{data}"/>' for *_, data in run), look)
            for look, run in groupby(members, itemgetter(1))
        )
        groups.append(group(job.group_names.get(group_id or "", ""), runs))
    return document(job, gradients + "".join(groups))
