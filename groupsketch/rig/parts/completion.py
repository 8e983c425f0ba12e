"""What the drawing does not show, and a moving figure needs.

A *matte* is the paper within a part, which hides what passes behind it. A *patch* is flesh that
another part covers: the trunk under an arm, or the top of a leg. An *edge* is the outline along a
cut. Patches and edges lie under the paint that hides them at rest. Lengths are in cells.
"""

import numpy as np
import shapely
from scipy import ndimage

from groupsketch.core.curves.geometry import Floats
from groupsketch.core.document.sketch import Fill
from groupsketch.rig.parts.binding import DEEPEST_ROOT
from groupsketch.rig.parts.cutting import Piece, area_piece
from groupsketch.rig.parts.flesh import TRUNK
from groupsketch.rig.parts.picture import BARE, SIMPLIFYING, Picture
from groupsketch.rig.parts.territories import Territories
from groupsketch.rig.plane import along_chain, to_pairs
from groupsketch.rig.silhouette import Mask, closed, dilated, opened

# How far a patch reaches under its own part's paint, and keeps within the figure's rim.
TUCK, RIM = 1.5, 0.6
SOCKET = 2.5  # times a limb's radius: how far from its bone it can join its parent
MOST_PATCH_COLOURS, LEAST_COLOUR_SHARE = 3, 0.2
SAME_COLOUR = 0.3  # as a distance between colours whose channels run from 0 to 1
COLOUR_DEPTH = 5  # how far into a part its colour is sampled
SMALLEST_AREA = 3


