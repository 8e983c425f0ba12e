"""A tree of ever larger regions, by learned agglomeration (after GALA, Nunez-Iglesias et al. 2013).

Pieces are merged in the order of the odds that they belong together, which a logistic regression
gives from their places and from what the naming model sees in them.
"""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from itertools import combinations
from typing import TYPE_CHECKING

import numpy as np
import shapely
from scipy.cluster.hierarchy import fcluster
from scipy.special import softmax

from groupsketch.core.curves.geometry import Floats, Ints
from groupsketch.core.document.sketch import Shape
from groupsketch.planning.segmentation.distances import DistanceMatrix
from groupsketch.planning.segmentation.grouping import cluster_labels, painted_bodies
from groupsketch.planning.segmentation.pieces import MAX_PIECES, piece_tree

if TYPE_CHECKING:
    from groupsketch.planning.segmentation.appearance import Appearance

# Of the features in `Regions.features`. `python -m benchmarks.grouping SCENES --fit` prints them.
WEIGHTS = np.array([-6.6, -1.63, 2.36, 0.89, 0.06, 1.36, -0.64, -0.26, 0.79, -0.46, 1.32, 2.33])
_WIDEST_GAP = 0.08  # of the drawing: what lies further apart is never merged
_LINE_HALF_WIDTH = 0.01  # of the drawing: it gives a straight line a hull with an area
_NAME_TEMPERATURE = 1.5
_USUAL_AGREEMENT = 0.7  # between two regions' nouns, for a sentence with too few to tell
_OVERLAP = 0.5  # log-odds


@dataclass(frozen=True, eq=False)
class Region:
    shapes: tuple[Shape, ...]
    units: Ints
    hull: shapely.Polygon
    logits: Floats  # for each of the appearance's names
    cohesion: float = 0  # the log-odds of the merge that made it
    parts: tuple["Region", ...] = ()


class Regions:
    """The last `nouns` of the appearance's names are those of the sentence."""

    def __init__(self, shapes: Sequence[Shape], appearance: "Appearance", nouns: int) -> None:
        self._shapes, self._appearance = shapes, appearance
        self.near = near = DistanceMatrix.of(shapes)
        self._nouns = slice(len(appearance.names) - nouns, None)
        self._lengths = np.linalg.norm(np.diff(near.samples, axis=1), axis=2).sum(axis=1) + 1e-3
        self._bodies = painted_bodies(near, shapes, fewest=2)
        clusters = cluster_labels(near, shapes)
        self._clusters = np.eye(clusters.max() + 1)[clusters]
        labels = np.ones(1)
        if len(near.gap) > 1:
            labels = fcluster(piece_tree(near), MAX_PIECES, "maxclust")
        # A piece that spanned two clusters could never be taken apart.
        labels = labels * len(clusters) + clusters
        self.pieces = self._regions([np.flatnonzero(labels == each) for each in np.unique(labels)])
        self._usual = np.mean([piece.logits[self._nouns] for piece in self.pieces], axis=0)

    def trees(self, judge: Callable[[Region, Region], float] | None = None) -> list[Region]:
        """One root for each part of the drawing that stands apart."""
        judge = judge or self.odds
        roots = [*self.pieces]
        odds = {pair: judge(*pair) for pair in combinations(roots, 2) if self.are_near(*pair)}
        while odds:
            pair = max(odds, key=odds.__getitem__)
            [new] = self._regions([np.union1d(*(part.units for part in pair))], odds[pair], pair)
            roots = [root for root in roots if root not in pair]
            odds = {key: odds[key] for key in odds if key[0] not in pair and key[1] not in pair}
            odds |= {(root, new): judge(root, new) for root in roots if self.are_near(root, new)}
            roots.append(new)
        return roots

    def are_near(self, first: Region, second: Region) -> bool:
        return self._gap(first, second) < _WIDEST_GAP

    def odds(self, first: Region, second: Region) -> float:
        """The log-odds that both belong to one object."""
        odds = float(WEIGHTS @ self.features(first, second))
        bodies = {*self._bodies[first.units], *self._bodies[second.units]}
        # The weights know only line art. Fills that overlap hold together unless nouns part them.
        is_one_body = len(bodies) == 1 and min(bodies) >= 0
        return _OVERLAP + float(np.logaddexp(0, odds)) if is_one_body else odds

    def features(self, first: Region, second: Region) -> Floats:
        pair = (first, second)
        names = [softmax(each.logits[: self._nouns.start] / _NAME_TEMPERATURE) for each in pair]
        nouns = [np.exp(each.logits[self._nouns] - self._usual) for each in pair]
        lengths = sorted(self._lengths[each.units].sum() for each in pair)
        areas, counts = [each.hull.area for each in pair], [len(each.units) for each in pair]
        whole = shapely.GeometryCollection([first.hull, second.hull]).convex_hull.area
        # How often the pen went from one to the other, over what a random order would give.
        turns = np.count_nonzero(
            np.diff(np.isin(np.union1d(first.units, second.units), first.units))
        )
        return np.array([
            1,
            self._gap(first, second),
            _cosine(*np.sqrt(names)),
            _cosine(*np.sqrt(nouns)) if len(self._usual) > 1 else _USUAL_AGREEMENT,
            first.hull.intersection(second.hull).area / min(areas),
            sum(areas) / whole,
            *np.log([*lengths, min(counts), whole]),
            min(turns * sum(counts) / (2 * np.prod(counts)), 1),
            _cosine(*(self._clusters[each.units].sum(axis=0) for each in pair)),
        ])  # fmt: skip

    def _gap(self, first: Region, second: Region) -> float:
        return float(self.near.gap[first.units[:, None], second.units].min())

    def _regions(
        self, unit_sets: list[Ints], cohesion: float = 0, parts: tuple[Region, ...] = ()
    ) -> list[Region]:
        rows = (np.flatnonzero(np.isin(self.near.unit_of, units)) for units in unit_sets)
        shapes = [tuple(self._shapes[row] for row in each.tolist()) for each in rows]
        hulls = (
            shapely.linestrings(self.near.samples[units].reshape(-1, 2)).convex_hull
            for units in unit_sets
        )
        return [
            Region(own, units, hull.buffer(_LINE_HALF_WIDTH, 1), logits, cohesion, parts)
            for own, units, hull, logits in zip(
                shapes, unit_sets, hulls, self._appearance.logits(shapes), strict=True
            )
        ]


def _cosine(first: Floats, second: Floats) -> float:
    return float(first @ second / (np.linalg.norm(first) * np.linalg.norm(second)))
