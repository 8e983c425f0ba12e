"""Triangles over each figure and each of its parts, in which neighbours and rigidity are measured.

No triangle that holds anything together spans the paper between two legs. Points are complex
numbers, in pixels.
"""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import compress, pairwise, permutations
from typing import Self

import numpy as np
import shapely
from scipy import ndimage
from skimage.measure import find_contours

from groupsketch.core.animation import Animation
from groupsketch.core.curves.geometry import Floats, Ints, sample_cubics
from groupsketch.core.document.groups import Group
from groupsketch.core.document.refinement import DisplacementField
from groupsketch.guidance.picture import PICTURE_SIDE, pixels_per_unit, stencil
from groupsketch.motion.displacement import (
    barycentric,
    blended,
    field_numbers,
    group_axes,
    stage_offsets,
    triangulation,
)
from groupsketch.motion.hierarchy import Track
from groupsketch.rig.bones import Bones
from groupsketch.rig.plane import Complexes, to_complex, to_pairs

Owner = tuple[str | None, str | None]  # a group and its part

_SPACING = 7.0  # pixels between vertices, at the finest
_MOST_CELLS = 3_000  # of that size in the parts' bounds, beyond which the spacing grows
# As shares of the spacing:
_RASTER_CELL = 1 / 14
_MARGIN = 0.15  # of paper round the ink
_OUTLINE_ERROR = 0.1
_OPEN_OUTLINE = 0.55  # line art's outlines are closed across gaps of twice this
_INNER_SPACING, _INNER_CLEARANCE = 1.4, 0.7
# Stiffness, where ink has 1: of enclosed paper far from any ink, and between islands of ink.
_HOLLOW, _BRIDGE = 0.3, 0.05
# Two parts are joined within this share of a limb's length from its root, and only touch elsewhere.
_JOINT_RADIUS = 0.2
_CREVICE_STEP = 5  # cells
_NEIGHBOURS = 6
_FLATTEST = 0.25  # a group that is scaled down further, as in a flip, counts as scaled to this


@dataclass(frozen=True, eq=False)
class Patch:
    """The triangles of one part. All its ink lies within them."""

    owner: Owner
    shapes: Ints  # of the animation
    drawn: Floats  # [V, 2] its vertices in stage units, exactly as a field stores them
    triangles: Ints  # [T, 3]
    stiffness: Floats  # [T]


@dataclass(frozen=True, eq=False)
class Ties:
    """Where two parts of a figure overlap as drawn: `weights` sum to nothing while they stay so."""

    index: Ints  # [N, 4] a vertex of one part, and a triangle of the other
    weights: Floats  # [N, 4]
    is_joint: np.ndarray  # [N]


