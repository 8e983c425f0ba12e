"""Drawing commands as curves. Points are complex numbers, which keeps loops short and quick."""

import cmath
import math

import numpy as np

from groupsketch.importers.marks import Curve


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
        half_chord = math.hypot(half.real, half.imag)
        if not 1e-12 < half_chord < 1e12:
            return self.line(to)
        if half_chord > 1:
            rx, ry, half, half_chord = rx * half_chord, ry * half_chord, half / half_chord, 1
        side = 1 if bool(large) != bool(sweep) else -1
        centre = side * 1j * half / half_chord * math.sqrt(1 - half_chord * half_chord)
        angle = 2 * math.asin(half_chord)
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
