"""SVG's numbers, lengths, transforms and view boxes."""

import math
import re

import numpy as np

from groupsketch.core.curves.geometry import Floats, affine, linear_map
from groupsketch.core.errors import InputError
from groupsketch.core.limits import check_limit
from groupsketch.importers.svg.syntax.node import Node

NUMBER = re.compile(r"[-+]?(?:\d+\.?\d*|\.\d+)(?:[eE][-+]?\d+)?", re.ASCII)
_QUANTITY = re.compile(rf"({NUMBER.pattern})([a-zA-Z%]*)", re.ASCII)
_FUNCTION = re.compile(r"\b([a-z][a-z3]*)\s*\(([^()]*)\)")
_UNITS = {"in": 96, "cm": 96 / 2.54, "mm": 96 / 25.4, "pt": 96 / 72, "pc": 16, "rem": 16}
_UNITS |= {"rad": 180 / math.pi, "turn": 360, "grad": 0.9}
MAX_LIST_LENGTH = 200_000  # room for a position for every character of the longest text
IDENTITY = np.eye(3)
MAX_TRANSFORM_LENGTH = 2_000
# CSS properties that come before `transform`, in this order, and their names in a node.
OWN_TRANSFORMS = {name: f"css:{name}" for name in ("translate", "rotate", "scale")}

Size = tuple[float, float]


def lengths(text: str, whole: float = 1, em: float = 16) -> list[float]:
    """Each length of a list in pixels. Percentages are of `whole`."""
    if not text:
        return []
    relative = {"%": whole / 100, "em": em, "ex": em / 2}
    values = [
        float(number) * (relative[unit] if unit in relative else _UNITS.get(unit, 1))
        for number, unit in _QUANTITY.findall(text[:MAX_LIST_LENGTH].lower())
    ]
    if not all(map(math.isfinite, values)):
        raise InputError(f"The drawing has a number that is not finite: {text[:40]}.")
    return values


def length(text: str, default: float = 0, whole: float = 1, em: float = 16) -> float:
    return next(iter(lengths(text, whole, em)), default) if text else default


def fraction(text: str) -> float:
    """An opacity, as a number or a percentage."""
    return min(max(length(text, 1), 0), 1)


def placement(x: float = 0, y: float = 0, scale_x: float = 1, scale_y: float = 1) -> Floats:
    return np.array([[scale_x, 0, x], [0, scale_y, y], [0, 0, 1]], dtype=float)


def unit_box(box: Floats) -> Floats:
    """The affine from the unit square to a box."""
    return placement(*box[0], *(box[1] - box[0]))


def parse_transform(text: str, port: Size = (1, 1)) -> Floats:
    """Both the attribute's syntax and that of CSS. One that is not valid counts as none."""
    check_limit(len(text), MAX_TRANSFORM_LENGTH, "characters in a transform")
    matrix = IDENTITY
    for function, arguments in _FUNCTION.findall(text.lower()):
        values = lengths(arguments)
        if function.startswith("translate") and "%" in arguments:
            across, down = (lengths(arguments, side) for side in port)
            values = down if function == "translatey" else across[:1] + down[1:]
        match function, values:
            case "matrix", [a, b, c, d, e, f]:
                step = np.array([[a, c, e], [b, d, f], [0, 0, 1]])
            case "translate" | "translatex", [x]:
                step = placement(x)
            case "translatey", [y]:
                step = placement(0, y)
            case "translate" | "translate3d", [x, y, *_]:
                step = placement(x, y)
            case "translatez", _:
                step = IDENTITY
            case "scale" | "scale3d", [x, *rest]:
                step = placement(0, 0, x, rest[0] if rest else x)
            case "scalex", [x]:
                step = placement(scale_x=x)
            case "scaley", [y]:
                step = placement(scale_y=y)
            case "rotate" | "rotatez", [angle, *centre] if len(centre) in (0, 2):
                step = affine(linear_map(angle), centre or (0, 0), centre or (0, 0))
            case "skewx" | "skewy", [angle]:
                step = np.eye(3)
                step[(0, 1) if function == "skewx" else (1, 0)] = math.tan(math.radians(angle))
            case _:
                return IDENTITY
        matrix = matrix @ step
    return matrix


def view_box(text: str) -> list[float] | None:
    box = lengths(text)
    return box if len(box) == 4 and min(box[2:]) > 0 else None


def fitted(box: list[float], size: Size, aspect: str) -> Floats:
    """The affine that shows a view box in a port of this size, by `preserveAspectRatio`."""
    x, y, width, height = box
    scale_x, scale_y = size[0] / width, size[1] / height
    if "none" not in aspect:
        scale_x = scale_y = (max if "slice" in aspect else min)(scale_x, scale_y)
    align_x = 0 if "xMin" in aspect else 1 if "xMax" in aspect else 0.5
    align_y = 0 if "YMin" in aspect else 1 if "YMax" in aspect else 0.5
    return placement(
        (size[0] - width * scale_x) * align_x - x * scale_x,
        (size[1] - height * scale_y) * align_y - y * scale_y,
        scale_x,
        scale_y,
    )


def page_size(root: Node) -> Size | None:
    """That of an outermost `svg` in pixels. None if it states none."""
    width, height = (
        0 if "%" in root.get(side) else max(length(root.get(side)), 0)
        for side in ("width", "height")
    )
    if box := view_box(root.get("viewbox")):
        width = width or (height * box[2] / box[3] if height else box[2])
        height = height or width * box[3] / box[2]
    return (width, height) if width and height else None