@dataclass(frozen=True, eq=False)
class Mesh:
    patches: list[Patch]
    scale: float  # pixels for each stage unit
    groups: Mapping[str, Group]

    @classmethod
    def of(
        cls,
        animation: Animation,
        groups: Sequence[Group],
        meshed: Sequence[str | None],
        pins: Mapping[Owner, Floats] | None = None,
    ) -> Self:
        """For each part of the `meshed` groups. `pins` are points [N, 2] that become vertices."""
        members: dict[Owner, list[int]] = {}
        for number, owner in enumerate(animation.shape_owners):
            if owner[0] in meshed:
                members.setdefault(owner, []).append(number)
        scale, layout = pixels_per_unit(animation.stage), animation.layout
        curves = {
            owner: sample_cubics(layout.cubics[np.isin(layout.cubic_shape, shapes)], 7)
            for owner, shapes in members.items()
        }
        sizes = scale * np.array([np.ptp(each, axis=(0, 1)) for each in curves.values()])
        spacing = max(_SPACING, np.sqrt(sizes.prod(axis=1).sum() / _MOST_CELLS))
        patches = [
            _patch(
                animation,
                owner,
                np.array(shapes),
                curves[owner].reshape(-1, 2),
                (pins or {}).get(owner, np.zeros((0, 2))),
                max(spacing, _SPACING * size.max() / (2 * PICTURE_SIDE)),
            )
            for (owner, shapes), size in zip(members.items(), sizes, strict=True)
        ]
        return cls(patches, scale, {group.id: group for group in groups})

    @cached_property
    def spans(self) -> list[slice]:
        """Each patch's vertices."""
        ends = np.cumsum([len(patch.drawn) for patch in self.patches]).tolist()
        return list(map(slice, [0, *ends], ends))

    @cached_property
    def rest(self) -> Complexes:
        return to_complex(np.concatenate([patch.drawn for patch in self.patches])) * self.scale

    @cached_property
    def triangles(self) -> Ints:
        pairs = zip(self.patches, self.spans, strict=True)
        return np.concatenate([patch.triangles + span.start for patch, span in pairs])

    @cached_property
    def stiffness(self) -> Floats:
        return np.concatenate([patch.stiffness for patch in self.patches])

    def per_vertex(self, values: Sequence[object]) -> np.ndarray:
        """From a value for each patch."""
        return np.repeat(np.array(values), [len(patch.drawn) for patch in self.patches], axis=0)

    def bind(self, patch: int, points: Floats) -> tuple[Ints, Floats]:
        """Vertices and weights [N, 3] for points [N, 2] of the drawing, as playback finds them."""
        index, weights = barycentric(self.patches[patch].drawn, points)
        return index + self.spans[patch].start, weights

    def posed(self, coarse: Animation, tracks: Mapping[str, Track], times: Floats) -> Complexes:
        """[T, V]: where the coarse animation has the vertices, at these frame numbers."""
        places = [
            np.tile(patch.drawn, (len(times), 1, 1))
            if (group := patch.owner[0]) is None
            else coarse.between(tracks[group].move(patch.drawn, patch.owner[1]), times)
            for patch in self.patches
        ]
        return to_complex(np.concatenate(places, axis=1)) * self.scale

    def carried(self, patch: int, moves: Complexes, drawn: Complexes) -> Complexes:
        """[K, N]: points of the drawing, even off the ink, when the vertices move by [K, V].

        Each goes by the turn and shift that best fits the vertices round it.
        """
        vertices = to_complex(self.patches[patch].drawn)
        around = vertices - drawn[:, None]
        nearest = np.sort(abs(around), axis=1)[:, :_NEIGHBOURS, None][:, -1]
        weights = np.exp(-2 * abs(around / nearest) ** 2)
        places = vertices + moves[:, None, self.spans[patch]]
        return similarity(around, places, weights)[1]

    def axes(self, coarse: Animation, tracks: Mapping[str, Track], times: Floats) -> Floats:
        """[T, V, 2, 2]: the linear part of each vertex's group's motion."""
        groups = (tracks.get(patch.owner[0] or "") for patch in self.patches)
        return self.per_vertex([group_axes(each, coarse, times) for each in groups]).swapaxes(0, 1)

    def offsets_of(
        self,
        fields: Sequence[DisplacementField],
        coarse: Animation,
        tracks: Mapping[str, Track],
        times: Floats,
    ) -> Floats:
        """[T, V, 2] along the groups' axes: what these fields do to the vertices."""
        offsets = np.zeros((len(times), len(self.rest), 2))
        numbers = field_numbers(fields, [patch.owner for patch in self.patches])
        for patch, span, number in zip(self.patches, self.spans, numbers, strict=True):
            if number >= 0:
                stored = stage_offsets(fields[number], coarse, tracks, times)
                offsets[:, span] = blended(fields[number], stored, patch.drawn) * self.scale
        return to_pairs(self.in_group_axes(to_complex(offsets), coarse, tracks, times))

    def in_group_axes(
        self, offsets: Complexes, coarse: Animation, tracks: Mapping[str, Track], times: Floats
    ) -> Complexes:
        """Offsets [T, V] on the stage, as each one's group would have to store them."""
        parts = []
        for patch, span in zip(self.patches, self.spans, strict=True):
            left, sizes, right = np.linalg.svd(
                group_axes(tracks.get(patch.owner[0] or ""), coarse, times)
            )
            undo = left / np.maximum(sizes, _FLATTEST)[:, None] @ right
            parts.append(to_complex(to_pairs(offsets[:, span]) @ undo))
        return np.concatenate(parts, axis=1)

    def fields(self, offsets: Complexes) -> list[DisplacementField]:
        """From offsets [samples, V] in group axes, for every part of each group that has any."""
        moves = [offsets[:, span].any() for span in self.spans]
        moving = {patch.owner[0] for patch in compress(self.patches, moves)}
        return [
            DisplacementField.of(
                patch.drawn,
                to_pairs(offsets[:, span]) / self.scale,
                PICTURE_SIDE / self.scale,
                group=patch.owner[0],
                part=patch.owner[1],
            )
            for patch, span in zip(self.patches, self.spans, strict=True)
            if patch.owner[0] in moving
        ]

    @cached_property
    def ties(self) -> Ties:
        index, weights, is_joint = [np.zeros((0, 4), int)], [np.zeros((0, 4))], [np.zeros(0, bool)]
        parts: dict[str | None, list[int]] = {}
        for number, patch in enumerate(self.patches):
            parts.setdefault(patch.owner[0], []).append(number)
        for first, second in (pair for own in parts.values() for pair in permutations(own, 2)):
            drawn, other = self.patches[first].drawn, self.patches[second]
            corners, shares = barycentric(other.drawn, drawn)
            solid = {frozenset(triangle) for triangle in other.triangles.tolist()}
            inside = np.flatnonzero([frozenset(row) in solid for row in corners.tolist()])
            own, corners = inside + self.spans[first].start, corners + self.spans[second].start
            index.append(np.column_stack([own, corners[inside]]))
            weights.append(np.column_stack([-np.ones(len(inside)), shares[inside]]))
            is_joint.append(self._at_joint(drawn[inside], first, second))
        return Ties(np.concatenate(index), np.concatenate(weights), np.concatenate(is_joint))

    def _at_joint(self, points: Floats, first: int, second: int) -> np.ndarray:
        (group, part), (_, other) = self.patches[first].owner, self.patches[second].owner
        chains = Bones.of(self.groups[group or ""]).chains
        at_joint = np.zeros(len(points), dtype=bool)
        for limb, parent in ((part, other), (other, part)):
            if chain := chains.get(limb or ""):
                grown_from = (c.id for c in chains.values() if c.first <= chain.parent <= c.last)
                if next(grown_from, None) == parent and len(points):
                    distance = abs(to_complex(points) - chain.root)
                    at_joint |= distance <= distance.min() + _JOINT_RADIUS * chain.length
        return at_joint


