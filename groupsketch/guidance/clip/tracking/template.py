"""What the tracker looks for: the clip's own first frame, pixel by pixel, bound to triangles.

So a clip whose lines are redrawn, or whose colours differ from the drawing's, still matches.
"""

from dataclasses import dataclass, replace
from functools import cached_property
from typing import Self

import numpy as np
from scipy import ndimage

from groupsketch.core.animation import Animation
from groupsketch.core.curves.geometry import Floats, Ints
from groupsketch.guidance.clip.footage import FAINTEST_INK, Footage
from groupsketch.guidance.mesh import Mesh, Ties
from groupsketch.guidance.picture import stencil
from groupsketch.rig.plane import Complexes, to_pairs

_REDRAWN = 4.0  # pixels by which a clip's first frame may stray from the drawing
_MOST_SAMPLES = 3_500
_RIGID_SAMPLES = 2_000
_RIGID_STIFFNESS = 30.0
_R2 = (0.7548776662, 0.5698402910)
_CORNERS = np.exp(2j * np.pi * np.arange(3) / 3)
_NO_TIES = Ties(np.zeros((0, 4), int), np.zeros((0, 4)), np.zeros(0, bool))


@dataclass(frozen=True, eq=False)
class Ink:
    """The S inked pixels of the first frame that belong to the drawing."""

    places: Complexes  # in the footage's pixels
    colours: Floats  # [S, 3]
    blurred: Floats  # [S, 3]
    is_core: np.ndarray  # not of the antialiased fringe
    shapes: Ints  # the topmost there

    @classmethod
    def of(cls, footage: Footage, coarse: Animation) -> Self:
        first, shown = footage.frames[0], np.flatnonzero(coarse.opacity[0] > 0.5)
        shapes = stencil(coarse, shown, footage.corner, np.array(footage.size), 1)
        distance, nearest = ndimage.distance_transform_edt(shapes < 0, return_indices=True)
        shapes = shapes[tuple(nearest)]
        own = (first.strength > FAINTEST_INK) & (distance <= _REDRAWN) & (shapes >= 0)
        rows, columns = np.nonzero(own)
        colours, blurred = first.soft[own].astype(float), first.blurred[own].astype(float)
        return cls(
            columns + 1j * rows + 0.5 + 0.5j, colours, blurred, first.is_inked[own], shapes[own]
        )

    def __getitem__(self, chosen: np.ndarray) -> Self:
        return type(self)(*(values[chosen] for values in vars(self).values()))


