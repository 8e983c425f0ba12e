"""Painted curves as readers find them, and their way into a project."""

import math
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from itertools import accumulate, islice, pairwise
from typing import Any, NamedTuple

import numpy as np

from groupsketch.core.curves.geometry import (
    Floats,
    Ints,
    bounds,
    cubic_lengths,
    cubic_spans,
    ranks_within,
    transform,
)
from groupsketch.core.document.project import Project
from groupsketch.core.document.sketch import Fill, Stage, Stroke
from groupsketch.core.errors import InputError
from groupsketch.core.limits import MAX_COORDINATE, MAX_POINTS, MAX_SHAPES, check_limit

# Motion moves control points only, so a curve bends no more finely than its cubics are long.
CUBICS_ACROSS = 8
SIGNIFICANT_DIGITS = 5
COARSE_DIGITS = 3  # a tenth of a traced pixel: more would only lengthen links


class Curve(NamedTuple):
    chain: Floats
    closed: bool = False


@dataclass(frozen=True, eq=False, slots=True)
class Mark:
    curves: Sequence[Curve]
    stroke: Stroke | None = None
    fill: Fill | None = None
    source: tuple[Any, ...] = ()  # the elements of an SVG that led to it, outermost first
    whole: bool = False  # its curves are one shape, even if they do not touch

    @property
    def coats(self) -> "list[Mark]":
        """Its fill alone and its stroke alone, in paint order."""
        if self.fill and self.stroke:
            return [replace(self, stroke=None), replace(self, fill=None)]
        return [self]

    @property
    def paint(self) -> Fill | Stroke:
        """That of its first coat."""
        paint = self.fill or self.stroke
        assert paint
        return paint

    def repainted(self, change: Callable[[Any], Any]) -> "Mark":
        return replace(
            self, fill=self.fill and change(self.fill), stroke=self.stroke and change(self.stroke)
        )

    def moved(self, matrix: Floats) -> "Mark":
        """By an affine. A stroke's width scales evenly."""
        curves = [Curve(transform(matrix, chain), closed) for chain, closed in self.curves]
        scale = math.sqrt(abs(np.linalg.det(matrix)))
        stroke = self.stroke and self.stroke.changed(
            width=float(f"{self.stroke.width * scale:.3g}")
        )
        return replace(self, curves=curves, stroke=stroke).repainted(lambda it: it.moved(matrix))

    @property
    def box(self) -> Floats:
        """[2, 2]: the lowest and highest corner of its control points."""
        points = np.concatenate([curve.chain for curve in self.curves])
        return np.array([points.min(axis=0), points.max(axis=0)])


def shape_id(index: int) -> str:
    return f"s{index + 1}"


def all_cubics(curves: Sequence[Curve]) -> tuple[Floats, Ints]:
    """[N, 4, 2] for all the curves together, and how many of them each curve has."""
    counts = np.array([len(curve.chain) // 3 for curve in curves])
    starts = 3 * np.arange(counts.sum()) + np.repeat(np.arange(len(curves)), counts)
    return np.concatenate([curve.chain for curve in curves])[starts[:, None] + np.arange(4)], counts


def project_of(
    marks: Sequence[Mark], stage: Stage, name: str, digits: int = SIGNIFICANT_DIGITS
) -> Project:
    """A still project in which mark i is the shape `shape_id(i)`."""
    if not marks:
        raise InputError(f"{name} has no shapes to animate.")
    check_limit(len(marks), MAX_SHAPES, f"shapes in {name}")
    curves = [curve for mark in marks for curve in mark.curves]
    contours = iter(_bendable_contours(curves, stage, name, digits))
    shapes = [
        {
            "id": shape_id(index),
            "contours": list(islice(contours, len(mark.curves))),
            "stroke": mark.stroke,
            "fill": mark.fill,
        }
        for index, mark in enumerate(marks)
    ]
    return Project.checked({"stage": stage, "shapes": shapes}, f"{name} cannot be used")


def _bendable_contours(curves: Sequence[Curve], stage: Stage, name: str, digits: int) -> list[dict]:
    """All curves are cut and rounded in one step: a drawing may have thousands of tiny ones."""
    cubics, counts = all_cubics(curves)
    if not (np.abs(cubics) <= MAX_COORDINATE).all():
        raise InputError(f"{name} has a coordinate that is not finite or past {MAX_COORDINATE:,}.")
    low, high = bounds(cubics)
    size = max(float((high - low).max()), stage.long_side / 1000)
    parts = np.maximum(np.ceil(cubic_lengths(cubics) * CUBICS_ACROSS / size), 1).astype(int)
    check_limit(3 * parts.sum() + len(curves), MAX_POINTS, f"points in {name}")
    whole, rank = np.repeat(np.arange(len(cubics)), parts), ranks_within(parts)
    short = cubic_spans(cubics[whole], rank / parts[whole], (rank + 1) / parts[whole])
    decimals = digits - math.floor(math.log10(min(size, stage.long_side)))
    short = short.round(decimals) + 0.0  # adding zero turns -0.0 into 0.0
    heads = short[:, :3].ravel().tolist()
    ends = np.add.reduceat(parts, [0, *accumulate(counts[:-1])]).cumsum()
    last_points = short[ends - 1, 3].tolist()
    contours = []
    for curve, (start, end), last in zip(curves, pairwise([0, *ends]), last_points, strict=True):
        points = heads[6 * start : 6 * end]
        points += points[:2] if curve.closed else last
        contours.append({"points": points, "closed": curve.closed})
    return contours