def _patch(
    animation: Animation, owner: Owner, shapes: Ints, curves: Floats, pins: Floats, spacing: float
) -> Patch:
    scale, cell = pixels_per_unit(animation.stage), spacing * _RASTER_CELL
    painted = [animation.shapes[shape] for shape in shapes]
    widest = max(shape.stroke.width if shape.stroke else 0 for shape in painted) * scale
    border = min(widest, PICTURE_SIDE) / 2 + spacing
    low, high = curves.min(axis=0) * scale - border, curves.max(axis=0) * scale + border
    ink = stencil(animation, shapes, complex(*low), np.ceil((high - low) / cell).astype(int), cell)
    from_ink, nearest = ndimage.distance_transform_edt(ink < 0, return_indices=True)
    from_ink *= _RASTER_CELL
    if sum(shape.fill is None for shape in painted) > len(painted) / 2:
        body = ndimage.binary_fill_holes(from_ink <= _MARGIN + _OPEN_OUTLINE)
        figure = (ndimage.distance_transform_edt(body) * _RASTER_CELL > _OPEN_OUTLINE) | (
            from_ink <= _MARGIN
        )
        figure, crevices = ndimage.binary_fill_holes(figure), np.zeros_like(body)
    else:
        crevices = (
            _medial_axis(nearest) & (from_ink < 2 * _MARGIN) & ~ndimage.binary_fill_holes(ink >= 0)
        )
        figure = ndimage.binary_fill_holes(ink >= 0) | (from_ink <= _MARGIN) & ~crevices
    is_deep = ndimage.distance_transform_edt(figure) * _RASTER_CELL > _INNER_CLEARANCE
    cells = np.vstack([_outline(figure, crevices), _inner_points(is_deep)])
    drawn = np.vstack([pins, ((cells + 0.5) * cell + low) / scale]).astype(np.float32).astype(float)
    delaunay = triangulation(drawn)
    has_ink = np.isin(np.arange(len(delaunay.simplices)), delaunay.find_simplex(curves))
    is_real = (delaunay.simplices < len(drawn)).all(axis=1)
    triangles = delaunay.simplices[is_real]

    def under(values: np.ndarray, points: Floats) -> np.ndarray:
        columns, rows = ((points * scale - low) / cell).astype(int).T
        return values[rows, columns]

    centres = drawn[triangles].mean(axis=1)
    near_edges = (
        4 * drawn[triangles] + 4 * drawn[np.roll(triangles, 1, axis=1)] + centres[:, None]
    ) / 9
    is_inside = under(figure, near_edges).all(axis=0) | has_ink[is_real]
    islands = under(ndimage.label(ndimage.binary_dilation(figure, iterations=2))[0], drawn)
    is_bridge = np.ptp(islands[triangles], axis=1) > 0
    longest = abs(np.diff(to_complex(drawn)[triangles[:, [0, 1, 2, 0]]])).max(axis=1) * scale
    for stray in np.setdiff1d(triangles, triangles[is_inside]):
        is_bridge[np.where((triangles == stray).any(axis=1), longest, np.inf).argmin()] = True
    solid = np.where(under(from_ink, centres) < 1, 1, _HOLLOW)
    stiffness = np.where(
        is_inside, solid, _BRIDGE * is_bridge * np.minimum(2 * spacing / longest, 1) ** 2
    )
    return Patch(owner, shapes, drawn, triangles[stiffness > 0], stiffness[stiffness > 0])


