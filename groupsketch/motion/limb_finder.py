"""Finding legs, wings, tails and heads: the parts that stick far out of a drawing's silhouette."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass

import numpy as np

from groupsketch.core.geometry import Floats, Ints
from groupsketch.core.groups import Limb, LimbKind
from groupsketch.core.sketch import Shape
from groupsketch.core.values import Point, unused_id
from groupsketch.motion.body import Body
from groupsketch.motion.silhouette import Routes, Silhouette, silhouette_of

MOST_LIMBS = 7
# Of the body's size: how far a part must stick out.
SHORTEST = 0.12


@dataclass(frozen=True, eq=False)
class _Branch:
    root: Floats
    tip: Floats
    length: float  # this and the thicknesses are shares of the body's size
    thickness: float
    bulge: float  # its outer part's thickness over its neck's


def find_limbs(shapes: Sequence[Shape]) -> tuple[Limb, ...]:
    body = Body.of(shapes)
    tree = _Tree(body)
    branches = [tree.branch(tip) for tip in tree.tips]
    kinds = _kinds(branches, body, tree.core)
    return tuple(
        Limb(id=f"limb{number}", kind=kind, root=_point(branch.root), tip=_point(branch.tip))
        for number, (branch, kind) in enumerate(zip(branches, kinds, strict=True), start=1)
    )


def limb_at(shapes: Sequence[Shape], tip: Point, taken_ids: Iterable[str] = ()) -> Limb:
    """The limb that ends at a point which the user picked."""
    body = Body.of(shapes)
    tree = _Tree(body)
    branch = tree.branch(tree.silhouette.inside_cell(tip))
    kind = _kinds([branch], body, tree.core)[0]
    return Limb(id=unused_id("limb", taken_ids), kind=kind, root=_point(branch.root), tip=tip)


class _Tree:
    """The ways from a silhouette's core out to its far ends."""

    def __init__(self, body: Body) -> None:
        self.silhouette: Silhouette = silhouette_of(body)
        self._cells = body.size / self.silhouette.cell
        self._core = self._find_core()
        self.core = self.silhouette.point_at(self._core)
        self._routes: Routes = self.silhouette.routes_from(self._core, central=True)
        self.tips = self._find_tips()

    def _find_core(self) -> int:
        """Thick and central. Thickness alone would pick a stick figure's head."""
        silhouette = self.silhouette
        inside = np.flatnonzero(silhouette.mask)
        points = silhouette.point_at(inside)
        middle = silhouette.point_at(np.flatnonzero(silhouette.ink)).mean(axis=0)
        off_centre = np.linalg.norm(points - middle, axis=1) / silhouette.cell
        return int(inside[np.argmax(silhouette.thickness[inside] - 0.4 * off_centre)])

    def _find_tips(self) -> list[int]:
        """Take the farthest cell, cover the flesh around the way to it, and repeat."""
        silhouette = self.silhouette
        inside = np.flatnonzero(silhouette.mask)
        places = silhouette.point_at(inside) / silhouette.cell
        distance = silhouette.routes_from(self._core).distance[inside]
        uncovered = np.ones(len(inside), dtype=bool)
        skeleton = np.array([self._core])
        found: list[tuple[float, int]] = []
        for _ in range(4 * MOST_LIMBS):
            if not uncovered.any():
                break
            tip = int(inside[np.argmax(distance * uncovered)])
            way = self._routes.to(tip)
            fork = int(np.flatnonzero(np.isin(way, skeleton))[-1])
            new = way[fork:]
            gaps = np.linalg.norm(
                places[:, None] - silhouette.point_at(new) / silhouette.cell, axis=2
            )
            uncovered &= (gaps > 1.3 * silhouette.thickness[new] + 2).all(axis=1)
            # A corner of a thick part is far from its middle without sticking out of it.
            sticks_out = (
                _length(silhouette, new[silhouette.mask.flat[new]])
                - 1.5 * silhouette.thickness[new].max()
            )
            if sticks_out > SHORTEST * self._cells:
                found.append((sticks_out, tip))
                skeleton = np.concatenate([skeleton, new])
        return [tip for _, tip in sorted(found, reverse=True)[:MOST_LIMBS]]

    def branch(self, tip: int) -> _Branch:
        silhouette = self.silhouette
        way = self._routes.to(tip)
        others = [self._routes.to(other) for other in self.tips]
        # A way that ends on another's is that limb itself.
        rivals = [other for other in others if np.isin(way, other).mean() < 0.85]
        fork = max([0, *(int(np.flatnonzero(np.isin(way, other))[-1]) for other in rivals)])
        # It turns about a point just inside the flesh that it grows from.
        start = min(fork + int(0.5 * silhouette.thickness[way[fork]]), max(len(way) - 5, 0))
        leaves_body = np.flatnonzero(silhouette.thickness[way] < 0.7 * silhouette.thickness[way[0]])
        if len(leaves_body):
            start = max(start, min(int(leaves_body[0]), len(way) // 2))
        spine = way[start:]
        thickness = silhouette.thickness[spine]
        half = max(len(spine) // 2, 1)
        widest = half - 1 + int(np.argmax(thickness[half - 1 :]))
        return _Branch(
            root=silhouette.point_at(spine[0]),
            tip=silhouette.point_at(tip),
            length=_length(silhouette, spine) / self._cells,
            thickness=float(np.mean(thickness)) / self._cells,
            bulge=float(thickness[widest] / max(thickness[: widest + 1].min(), 1.5)),
        )


def _length(silhouette: Silhouette, way: Ints) -> float:
    steps = np.linalg.norm(np.diff(silhouette.point_at(way), axis=0), axis=1) / silhouette.cell
    return float(np.minimum(steps, 1.5).sum())


def _kinds(branches: list[_Branch], body: Body, core: Floats) -> list[LimbKind]:
    """A guess from where each branch points and how plump it is."""
    kinds: list[LimbKind] = ["limb"] * len(branches)
    for index, branch in enumerate(branches):
        across, down = branch.tip - branch.root
        low = branch.tip[1] > body.high[1] - 0.3 * body.height and branch.tip[1] > core[1]
        if low and down > 0.45 * abs(across) and branch.thickness < 0.2 * branch.length + 0.01:
            kinds[index] = "leg"
    free = [index for index, kind in enumerate(kinds) if kind == "limb"]
    stands = kinds.count("leg") >= 2
    upright = body.height > 1.1 * body.width or abs(body.axis.imag) > 0.8

    def headness(index: int) -> float:
        branch = branches[index]
        height = (core[1] - branch.tip[1]) / body.size
        return branch.bulge + 10 * branch.thickness + (3 * height if stands else 0)

    heads = [
        i for i in free if branches[i].bulge > 1.35 or (stands and branches[i].tip[1] < core[1])
    ]
    head = max(heads, key=headness, default=None)
    for index in free:
        branch = branches[index]
        if index == head:
            kinds[index] = "head"
        elif stands and upright:
            kinds[index] = "arm"
        elif not stands and branch.length > 0.28 and branch.thickness > 0.035:
            kinds[index] = "wing"
        elif head is not None and (branch.tip[0] - core[0]) * (branches[head].tip[0] - core[0]) < 0:
            kinds[index] = "tail"
    return kinds


def _point(place: Floats) -> Point:
    return round(float(place[0]), 3), round(float(place[1]), 3)
