"""Which loose shapes move as one, and how the camera moves: motion segmentation.

Every island of ink is first followed as a rigid body. Shapes that no such motion explains become
bodies of their own, and bodies that never part are joined again.
"""

from collections.abc import Generator, Mapping
from dataclasses import dataclass
from itertools import combinations

import numpy as np
from scipy import ndimage
from scipy.sparse.csgraph import connected_components
from scipy.spatial import KDTree

from groupsketch.core.animation import Animation
from groupsketch.core.geometry import Floats, Ints, transform
from groupsketch.guidance.clip.footage import Footage
from groupsketch.guidance.clip.tracking import kernels
from groupsketch.guidance.clip.tracking.registration import MATCHED, flat_pixels
from groupsketch.guidance.clip.tracking.sequence import track
from groupsketch.guidance.clip.tracking.template import Ink, Template
from groupsketch.guidance.mesh import similarity
from groupsketch.guidance.picture import PICTURE_SIDE, pixels_per_unit
from groupsketch.motion.hierarchy import Track
from groupsketch.rig.plane import Complexes, to_complex, to_pairs

_ROUNDS = 3
_JUDGED_FRAMES = 10
_MOST_ISLANDS = 24  # in one round
_SMALLEST_ISLAND = 12  # pixels of ink
_TOUCHING, _NEAR = 3, 10.0  # pixels
# Shares of a shape's ink that is not where a motion puts it, over the clip.
_UNEXPLAINED, _EXPLAINED, _STILL = 0.25, 0.12, 0.03
_NEIGHBOURS_SAY, _SMOOTHING_PASSES = 0.15, 3
_PARTING = 6.0  # pixels by which two bodies' nearest places must come apart
_LIMB_SWING = 0.5  # of the smaller's size, within which bodies that touch are one figure
_STEADY = 2.0  # pixels within which two motions are the same
_SCENERY_SPAN = 0.6  # of the stage's long side


@dataclass(frozen=True, eq=False)
class Things:
    moving: list[Ints]  # the loose shapes of each thing that moves
    camera: Complexes  # [K, 2]: at frame k, the scenery's z is at camera[k] @ (z, 1)


@dataclass(frozen=True, eq=False)
class _Bodies:
    """The rigid motions of B bodies, in the footage's pixels."""

    factors: Complexes  # [K, B]
    shifts: Complexes  # [K, B]
    found: np.ndarray  # [K, B]
    lost: np.ndarray  # [K, B] in sight, and yet not found

    def moved(self, body: int, points: Complexes) -> Complexes:
        return self.factors[:, body, None] * points + self.shifts[:, body, None]


def find_things(
    ink: Ink, footage: Footage, coarse: Animation, tracks: Mapping[str, Track], times: Floats
) -> Generator[int, None, Things]:
    """It yields 0 now and then. Groups that exist are never split."""
    groups = list(dict.fromkeys(filter(None, coarse.shape_groups)))
    labels = np.array([groups.index(g) if g else -1 for g in coarse.shape_groups], dtype=int)
    is_loose, still = labels < 0, np.tile([1 + 0j, 0], (len(times), 1))
    loose = ink[is_loose[ink.shapes] & ink.is_core]
    if len(loose.places) < _SMALLEST_ISLAND:
        return Things([], still)
    labels[is_loose] = len(groups)
    _label_islands(labels, loose, len(groups), footage, enclosing=True)
    origins = labels.copy()
    for attempt in range(_ROUNDS):
        template = Template.rigid(ink, labels[ink.shapes], labels.max() + 1)
        prior = np.tile(template.rest, (len(times), 1))
        for body, group in enumerate(groups):
            own, scale = template.things == body, pixels_per_unit(coarse.stage)
            drawn = to_pairs(template.rest[own] + footage.corner) / scale
            matrices = coarse.between(tracks[group].matrix, times)
            prior[:, own] = to_complex(transform(matrices, drawn)) * scale - footage.corner
        for followed in track(template, footage, prior, bends=False):  # noqa: B007
            yield 0
        rest, places = template.rest.reshape(-1, 3), followed.places.reshape(len(times), -1, 3)
        factors, shifts = similarity(rest, places, np.ones(3))
        bodies = _Bodies(factors, shifts, followed.found, followed.lost)
        costs, distances = _costs(loose, len(labels), bodies, len(groups), footage, followed.tones)
        own_cost = costs[np.arange(len(labels)), labels]
        switches = is_loose & (own_cost > _UNEXPLAINED) & (costs.min(axis=1) < _EXPLAINED)
        labels[switches] = costs.argmin(axis=1)[switches]
        unexplained = is_loose & (own_cost > _UNEXPLAINED) & ~switches
        # A body that nothing explains has no part to split off.
        unexplained &= np.isin(labels, labels[loose.shapes[~unexplained[loose.shapes]]])
        if attempt == _ROUNDS - 1:
            break
        if not _label_islands(labels, loose[unexplained[loose.shapes]], labels.max() + 1, footage):
            break

    _smooth_labels(labels, loose, distances)
    members = {b: loose[labels[loose.shapes] == b] for b in np.unique(labels[loose.shapes])}
    misses = {body: costs[own.shapes, body].mean() for body, own in members.items()}
    rigid = {b: own.places for b, own in members.items() if misses[b] < _STILL}
    scenery = _scenery(rigid, bodies, has_actors=len(members) + len(groups) > 1)
    camera = still if scenery is None else np.stack([factors, shifts], axis=-1)[:, scenery]
    is_still = {b: b in rigid and _agrees(bodies, b, rigid[b], camera) for b in members}
    figures = _joined(members, origins, bodies)
    _adopt_hidden_shapes(labels, is_loose, loose, coarse, footage)
    moving = [
        np.flatnonzero(np.isin(labels, figure))
        for figure in figures
        if not all(is_still[body] for body in figure)
    ]
    on_stage = camera[:, 1] + footage.corner * (1 - camera[:, 0])
    return Things(moving, np.column_stack([camera[:, 0], on_stage]))


