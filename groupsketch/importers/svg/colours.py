"""CSS colours, and the one colour that stands for a gradient."""

import re
from collections.abc import Iterator

import numpy as np

from groupsketch.core.colours import parse_colour
from groupsketch.core.geometry import Floats, transform
from groupsketch.importers.svg.context import Context
from groupsketch.importers.svg.document import Document
from groupsketch.importers.svg.node import Node
from groupsketch.importers.svg.units import fraction, length, parse_transform

Rgba = tuple[float, ...]
BLACK: Rgba = (0, 0, 0, 1)
CLEAR: Rgba = (0, 0, 0, 0)
MAX_STOPS = 64
_VARIABLE = re.compile(r"var\(\s*(--[\w-]+)\s*(?:,(.*))?\)")
_LIGHT_THEME = re.compile(r"light-dark\(((?:[^,(]|\([^)]*\))+),.*")
_GRID: Floats = (np.mgrid[:7, :7].reshape(2, -1).T + 0.5) / 7


def colour_in(text: str, context: Context) -> Rgba | None:
    """None if it is not a colour that we can read."""
    text = text[:200].lower()
    for _ in range(4):
        if variable := _VARIABLE.fullmatch(text):
            text = context.style.get(variable[1], variable[2] or "").strip()[:200].lower()
        elif text == "currentcolor":
            text = context.style.get("color", "black")[:200].lower()
        elif theme := _LIGHT_THEME.fullmatch(text):
            text = theme[1].strip()
        else:
            break
    text = text.partition("icc-color")[0].partition("device-cmyk")[0]
    return CLEAR if text == "none" else parse_colour(text)


def with_templates(server: Node, document: Document) -> Node:
    """A gradient or pattern with what it takes over through `href`."""

    def lineage(node: Node | None) -> Iterator[Node]:
        for _ in range(8):
            if node:
                yield node
                node = document.target(node.get("href"))

    nodes = list(lineage(server))
    attributes = {k: v for node in reversed(nodes) for k, v in node.attributes.items()}
    children = next((node.children for node in nodes if node.children), [])
    return Node(server.tag, attributes, server.parent, children=children)


def gradient_colour(gradient: Node, box: Floats, context: Context) -> tuple[Rgba, bool]:
    """Its mean over a box in the element's coordinates, and whether it varies there."""
    stops = [child for child in gradient.children if child.tag == "stop"]
    stops = stops[:: len(stops) // MAX_STOPS + 1]
    if not stops:
        return CLEAR, False
    colours = np.array(
        [colour_in(stop.get("stop-color"), context) or BLACK for stop in stops], float
    )
    colours[:, 3] *= [fraction(stop.get("stop-opacity")) for stop in stops]
    offsets = np.maximum.accumulate([fraction(stop.get("offset", "0")) for stop in stops])
    along = np.nan_to_num(_positions(gradient, box, context))
    if gradient.get("spreadmethod") in ("repeat", "reflect"):
        along %= 1
    samples = np.stack([np.interp(along, offsets, channel) for channel in colours.T], axis=1)
    rgb = np.average(samples[:, :3], axis=0, weights=samples[:, 3] + 1e-9)
    return (*rgb.tolist(), float(samples[:, 3].mean())), bool(np.ptp(colours, axis=0).any())


def _positions(gradient: Node, box: Floats, context: Context) -> Floats:
    """How far along the gradient each point of a grid over the box lies."""
    points, (width, height) = _GRID, (1.0, 1.0)
    if gradient.get("gradientunits").lower() == "userspaceonuse":
        points, (width, height) = box[0] + _GRID * (box[1] - box[0]), context.port
    matrix = parse_transform(gradient.get("gradienttransform"))
    if np.isfinite(matrix).all():
        points = transform(np.linalg.pinv(matrix), points)

    def point(x: str, y: str, default: tuple[float, float]) -> Floats:
        across = length(gradient.get(x), default[0] * width, width)
        return np.array([across, length(gradient.get(y), default[1] * height, height)])

    if gradient.tag == "radialgradient":
        radius = length(gradient.get("r"), width / 2, width)
        return np.linalg.norm(points - point("cx", "cy", (0.5, 0.5)), axis=1) / radius
    start = point("x1", "y1", (0, 0))
    direction = point("x2", "y2", (1, 0)) - start
    return (points - start) @ direction / (direction @ direction)
