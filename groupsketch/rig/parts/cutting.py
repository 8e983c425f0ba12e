"""Dealing a figure's shapes out to its parts, and cutting those that several share.

A cut keeps the original cubics wherever it can, so a piece has hardly more points than its share.
"""

from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass, field
from itertools import pairwise

import numpy as np
import shapely
from scipy import ndimage

from groupsketch.core.curves.geometry import Floats, Ints, chain_of, cubic_spans, polyline_chain
from groupsketch.core.document.sketch import Fill, Stroke
from groupsketch.rig.parts.flesh import OVER_TRUNK_DEPTH, TRUNK
from groupsketch.rig.parts.picture import OPAQUE, Picture
from groupsketch.rig.parts.territories import Territories
from groupsketch.rig.plane import along_chain, to_complex, to_pairs
from groupsketch.rig.silhouette import Mask

# In cells. Pieces overlap, or a hairline would show between them. Each layer of paint reaches
# further than the one under it, whose colour would otherwise fringe the cut.
OVERLAP, STAGGER, MOST_LAYERS = 0.2, 0.14, 3
# In cells: a stroke that strays into another part for less than this is not cut there.
SHORTEST_RUN = 7
# As a multiple of a limb's radius: a stroke further from its bones stays whole, if it can.
SURELY_LIMB = 2
# A limb is drawn by shapes of its own if shapes that mostly show in it paint this much of it.
OWN_PAINT = 0.85
MOSTLY = 0.7
NO_PART = -1


@dataclass(eq=False)
class Piece:
    """What a part gets of a shape. One that the bake adds has no source."""

    source: int | None
    fill: Fill | None
    stroke: Stroke | None
    chains: list[Floats] = field(default_factory=list)
    closed: list[bool] = field(default_factory=list)


def area_piece(area: shapely.Geometry, fill: Fill) -> list[Piece]:
    """An area as a piece with straight sides, or nothing if it is empty."""
    chains = [polyline_chain(ring) for ring in _rings(area)]
    return [Piece(None, fill, None, chains, [True] * len(chains))] if chains else []


