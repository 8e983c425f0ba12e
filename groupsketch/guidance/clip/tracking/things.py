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
from groupsketch.core.curves.geometry import Floats, Ints, transform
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
_UNEXPLAINED, _EXPLAINED, _RIGID = 0.25, 0.12, 0.03
_NEIGHBOURS_SAY, _SMOOTHING_PASSES = 0.15, 3
_COLOUR_WEIGHT = 0.4  # a line that is redrawn darker or paler has not moved
_PARTING = 6.0  # pixels by which two bodies' nearest places must come apart
_LIMB_SWING = 0.5  # of the smaller's size, within which bodies that touch are one figure
# Shares of the stage's long side. A shape may be scenery if it is wide, or long and still.
_WIDE, _LONG = 0.5, 0.12
_SCENERY_SPAN, _MOST_DRIFT = 0.6, 0.3


@dataclass(frozen=True, eq=False)
class Things:
    moving: list[Ints]  # the loose shapes of each thing that moves
    bending: Ints  # shapes whose group or thing does not move as one rigid body
    camera: Complexes  # [K, 2]: at frame k, the scenery's z is at camera[k] @ (z, 1)


@dataclass(frozen=True, eq=False)
class _Bodies:
    """The rigid motions of B bodies, in the footage's pixels."""

    motions: Complexes  # [K, B, 2]: a factor and a shift
    found: np.ndarray  # [K, B]
    lost: np.ndarray  # [K, B] in sight, and yet not found
    tones: Floats  # [K, 3, 3] from the first frame's ink to each one's

    def moved(self, body: int, points: Complexes) -> Complexes:
        return self.motions[:, body, :1] * points + self.motions[:, body, 1:]


def find_things(
    ink: Ink, footage: Footage, coarse: Animation, tracks: Mapping[str, Track], times: Floats
) -> Generator[int, None, Things]:
    """It yields 0 now and then. Groups that exist are never split."""
    groups = list(dict.fromkeys(filter(None, coarse.shape_groups)))
    labels = np.array([groups.index(g) if g else len(groups) for g in coarse.shape_groups])
    is_loose, core = labels == len(groups), ink[ink.is_core]
    loose = core[is_loose[core.shapes]]
    _label_islands(labels, loose, len(groups), footage, enclosing=True)
    origins = labels.copy()
    _set_scenery_apart(labels, loose, footage)
    planned = [coarse.between(tracks[group].matrix, times) for group in groups]
    for attempt in range(_ROUNDS):
        bodies = yield from _rigid_motions(ink, labels, planned, footage, coarse)
        misses, distances = _costs(core, len(labels), bodies, footage)
        is_missed = is_loose & (misses[np.arange(len(labels)), labels] > _UNEXPLAINED)
        misses_if_moved = np.where(np.arange(misses.shape[1]) < len(groups), 1, misses)
        switches = is_missed & (misses_if_moved.min(axis=1) < _EXPLAINED)
        labels[switches] = misses_if_moved.argmin(axis=1)[switches]
        unexplained = (is_missed & ~switches)[loose.shapes]
        # A body that nothing explains has no part to split off.
        unexplained &= np.isin(labels[loose.shapes], labels[loose.shapes[~unexplained]])
        is_last = attempt == _ROUNDS - 1
        if is_last or not _label_islands(labels, loose[unexplained], misses.shape[1], footage):
            break
    _smooth_labels(labels, loose, distances)

    members = {body: core[labels[core.shapes] == body] for body in np.unique(labels[core.shapes])}
    motions = np.concatenate([bodies.motions, _unmoving(bodies.tones).motions], axis=1)
    misses = np.hstack([misses, _costs(core, len(labels), _unmoving(bodies.tones), footage)[0]])
    # For each body, the motions that explain it. The last is stillness.
    fits = {body: misses[own.shapes].mean(axis=0) < _RIGID for body, own in members.items()}
    is_keyed = [np.ptp(matrices, axis=0).any() for matrices in planned]
    unkeyed = {b: own for b, own in members.items() if b >= len(groups) or not is_keyed[b]}
    scenery = _scenery(unkeyed, fits, distances, bodies)
    camera, still = motions[:, scenery], [body for body in members if fits[body][scenery]]
    figures = _joined({b: own for b, own in members.items() if b >= len(groups)}, origins, bodies)
    figures = [figure for figure in figures if not set(figure) <= set(still)]
    if figures:
        _adopt_hidden_shapes(labels, is_loose, loose, coarse, footage)
    bending = [*(b for b in members if not fits[b][b]), *(f[0] for f in figures if len(f) > 1)]
    on_stage = camera[:, 1] + footage.corner * (1 - camera[:, 0])
    return Things(
        [np.flatnonzero(np.isin(labels, figure)) for figure in figures],
        np.flatnonzero(np.isin(labels, bending)),
        np.column_stack([camera[:, 0], on_stage]),
    )


