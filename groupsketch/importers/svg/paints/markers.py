"""Where arrowheads and other markers sit on a path, and which way they face."""

from collections.abc import Iterator, Sequence

import numpy as np

from groupsketch.core.curves.geometry import Floats, affine, linear_map, transform_point
from groupsketch.importers.marks import Curve, all_cubics
from groupsketch.importers.svg.syntax.node import Node
from groupsketch.importers.svg.syntax.units import Size, fitted, length, view_box

PLACES = {"marker-start": slice(1), "marker-mid": slice(1, -1), "marker-end": slice(-1, None)}


def marker_size(marker: Node) -> Size:
    return length(marker.get("markerwidth"), 3), length(marker.get("markerheight"), 3)


def marker_placements(
    marker: Node, place: str, curves: Sequence[Curve], stroke_width: float
) -> Iterator[Floats]:
    """For each of its vertices, the affine from the marker's port to the path's coordinates."""
    anchor = np.array([length(marker.get("refx")), length(marker.get("refy"))])
    if box := view_box(marker.get("viewbox")):
        inner = fitted(box, marker_size(marker), marker.get("preserveaspectratio"))
        anchor = transform_point(inner, anchor)
    scale = 1 if marker.get("markerunits").lower() == "userspaceonuse" else stroke_width
    orient = marker.get("orient")
    for vertex, heading in _vertices(curves)[PLACES[place]]:
        degrees = np.angle(heading, deg=True) if orient.startswith("auto") else length(orient)
        if orient == "auto-start-reverse" and place == "marker-start":
            degrees += 180
        yield affine(linear_map(degrees, scale, scale), anchor, (vertex.real, vertex.imag))


def _vertices(curves: Sequence[Curve]) -> list[tuple[complex, complex]]:
    """Each with the mean of the directions in which the path arrives and leaves."""
    found: list[tuple[complex, complex]] = []
    for curve in curves:
        cubics = all_cubics([curve])[0] @ (1, 1j)
        # A handle may lie on its end, so the further points give the direction a nudge.
        leaving = (cubics[:, 1:] - cubics[:, :1]) @ (1, 1e-4, 1e-8)
        arriving = (cubics[:, 3:] - cubics[:, :3]) @ (1e-8, 1e-4, 1)
        before = np.append(arriving[-1] if curve.closed else leaving[0], arriving)
        after = np.append(leaving, leaving[0] if curve.closed else arriving[-1])
        headings = np.exp(1j * np.angle(before)) + np.exp(1j * np.angle(after))
        found += zip(np.append(cubics[:, 0], cubics[-1, 3]), headings, strict=True)
    return found
