"""The filters that drawings use for shadows and glows, as copies of the marks to blur."""

import re
from dataclasses import dataclass, field, replace

import numpy as np

from groupsketch.core.colours import hex_colour, rgb_of
from groupsketch.core.curves.geometry import Floats
from groupsketch.importers.marks import Mark
from groupsketch.importers.svg.context import Context
from groupsketch.importers.svg.paints.colours import BLACK, Rgba, colour_in
from groupsketch.importers.svg.syntax.node import Node
from groupsketch.importers.svg.syntax.units import fraction, length, lengths, placement

MAX_PRIMITIVES = 40
MAX_COPIES = 8
_CSS_FILTER = re.compile(r"([a-z-]+)\(((?:[^()]|\([^()]*\))*)\)")
_CSS_COLOUR = re.compile(r"[a-z]+\([^()]*\)|#\w+|(?<![\w.])[a-z]{3,}")


class UnknownFilterError(Exception):
    """It does more than blur, shift, tint and stack."""


@dataclass(frozen=True)
class Copy:
    marks: list[Mark]
    sigma: Floats = field(default_factory=lambda: np.zeros(2))  # in the element's coordinates
    gain: float = 1  # multiplies its alpha, after the blur


Result = list[Copy] | Rgba  # the lowest copy first, or a flood of one colour


def css_filtered(marks: list[Mark], text: str, context: Context) -> list[Copy]:
    """By `blur()` and `drop-shadow()`."""
    copies = [Copy(marks)]
    for name, arguments in _CSS_FILTER.findall(text[:500].lower()):
        x, y, sigma, *_ = *lengths(_CSS_COLOUR.sub("", arguments), em=context.em), 0, 0, 0
        if name == "blur":
            copies = _blurred(copies, [x])
        elif name == "drop-shadow" and len(copies) < MAX_COPIES:
            stated = _CSS_COLOUR.search(arguments)
            colour = colour_in(stated[0] if stated else "currentcolor", context) or BLACK
            copies = _shifted(_blurred(_tinted(copies, colour), [sigma]), x, y, context) + copies
        else:
            raise UnknownFilterError
    return copies


def filtered(marks: list[Mark], node: Node, context: Context) -> list[Copy]:
    """By a `filter` element."""
    primitives = [child for child in node.children if child.tag.startswith("fe")]
    if len(primitives) > MAX_PRIMITIVES or node.get("primitiveunits").lower().startswith("object"):
        raise UnknownFilterError
    source = [Copy(marks)]
    # The last result goes by no name.
    results: dict[str, Result] = {"": source, "SourceGraphic": source}
    results["SourceAlpha"] = _tinted(source, BLACK)
    for primitive in primitives:
        results[""] = results[primitive.get("result")] = _applied(primitive, results, context)
    return _copies(results[""])


def _applied(node: Node, results: dict[str, Result], context: Context) -> Result:
    first, second = (results.get(node.get(name), results[""]) for name in ("in", "in2"))
    sigma = lengths(node.get("stddeviation"))
    match node.tag, node.get("operator", node.get("mode", "over")):
        case "feflood", _:
            return _flood(node, context)
        case "fegaussianblur", _:
            return _blurred(_copies(first), sigma or [0])
        case "feoffset", _:
            return _shifted(_copies(first), length(node.get("dx")), length(node.get("dy")), context)
        case "fedropshadow", _:
            shadow = _blurred(_tinted(_copies(first), _flood(node, context)), sigma or [2])
            x, y = length(node.get("dx"), 2), length(node.get("dy"), 2)
            return _shifted(shadow, x, y, context) + _copies(first)
        case "femerge", _:
            parts = (results.get(child.get("in"), results[""]) for child in node.children)
            return [copy for part in parts for copy in _copies(part)]
        case "feblend" | "fecomposite", "over" | "normal":
            return _copies(second) + _copies(first)
        case "fecomposite", "in" if isinstance(first, tuple):
            return _tinted(_copies(second), first)
        case "fecomposite", "out" if any(copy.sigma.any() for copy in _copies(first)):
            return first  # a shadow is cut out from under its object, which hides that part anyway
        case "fecolormatrix", _:
            return _recoloured(_copies(first), node)
        case "fecomponenttransfer", _ if [it.tag for it in node.children] == ["fefunca"]:
            slope = length(node.children[0].get("slope"), 1)
            return [replace(copy, gain=copy.gain * slope) for copy in _copies(first)]
    raise UnknownFilterError


def _copies(result: Result) -> list[Copy]:
    if isinstance(result, list) and len(result) <= MAX_COPIES:
        return result
    if isinstance(result, tuple) and not result[3]:
        return []
    raise UnknownFilterError


def _flood(node: Node, context: Context) -> Rgba:
    *rgb, alpha = colour_in(node.get("flood-color"), context) or BLACK
    return (*rgb, alpha * fraction(node.get("flood-opacity")))


def _blurred(copies: list[Copy], sigma: list[float]) -> list[Copy]:
    return [replace(copy, sigma=np.hypot(copy.sigma, sigma[:2])) for copy in copies]


def _shifted(copies: list[Copy], x: float, y: float, context: Context) -> list[Copy]:
    shift = placement(*context.matrix[:2, :2] @ (x, y))
    return [replace(copy, marks=[mark.moved(shift) for mark in copy.marks]) for copy in copies]


def _tinted(copies: list[Copy], colour: Rgba) -> list[Copy]:
    return _mapped(copies, np.column_stack([np.zeros((3, 3)), colour[:3]]), colour[3])


def _recoloured(copies: list[Copy], node: Node) -> list[Copy]:
    values = lengths(node.get("values"))
    if node.get("type", "matrix") != "matrix" or len(values) != 20:
        raise UnknownFilterError
    matrix = np.reshape(values, (4, 5))
    if matrix[3, [0, 1, 2, 4]].any():
        raise UnknownFilterError
    return _mapped(
        copies, np.column_stack([matrix[:3, :3], matrix[:3, 3:].sum(axis=1)]), matrix[3, 3]
    )


def _mapped(copies: list[Copy], matrix: Floats, gain: float) -> list[Copy]:
    """With each colour put through an affine [3, 4]."""

    def mapped(colour: str) -> str:
        return hex_colour(matrix @ (*rgb_of(colour), 1))

    def repainted(mark: Mark) -> Mark:
        return mark.repainted(lambda paint: paint.recoloured(mapped))

    # A gain above 1 only makes sharp shapes solid, so it does not build up.
    return [
        Copy(list(map(repainted, copy.marks)), copy.sigma, min(copy.gain * gain, 1))
        for copy in copies
    ]
