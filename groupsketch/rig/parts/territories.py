"""Which part of a figure each cell belongs to, and which parts lie in front of which.

Each part starts from the flesh around its bones, and takes the cells that it reaches first: a
geodesic Voronoi diagram, in which crossing a line or a gap is dear. Lengths are in cells.
"""

from dataclasses import dataclass
from itertools import combinations

import numpy as np
from scipy import ndimage, sparse
from scipy.sparse.csgraph import dijkstra
from skimage.graph import route_through_array
from skimage.segmentation import expand_labels

from groupsketch.core.geometry import Floats, Ints
from groupsketch.rig.bones import CHEST, Bones, Chain
from groupsketch.rig.parts.picture import Outline, Picture
from groupsketch.rig.plane import Complexes, along_chain, to_pairs, unit
from groupsketch.rig.silhouette import Mask, dilated, opened

TRUNK = 0
SAMPLES = 24  # along each chain
GAP_COST, EDGE_COST = 12, 8
# As shares of the radius: the flesh that surely belongs to a bone.
TRUNK_CORE, LIMB_CORE = 0.8, 0.65
# As shares of a limb's length: how thick it can be, where the silhouette does not tell.
WIDEST = {"arm": 0.16, "leg": 0.22, "tail": 0.3}
# As a multiple of its usual radius: where a limb is thicker, it lies on something else.
SWELLING = 1.4
# A leg that the trunk hides beyond this share of its length is drawn on top of it instead.
MOST_HIDDEN = 0.72
MOST_ROOTED = {"arm": 0.3, "wing": 0.6}
# Ink further from a limb than this share of its length is a held thing, or else furniture.
NEAR = 0.5
MOST_HELD = 0.13  # of the figure's ink, for what also stands on the ground
GROUND = 0.1  # of the figure's height
HEM_SLACK = 3  # samples
CLEAR_CONTRAST = 0.27  # in one of a colour's channels
COINCIDENT = 0.08  # of a limb's length: another that keeps this near is drawn by the same ink
ROUNDING = 0.6  # of the trunk's radius: that of its sharpest corner beside a leg
BLANK = 0.9  # the least of a colour's channels, for it to pass for paper
MOSTLY_OWN, SMALLEST_GAP = 0.8, 12  # a share of what surrounds an area, and cells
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


@dataclass(frozen=True, eq=False)
class Territories:
    parts: list[Part]  # the trunk first
    inside: Mask
    outline: Outline | None
    flesh: Mask  # what is inside, apart from its outlines
    owner: Ints  # each cell's part, outside the figure too
    source: Complexes  # the place from which each cell was reached
    has_gown: bool  # its legs are under one garment, nearly to the ground
    gaps: Mask  # paper that is enclosed only because parts touch


def territories_of(picture: Picture, bones: Bones) -> Territories:
    twins = twins_in(bones)
    chains = [chain for chain in bones.chains.values() if chain.id not in twins]
    spine = _samples(np.array([bones.hips, bones.chest]))
    on_bones = np.concatenate([spine, *(_samples(chain.joints) for chain in chains)])
    inside = picture.inside(on_bones)
    inside = inside if inside.any() else picture.grid.mask.copy()
    flesh = _Flesh(picture, inside)
    limbs = [flesh.limb(chain) for chain in chains]
    has_spine = bones.plan != "none" and bones.hips != bones.chest
    parts = [flesh.trunk(spine) if has_spine else flesh.bulk(limbs), *limbs]
    for limb, chain in zip(limbs, chains, strict=True):
        carriers = (n for n, c in enumerate(chains, 1) if c.first <= chain.parent <= c.last)
        limb.parent = next(carriers, TRUNK)
    hem = _hem(flesh, bones) if bones.plan == "biped" else 0
    seeds = _seeds(flesh, parts, hem, is_upright=bones.plan == "biped")
    source = _nearest_seeds(picture, inside, seeds >= 0)
    territories = Territories(
        parts,
        inside,
        flesh.outline,
        flesh.unlined,
        seeds.flat[source],
        picture.places.flat[source],
        hem > MOST_HIDDEN * SAMPLES,
        np.zeros_like(inside),
    )
    for number, chain in reversed(list(enumerate(chains, 1))):
        strays = _strays(picture, territories, number, chain, has_spine)
        territories.owner[strays] = parts[number].parent
    if has_spine and not hem:
        _round_off_trunk(territories, flesh)
    territories.gaps[:] = _gaps(picture, territories, on_bones)
    territories.inside[territories.gaps] = territories.flesh[territories.gaps] = False
    _tidy(picture, territories)
    # Cuts run down the middle of the paper between parts, where they shave nothing off.
    nearest = ndimage.distance_transform_edt(~territories.inside, return_indices=True)[1]
    territories.owner[:] = territories.owner[tuple(nearest)]
    return territories