def _label_islands(
    labels: Ints, ink: Ink, first: int, footage: Footage, enclosing: bool = False
) -> bool:
    """Give this ink's shapes new labels from `first`, one for each island. False if it has none."""
    image = np.zeros(footage.size[::-1], dtype=bool)
    image.flat[pixels := flat_pixels(ink.places, image.shape)] = True
    image = ndimage.maximum_filter(image, _TOUCHING + 1)
    islands = ndimage.label(ndimage.binary_fill_holes(image) if enclosing else image)[0].flat[
        pixels
    ]
    sizes = np.bincount(islands, minlength=1)
    largest = [n for n in np.argsort(-sizes)[:_MOST_ISLANDS] if sizes[n] >= _SMALLEST_ISLAND]
    if not largest:
        return False
    is_large = np.isin(islands, largest)
    if enclosing:
        islands = islands[is_large][_nearest(ink.places[is_large], ink.places)]
    for shape in np.unique(ink.shapes):
        if (island := np.bincount(islands[ink.shapes == shape]).argmax()) in largest:
            labels[shape] = first + largest.index(island)
    return True


def _nearest(among: Complexes, points: Complexes) -> Ints:
    return KDTree(to_pairs(among)).query(to_pairs(points))[1]


def _costs(
    ink: Ink, shapes: int, bodies: _Bodies, first: int, footage: Footage, tones: Floats
) -> tuple[Floats, Floats]:
    """[shapes, B] twice: the share of each shape's ink that is not where each body would carry it,
    and its mean distance from there, as a share of the farthest match.
    """
    count = bodies.factors.shape[1]
    missed, distances, judged = np.zeros((3, shapes, count))
    last = len(footage.frames) - 1
    for number in np.unique(np.linspace(last, 0, _JUDGED_FRAMES, endpoint=False).round()).astype(
        int
    ):
        frame, colours = footage.frames[number], ink.colours @ tones[number]
        for body in range(first, count):
            points = bodies.factors[number, body] * ink.places + bodies.shifts[number, body]
            pixels = flat_pixels(points, frame.seen.shape)
            is_seen = (pixels >= 0) & frame.seen.flat[pixels]
            found, gaps = kernels.nearest_pixels(
                points, colours, frame.soft, frame.is_inked, MATCHED
            )
            missed[:, body] += np.bincount(ink.shapes, is_seen & (found < 0), shapes)
            distances[:, body] += np.bincount(ink.shapes, is_seen * gaps / MATCHED, shapes)
            judged[:, body] += np.bincount(ink.shapes, is_seen, shapes)
    has_ink = np.isin(np.arange(shapes), ink.shapes)
    means = np.where(judged > 0, [missed, distances] / np.maximum(judged, 1), has_ink[:, None])
    return means[0], means[1]


