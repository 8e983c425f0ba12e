"""The parts that stick far out of a drawing's silhouette, and where each grows from."""

from dataclasses import dataclass

import numpy as np

from groupsketch.core.geometry import Floats, Ints
from groupsketch.rig.plane import to_complex
from groupsketch.rig.rest_geometry import RestGeometry
from groupsketch.rig.silhouette import silhouette_of

MOST_BRANCHES = 8
# Of the body's size: how far a part must stick out.
SHORTEST = 0.09


@dataclass(frozen=True, eq=False)
class Branch:
    """Its lengths are shares of the body's size."""

    root: Floats
    tip: Floats
    length: float
    radius: float  # on average
    end_radius: float  # the largest in its outer half


class Skeleton:
    """The ways from a silhouette's core out to its far ends."""

    def __init__(self, body: RestGeometry, winged: bool = False) -> None:
        self._body = body
        # Of the body's size. The feathers of a wing lie further apart than fingers do.
        self._twig_length, self._twig_gap = (0.6, 0.5) if winged else (0.36, 0.28)
        self._silhouette = silhouette = silhouette_of(body)
        self._cells = body.size / silhouette.cell
        self._inside = np.flatnonzero(silhouette.mask)
        self._places = silhouette.point_at(self._inside)
        middle = silhouette.point_at(np.flatnonzero(silhouette.ink)).mean(axis=0)
        self._grow(np.linalg.norm(self._places - middle, axis=1) / silhouette.cell * 0.4)
        if len(self.tips) >= 3:
            # The thickest place may be a wing or a head. The trunk is where the branches meet.
            distances = [silhouette.routes_from(tip).distance[self._inside] for tip in self.tips]
            self._grow(2 * np.mean(distances, axis=0))

    def _grow(self, remoteness: Floats) -> None:
        silhouette = self._silhouette
        core = int(self._inside[np.argmax(silhouette.thickness[self._inside] - remoteness)])
        self.core = silhouette.point_at(core)
        self._routes = silhouette.routes_from(core, central=True)
        self.tips = self._find_tips(core)

    def _find_tips(self, core: int) -> list[int]:
        """Take the farthest cell, cover the flesh around the way to it, and repeat."""
        silhouette = self._silhouette
        distance = silhouette.routes_from(core).distance[self._inside]
        uncovered = np.ones(len(self._inside), dtype=bool)
        bones = np.array([core])
        found: list[tuple[float, int]] = []
        for _ in range(4 * MOST_BRANCHES):
            if not uncovered.any():
                break
            tip = int(self._inside[np.argmax((distance + 1) * uncovered)])
            way = self._routes.to(tip)
            fork = _last_shared(way, bones)
            new, radii = way[fork:], silhouette.thickness[way[fork:]]
            gaps = np.linalg.norm(self._places[:, None] - silhouette.point_at(new), axis=2)
            uncovered &= (gaps / silhouette.cell > 1.3 * radii + 2).all(axis=1)
            # A corner of a thick part is far from its middle without sticking out of it.
            sticks_out = self._length(new[radii > 0]) - 1.3 * radii.max() / self._cells
            if sticks_out > SHORTEST and not self._is_twig(new, [other for _, other in found]):
                found.append((sticks_out, tip))
                bones = np.concatenate([bones, new])
        return [tip for _, tip in sorted(found, reverse=True)[:MOST_BRANCHES]]

    def _is_twig(self, way: Ints, tips: list[int]) -> bool:
        """Ears, fingers and feathers lie close beside a longer branch, and move with it."""
        end = self._silhouette.point_at(way[-1])
        is_foot = end[1] > self._body.high[1] - 0.15 * self._body.height
        if is_foot or not tips or self._length(way) > self._twig_length:
            return False
        own, others = (
            to_complex(ends - self._places.mean(axis=0))
            for ends in (end, self._silhouette.point_at(tips))
        )
        beside = abs(np.angle(others * own.conj())) < 1.75 * self._twig_gap
        return bool((beside & (abs(others - own) < self._twig_gap * self._body.size)).any())

    def branch_at(self, point: tuple[float, float]) -> Branch:
        return self.branch(self._silhouette.inside_cell(point))

    def branch(self, tip: int) -> Branch:
        way = self._routes.to(tip)
        radii = self._silhouette.thickness[way]
        forks = [_last_shared(way, self._routes.to(other)) for other in self.tips]
        # A way that nearly ends on another's is that branch itself.
        fork = max((fork for fork in forks if fork < 0.85 * (len(way) - 1)), default=0)
        # It turns about a point just inside the flesh that it grows from, or else at the step
        # where a long trunk suddenly narrows.
        start = fork + int(0.6 * radii[fork])
        trunk = np.arange(start, fork + int(0.6 * (len(way) - fork)) - 4)
        steps = [
            i for i in trunk if radii[i] - radii[i + 4] > 2.2 and radii[i + 4 :].max() < radii[i]
        ]
        start = min(int(steps[0]) + 2 if steps else start, max(len(way) - 5, 0))
        return Branch(
            root=self._silhouette.point_at(way[start]),
            tip=self._silhouette.point_at(tip),
            length=self._length(way[start:]),
            radius=float(radii[start:].mean()) / self._cells,
            end_radius=float(radii[(start + len(way)) // 2 :].max()) / self._cells,
        )

    def _length(self, way: Ints) -> float:
        """Jumps over gaps count as one step."""
        steps = np.linalg.norm(np.diff(self._silhouette.point_at(way), axis=0), axis=1)
        return float(np.minimum(steps, 1.5 * self._silhouette.cell).sum()) / self._body.size


def _last_shared(way: Ints, cells: Ints) -> int:
    return int(np.flatnonzero(np.isin(way, cells))[-1])