def _rigid_motions(
    ink: Ink, labels: Ints, planned: list[Floats], footage: Footage, coarse: Animation
) -> Generator[int, None, _Bodies]:
    """The first bodies are groups, each with its `planned` matrices [K, 3, 3]."""
    template = Template.rigid(ink, labels[ink.shapes], labels.max() + 1)
    prior, scale = np.tile(template.rest, (len(footage.frames), 1)), pixels_per_unit(coarse.stage)
    for body, matrices in enumerate(planned):
        own = template.things == body
        drawn = to_pairs(template.rest[own] + footage.corner) / scale
        prior[:, own] = to_complex(transform(matrices, drawn)) * scale - footage.corner
    for followed in track(template, footage, prior, bends=False):  # noqa: B007
        yield 0
    rest, places = template.rest.reshape(-1, 3), followed.places.reshape(len(prior), -1, 3)
    motions = np.stack(similarity(rest, places, np.ones(3)), axis=-1)
    return _Bodies(motions, followed.found, followed.lost, followed.tones)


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


def _set_scenery_apart(labels: Ints, ink: Ink, footage: Footage) -> None:
    """A ground line matches itself as it slides, so it would go along with what travels on it."""
    misses = _costs(
        ink, len(labels), _unmoving(np.tile(np.eye(3), (len(footage.frames), 1, 1))), footage
    )[0][:, 0]
    sizes = np.zeros(len(labels))
    for shape in np.unique(ink.shapes):
        sizes[shape] = _size(ink.places[ink.shapes == shape])
    is_scenery = (sizes > _WIDE * PICTURE_SIDE) | (sizes > _LONG * PICTURE_SIDE) & (misses < _RIGID)
    is_scenery &= np.isin(labels, labels[~is_scenery & (misses > _UNEXPLAINED)])
    _label_islands(labels, ink[is_scenery[ink.shapes]], labels.max() + 1, footage)


def _nearest(among: Complexes, points: Complexes) -> Ints:
    return KDTree(to_pairs(among)).query(to_pairs(points))[1]


def _costs(ink: Ink, shapes: int, bodies: _Bodies, footage: Footage) -> tuple[Floats, Floats]:
    """[shapes, B] twice: the share of each shape's ink that is not where each body would carry it,
    and its mean distance from there, as a share of the farthest match.
    """
    missed, distances, judged = np.zeros((3, shapes, bodies.motions.shape[1]))
    last = len(footage.frames) - 1
    for number in np.unique(np.linspace(last, 0, _JUDGED_FRAMES, endpoint=False).round()).astype(
        int
    ):
        frame, colours = footage.frames[number], _COLOUR_WEIGHT * ink.colours @ bodies.tones[number]
        picture = _COLOUR_WEIGHT * frame.soft
        for body, (factor, shift) in enumerate(bodies.motions[number]):
            points = factor * ink.places + shift
            pixels = flat_pixels(points, frame.seen.shape)
            is_seen = (pixels >= 0) & frame.seen.flat[pixels]
            found, gaps = kernels.nearest_pixels(points, colours, picture, frame.is_inked, MATCHED)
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
    if not len(ink.places):
        return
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


def _unmoving(tones: Floats) -> _Bodies:
    always = np.ones((len(tones), 1), dtype=bool)
    return _Bodies(np.tile([1 + 0j, 0], (len(tones), 1, 1)), always, ~always, tones)


def _scenery(
    unkeyed: dict[int, Ink], fits: dict[int, np.ndarray], distances: Floats, bodies: _Bodies
) -> int:
    """The body whose motion is the camera's, or -1 if the camera is still.

    That motion explains scenery across the stage and all that stillness does, but not everything.
    """
    candidates = []
    still = {body for body in unkeyed if fits[body][-1]}
    for body, own in unkeyed.items():
        alike = {other for other in unkeyed if fits[other][body]}
        if body not in alike - still or not still <= alike or len(alike) == len(fits):
            continue
        places, shapes = map(
            np.concatenate,
            zip(*((unkeyed[b].places, unkeyed[b].shapes) for b in alike), strict=True),
        )
        drift = abs(bodies.moved(body, own.places) - own.places).mean(axis=1).max()
        is_steady = bodies.found[:, body].all() and drift < _MOST_DRIFT * PICTURE_SIDE
        if is_steady and _size(places) > _SCENERY_SPAN * PICTURE_SIDE:
            candidates.append((-len(places), distances[shapes, body].mean(), body))
    return min(candidates)[-1] if candidates else -1


def _size(points: Complexes) -> float:
    return float(np.ptp(to_pairs(points), axis=0).max())


def _joined(members: dict[int, Ink], origins: Ints, bodies: _Bodies) -> list[list[int]]:
    """Bodies that lie near each other and never part are one figure."""
    numbers = list(members)
    links = np.zeros((len(numbers),) * 2, dtype=bool)
    partings = np.full(links.shape, np.inf)
    sizes = [_size(own.places) for own in members.values()]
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