def _smooth_labels(labels: Ints, ink: Ink, distances: Floats) -> None:
    """Each shape joins the body that suits it and its neighbours best: iterated conditional modes.

    A short stroke within dense ink matches under almost any motion.
    """
    pairs = KDTree(to_pairs(ink.places)).query_pairs(_TOUCHING, output_type="ndarray")
    first, second = ink.shapes[np.vstack([pairs, pairs[:, ::-1]])].T
    first, second, shapes = first[first != second], second[first != second], np.unique(ink.shapes)
    is_used = np.isin(np.arange(distances.shape[1]), labels[shapes])
    for _ in range(_SMOOTHING_PASSES):
        votes = np.zeros(distances.shape)
        np.add.at(votes, (first, labels[second]), 1)
        votes[shapes, labels[shapes]] += 1
        costs = distances - _NEIGHBOURS_SAY * votes / np.maximum(
            votes.sum(axis=1, keepdims=True), 1
        )
        labels[shapes] = np.where(is_used & (votes > 0), costs, np.inf).argmin(axis=1)[shapes]


def _agrees(bodies: _Bodies, body: int, points: Complexes, motion: Complexes) -> bool:
    apart = abs(bodies.moved(body, points) - motion[:, :1] * points - motion[:, 1:]).mean(axis=1)
    return bool(apart[bodies.found[:, body]].max(initial=0) < _STEADY)


def _scenery(rigid: dict[int, Complexes], bodies: _Bodies, has_actors: bool) -> int | None:
    """The body whose motion is the camera's: with all that moves like it, it spans the stage."""
    motions = np.stack([bodies.factors, bodies.shifts], axis=-1)

    def span(motion: Complexes) -> float:
        alike = [points for b, points in rigid.items() if _agrees(bodies, b, points, motion)]
        return float(np.ptp(to_pairs(np.concatenate(alike)), axis=0).max()) if alike else 0

    spans = {body: span(motions[:, body]) for body in rigid if bodies.found[:, body].all()}
    widest = max(spans, key=lambda body: (spans[body], len(rigid[body])), default=None)
    if widest is None or not has_actors or span(np.tile([1, 0], (len(motions), 1))) > 0:
        return None
    return widest if spans[widest] > _SCENERY_SPAN * PICTURE_SIDE else None


def _joined(members: dict[int, Ink], origins: Ints, bodies: _Bodies) -> list[list[int]]:
    """Bodies that lie near each other and never part are one figure."""
    numbers = list(members)
    links = np.zeros((len(numbers),) * 2, dtype=bool)
    partings = np.full(links.shape, np.inf)
    sizes = [np.ptp(to_pairs(own.places), axis=0).max() for own in members.values()]
    for (i, first), (j, second) in combinations(enumerate(numbers), 2):
        ours, theirs = members[first].places, members[second].places
        gaps = abs(theirs[_nearest(theirs, ours)] - ours)
        if gaps.min() > _NEAR:
            continue
        contacts = ours[gaps <= gaps.min() + _TOUCHING]
        apart = abs(bodies.moved(first, contacts) - bodies.moved(second, contacts))
        known = ~(bodies.lost[:, first] | bodies.lost[:, second])
        partings[i, j] = partings[j, i] = parting = apart[known].max(axis=0).min()
        was_one = origins[members[first].shapes[0]] == origins[members[second].shapes[0]]
        links[i, j] = parting < max(_PARTING, was_one * _LIMB_SWING * min(sizes[i], sizes[j]))
    for i, body in enumerate(numbers):
        # What cannot be followed as a rigid body is most likely a limb of its neighbour.
        if bodies.lost[:, body].mean() > 0.5 and np.isfinite(partings[i].min()):
            links[i] = links[:, i] = False
            links[i, partings[i].argmin()] = True
    count, figures = connected_components(links, directed=False)
    return [[numbers[i] for i in np.flatnonzero(figures == n)] for n in range(count)]


def _adopt_hidden_shapes(
    labels: Ints, is_loose: np.ndarray, ink: Ink, coarse: Animation, footage: Footage
) -> None:
    """A shape that shows no ink goes with the ink nearest to its first point."""
    hidden = np.flatnonzero(is_loose & ~np.isin(np.arange(len(labels)), ink.shapes))
    starts = coarse.layout.rest[coarse.layout.shape_start[hidden]]
    places = to_complex(starts) * pixels_per_unit(coarse.stage) - footage.corner
    nearest = _nearest(ink.places, places)
    is_near = abs(ink.places[nearest] - places) < _NEAR
    labels[hidden] = np.where(is_near, labels[ink.shapes[nearest]], -1)
