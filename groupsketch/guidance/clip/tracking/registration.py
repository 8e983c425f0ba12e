"""Fitting triangles to one frame: non-rigid iterative closest points, in place and colour.

Each step is one of Gauss-Newton. Ink that is far from its like is pulled to it from both sides,
near ink is placed by its edges as in Lucas-Kanade, and the triangles stay as rigid as possible.
"""

from dataclasses import dataclass
from functools import lru_cache
from typing import Any

import numpy as np
from scipy.linalg import solveh_banded
from scipy.sparse import csr_array
from scipy.sparse.csgraph import reverse_cuthill_mckee

from groupsketch.core.curves.geometry import Floats, Ints
from groupsketch.guidance.clip.footage import Frame
from groupsketch.guidance.clip.tracking import kernels
from groupsketch.guidance.clip.tracking.template import Template, one_in
from groupsketch.guidance.mesh import adjacent_triangles, jacobians
from groupsketch.rig.plane import Complexes, unit

MATCHED = 3.0  # pixels of place and colour, within which ink counts as found
_SETTLED = 1.2  # pixels: a nearer match is left to the edges
_MISFIT_CAP, _BESIDE = 5.0, 16.0  # pixels
# Weights, where a pixel's pull to its match has 1. Pairs are for a fit's start and its end.
_RIGIDITY = (20.0, 2.0)
_BENDING = 0.3  # of the rigidity
_EDGES = 6.0
_JOINT, _TOUCH = 30.0, 1.0  # of a tie
_DAMPING = 0.02  # of each step, by area
_TURN_DAMPING = 0.5
# Beyond these a term gives way: a match's pixels, an edge's colour, and a touch's pixels.
_PULL_RANGE, _EDGE_RANGE, _TOUCH_RANGE = (12.0, 2.5), 0.2, 1.0
_STIFFENING = 0.12  # the strain at which a triangle is twice as stiff
_LEAST_AREA, _WALL = 0.85, 300.0  # the share of its area below which it resists, and how hard
_MOST_GROWTH = 0.08  # of a thing's scale in one fit


@dataclass(frozen=True, eq=False)
class Fit:
    """How well each of N things lies on a frame."""

    misses: Floats  # [S] each sample's distance from its match; NaN where it cannot be seen
    misfit: Floats  # [N] lower is better, among fits to the same frame
    visible: Floats  # [N] the share of its ink that the frame could show
    matched: Floats  # [N] the share of that ink which is found


