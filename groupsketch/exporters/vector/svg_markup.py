"""The pieces of SVG that still and animated files share. Lengths are in grid units."""

import hashlib
import html
import re
from collections.abc import Callable, Iterable, Mapping, Sequence
from itertools import pairwise

import numpy as np

from groupsketch.core.colours import hex_of
from groupsketch.core.curves.geometry import Floats
from groupsketch.core.curves.layout import Layout
from groupsketch.core.document.sketch import Shape
from groupsketch.exporters.render_job import RenderJob
from groupsketch.exporters.vector.layers import straight, units_per_pixel
from groupsketch.exporters.vector.tracks import Track

Servers = list[dict[str, str]]  # for each shape, what stands for its "fill" or "stroke" colour

# XML cannot hold most of these even as entities.
_CONTROLS = re.compile("[\x00-\x08\x0b\x0c\x0e-\x1f\x7f-\x9f\ud800-\udfff\ufffe\uffff]")
_DEFAULTS = {
    "fill-opacity": "1",
    "fill-rule": "nonzero",
    "stroke-opacity": "1",
    "stroke-linecap": "butt",
    "stroke-linejoin": "miter",
    "stroke-miterlimit": "4",
    "stroke-dasharray": "",
    "stroke-dashoffset": "0",
}


def text(words: str) -> str:
    """Safe inside an element or a quoted attribute, in XML and in HTML."""
    return html.escape(_CONTROLS.sub(" ", words))


def number(value: float, decimals: int) -> str:
    written = f"{value:z.{decimals}f}"
    return (written.strip("0").removesuffix(".") or "0") if decimals else written


def document(job: RenderJob, body: str) -> str:
    width, height = (side * units_per_pixel(job) for side in (job.width, job.height))
    parts = [
        f'<svg xmlns="http://www.w3.org/2000/svg" width="{job.width}" height="{job.height}" '
        f'viewBox="0 0 {width} {height}">'
    ]
    for tag, words in (("title", job.title), ("desc", job.description)):
        if words:
            parts.append(f"<{tag}>{text(words)}</{tag}>")
    if alpha := job.background[3]:
        paper = {"fill": hex_of(job.background), "fill-opacity": number(alpha / 255, 3)}
        parts.append(f'<rect width="{width}" height="{height}"{_attributes(paper)}/>')
    return "".join([*parts, body, "</svg>"])


def group(name: str, content: Iterable[str], attributes: str = "") -> str:
    attributes = (f' data-name="{text(name)}"' if name else "") + attributes
    return f"<g{attributes}>{''.join(content)}</g>" if attributes else "".join(content)


def gradient_elements(
    shapes: Sequence[Shape],
    tracks: Mapping[tuple[int, str], Track],
    animations: Callable[[Track], str] = lambda _: "",
) -> tuple[str, Servers]:
    """The shapes' gradients at their first keys, and the references to them."""
    elements = {}
    servers: Servers = [{} for _ in shapes]
    for (shape, part), track in tracks.items():
        gradient = getattr(shapes[shape], part).gradient
        x, y, degrees, radius_x, radius_y, focus_x, focus_y = (
            number(value, 3) for value in track.values[0]
        )
        place = f'cx="0" cy="0" r="1" fx="{focus_x}" fy="{focus_y}"'
        tag, place = f"{gradient.kind}Gradient", place if gradient.kind == "radial" else 'x2="1"'
        stops = "".join(
            f'<stop offset="{it.offset}" stop-color="{it.colour}" stop-opacity="{it.opacity}"/>'
            for it in gradient.stops
        )
        rest = (
            f'gradientUnits="userSpaceOnUse" {place} '
            f'gradientTransform="translate({x} {y})rotate({degrees})scale({radius_x} {radius_y})">'
            f"{stops}{animations(track)}</{tag}>"
        )
        # Pages may inline several files, so an id is shared only by gradients that are alike.
        name = "g" + hashlib.sha256(rest.encode()).hexdigest()[:12]
        elements[name], servers[shape][part] = f'<{tag} id="{name}" {rest}', f"url(#{name})"
    return "".join(elements.values()), servers


def style(
    shape: Shape, unit: float, opacity: float, width_scale: float, servers: Mapping[str, str]
) -> str:
    """The shape's paint as attributes."""
    values = {"fill": "none"}
    if fill := shape.fill:
        values = {
            "fill": servers.get("fill", fill.colour),
            "fill-opacity": number(fill.opacity * opacity, 3),
            "fill-rule": fill.rule,
        }
    if stroke := shape.stroke:
        values |= {
            "stroke": servers.get("stroke", stroke.colour),
            "stroke-opacity": number(stroke.opacity * opacity, 3),
            "stroke-width": number(stroke.width * width_scale * unit, 1),
            "stroke-linecap": stroke.cap,
            "stroke-linejoin": stroke.join,
            "stroke-miterlimit": number(stroke.miter_limit, 2),
            "stroke-dasharray": " ".join(number(dash * unit, 3) for dash in stroke.dashes),
            "stroke-dashoffset": number(stroke.dash_offset * unit, 1),
        }
    return _attributes(values)


def _attributes(values: dict[str, str]) -> str:
    return "".join(f' {name}="{it}"' for name, it in values.items() if it != _DEFAULTS.get(name))


def path_data(layout: Layout, points: Floats, lines: bool = True) -> list[str]:
    """Each shape's outline. Without `lines` it is all cubics, which can blend into other cubics."""
    cubics = points[layout.cubic_points]
    whole = np.rint(cubics).astype(np.int64)
    steps = (whole[:, 1:] - whole[:, :1]).reshape(-1, 6).tolist()
    is_line = straight(cubics).tolist() if lines else [False] * len(steps)
    firsts = np.searchsorted(layout.cubic_contour, np.arange(len(layout.contour_shape) + 1))
    contours = zip(
        pairwise(firsts.tolist()),
        whole[firsts[:-1], 0].tolist(),
        layout.contour_shape.tolist(),
        layout.contour_closed.tolist(),
        strict=True,
    )
    outlines: list[list[str]] = [[] for _ in layout.shape_start[1:]]
    for (first, end), (x, y), shape, closed in contours:
        parts, command = outlines[shape], ""
        parts.append(f"M{x} {y}")
        for (a, b, c, d, x, y), line in zip(steps[first:end], is_line[first:end], strict=True):
            before, command = command, "l" if line else "c"
            lead = " " if command == before else command
            parts.append(f"{lead}{x} {y}" if line else f"{lead}{a} {b} {c} {d} {x} {y}")
        parts.append("z" * closed)
    return ["".join(parts).replace(" -", "-") for parts in outlines]
