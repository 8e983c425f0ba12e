"""Curves as polygons, for questions of inside and outside."""

from collections.abc import Sequence

import numpy as np
import shapely
from shapely import Geometry

from groupsketch.core.curves.geometry import Floats, Ints, bernstein, ranks_within
from groupsketch.core.document.sketch import Stroke
from groupsketch.importers.marks import Curve, Mark, all_cubics

MAX_EDGES_PER_CUBIC = 32
_CAPS = {"round": "round", "butt": "flat", "square": "square"}
_JOINS = {"round": "round", "miter": "mitre", "bevel": "bevel"}


class TooIntricateError(Exception):
    """Going on would take too long. The caller keeps the shapes as they are."""


class Effort:
    """Geometry can cost the square of its size, so each job has an allowance of steps."""

    def __init__(self, steps: int) -> None:
        self.left = steps

    def spend(self, steps: float) -> None:
        if steps > self.left:
            raise TooIntricateError
        self.left -= int(steps)

    def near_pairs(self, geometries: np.ndarray, cost: int) -> Ints:
        """[2, N]: each two of them whose boxes meet, once."""
        tree, found = shapely.STRtree(geometries), []
        batch = max(1, 1_000_000 // len(geometries))
        for start in range(0, len(geometries), batch):
            first, second = tree.query(geometries[start : start + batch])
            self.spend(cost * len(first))
            found.append(np.stack([first + start, second])[:, first + start < second])
        return np.concatenate(found, axis=1)


def flatten(curves: Sequence[Curve], tolerance: float, close: bool) -> list[Floats]:
    """The points of each curve as a polyline."""
    cubics, counts = all_cubics(curves)
    bulge = np.linalg.norm(np.diff(cubics, 2, axis=1), axis=2).max(axis=1)
    edges = np.clip(np.ceil(np.sqrt(0.75 * bulge / tolerance)), 1, MAX_EDGES_PER_CUBIC).astype(int)
    source = np.repeat(np.arange(len(cubics)), edges)
    weights = bernstein((ranks_within(edges) + 1) / edges[source])
    points = np.einsum("nk,nkd->nd", weights, cubics[source])
    runs = np.split(points, np.cumsum(edges)[np.cumsum(counts)[:-1] - 1])
    return [
        np.concatenate([curve.chain[:1], run, curve.chain[: int(close and not curve.closed)]])
        for curve, run in zip(curves, runs, strict=True)
    ]


def winding(ring: Floats, points: Floats) -> Ints:
    """How often a closed polyline goes round each point."""
    x, y = ring[:, 0] - points[:, :1], ring[:, 1] - points[:, 1:]
    side = x[:, :-1] * y[:, 1:] - x[:, 1:] * y[:, :-1]
    crossing = np.diff((y > 0).astype(np.int8), axis=1)
    return (crossing * (crossing * side > 0)).sum(axis=1)


def is_inside(turns: Ints, rule: str) -> np.ndarray:
    return (turns % 2 if rule == "evenodd" else turns) != 0


def filled_region(curves: Sequence[Curve], rule: str, tolerance: float, effort: Effort) -> Geometry:
    rings = [ring for ring in flatten(curves, tolerance, close=True) if len(ring) > 3]
    if not rings:
        return shapely.Polygon()
    _spend_on_crossings(rings, effort)
    if len(rings) == 1 and (polygon := shapely.Polygon(rings[0])).is_valid:
        return polygon
    lines = shapely.get_parts(shapely.union_all([shapely.linestrings(ring) for ring in rings]))
    faces = shapely.get_parts(shapely.polygonize(lines))
    faces = faces[shapely.area(faces) > 0]
    effort.spend(len(faces) * (50 + sum(map(len, rings)) / 4))
    probes = shapely.get_coordinates(shapely.point_on_surface(faces))
    turns = np.sum([winding(ring, probes) for ring in rings], axis=0)
    return shapely.union_all(faces[is_inside(turns, rule)])


def stroked_region(
    curves: Sequence[Curve], stroke: Stroke, tolerance: float, effort: Effort
) -> Geometry:
    runs = flatten(curves, tolerance, close=False)
    _spend_on_crossings(runs, effort, stroke.width / 2)
    return shapely.buffer(
        shapely.multilinestrings([shapely.linestrings(run) for run in runs]),
        stroke.width / 2,
        cap_style=_CAPS[stroke.cap],
        join_style=_JOINS[stroke.join],
        mitre_limit=stroke.miter_limit,
    )


def painted_region(mark: Mark, tolerance: float, effort: Effort) -> Geometry:
    parts = [filled_region(mark.curves, mark.fill.rule, tolerance, effort)] if mark.fill else []
    parts += [stroked_region(mark.curves, mark.stroke, tolerance, effort)] if mark.stroke else []
    return shapely.union_all(parts)


def _spend_on_crossings(runs: Sequence[Floats], effort: Effort, reach: float = 0) -> None:
    starts, ends = (np.concatenate([run[part] for run in runs]) for part in np.s_[:-1, 1:])
    effort.spend(2000 + 10 * len(starts))
    corners = np.hstack([np.minimum(starts, ends) - reach, np.maximum(starts, ends) + reach])
    if len(starts) > 100:
        pairs = effort.near_pairs(shapely.box(*corners.T), cost=10)
        if pairs.shape[1] > 20_000 + 20 * len(starts):  # a scribble, which falls into many faces
            raise TooIntricateError