class Registration:
    def __init__(self, template: Template) -> None:
        self.template = template
        triangles, ties = template.triangles, template.ties
        self._turn, self._shear, area = jacobians(template.rest, triangles)
        self._mass = area * template.stiffness
        self._triangle_things = template.things[triangles[:, 0]]
        self._pairs = first, second = adjacent_triangles(triangles).T
        self._bend_index = np.hstack([triangles[first], triangles[second]])
        self._bend = np.hstack([self._turn[first], -self._turn[second]])
        self._vertex_mass = np.bincount(triangles.ravel(), area.repeat(3) / 3, len(template.rest))
        self._order, self._bandwidth = _banded(
            len(template.rest), triangles, self._bend_index, ties.index
        )
        self.tone = np.eye(3)  # from the first frame's ink to this one's

    def fitted(self, places: Complexes, frame: Frame, schedule: Floats) -> Complexes:
        """The vertices after a step for each of `schedule`, from 0 (stiff) to 1 (exact)."""
        size, scale = 2 * len(places), self._scales(places)
        limits = scale * (1 - _MOST_GROWTH), scale * (1 + _MOST_GROWTH)
        for stage in schedule:
            band, forces = np.zeros((size, self._bandwidth)), np.zeros(size)
            scale = self._scales(places).clip(*limits)
            for index, weights, *terms in (
                self._ink_terms(places, frame, stage),
                *self._elastic_terms(places, scale, stage),
            ):
                even, odd, pull = (
                    np.broadcast_to(term, len(index)).astype(complex) for term in terms
                )
                weights = weights.astype(complex, copy=False)
                kernels.accumulate(band, forces, self._order[index], weights, even, odd, pull)
            moves = solveh_banded(band.T, forces, lower=True, overwrite_ab=True, check_finite=False)
            places = places + moves.view(complex)[self._order]
        return places

    def judged(self, places: Complexes, frame: Frame) -> Fit:
        template, count = self.template, self.template.count
        points, colours, is_seen = self._samples(places, frame)
        misses = kernels.nearest_pixels(points, colours, frame.soft, frame.is_inked, _MISFIT_CAP)[1]
        _, samples, gaps = self._claims(points, colours, frame, _MISFIT_CAP)
        things, is_core = template.sample_things, template.is_core

        def total(values: np.ndarray) -> np.ndarray:
            return np.bincount(things, values * is_core * template.area, count + 1)[:count]

        explained = np.bincount(things[samples], (_MISFIT_CAP - gaps) * template.area, count + 1)[
            :count
        ]
        turns, shears = self._strains(places)
        scales = self._scales(places)[self._triangle_things]
        strain = self._mass * ((abs(turns) - scales) ** 2 + abs(shears) ** 2) / scales**2
        misfit = total(misses * is_seen) - explained
        misfit += _RIGIDITY[1] * np.bincount(self._triangle_things, strain, count)
        shown = total(is_seen)
        return Fit(
            np.where(is_seen, misses, np.nan),
            misfit,
            shown / np.maximum(total(np.ones(len(things))), 1),
            total(is_seen & (misses < MATCHED)) / np.maximum(shown, 1),
        )

    def mismatch(self, places: Complexes, frame: Frame) -> Floats:
        """[N]: the share of each thing's ink that lies on paper, plus the bare ink beside it."""
        template = self.template
        points, colours, is_seen = self._samples(places, frame)
        found = kernels.nearest_pixels(
            points, 0 * colours, 0 * frame.soft, frame.is_inked, MATCHED
        )[0]
        _, samples, gaps = self._claims(points, 0 * colours, frame, _BESIDE, by_colour=False)
        things, count, shown = template.sample_things, template.count, template.is_core & is_seen
        strays = np.bincount(things, shown & (found < 0), count + 1)
        strays += np.bincount(things[samples], gaps > MATCHED + template.area**0.5, count + 1)
        return (strays / np.maximum(np.bincount(things, shown, count + 1), 1))[:count]

    def learn_tone(self, places: Complexes, frame: Frame, fit: Fit) -> None:
        """Colours may drift through a clip, so what was found teaches the next frame's."""
        template = self.template
        found = (fit.misses < MATCHED) & template.is_core
        shown = kernels.colours_and_slopes(template.points(places)[found], frame.soft)[0]
        drawn = template.colours[found]
        trust = 1 / (1 + ((shown - drawn @ self.tone) ** 2).sum(axis=1) / _EDGE_RANGE**2) ** 2
        # Colours that the drawing does not have stay as they were.
        ridge, weighted = 1 + 1e-3 * len(drawn), drawn.T * trust
        self.tone = np.linalg.solve(
            weighted @ drawn + ridge * np.eye(3), weighted @ shown + ridge * self.tone
        )

    def _samples(self, places: Complexes, frame: Frame) -> tuple[Complexes, Floats, np.ndarray]:
        points = self.template.points(places)
        pixels = flat_pixels(points, frame.seen.shape)
        return points, self.template.colours @ self.tone, (pixels >= 0) & frame.seen.flat[pixels]

    def _claims(
        self,
        points: Complexes,
        colours: Floats,
        frame: Frame,
        radius: float,
        by_colour: bool = True,
    ) -> tuple[Complexes, Ints, Floats]:
        """The frame's inked pixels that have a sample within reach, that sample, and how far."""
        pixels, shape = flat_pixels(points, frame.seen.shape), frame.seen.shape
        shown = np.flatnonzero((pixels >= 0) & self.template.is_core)
        samples = np.full(shape, -1)
        samples.flat[pixels[shown]] = shown
        painted = np.empty((*shape, 3), np.float32)
        painted.reshape(-1, 3)[pixels[shown]] = colours[shown]
        targets, wanted = _targets(frame, self.template.area)
        found, gaps = kernels.nearest_pixels(
            targets, wanted * by_colour, painted, samples >= 0, radius
        )
        return targets[found >= 0], samples.flat[found[found >= 0]], gaps[found >= 0]

    def _ink_terms(self, places: Complexes, frame: Frame, stage: float) -> tuple[Any, ...]:
        template, reach = self.template, _between(_PULL_RANGE, stage)
        radius = min(3 * reach, kernels.SEARCH_RADIUS)
        points, colours, is_seen = self._samples(places, frame)

        def pulls(steps: Complexes, gaps: Floats, settled: float) -> Floats:
            return (abs(steps) > settled) / (1 + (gaps / reach) ** 2) ** 2

        targets, claimed, gaps = self._claims(points, colours, frame, radius)
        steps = targets - points[claimed]
        weights = pulls(steps, gaps, _SETTLED * template.area**0.5) * template.area
        even = np.bincount(claimed, weights, len(points)).astype(float)
        pull = np.zeros(len(points), complex)
        np.add.at(pull, claimed, weights * steps)

        moving = template.sample_things < template.count
        asking = np.flatnonzero(template.is_core & is_seen & moving)
        found, gaps = kernels.nearest_pixels(
            points[asking], colours[asking], frame.soft, frame.is_inked, radius
        )
        steps = centres(found, frame.seen.shape) - points[asking]
        weights = pulls(steps, gaps, _SETTLED) * (found >= 0) * template.area
        even[asking] += weights
        pull[asking] += weights * steps

        shown, slopes = kernels.colours_and_slopes(points[moving], frame.soft)
        errors = colours[moving] - shown
        trust = _EDGES * template.area * is_seen[moving]
        trust = trust / (1 + np.einsum("nc,nc->n", errors, errors) / _EDGE_RANGE**2)
        even = even[moving] + trust * np.einsum("nc,nc->n", slopes, slopes.conj()).real / 2
        odd = trust * np.einsum("nc,nc->n", slopes, slopes) / 2
        pull = pull[moving] + trust * np.einsum("nc,nc->n", slopes, errors)
        return template.index[moving], template.weights[moving], even, odd, pull

    def _elastic_terms(
        self, places: Complexes, scale: Floats, stage: float
    ) -> list[tuple[Any, ...]]:
        template, ties = self.template, self.template.ties
        turns, shears = self._strains(places)
        scale = scale[self._triangle_things]
        growth, direction = abs(turns) - scale, unit(turns)
        strain = (abs(growth) + abs(shears)) / (scale * _STIFFENING)
        rigidity = _between(_RIGIDITY, stage) * self._mass
        stiffness = rigidity * (1 + np.minimum(strain, 10) ** 2)
        first, second = self._pairs
        bending = _BENDING * np.minimum(rigidity[first], rigidity[second])
        apart = (ties.weights * places[ties.index]).sum(axis=1)
        holds = np.where(ties.is_joint, _JOINT, _TOUCH / (1 + (abs(apart) / _TOUCH_RANGE) ** 2))
        vertices = np.arange(len(places))[:, None]
        lack = _LEAST_AREA * scale**2 - (abs(turns) ** 2 - abs(shears) ** 2)
        wall = 2 * _WALL * self._mass * (lack > 0) / scale**2
        swelling = turns.conj()[:, None] * self._turn - shears.conj()[:, None] * self._shear
        return [
            (template.triangles, self._shear, stiffness, 0, -stiffness * shears),
            (
                template.triangles,
                self._turn,
                stiffness / 2 + _TURN_DAMPING * np.minimum(self._mass, 100),
                stiffness / 2 * direction**2,
                -stiffness * growth * direction,
            ),
            (template.triangles, swelling, wall, wall, wall * lack),
            (self._bend_index, self._bend, bending, 0, bending * (turns[second] - turns[first])),
            (ties.index, ties.weights, holds, 0, -holds * apart),
            (vertices, np.ones(vertices.shape), _DAMPING * self._vertex_mass.clip(1, 50), 0, 0),
        ]

    def _strains(self, places: Complexes) -> tuple[Complexes, Complexes]:
        corners = places[self.template.triangles]
        return np.einsum("tc,tc->t", self._turn, corners), np.einsum(
            "tc,tc->t", self._shear, corners
        )

    def _scales(self, places: Complexes) -> Floats:
        """[N]: each thing may grow or shrink as a whole."""
        things, count = self._triangle_things, self.template.count
        sizes = np.bincount(things, self._mass * abs(self._strains(places)[0]), count)
        return np.maximum(sizes / np.maximum(np.bincount(things, self._mass, count), 1e-9), 0.05)