def twins_in(bones: Bones) -> dict[str, str]:
    """The limbs that have no ink of their own, each with the limb that it lies behind."""
    twins = {chain.id: chain.copy_of for chain in bones.chains.values() if chain.copy_of}
    drawn = [c for c in bones.of_kind("arm", "leg") if c.attachment != "free" and not c.copy_of]
    for longer, other in combinations(sorted(drawn, key=lambda chain: -chain.length), 2):
        gaps = along_chain(_samples(other.joints)[SAMPLES // 3 :], longer.joints)[1]
        is_behind = (
            longer.kind == other.kind and np.quantile(gaps, 0.75) < COINCIDENT * longer.length
        )
        if is_behind and not {longer.id, other.id} & {*twins, *twins.values()}:
            twins[other.id] = longer.id
    return twins


def _round_off_trunk(territories: Territories, flesh: "_Flesh") -> None:
    """Give its stumps to the limbs behind it, or they would stick out when those swing away."""
    owner, parts = territories.owner, territories.parts
    trunk = territories.inside & (owner == TRUNK)
    in_front = np.array([part.depth >= 0 for part in parts])[owner] & territories.inside
    stumps = trunk & ~dilated(opened(in_front, ROUNDING * parts[TRUNK].radius), 1)
    for number, part in enumerate(parts):
        if part.depth < 0:
            shank = flesh.discs(part.samples[1:], np.full(SAMPLES - 1, 2 * part.radius))
            pieces, _ = ndimage.label(stumps & shank)
            touching = np.unique(pieces[dilated(territories.inside & (owner == number), 1.5)])
            owner[np.isin(pieces, touching[touching > 0]) & (owner == TRUNK)] = number


def _gaps(picture: Picture, territories: Territories, on_bones: Complexes) -> Mask:
    """Blank areas with no bone in them, between an arm or a leg and another part."""
    areas, count = ndimage.label(territories.inside & (picture.colours.min(axis=-1) > BLANK))
    parts = territories.parts
    shares = np.zeros((count + 1, len(parts)))
    width = territories.outline.width if territories.outline else 0
    around = expand_labels(areas, width + 2) * (territories.inside & (areas == 0))
    np.add.at(shares, (around, territories.owner), 1)
    is_limb = [bool(part.chain and part.chain.kind in ("arm", "leg", "tail")) for part in parts]
    sizes = shares.sum(axis=1)
    is_gap = (shares.max(axis=1) < MOSTLY_OWN * sizes) & (np.bincount(areas.ravel()) > SMALLEST_GAP)
    is_gap &= shares[:, is_limb].sum(axis=1) > (1 - MOSTLY_OWN) * sizes
    is_gap[[0, *areas.flat[picture.grid.cell_at(to_pairs(on_bones))]]] = False
    return is_gap[areas]


def _tidy(picture: Picture, territories: Territories) -> None:
    """A part creeps along its neighbour's outline, which is quick to follow. Give that back."""
    owner, inside = territories.owner, territories.inside
    outline = territories.outline
    if outline is None or picture.is_line_art:
        return
    bodies = territories.flesh.copy()
    for number in range(len(territories.parts)):
        bodies &= (owner != number) | opened(bodies & (owner == number), 1)
    if bodies.any():
        gaps, nearest = ndimage.distance_transform_edt(~bodies, return_indices=True)
        claimed = inside & (gaps < outline.width + 1.5)
        owner[claimed] = owner[tuple(nearest)][claimed]


def _samples(joints: Complexes) -> Complexes:
    lengths = np.append(0, abs(np.diff(joints)).cumsum())
    return np.interp(np.linspace(0, lengths[-1], SAMPLES), lengths, joints)


class _Flesh:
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
        samples = _samples(chain.joints)
        gaps = abs(self.picture.places.flat[self.cells(samples)] - samples) / self.cell
        if chain.attachment == "free" and gaps.max() > 1:
            # Its few joints cut a corner, so follow the middle of its flesh instead.
            ends = np.transpose(np.unravel_index(self.cells(samples[[0, -1]]), self.inside.shape))
            costs = np.where(self.inside, 1 + 4 / (self.thickness + 1), GAP_COST)
            way = np.array(route_through_array(costs, *ends)[0])
            samples = _samples(self.picture.places[way[:, 0], way[:, 1]])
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


def _hem(flesh: _Flesh, bones: Bones) -> int:
    """For how many samples two legs are under one skirt or gown, if they are."""
    legs = [_samples(leg.joints) for leg in bones.of_kind("leg")]
    if len(legs) != 2 or twins_in(bones).keys() & {leg.id for leg in bones.of_kind("leg")}:
        return 0
    rungs = flesh.picture.grid.cell_at(to_pairs(np.linspace(legs[0], legs[1], SAMPLES).T.ravel()))
    rungs = rungs.reshape(SAMPLES, SAMPLES)[:, SAMPLES // 8 : -SAMPLES // 8]
    # Plain cloth has no line between the legs. Pleats have, as do trousers that touch.
    plain, pleated = (
        np.flatnonzero(cloth.flat[rungs].all(axis=1)) for cloth in (flesh.unlined, flesh.inside)
    )
    hem = int(plain[-1]) + 1 if len(plain) and len(plain) > (plain[-1] + 1) / 2 else 0
    if hem > MOST_HIDDEN * SAMPLES:
        return hem
    if not flesh.picture.is_line_art and len(pleated):
        hem = int(pleated[np.diff(pleated, append=-1) != 1][0]) + 1
    # A crotch joins the legs too, but nothing is drawn across them there.
    around = slice(max(hem - HEM_SLACK, 0), hem + HEM_SLACK)
    crossings = [flesh.crossings(leg[around]) for leg in legs]
    if hem > MOST_HIDDEN * SAMPLES or not all(map(len, crossings)):
        return 0
    return around.start + min(int(own[-1]) for own in crossings)


def _seeds(flesh: _Flesh, parts: list[Part], hem: int, is_upright: bool) -> Ints:
    """The part that each cell surely belongs to, or -1. It also settles the legs' depths."""
    trunk, places = parts[TRUNK], flesh.picture.places
    seeds = np.where(flesh.discs(trunk.samples, TRUNK_CORE * trunk.radii), TRUNK, -1)
    for number, part in sorted(enumerate(parts), key=lambda entry: entry[1].depth):
        if (chain := part.chain) is None:
            continue
        gaps = abs(part.samples[:, None] - trunk.samples) / flesh.cell
        within = np.append((gaps < trunk.radii).any(axis=1), False)
        hidden = 0 if chain.attachment == "free" else int(within.argmin())
        if part.depth < 0 and hidden > MOST_HIDDEN * SAMPLES and not chain.far:
            part.depth = OVER_TRUNK_DEPTH
        yields = part.depth < 0 and chain.attachment != "free"
        if part.depth > 0:
            # It starts where it leaves the trunk, unless it is drawn lying on it.
            hidden *= hidden < MOST_ROOTED.get(chain.kind, 0) * SAMPLES
        elif chain.kind == "leg" and hem:
            seeds[flesh.discs(part.samples[:hem], np.ones(hem)) & (seeds < 0)] = TRUNK
            hidden = hem
        elif chain.kind == "leg" and is_upright:
            # A thigh goes up to the hip, or to the edge of what is worn over it.
            hidden = int(flesh.crossings(part.samples[: hidden + 2]).max(initial=0))
            hidden, yields = hidden * (not flesh.picture.is_line_art), False
        else:
            hidden = min(hidden, int(MOST_HIDDEN * SAMPLES))
        shown = slice(hidden + 2, None)
        core = flesh.discs(part.samples[shown], LIMB_CORE * part.radii[shown])
        if yields:
            core &= (seeds != TRUNK) | flesh.discs(part.samples[shown], np.zeros(1))
        if chain.kind == "head":
            # The thick flesh at the chest must not claim the face, nor the neck's the shoulders.
            toward = unit(part.samples.mean() - trunk.samples.mean())
            is_beyond = ((places - chain.root) / toward).real > 0
            skull = slice(SAMPLES // 2, None)
            seeds[is_beyond & (seeds == TRUNK)] = -1
            core &= is_beyond | flesh.discs(part.samples[skull], part.radii[skull] / 3)
        seeds[core] = number
    return seeds


def _beyond_root(places: Complexes, chain: Chain) -> Floats:
    return ((places - chain.root) / unit(chain.joints[1] - chain.root)).real


def _nearest_seeds(picture: Picture, inside: Mask, is_seed: Mask) -> Ints:
    cells = np.arange(inside.size, dtype=np.int32).reshape(inside.shape)
    neighbours = [
        (cells[:, :-1], cells[:, 1:], 1),
        (cells[:-1], cells[1:], 1),
        (cells[:-1, :-1], cells[1:, 1:], np.sqrt(2)),
        (cells[:-1, 1:], cells[1:, :-1], np.sqrt(2)),
    ]
    starts = np.concatenate([start.ravel() for start, _, _ in neighbours])
    ends = np.concatenate([end.ravel() for _, end, _ in neighbours])
    lengths = np.concatenate([np.full(start.size, length) for start, _, length in neighbours])
    cost, colours = np.where(inside, 1.0, GAP_COST).ravel(), picture.colours.reshape(-1, 3)
    contrast = abs(colours[starts] - colours[ends]).max(axis=1)
    weights = lengths * (cost[starts] + cost[ends]) / 2 + EDGE_COST * contrast
    graph = sparse.csr_array((weights, (starts, ends)), shape=(inside.size,) * 2)
    found = dijkstra(graph, False, np.flatnonzero(is_seed), True, min_only=True)
    return found[2].reshape(inside.shape)


def _strays(
    picture: Picture, territories: Territories, number: int, chain: Chain, has_spine: bool
) -> Mask:
    """The cells that a limb has reached, but must not carry off."""
    places, own = picture.places, territories.owner == number
    along = along_chain(territories.source[own], chain.joints)[0]
    aside = along_chain(places[own], chain.joints)[1]
    first_bone = abs(chain.joints[1] - chain.root)
    strays = (_beyond_root(places[own], chain) < 0) & (along < first_bone / 2)
    # A mane, a wing or a fin may well reach back past its root.
    strays &= chain.kind in ("arm", "leg") or not has_spine
    # A hand that rests on a table has not picked it up.
    afar = (aside > NEAR * chain.length) & picture.painted[own]
    ground = picture.body.high[1] - GROUND * picture.body.height
    is_heavy = afar.sum() > MOST_HELD * picture.painted.sum()
    if is_heavy and places[own][afar].imag.max() > ground:
        strays |= aside > (2 * territories.parts[number].radius + 2) * picture.grid.cell
    mask = np.zeros_like(own)
    mask[own] = strays
    return mask
