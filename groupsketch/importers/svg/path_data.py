"""Path data as curves. Points are complex numbers here, which keeps the loop short and quick."""

import cmath
import math
import re
from collections.abc import Iterator

import numpy as np

from groupsketch.core.limits import MAX_POINTS, check_limit
from groupsketch.importers.marks import Curve
from groupsketch.importers.svg.units import NUMBER

MAX_PATH_LENGTH = 12_000_000
_COMMAND = re.compile(r"([MmLlHhVvCcSsQqTtAaZz])([^MmLlHhVvCcSsQqTtAaZz]*)")
_NOT_PATH_DATA = re.compile(r"[^MmLlHhVvCcSsQqTtAaZzEe0-9\s,.+-]|NaN")
_ARITY = {"m": 2, "l": 2, "h": 1, "v": 1, "c": 6, "s": 4, "q": 4, "t": 2, "a": 7}


class Pen:
    """Collects subpaths as chains of cubics."""

    def __init__(self) -> None:
        self.curves: list[Curve] = []
        self.points = [0j]

    def move(self, to: complex, closed: bool = False) -> None:
        if len(self.points) > 1:
            self.curves.append(Curve(np.array(self.points).view(float).reshape(-1, 2), closed))
        self.points = [to]

    def line(self, to: complex) -> None:
        third = (to - self.points[-1]) / 3
        self.points += (self.points[-1] + third, to - third, to)

    def quadratic(self, control: complex, to: complex) -> None:
        self.points += ((self.points[-1] + 2 * control) / 3, (to + 2 * control) / 3, to)

    def close(self) -> None:
        start = self.points[0]
        is_dot = len(self.points) == 1  # left open, since a dot is its caps
        if is_dot or not cmath.isclose(self.points[-1], start):
            self.line(start)
        self.points[-1] = start
        self.move(start, closed=not is_dot)

    def arc(
        self, rx: float, ry: float, degrees: float, large: float, sweep: float, to: complex
    ) -> None:
        start, rx, ry = self.points[-1], abs(rx), abs(ry)
        if min(rx, ry) < 1e-12 or not math.isfinite(degrees):
            return self.line(to)
        # In the ellipse's own frame the arc is part of a unit circle.
        tilt = cmath.rect(1, math.radians(degrees))
        half = (to - start) / 2 / tilt
        half = complex(half.real / rx, half.imag / ry)
        reach = math.hypot(half.real, half.imag)
        if not 1e-12 < reach < 1e12:
            return self.line(to)
        if reach > 1:
            rx, ry, half, reach = rx * reach, ry * reach, half / reach, 1
        side = 1 if bool(large) != bool(sweep) else -1
        centre = side * 1j * half / reach * math.sqrt(1 - reach * reach)
        angle = 2 * math.asin(reach)
        angle = (math.tau - angle if large else angle) * (1 if sweep else -1)
        count = math.ceil(abs(angle) / (math.pi / 2) - 1e-9) or 1
        step, handle = cmath.rect(1, angle / count), 4j / 3 * math.tan(angle / count / 4)
        spoke, middle = -half - centre, (start + to) / 2
        for _ in range(count):
            for offset in (spoke * (1 + handle), spoke * step * (1 - handle), spoke * step):
                point = centre + offset
                self.points.append(middle + tilt * complex(point.real * rx, point.imag * ry))
            spoke *= step
        self.points[-1] = to
        return None

    def finish(self) -> list[Curve]:
        self.move(0j)
        return self.curves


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
