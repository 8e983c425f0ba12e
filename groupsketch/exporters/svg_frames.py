"""One frame as SVG, and a ZIP of them."""

from itertools import groupby
from operator import itemgetter
from pathlib import Path

from groupsketch.core.limits import MAX_BAKED_POINTS, check_limit
from groupsketch.exporters.archive import write_frames
from groupsketch.exporters.layers import units_per_pixel
from groupsketch.exporters.render_job import RenderJob
from groupsketch.exporters.svg_markup import document, group, path_data, style


def write_svg_frame(reel: RenderJob, path: Path) -> None:
    path.write_text(frame_svg(reel, reel.times[0]), encoding="utf-8")


def write_svg_frames(reel: RenderJob, path: Path) -> None:
    points = reel.frames * len(reel.animation.layout.rest)
    check_limit(points, MAX_BAKED_POINTS, "points over all frames")
    write_frames(path, ".svg", (frame_svg(reel, time).encode() for time in reel.times))


def frame_svg(reel: RenderJob, time: float) -> str:
    moment, unit = reel.animation.at(time), reel.scale * units_per_pixel(reel)
    looks = zip(
        moment.shapes, moment.opacity[0].tolist(), moment.width_scale[0].tolist(), strict=True
    )
    paths = zip(
        moment.shape_groups,
        (style(shape, unit, opacity, width) for shape, opacity, width in looks),
        path_data(moment.layout, moment.points[0] * unit),
        strict=True,
    )
    groups = []
    for group_id, members in groupby(paths, itemgetter(0)):
        runs = (
            group("", (f'<path d="{data}"/>' for *_, data in run), look)
            for look, run in groupby(members, itemgetter(1))
        )
        groups.append(group(reel.group_names.get(group_id or "", ""), runs))
    return document(reel, "".join(groups))
