"""Splitting a path into the parts that a person would pick one by one."""

from collections.abc import Iterator
from dataclasses import replace

import numpy as np
import shapely

from groupsketch.core.curves.geometry import Floats, Ints
from groupsketch.importers.marks import Curve, Mark
from groupsketch.importers.svg.effects.regions import (
    Effort,
    TooIntricateError,
    flatten,
    is_inside,
    winding,
)

SPLITTING_STEPS = 30_000_000


def split_marks(marks: list[Mark], tolerance: float) -> list[Mark]:
    """Each stroked subpath on its own, and each filled island with its holes."""
    effort = Effort(SPLITTING_STEPS)
    return [part for mark in marks for part in _parts(mark, tolerance, effort)]


def _parts(mark: Mark, tolerance: float, effort: Effort) -> Iterator[Mark]:
    if mark.whole:
        yield mark
        return
    solid: list[Curve] = []
    lines: list[Curve] = []
    for curve in mark.curves:
        (solid if mark.fill and _has_area(curve) else lines).append(curve)
    if mark.fill and solid:
        try:
            islands = _islands(solid, mark.fill.rule, tolerance, effort)
        except TooIntricateError:
            islands = [solid]  # it looks the same, and is picked as one
        yield from (replace(mark, curves=island) for island in islands)
    if mark.stroke:
        yield from (Mark([curve], mark.stroke, None, mark.source) for curve in lines)


def _has_area(curve: Curve) -> bool:
    spokes = (curve.chain - curve.chain[0]) @ (1, 1j)
    longest = spokes[np.abs(spokes).argmax()]
    return bool(np.abs((spokes * longest.conjugate()).imag).max() > 1e-9 * abs(longest) ** 2)


def _islands(curves: list[Curve], rule: str, tolerance: float, effort: Effort) -> list[list[Curve]]:
    """Outlines that cross stay together, and so does one that starts on paint with those round it.

    What is left starts on bare paper, so it paints the same alone, even inside another's hole.
    """
    if len(curves) == 1:
        return [curves]
    rings = flatten(curves, tolerance, close=True)
    lines = np.array([shapely.linestrings(ring) for ring in rings])
    shapely.prepare(lines)
    first, second = effort.near_pairs(lines, cost=50)
    sizes = np.array([len(ring) for ring in rings])
    effort.spend((sizes[first] + sizes[second]).sum() / 8)
    crossing = shapely.intersects(lines[first], lines[second])
    owner = list(range(len(curves)))

    def root(index: int) -> int:
        while owner[index] != index:
            owner[index] = owner[owner[index]]
            index = owner[index]
        return index

    for a, b in zip(first[crossing], second[crossing], strict=True):
        owner[root(a)] = root(b)
    cluster = np.array([root(index) for index in range(len(curves))])
    inner, outer, turns = _enclosures(rings, cluster, first, second)
    on_paint = is_inside(np.bincount(inner, turns, len(curves)).astype(int), rule)
    areas = shapely.area(shapely.envelope(lines))
    # Each joins the smallest outline round it, which is joined in turn to the next.
    order = np.argsort(-areas[outer], kind="stable")
    for hole, host in dict(zip(inner[order], outer[order], strict=True)).items():
        if on_paint[hole]:
            owner[root(hole)] = root(host)
    islands: dict[int, list[Curve]] = {}
    for index, curve in enumerate(curves):
        islands.setdefault(root(index), []).append(curve)
    return list(islands.values())


def _enclosures(
    rings: list[Floats], cluster: Ints, first: Ints, second: Ints
) -> tuple[Ints, Ints, Ints]:
    """Each cluster's leading ring, a ring of another cluster that goes round it, and how often."""
    inner, outer = np.concatenate([first, second]), np.concatenate([second, first])
    asked = (cluster[inner] == inner) & (cluster[outer] != inner)
    order = np.argsort(outer[asked], kind="stable")
    inner, outer = inner[asked][order], outer[asked][order]
    probes = np.array([ring[0] for ring in rings])
    turns = np.zeros(len(inner), int)
    for host, start, count in zip(*np.unique(outer, True, False, True), strict=True):
        for chunk in range(start, start + count, 64):
            span = slice(chunk, min(chunk + 64, start + count))
            turns[span] = winding(rings[host], probes[inner[span]])
    return inner[turns != 0], outer[turns != 0], turns[turns != 0]
