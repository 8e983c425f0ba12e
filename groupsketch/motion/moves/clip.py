"""Moves as data: curves for named channels, read from the files in `clips/`."""

import tomllib
from dataclasses import dataclass, field
from functools import cache
from importlib.resources import files
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from groupsketch.core.curves.geometry import Floats, bernstein


@dataclass(frozen=True, eq=False)
class Curve:
    """A monotone cubic spline (Fritsch and Butland) over 0..1, which repeats unless it `ends`."""

    times: Floats
    values: Floats
    ends: bool

    def __call__(self, phase: ArrayLike) -> Floats:
        time = np.clip(phase, 0, 1) if self.ends else np.mod(phase, 1)
        spans = np.diff(self.times)
        after = np.diff(self.values) / spans
        before = np.roll(after, 1)
        slopes = 2 * np.maximum(before * after, 0) / (before + after + 1e-30)
        slopes[0] *= not self.ends
        leaving, arriving = slopes * spans / 3, np.roll(slopes, -1) * spans / 3
        starts, stops = self.values[:-1], self.values[1:]
        cubics = np.column_stack([starts, starts + leaving, stops - arriving, stops])
        span = np.searchsorted(self.times[1:-1], time, side="right")
        return (bernstein((time - self.times[span]) / spans[span]) * cubics[span]).sum(axis=-1)

    @property
    def mean(self) -> float:
        return float(self.values[:-1].mean())


@dataclass(frozen=True)
class Gait:
    stroke: float  # how far the body passes over a standing foot, in leg lengths
    duty: float  # the share of a cycle for which a foot stands
    steps: dict[str, float]  # when in the cycle each foot lands
    climbs: bool = False


@dataclass(frozen=True, eq=False)
class Clip:
    curves: dict[str, Curve] = field(default_factory=dict)  # as "lean" or "arm.elbow"
    stand: bool = True  # a figure that is drawn seated or leaping first stands up
    knees: str = "natural"  # or "forward", or "at viewer"
    rate: float = 1  # times the move's usual tempo
    leap: float = 0  # the height of a jump, in the figure's heights
    gait: Gait | None = None

    def of_limb(self, roles: tuple[str, ...], channel: str) -> Curve | None:
        names = (f"{role}.{channel}" for role in roles)
        return next((self.curves[name] for name in names if name in self.curves), None)

    def moves(self, roles: tuple[str, ...]) -> bool:
        return any(name.partition(".")[0] in roles for name in self.curves)


@cache
def find_clip(kind: str, libraries: tuple[str, ...]) -> Clip | None:
    """From the first of these files that has the move."""
    library = next((name for name in libraries if kind in _library(name)), None)
    if library is None:
        return None
    table = _table(library, kind)
    times = table.pop("at", None)
    settings = {key: table.pop(key) for key in ("stand", "knees", "rate", "leap") if key in table}
    gait = Gait(**table.pop("gait")) if "gait" in table else None
    curves = {}
    for key, entry in table.items():
        for part, values in entry.items() if isinstance(entry, dict) else [("", entry)]:
            name, _, repeats = f"{key}.{part}".rstrip(".").partition("*")
            curves[name] = _curve(values * int(repeats or 1), times, key == "swing")
    return Clip(curves, gait=gait, **settings)


def _curve(values: list[float], times: list[float] | None, is_swing: bool) -> Curve:
    ends = is_swing or times is not None
    if not ends or len(values) == 1:
        values = [*values, values[0]]
    if times is None or len(times) != len(values):
        return Curve(np.linspace(0, 1, len(values)), np.array(values, dtype=float), ends)
    return Curve(np.array(times, dtype=float), np.array(values, dtype=float), ends)


def _table(library: str, kind: str) -> dict[str, Any]:
    """A clip that is `like` another replaces some of its entries."""
    table = dict(_library(library)[kind])
    if "like" not in table:
        return table
    source, _, model = table.pop("like").rpartition(".")
    return _table(source or library, model) | table


@cache
def _library(name: str) -> dict[str, dict[str, Any]]:
    return tomllib.loads((files(__package__) / "clips" / f"{name}.toml").read_text("utf-8"))