@dataclass(frozen=True, eq=False)
class Template:
    """V vertices of `count` things, and samples on them. Those of thing `count` stand still."""

    count: int
    rest: Complexes  # [V] in the footage's pixels
    things: Ints  # [V]
    triangles: Ints  # [T, 3]
    stiffness: Floats  # [T]
    ties: Ties
    ink: Ink
    sample_things: Ints  # [S]
    index: Ints  # [S, 3]
    weights: Floats  # [S, 3]
    area: float = 1  # pixels that a moving sample stands for

    @classmethod
    def rigid(cls, ink: Ink, things: Ints, count: int) -> Self:
        """Each thing as one stiff triangle. `things` [S] says whose each sample is."""
        sizes = np.maximum(np.bincount(things, minlength=count), 1)
        middles = np.zeros(count, complex)
        np.add.at(middles, things, ink.places / sizes[things])
        around = ink.places - middles[things]
        radii = np.sqrt(np.bincount(things, abs(around) ** 2, count) / sizes) + 1
        weights = (1 + 2 * ((around / radii[things])[:, None] * _CORNERS.conj()).real) / 3
        triangles = np.arange(3 * count).reshape(count, 3)
        return cls(
            count,
            rest=(middles[:, None] + radii[:, None] * _CORNERS).ravel(),
            things=np.arange(count).repeat(3),
            triangles=triangles,
            stiffness=_RIGID_STIFFNESS * sizes / 100,
            ties=_NO_TIES,
            ink=ink,
            sample_things=things,
            index=triangles[things],
            weights=weights,
        )._thinned(_RIGID_SAMPLES)

    @classmethod
    def bending(
        cls, ink: Ink, mesh: Mesh, groups: list[str], coarse: Animation, footage: Footage
    ) -> Self:
        """Each of the `groups` as its mesh. Parts that overlap share their pixels."""
        things = [groups.index(patch.owner[0] or "") for patch in mesh.patches]
        shape_things = np.full(len(coarse.shapes), len(groups))
        for patch, thing in zip(mesh.patches, things, strict=True):
            shape_things[patch.shapes] = thing
        rows, columns = ink.places.imag.astype(int), ink.places.real.astype(int)
        chosen = [np.flatnonzero(shape_things[ink.shapes] == len(groups))]
        bindings: list[tuple[Ints, Floats]] = [
            (np.zeros((len(chosen[0]), 3), int), np.zeros((len(chosen[0]), 3)))
        ]
        for number, (patch, thing) in enumerate(zip(mesh.patches, things, strict=True)):
            covers = stencil(coarse, patch.shapes, footage.corner, np.array(footage.size), 1) >= 0
            is_under = covers[rows, columns] & (shape_things[ink.shapes] == thing)
            own = np.flatnonzero(np.isin(ink.shapes, patch.shapes) | is_under)
            chosen.append(own)
            bindings.append(
                mesh.bind(number, to_pairs(ink.places[own] + footage.corner) / mesh.scale)
            )
        samples = ink[np.concatenate(chosen)]
        index, weights = map(np.concatenate, zip(*bindings, strict=True))
        template = cls(
            len(groups),
            mesh.rest - footage.corner,
            mesh.per_vertex(things),
            mesh.triangles,
            mesh.stiffness,
            mesh.ties,
            samples,
            shape_things[samples.shapes],
            index,
            weights,
        )
        return template._onto_triangles()._thinned(_MOST_SAMPLES)

    @property
    def colours(self) -> Floats:
        return self.ink.colours

    @property
    def is_core(self) -> np.ndarray:
        return self.ink.is_core

    @cached_property
    def members(self) -> list[Ints]:
        """Each thing's samples."""
        return [np.flatnonzero(self.sample_things == thing) for thing in range(self.count)]

    def points(self, places: Complexes) -> Complexes:
        """[S]: where the samples are, with the vertices at these places."""
        moves = (places - self.rest)[self.index]
        return self.ink.places + np.einsum("sc,sc->s", self.weights, moves)

    def _onto_triangles(self) -> Self:
        """A sample in a gap goes with the triangle nearest to it."""
        solid = {frozenset(triangle) for triangle in self.triangles.tolist()}
        in_gap = np.array([frozenset(row) not in solid for row in self.index.tolist()], dtype=bool)
        astray = np.flatnonzero(in_gap & (self.sample_things < self.count))
        places = self.ink.places[astray, None]
        vertex = self.index[astray, abs(self.rest[self.index[astray]] - places).argmin(axis=1)]
        index, weights = self.index.copy(), self.weights.copy()
        index[astray], weights[astray] = vertex[:, None], 1 / 3
        return replace(self, index=index, weights=weights)

    def _thinned(self, most: int) -> Self:
        is_moving = self.sample_things < self.count
        area = max(is_moving.sum() / most, 1)
        kept = ~is_moving | one_in(area, self.ink.places)
        return replace(
            self,
            ink=self.ink[kept],
            sample_things=self.sample_things[kept],
            index=self.index[kept],
            weights=self.weights[kept],
            area=area,
        )


def one_in(count: float, pixels: Complexes) -> np.ndarray:
    """Picks pixels evenly and never in stripes, by the R2 sequence."""
    return (pixels.real * _R2[0] + pixels.imag * _R2[1]) % 1 < 1 / count
