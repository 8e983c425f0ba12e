"""Path data as curves."""

import re
from collections.abc import Iterator

from groupsketch.core.limits import MAX_POINTS, check_limit
from groupsketch.importers.marks import Curve
from groupsketch.importers.pen import Pen
from groupsketch.importers.svg.syntax.units import NUMBER

MAX_PATH_LENGTH = 12_000_000
_COMMAND = re.compile(r"([MmLlHhVvCcSsQqTtAaZz])([^MmLlHhVvCcSsQqTtAaZz]*)")
_NOT_PATH_DATA = re.compile(r"[^MmLlHhVvCcSsQqTtAaZzEe0-9\s,.+-]|NaN")
_ARITY = {"m": 2, "l": 2, "h": 1, "v": 1, "c": 6, "s": 4, "q": 4, "t": 2, "a": 7}


def parse_path(data: str) -> tuple[list[Curve], bool]:
    """The curves up to the first fault, as browsers draw them, and whether there was one."""
    check_limit(len(data), MAX_PATH_LENGTH, "characters in one path")
    fault = _NOT_PATH_DATA.search(data)
    pen, previous, control, total = Pen(), "z", 0j, 0
    for command, values in _segments(data[: fault.start()] if fault else data):
        kind, here = command.lower(), pen.points[-1]
        if len(values) != _ARITY.get(kind, 0):
            return pen.finish(), True
        origin = here if command == kind else 0j
        if kind == "c":
            control = origin + complex(values[2], values[3])
            first = origin + complex(values[0], values[1])
            pen.points += (first, control, origin + complex(values[4], values[5]))
        elif kind == "z":
            if previous != "z":
                pen.close()
        elif kind == "h":
            pen.line(complex(origin.real + values[0], here.imag))
        elif kind == "v":
            pen.line(complex(here.real, origin.imag + values[0]))
        else:
            to = origin + complex(values[-2], values[-1])
            if kind == "l":
                pen.line(to)
            elif kind == "m":
                pen.move(to)
            elif kind == "s":
                first = 2 * here - control if previous in "cs" else here
                control = origin + complex(values[0], values[1])
                pen.points += (first, control, to)
            elif kind == "a":
                pen.arc(values[0], values[1], values[2], values[3], values[4], to)
            else:
                mirrored = 2 * here - control if previous in "qt" else here
                control = origin + complex(values[0], values[1]) if kind == "q" else mirrored
                pen.quadratic(control, to)
        previous, total = kind, total + 3
        if total > MAX_POINTS:
            check_limit(total, MAX_POINTS, "points in one path")
    return pen.finish(), bool(fault) and data != "none"


def _segments(data: str) -> Iterator[tuple[str, list[float]]]:
    """Each command with the numbers of one segment; repeats are spelled out."""
    for match in _COMMAND.finditer(data):
        command, arguments = match.groups()
        if command in "Zz":
            yield command, []
            continue
        words = NUMBER.findall(arguments)
        values = _arc_values(words) if command in "Aa" else list(map(float, words))
        arity = _ARITY[command.lower()]
        for start in range(0, len(values) or 1, arity):
            yield command, values[start : start + arity]
            command = "L" if command == "M" else "l" if command == "m" else command


def _arc_values(words: list[str]) -> list[float]:
    """Minifiers run an arc's two flags into the next number: `011.5` is 0, 1 and 1.5."""
    values: list[float] = []
    for word in words:
        while len(values) % 7 in (3, 4) and word[0] in "01" and NUMBER.fullmatch(word[1:]):
            if word[1:].rstrip("0") == ".":
                break
            values.append(float(word[0]))
            word = word[1:]
        values.append(float(word))
    return values