class Completer:
    def __init__(self, picture: Picture, territories: Territories, paper: str | None) -> None:
        self._paper = paper or BARE
        self._picture, self._territories = picture, territories
        self._cell = picture.grid.cell
        self._outline, self._flesh = territories.outline, territories.flesh
        self._width = self._outline.width if self._outline else 0
        self._within = picture.region(territories.inside).buffer(-RIM * self._cell, quad_segs=2)
        self._depths = np.array([part.depth for part in territories.parts])

    def matte(self, number: int, region: shapely.Geometry, ink_behind: Mask) -> list[Piece]:
        """It ends under the outline, and leaves alone the ink that is painted before it."""
        picture, territories = self._picture, self._territories
        bare = territories.inside & ~picture.painted & (territories.owner == number)
        if bare.sum() < SMALLEST_AREA**2:
            return []
        if not picture.is_line_art:
            area = picture.region(dilated(bare, 1.5) & ~ink_behind)
        else:
            area = region.buffer(self._cell / 2, quad_segs=1) - picture.region(
                dilated(ink_behind, 1)
            )
            inset = max(self._width / 2 - RIM, 0) * self._cell
            area &= self._within.buffer(-inset, quad_segs=2)
        return self._pieces(area & self._within, self._paper)

    def hidden(self, number: int) -> list[Piece]:
        """A part's edges and patches."""
        picture, territories = self._picture, self._territories
        own = territories.inside & (territories.owner == number)
        if not own.any():
            return []
        patch = self._trunk_patch(own) if number == TRUNK else self._limb_patch(number, own)
        own_area = picture.region(own)
        near_cut = dilated(territories.inside & ~own, 2 * self._width + 3)
        flesh = picture.region(opened(own & self._flesh, 1) & near_cut).union(patch)
        allowed = self._within - own_area.buffer(-TUCK * self._cell, quad_segs=2)
        pieces = []
        # The open outlines of line art stay open, but a leg that leaves its skirt needs lines.
        if self._outline and (not picture.is_line_art or self._is_covered(number, own)):
            edge = flesh.buffer(self._width * self._cell, quad_segs=3) & allowed
            edge -= flesh.buffer(-self._cell / 2, quad_segs=1)
            pieces += self._pieces(
                edge - own_area if picture.is_line_art else edge, _hex(self._outline.colour)
            )
        pieces += self._coloured(patch & allowed, own)
        return pieces

    def _is_covered(self, number: int, own: Mask) -> bool:
        """Whether a limb's first bone is hidden."""
        part = self._territories.parts[number]
        if part.chain is None or part.depth > 0:
            return False
        shown = along_chain(self._picture.places[own], part.chain.joints)[0].min()
        return bool(shown > DEEPEST_ROOT * abs(part.chain.joints[1] - part.chain.root))

    def _trunk_patch(self, own: Mask) -> shapely.Geometry:
        """The notches that limbs in front leave in it, and a round shoulder under each."""
        picture, territories = self._picture, self._territories
        trunk = territories.parts[TRUNK]
        in_front = territories.inside & (self._depths[territories.owner] > trunk.depth)
        body = own.copy()
        for limb in territories.parts[1:]:
            if limb.depth > trunk.depth and limb.parent == TRUNK:
                body |= abs(picture.places - limb.samples[0]) < limb.radius * self._cell
        body = closed(body & territories.inside, 1.5 * trunk.radius) & (own | in_front)
        body = ~dilated(~body, self._width) & dilated(in_front, TUCK + 1)
        return picture.region(body)

    def _limb_patch(self, number: int, own: Mask) -> shapely.Geometry:
        """From where it leaves its parent, along its bones to a round end about its root."""
        picture, territories = self._picture, self._territories
        limb = territories.parts[number]
        assert limb.chain is not None
        parent = territories.inside & (territories.owner == limb.parent)
        socket = picture.places[opened(own & self._flesh, 1) & dilated(parent, self._width + 2.5)]
        along, aside = along_chain(socket, limb.chain.joints)
        is_near = aside < SOCKET * limb.radius * self._cell
        if not is_near.any():
            return shapely.Polygon()
        # Further on, it only touches its parent.
        start = along[is_near].min()
        is_near &= along < start + 2 * limb.radius * self._cell
        radius = max(limb.radius - self._width - 0.5, 0.5) * self._cell
        lengths = np.append(0, abs(np.diff(limb.chain.joints)).cumsum())
        hidden = to_pairs(limb.chain.joints[lengths <= start])
        mouth = shapely.MultiPoint(to_pairs(socket[is_near]))
        bones = shapely.LineString([*hidden, hidden[-1]]).buffer(radius, quad_segs=4)
        last = shapely.Point(hidden[-1]).buffer(radius, quad_segs=4)
        area = bones.union(last.union(mouth).convex_hull)
        return area & self._within.buffer(-max(self._width - RIM, 0) * self._cell, quad_segs=2)

    def _coloured(self, area: shapely.Geometry, own: Mask) -> list[Piece]:
        """The area in the few commonest colours beside it, each nearest to where it is found."""
        picture = self._picture
        if area.is_empty or picture.is_line_art:
            return self._pieces(area, self._paper)
        cells = shapely.contains_xy(
            area.buffer(self._cell), picture.places.real, picture.places.imag
        )
        beside = own & dilated(cells, COLOUR_DEPTH)
        if (beside & self._flesh).sum() > LEAST_COLOUR_SHARE * beside.sum():
            beside &= self._flesh
        colours: list[Floats] = []
        left = beside.copy()
        while len(colours) < MOST_PATCH_COLOURS and left.sum() > LEAST_COLOUR_SHARE * beside.sum():
            colours.append(_commonest(picture.colours[left]))
            left &= np.linalg.norm(picture.colours - colours[-1], axis=-1) > SAME_COLOUR
        pieces = self._pieces(area, _hex(colours[0])) if colours else []
        if len(colours) > 1:
            kinds = np.linalg.norm(picture.colours[..., None, :] - colours, axis=-1).argmin(axis=-1)
            votes = [
                ndimage.gaussian_filter(1.0 * (beside & (kinds == n)), COLOUR_DEPTH)
                for n in range(len(colours))
            ]
            winner = np.argmax(votes, axis=0)
            for number, colour in enumerate(colours[1:], start=1):
                pieces += self._pieces(area & picture.region(winner == number), _hex(colour))
        return pieces

    def _pieces(self, area: shapely.Geometry, colour: str) -> list[Piece]:
        islands = shapely.get_parts(shapely.get_parts(area))
        islands = islands[shapely.area(islands) > SMALLEST_AREA * self._cell**2]
        simple = shapely.simplify(shapely.multipolygons(islands), SIMPLIFYING * self._cell)
        return area_piece(simple, Fill(colour=colour)) if len(islands) else []


def _commonest(colours: Floats) -> Floats:
    """The mean of the largest cluster."""
    some = colours[:: len(colours) // 200 + 1]
    alike = np.linalg.norm(some[:, None] - some, axis=-1) < SAME_COLOUR / 2
    return np.median(some[alike[alike.sum(axis=1).argmax()]], axis=0)


def _hex(colour: Floats) -> str:
    return "#" + np.rint(255 * colour).astype(np.uint8).tobytes().hex()
