"""The cells that surely belong to each part, from which its territory grows."""

from itertools import combinations

import numpy as np

from groupsketch.core.curves.geometry import Ints
from groupsketch.rig.bones import Bones
from groupsketch.rig.parts.flesh import (
    OVER_TRUNK_DEPTH,
    SAMPLES,
    TRUNK,
    Flesh,
    Part,
    samples_along,
)
from groupsketch.rig.plane import along_chain, to_pairs, unit

# As shares of the radius: the flesh that surely belongs to a bone.
TRUNK_CORE, LIMB_CORE, STUBBY_HEAD = 0.8, 0.65, 2.5
# As shares of a limb's length. A leg that the trunk hides further than this is drawn on top of it,
# and so is an arm or a wing that lies within it for longer than its root does.
MOST_HIDDEN = 0.72
MOST_ROOTED = {"arm": 0.3, "wing": 0.6}
COINCIDENT = 0.08  # another limb that keeps this near is drawn by the same ink
HEM_SLACK = 3  # samples


def twins_in(bones: Bones) -> dict[str, str]:
    """The limbs that have no ink of their own, each with the limb that it lies behind."""
    twins = {chain.id: chain.copy_of for chain in bones.chains.values() if chain.copy_of}
    drawn = [c for c in bones.of_kind("arm", "leg") if c.attachment != "free" and not c.copy_of]
    for longer, other in combinations(sorted(drawn, key=lambda chain: -chain.length), 2):
        gaps = along_chain(samples_along(other.joints)[SAMPLES // 3 :], longer.joints)[1]
        is_behind = (
            longer.kind == other.kind and np.quantile(gaps, 0.75) < COINCIDENT * longer.length
        )
        if is_behind and not {longer.id, other.id} & {*twins, *twins.values()}:
            twins[other.id] = longer.id
    return twins


def hem_of(flesh: Flesh, bones: Bones) -> int:
    """For how many samples two legs are under one skirt or gown, if they are."""
    legs = [samples_along(leg.joints) for leg in bones.of_kind("leg")]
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


def seeds_of(flesh: Flesh, parts: list[Part], hem: int, is_upright: bool) -> Ints:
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
            if part.is_stubby(flesh.cell):
                core |= is_beyond & flesh.discs(part.samples, STUBBY_HEAD * part.radii)
        seeds[core] = number
    return seeds