@lru_cache(maxsize=1)
def _targets(frame: Frame, area: float) -> tuple[Complexes, Floats]:
    """Its inked pixels, as sparse as the samples, and their colours."""
    inked = np.flatnonzero(frame.is_inked)
    inked = inked[one_in(area, centres(inked, frame.seen.shape))]
    return centres(inked, frame.seen.shape), frame.soft.reshape(-1, 3)[inked].astype(float)


def flat_pixels(points: Complexes, shape: tuple[int, ...]) -> Ints:
    """Each point's pixel as a flat index, or -1 off the picture."""
    rows, columns = np.floor(points.imag).astype(int), np.floor(points.real).astype(int)
    inside = (rows >= 0) & (rows < shape[0]) & (columns >= 0) & (columns < shape[1])
    return np.where(inside, rows * shape[1] + columns, -1)


def centres(pixels: Ints, shape: tuple[int, ...]) -> Complexes:
    rows, columns = np.divmod(pixels, shape[1])
    return columns + 1j * rows + (0.5 + 0.5j)


def _between(ends: tuple[float, float], share: float) -> float:
    return float(ends[0] * (ends[1] / ends[0]) ** share)


def _banded(count: int, *terms: Ints) -> tuple[Ints, int]:
    """Each vertex's place in an order that keeps every term near the diagonal, and how near."""
    rows = np.concatenate([index.repeat(index.shape[1], axis=1).ravel() for index in terms])
    columns = np.concatenate([np.tile(index, index.shape[1]).ravel() for index in terms])
    graph = csr_array((np.ones(len(rows)), (rows, columns)), shape=(count, count))
    order = np.argsort(reverse_cuthill_mckee(graph, symmetric_mode=True))
    return order, 2 * int(abs(order[rows] - order[columns]).max()) + 2
