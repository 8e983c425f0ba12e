"""Which part of a figure each cell belongs to, and which parts lie in front of which.

Each part starts from the flesh around its bones, and takes the cells that it reaches first: a
geodesic Voronoi diagram, in which crossing a line or a gap is dear. Lengths are in cells.
"""

from dataclasses import dataclass

import numpy as np
from scipy import ndimage, sparse
from scipy.sparse.csgraph import dijkstra
from skimage.segmentation import expand_labels

from groupsketch.core.curves.geometry import Floats, Ints
from groupsketch.rig.bones import Bones, Chain
from groupsketch.rig.parts.flesh import (
    GAP_COST,
    SAMPLES,
    TRUNK,
    Flesh,
    Part,
    samples_along,
)
from groupsketch.rig.parts.picture import Outline, Picture
from groupsketch.rig.parts.seeds import MOST_HIDDEN, hem_of, seeds_of, twins_in
from groupsketch.rig.plane import Complexes, along_chain, to_pairs, unit
from groupsketch.rig.silhouette import Mask, dilated, opened

EDGE_COST = 8  # of a step from black to white, in steps inside the figure
# Ink further from a limb than this share of its length is a held thing, or else furniture.
NEAR = 0.5
MOST_HELD = 0.13  # of the figure's ink, for what also stands on the ground
GROUND = 0.1  # of the figure's height
ROUNDING = 0.6  # of the trunk's radius: that of its sharpest corner beside a leg
BLANK = 0.9  # the least of a colour's channels, for it to pass for paper
MOSTLY_OWN, SMALLEST_GAP = 0.8, 12  # a share of what surrounds an area, and cells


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
    spine = samples_along(np.array([bones.hips, bones.chest]))
    on_bones = np.concatenate([spine, *(samples_along(chain.joints) for chain in chains)])
    inside = picture.inside(on_bones)
    inside = inside if inside.any() else picture.grid.mask.copy()
    flesh = Flesh(picture, inside)
    limbs = [flesh.limb(chain) for chain in chains]
    has_spine = bones.plan != "none" and bones.hips != bones.chest
    parts = [flesh.trunk(spine) if has_spine else flesh.bulk(limbs), *limbs]
    for limb, chain in zip(limbs, chains, strict=True):
        carriers = (n for n, c in enumerate(chains, 1) if c.first <= chain.parent <= c.last)
        limb.parent = next(carriers, TRUNK)
    hem = hem_of(flesh, bones) if bones.plan == "biped" else 0
    seeds = seeds_of(flesh, parts, hem, is_upright=bones.plan == "biped")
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


def _round_off_trunk(territories: Territories, flesh: Flesh) -> None:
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
