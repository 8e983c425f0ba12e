"""The curves of `path` and of the basic shapes, in the element's own coordinates."""

import math

from groupsketch.importers.marks import Curve
from groupsketch.importers.pen import Pen
from groupsketch.importers.svg.syntax.node import Node
from groupsketch.importers.svg.syntax.path_data import parse_path
from groupsketch.importers.svg.syntax.units import Size, length

SHAPE_TAGS = frozenset({"path", "rect", "circle", "ellipse", "line", "polyline", "polygon"})


def outline_of(node: Node, port: Size, em: float) -> tuple[list[Curve], bool]:
    """The curves, and whether the element's data broke off at a fault."""
    if node.tag == "path":
        return parse_path(node.get("d").removeprefix("path(").strip("\"')"))
    if node.tag in ("polyline", "polygon"):
        points = node.get("points")
        return parse_path(f"M{points}{'z' if node.tag == 'polygon' else ''}" if points else "")

    def point(x: str, y: str, default: float = 0) -> complex:
        return complex(
            length(node.get(x), default, port[0], em), length(node.get(y), default, port[1], em)
        )

    if node.tag == "line":
        pen = Pen()
        pen.move(point("x1", "y1"))
        pen.line(point("x2", "y2"))
        return pen.finish(), False
    radii = point("rx", "ry", -1)
    if node.tag == "circle":
        radii = (1 + 1j) * length(node.get("r"), 0, math.hypot(*port) / math.sqrt(2), em)
    elif min(radii.real, radii.imag) < 0:
        radii = (1 + 1j) * max(radii.real, radii.imag, 0)
    if node.tag == "rect":
        return rectangle(point("x", "y"), point("width", "height"), radii), False
    return _ellipse(point("cx", "cy"), radii.real, radii.imag), False


def rectangle(corner: complex, size: complex, radii: complex = 0j) -> list[Curve]:
    if min(size.real, size.imag) <= 0:
        return []
    rx, ry = min(radii.real, size.real / 2), min(radii.imag, size.imag / 2)
    if min(rx, ry) == 0:
        rx = ry = 0
    pen = Pen()
    pen.move(corner + rx)
    for offset, before, after in (
        (size.real, -rx, 1j * ry),
        (size, -1j * ry, -rx),
        (1j * size.imag, rx, -1j * ry),
        (0, 1j * ry, rx),
    ):
        if corner + offset + before != pen.points[-1]:
            pen.line(corner + offset + before)
        if rx:
            pen.arc(rx, ry, 0, False, True, corner + offset + after)
    pen.close()
    return pen.curves


def _ellipse(centre: complex, rx: float, ry: float) -> list[Curve]:
    if min(rx, ry) <= 0:
        return []
    pen = Pen()
    pen.move(centre + rx)
    for spoke in (1j * ry, -rx, -1j * ry, rx):
        pen.arc(rx, ry, 0, False, True, centre + spoke)
    pen.close()
    return pen.curves
