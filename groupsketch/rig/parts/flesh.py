"""How thick a figure is around its bones. Lengths are in cells."""

from dataclasses import dataclass

import numpy as np
from scipy import ndimage
from skimage.graph import route_through_array

from groupsketch.core.curves.geometry import Floats, Ints
from groupsketch.rig.bones import CHEST, Chain
from groupsketch.rig.parts.picture import Picture
from groupsketch.rig.plane import Complexes, to_pairs, unit
from groupsketch.rig.silhouette import Mask

TRUNK = 0  # its number among the parts
SAMPLES = 24  # along each chain
GAP_COST = 12  # of a step outside the figure, in steps inside it
# As shares of a limb's length: how thick it can be, where the silhouette does not tell.
WIDEST = {"arm": 0.16, "leg": 0.22, "tail": 0.3, "head": np.inf}
# As a multiple of its usual radius: where a limb is thicker, it lies on something else.
SWELLING = 1.4
CLEAR_CONTRAST = 0.27  # in one of a colour's channels
# From back to front. A far limb goes behind all of these.
DEPTHS = {"tail": -2, "leg": -1, "head": 1, "wing": 2, "limb": 2, "arm": 3}
FAR_DEPTH, OVER_TRUNK_DEPTH = -3, 0.5


@dataclass(eq=False)
class Part:
    chain: Chain | None  # None: the trunk
    samples: Complexes  # along its bones, in the drawing
    radii: Floats  # of its flesh at each sample
    radius: float  # its usual one
    depth: float  # higher is nearer to the viewer
    parent: int = TRUNK

    def is_stubby(self, cell: float) -> bool:
        """A head with no neck, as an owl's is, and so thicker than its bones are long."""
        chain = self.chain
        return chain is not None and chain.kind == "head" and chain.length < self.radius * cell


def samples_along(joints: Complexes) -> Complexes:
    lengths = np.append(0, abs(np.diff(joints)).cumsum())
    return np.interp(np.linspace(0, lengths[-1], SAMPLES), lengths, joints)


class Flesh:
    """How thick the figure is around its bones."""

    def __init__(self, picture: Picture, inside: Mask) -> None:
        self.picture, self.inside, self.cell = picture, inside, picture.grid.cell
        self.thickness: Floats = ndimage.distance_transform_edt(inside)
        self.outline = outline = picture.outline(self.thickness)
        self.unlined = inside & ~picture.coloured_like(outline.colour) if outline else inside
        # A bone seldom runs exactly down the middle.
        self._widest_nearby = ndimage.maximum_filter(self.thickness, 3)
        nearest = ndimage.distance_transform_edt(~inside, return_indices=True)[1]
        self._nearest_inside = np.ravel_multi_index(tuple(nearest), inside.shape).ravel()

    def cells(self, points: Complexes) -> Ints:
        """The nearest cells within the figure."""
        return self._nearest_inside[self.picture.grid.cell_at(to_pairs(points))]

    def trunk(self, spine: Complexes) -> Part:
        radii = self.thickness.flat[self.cells(spine)]
        return Part(None, spine, radii, float(np.median(radii)), depth=0)

    def bulk(self, limbs: list[Part]) -> Part:
        """With no spine, the trunk is what lies behind the roots, and the thickest of the rest."""
        free = self.inside.copy()
        for limb in limbs:
            free &= ~self.discs(limb.samples, 2 * limb.radii + 1)
        least = max(
            SWELLING * max(x.radius for x in limbs) + 1, self.thickness[free].max(initial=0) / 2
        )
        thick = np.flatnonzero(free & (self.thickness > least))
        places = self.picture.places.flat[thick[:: len(thick) // SAMPLES + 1]]
        behind = [
            limb.samples[0] - unit(limb.samples[3] - limb.samples[0]) * limb.radius * self.cell
            for limb in limbs
            if limb.chain and limb.chain.parent <= CHEST
        ]
        return self.trunk(np.concatenate([places, behind]))

    def limb(self, chain: Chain) -> Part:
        samples = samples_along(chain.joints)
        gaps = abs(self.picture.places.flat[self.cells(samples)] - samples) / self.cell
        if chain.attachment == "free" and gaps.max() > 1:
            # Its few joints cut a corner, so follow the middle of its flesh instead.
            ends = np.transpose(np.unravel_index(self.cells(samples[[0, -1]]), self.inside.shape))
            costs = np.where(self.inside, 1 + 4 / (self.thickness + 1), GAP_COST)
            way = np.array(route_through_array(costs, *ends)[0])
            samples = samples_along(self.picture.places[way[:, 0], way[:, 1]])
        radii = self._widest_nearby.flat[self.cells(samples)]
        usual = float(np.quantile(radii[SAMPLES // 3 : -SAMPLES // 8], 0.4))
        usual = max(min(usual, WIDEST.get(chain.kind, 1) * chain.length / self.cell), 1)
        if chain.kind != "head":
            radii = radii.clip(max=SWELLING * usual)
            radii[: SAMPLES // 3] = radii[: SAMPLES // 3].clip(max=usual)
        return Part(chain, samples, radii, usual, FAR_DEPTH if chain.far else DEPTHS[chain.kind])

    def crossings(self, samples: Complexes) -> Ints:
        """The samples after which a line or a change of colour is crossed."""
        way = np.linspace(samples[:-1], samples[1:], SAMPLES // 2).T
        cells = self.picture.grid.cell_at(to_pairs(way.ravel())).reshape(way.shape)
        colours = self.picture.colours.reshape(-1, 3)[cells]
        return np.flatnonzero(np.ptp(colours, axis=1).max(axis=1, initial=0) > CLEAR_CONTRAST)

    def discs(self, centres: Complexes, radii: Floats) -> Mask:
        """The cells of the figure that lie in any disc, and the nearest one to each centre."""
        mask = np.zeros_like(self.inside)
        gaps = abs(self.picture.places[self.inside][:, None] - centres)
        mask[self.inside] = (gaps < radii * self.cell).any(axis=1)
        mask.flat[self.cells(centres)] = True
        return mask