def peel_separate_limbs(picture: Picture, territories: Territories) -> Ints:
    """Each shape's limb, or -1, where limbs are drawn as filled shapes of their own.

    Those need no cutting, and what they cover is complete already. Their territories are made to
    match their shapes, and they take the side of the trunk that they are drawn on.
    """
    owner, parts, count = territories.owner, territories.parts, len(picture.shapes)
    limb_of = np.full(count, -1)
    if picture.is_line_art:
        return limb_of
    shown, painted = picture.top // 2, picture.painted
    visible = _tally(shown[painted], owner[painted], count, len(parts))
    starts = picture.lines.starts[np.searchsorted(picture.layout.contour_shape, np.arange(count))]
    unseen = np.flatnonzero(visible.sum(axis=1) == 0)
    visible[unseen, owner.flat[picture.grid.cell_at(picture.lines.points[starts[unseen]])]] = 1
    is_mostly = visible > MOSTLY * visible.sum(axis=1, keepdims=True)
    trunk = shapely.MultiPoint(picture.grid.point_at(np.flatnonzero(painted & (owner == TRUNK))))
    places, hull = picture.places, trunk.convex_hull
    sizes = np.bincount(picture.cover_shapes, minlength=count)
    middles = np.concatenate([part.samples[len(part.samples) // 2 :][:1] for part in parts])
    on_bones = picture.grid.cell_at(to_pairs(middles))
    sticks_out = ~shapely.contains_xy(hull, places.real, places.imag) & painted
    for number, part in enumerate(parts[1:], start=1):
        if visible[is_mostly[:, number], number].sum() <= OWN_PAINT * visible[:, number].sum():
            continue
        # An undercoat may show in one limb alone, and yet lie under the whole figure.
        gaps = along_chain(places.ravel(), part.samples)[1] / picture.grid.cell
        is_afar = (gaps > SURELY_LIMB * (part.radius + 1)) & (owner.ravel() != number)
        afar = np.bincount(picture.cover_shapes, is_afar[picture.cover_cells], count)
        own = is_mostly[:, number] & (afar <= (1 - OWN_PAINT) * sizes)
        under_others = np.isin(picture.cover_cells, on_bones[owner.flat[on_bones] != number])
        own[picture.cover_shapes[under_others]] = False
        is_underlaid = np.zeros(owner.size, dtype=bool)
        is_underlaid[picture.cover_cells[~own[picture.cover_shapes]]] = True
        free = (sticks_out & (owner == number)).ravel()
        is_own_paint = visible[own, number].sum() > OWN_PAINT * visible[:, number].sum()
        if is_own_paint and (is_underlaid & free).sum() <= (1 - MOSTLY) * free.sum():
            limb_of[own] = number
            part.depth = _drawn_depth(picture, own, part.depth)
    return limb_of


def _drawn_depth(picture: Picture, own: Mask, usual: float) -> float:
    """The side of the trunk on which these shapes are painted, if they overlap any other."""
    shapes = np.repeat(picture.layout.contour_shape, np.diff(picture.lines.starts))
    cells = picture.grid.cell_at(picture.lines.points[own[shapes]])
    others = np.full(picture.top.size, -1)
    is_other = ~own[picture.cover_shapes]
    np.maximum.at(others, picture.cover_cells[is_other], picture.cover_shapes[is_other])
    overlaps = others[cells] >= 0
    is_under = 2 * (others[cells] > shapes[own[shapes]]).sum() > overlaps.sum()
    if not overlaps.any() or is_under == (usual < 0):
        return usual
    return -OVER_TRUNK_DEPTH if is_under else OVER_TRUNK_DEPTH


def _tally(shapes: Ints, parts: Ints, shape_count: int, part_count: int) -> Ints:
    counts = np.bincount(shapes * part_count + parts, minlength=shape_count * part_count)
    return counts.reshape(shape_count, part_count)


class Cutter:
    """Deals the shapes that are not in `limb_of` out to the territories."""

    def __init__(self, picture: Picture, territories: Territories, limb_of: Ints) -> None:
        # The white with which a tracer fills a gap belongs to no part.
        is_dropped = territories.gaps & (not picture.is_line_art)
        owner = np.where(is_dropped, NO_PART, territories.owner)
        self._picture, self._owner, self._limb_of = picture, owner, limb_of
        self._stroked: dict[int, Mask] = defaultdict(lambda: np.zeros(owner.shape, dtype=bool))
        self._labels = territories.owner.flat[picture.grid.cell_at(picture.lines.points)]
        self._is_sure = np.ones(len(self._labels), dtype=bool)
        for number, part in enumerate(territories.parts):
            if part.chain and part.chain.kind in ("arm", "leg"):
                own = self._labels == number
                aside = along_chain(to_complex(picture.lines.points[own]), part.samples)[1]
                self._is_sure[own] = aside < SURELY_LIMB * (part.radius + 1) * picture.grid.cell
        near = np.ones((5, 5), dtype=bool)
        self._lowest = ndimage.minimum_filter(owner, footprint=near).ravel()
        self._highest = ndimage.maximum_filter(owner, footprint=near).ravel()
        self.regions = {
            int(part): picture.region(owner == part) for part in np.unique(owner[~is_dropped])
        }
        self._grown: dict[tuple[int, int], shapely.Geometry] = {}
        self._cubics = picture.layout.cubics
        self._cover_starts = np.searchsorted(picture.cover_shapes, range(len(picture.shapes) + 1))
        self._layers = np.zeros(owner.size, dtype=int)

    def pieces(self) -> Iterator[tuple[int, Piece]]:
        """Each piece with its part, in paint order."""
        picture, layout = self._picture, self._picture.layout
        cells = picture.grid.cell_at(picture.lines.points)
        for number, shape in enumerate(picture.shapes):
            contours = picture.contours_of(number)
            samples = slice(picture.lines.starts[contours[0]], picture.lines.starts[contours.stop])
            cover = picture.cover_cells[slice(*self._cover_starts[number : number + 2])]
            touched = np.concatenate([cells[samples], cover])
            part = int(self._limb_of[number])
            if part < 0 and self._lowest[touched].min() == self._highest[touched].max():
                part = int(self._lowest[touched[0]])
            if part >= 0:
                ends = layout.contour_start[contours.start : contours.stop + 1]
                chains = [layout.rest[first:last] for first, last in pairwise(ends)]
                closed = [contour.closed for contour in shape.contours]
                yield part, Piece(number, shape.fill, shape.stroke, chains, closed)
                continue
            if shape.fill:
                seam = touched[self._lowest[touched] != self._highest[touched]]
                layer = min(self._layers[seam].max(initial=0), MOST_LAYERS)
                self._layers[seam] = layer + 1
                yield from self._cut_fill(number, shape.fill, layer)
            if shape.stroke:
                yield from self._cut_stroke(number, shape.stroke)

    def ink_of(self, part: int) -> Mask:
        """The cells that show its paint, once its pieces have been cut."""
        return self._picture.painted & ((self._owner == part) | self._stroked[part])

    def _cut_fill(self, number: int, fill: Fill, layer: int) -> Iterator[tuple[int, Piece]]:
        """Each ring is cut alone and keeps its direction, so winding numbers stay as they were."""
        lines = self._picture.lines
        pieces: dict[int, Piece] = {}
        for contour in self._picture.contours_of(number):
            points, places = (x[lines.of_contour(contour)] for x in (lines.points, lines.places))
            if len(points) < 4:
                continue
            ring = shapely.Polygon(points)
            is_reversed = not ring.exterior.is_ccw
            if not ring.is_valid:
                steps = np.diff(points, axis=0, append=points[:1])
                is_reversed = (points[:, 0] * steps[:, 1] - points[:, 1] * steps[:, 0]).sum() < 0
                ring = shapely.make_valid(
                    ring, method="linework" if fill.rule == "evenodd" else "structure"
                )
            for part in self.regions:
                region = self._region(part, layer if fill.opacity > 0.99 else -1)
                if not region.intersects(ring):
                    continue
                piece = pieces.setdefault(part, Piece(number, fill, None))
                for cut in _rings(ring if region.contains(ring) else ring.intersection(region)):
                    piece.chains.append(
                        self._curved(cut[::-1] if is_reversed else cut, points, places)
                    )
                    piece.closed.append(True)
        yield from ((part, piece) for part, piece in pieces.items() if piece.chains)

    def _region(self, part: int, layer: int) -> shapely.Geometry:
        """Paint that shows through, at layer -1, would darken where it overlapped."""
        if (part, layer) not in self._grown:
            distance = (OVERLAP + STAGGER * layer) * self._picture.grid.cell * (layer >= 0)
            self._grown[part, layer] = self.regions[part].buffer(distance, join_style="mitre")
            shapely.prepare(self._grown[part, layer])
        return self._grown[part, layer]

    def _curved(self, ring: Floats, samples: Floats, places: Floats) -> Floats:
        """A cut ring as a chain: the original curve where it follows it, and else lines."""
        keys, wanted = samples @ [1, 1j], ring @ [1, 1j]
        order = np.argsort(keys, kind="stable")
        index = order[np.searchsorted(keys, wanted, sorter=order).clip(max=len(keys) - 1)]
        index[keys[index] != wanted] = -2
        first, last = index[:-1], index[1:].copy()
        if keys[0] == keys[-1]:
            last[(last == 0) & (first == len(keys) - 2)] = len(keys) - 1
        follows = (last == first + 1) & (first >= 0)
        cubic = np.where(follows, places[first].astype(int), -1)
        begins = np.flatnonzero(~follows | (np.diff(cubic, prepend=-1) != 0))
        ends = np.append(begins[1:], len(cubic))
        thirds = np.linspace(0, 1, 4)[:, None]
        cubics = ring[begins, None] * (1 - thirds) + ring[ends, None] * thirds
        curved = follows[begins]
        source = cubic[begins[curved]]
        cubics[curved] = cubic_spans(
            self._cubics[source],
            places[first[begins[curved]]] - source,
            places[last[ends[curved] - 1]] - source,
        )
        chain = chain_of(cubics)
        chain[-1] = chain[0]
        return chain

    def _cut_stroke(self, number: int, stroke: Stroke) -> Iterator[tuple[int, Piece]]:
        lines = self._picture.lines
        pieces: dict[int, Piece] = {}
        # It reaches as far as the fill that it lies on.
        spare = 1 if stroke.opacity > OPAQUE and not self._picture.is_line_art else 0
        for contour in self._picture.contours_of(number):
            places = lines.places[lines.of_contour(contour)]
            labels = self._labels[lines.of_contour(contour)]
            if len(sure := np.flatnonzero(self._is_sure[lines.of_contour(contour)])):
                nearest = np.interp(np.arange(len(labels)), sure, np.arange(len(sure))).round()
                labels = labels[sure[nearest.astype(int)]]
            runs = _runs(labels, SHORTEST_RUN if self._picture.is_line_art else 2)
            for part, start, stop in runs:
                first, last = (
                    places[max(start - spare, 0)],
                    places[min(stop + spare, len(places) - 1)],
                )
                source = np.arange(int(first), max(int(np.ceil(last)), int(first) + 1))
                spans = cubic_spans(
                    self._cubics[source], (first - source).clip(0, 1), (last - source).clip(0, 1)
                )
                piece = pieces.setdefault(part, Piece(number, None, stroke))
                piece.chains.append(chain_of(spans))
                points = lines.points[lines.of_contour(contour)][start:stop]
                self._stroked[part].flat[self._picture.grid.cell_at(points)] = True
                piece.closed.append(len(runs) == 1 and self._picture.layout.contour_closed[contour])
        yield from pieces.items()


def _runs(labels: Ints, shortest: int) -> list[list[int]]:
    """Runs of one label, as label, start and stop. Short ones go to their longer neighbour."""
    starts = np.flatnonzero(np.diff(labels, prepend=-1))
    runs = np.column_stack([labels[starts], starts, [*starts[1:], len(labels)]]).tolist()
    while len(runs) > 1:
        lengths = [stop - start for _, start, stop in runs]
        index = int(np.argmin(lengths))
        if lengths[index] >= shortest:
            break
        neighbours = [other for other in (index - 1, index + 1) if 0 <= other < len(runs)]
        label = runs[max(neighbours, key=lengths.__getitem__)][0]
        merged = [index, *(other for other in neighbours if runs[other][0] == label)]
        runs[min(merged) : max(merged) + 1] = [[label, runs[min(merged)][1], runs[max(merged)][2]]]
    return runs


def _rings(area: shapely.Geometry) -> list[Floats]:
    """The closed rings of its polygons, with each hole running against its shell."""
    islands = shapely.get_parts(shapely.get_parts(area))
    islands = islands[(shapely.get_type_id(islands) == 3) & ~shapely.is_empty(islands)]
    rings = shapely.get_rings(shapely.orient_polygons(islands))
    return [shapely.get_coordinates(ring) for ring in rings]