def _medial_axis(nearest: Ints) -> np.ndarray:
    """The cells of paper with ink on opposite sides, from each cell's nearest ink [2, H, W]."""
    towards = nearest - np.indices(nearest.shape[1:])
    return np.any(
        [(towards * np.roll(towards, 1, axis=axis)).sum(axis=0) < 0 for axis in (1, 2)], axis=0
    )


def _outline(figure: np.ndarray, crevices: np.ndarray) -> Floats:
    """[N, 2] cells along its edges: at every corner, and closely on both sides of a crevice."""
    rings, is_narrow = [], ndimage.maximum_filter(crevices, 5)
    for ring in find_contours(figure, 0.5):
        rows, columns = ring.round().astype(int).T
        is_kept = is_narrow[rows, columns] & (np.arange(len(ring)) % _CREVICE_STEP == 0)
        ends = np.union1d([0, len(ring) - 1], np.flatnonzero(is_kept))
        for first, last in pairwise(ends):
            simple = shapely.LineString(ring[first : last + 1, ::-1]).simplify(
                _OUTLINE_ERROR / _RASTER_CELL
            )
            rings.append(shapely.get_coordinates(simple.segmentize(1 / _RASTER_CELL))[:-1])
    return np.concatenate(rings)


def _inner_points(is_deep: np.ndarray) -> Floats:
    """[N, 2] cells of a triangular lattice."""
    step = round(_INNER_SPACING / _RASTER_CELL)
    lattice = np.zeros_like(is_deep)
    lattice[:: 2 * step, ::step] = lattice[step :: 2 * step, step // 2 :: step] = True
    return np.argwhere(lattice & is_deep)[:, ::-1].astype(float)


def jacobians(rest: Complexes, triangles: Ints) -> tuple[Complexes, Complexes, Floats]:
    """Each triangle's map as w = a z + b conj(z): its corners' weights [T, 3] in a and in b.

    So a is its turn and scale, b its shear, and |a|^2 - |b|^2 its change of area. Last comes its
    area [T], cut down for a sliver, whose strain says little.
    """
    corners = rest[triangles]
    opposite = np.roll(corners, -2, axis=1) - np.roll(corners, -1, axis=1)
    area = (opposite[:, 0].conj() * opposite[:, 1]).imag / 2
    area = np.where(abs(area) < 1e-9, 1e-9, area)
    shear = 1j * opposite / (4 * area[:, None])
    fatness = 12 * abs(area) / (abs(opposite) ** 2).sum(axis=1)
    return shear.conj(), shear, abs(area) * np.minimum(fatness, 1)


def similarity(rest: Complexes, places: Complexes, weights: Floats) -> tuple[Complexes, Complexes]:
    """The factors and shifts [...] that best take points [..., N] to `places`, by least squares."""
    shares = weights / weights.sum(axis=-1, keepdims=True)
    start, end = (shares * rest).sum(axis=-1), (shares * places).sum(axis=-1)
    around = rest - start[..., None]
    factors = (shares * around.conj() * places).sum(axis=-1) / (shares * abs(around) ** 2).sum(-1)
    return factors, end - factors * start


def adjacent_triangles(triangles: Ints) -> Ints:
    """[N, 2]: the pairs that share an edge."""
    edges = np.sort(np.stack([triangles, np.roll(triangles, 1, axis=1)], axis=-1)).reshape(-1, 2)
    order = np.lexsort(edges.T)
    shared = np.flatnonzero((np.diff(edges[order], axis=0) == 0).all(axis=1))
    return np.column_stack([order[shared], order[shared + 1]]) // 3
