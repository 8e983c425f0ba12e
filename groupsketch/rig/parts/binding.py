"""Tying any point of a figure to its bones."""

from dataclasses import dataclass, replace
from typing import Self

import numpy as np
from numpy.typing import NDArray
from scipy import ndimage, sparse

from groupsketch.core.curves.easing import smoothstep
from groupsketch.core.curves.geometry import Floats, Ints, cubic_lengths, sample_cubics
from groupsketch.rig.bones import Bones, Chain
from groupsketch.rig.mesh import LONGEST_CUBIC
from groupsketch.rig.parts.flesh import TRUNK
from groupsketch.rig.parts.picture import CELLS, Picture
from groupsketch.rig.parts.seeds import twins_in
from groupsketch.rig.parts.territories import Territories
from groupsketch.rig.plane import Complexes, along_chain, to_complex, to_pairs
from groupsketch.rig.pose import PosedBones
from groupsketch.rig.silhouette import Silhouette, dilated
from groupsketch.rig.skinning import Gown, Skin

# As multiples of a limb's radius: where a held thing begins, how far from the bone and how far
# along it the limb is joined to its parent, and the length over which it comes free.
HELD_BEYOND, SOCKET_WIDTH, SOCKET_LENGTH, RELEASE = 1.4, 3, 1.2, 0.9
# As shares of its first bone: the shortest and the longest release, and how deep its root may lie
# in its parent. A leg under a skirt is deeper, and is joined to nothing.
SHORTEST_RELEASE, LONGEST_RELEASE, DEEPEST_ROOT = 0.12, 0.6, 0.65
# As shares of a leg's length: where its shin and its foot are measured, and the least overhang.
SHIN, TOES, LEAST_TOE = (0.65, 0.8), (0.85, 1.3), 0.05
# See `Skin.grip`. A slip bares the socket, which only a coloured trunk in front hides well.
LOOSE_GRIP, FIRM_GRIP = np.radians([70, 120])
# A cubic is halved while it spans more than this share of a joint's turn, or this many cells of
# its slide, unless it is shorter than this many cells.
COARSE_TURN, COARSE_SLIDE, FINEST_CUBIC = 0.34, 2, 2


@dataclass(frozen=True, eq=False)
class Binding:
    """The trunk's skin comes first, then those of the parts, then those of their twins."""

    skins: list[Skin]
    originals: list[int]  # the part whose ink each skin wears: a far leg wears the near one's
    grid: Silhouette
    owner: Ints  # [cells] each one's part
    freedom: Floats  # [parts, cells] from 0, where a part is joined to its parent, to 1
    to_grip: Floats  # [cells, 2] from a held thing to the place where it is held, and else 0
    gown: Gown | None

    @classmethod
    def of(
        cls, picture: Picture, territories: Territories, bones: Bones, separate: set[int]
    ) -> Self:
        """`separate` parts are complete shapes, which turn as they are."""
        parts, owner, places = territories.parts, territories.owner.ravel(), picture.places.ravel()
        skins = [_skin(picture, territories, bones, number) for number in range(len(parts))]
        originals = list(range(len(parts)))
        freedom, to_grip = np.ones((len(parts), len(owner)), np.float32), np.zeros_like(places)
        for number, part in enumerate(parts):
            if part.chain is None:
                continue
            if number not in separate:
                freedom[number] = _freedom(picture, territories, number).ravel()
            if part.chain.kind in ("arm", "leg"):
                own = np.flatnonzero(owner == number)
                aside = along_chain(places[own], part.chain.joints)[1] / picture.grid.cell
                is_held = smoothstep(aside / (part.radius + 1) - HELD_BEYOND)
                to_grip[own] = (territories.source.flat[own] - places[own]) * is_held
        gown = Gown(bones) if territories.has_gown else None
        names = [part.chain.id if part.chain else None for part in parts]
        for twin, original in twins_in(bones).items():
            originals.append(names.index(original))
            skins.append(replace(skins[originals[-1]], chain=bones.chains[twin]))
        return cls(
            skins,
            originals,
            picture.grid,
            owner.astype(np.int8),
            freedom,
            to_pairs(to_grip).astype(np.float32),
            gown,
        )

    @property
    def nbytes(self) -> int:
        return self.owner.nbytes + self.freedom.nbytes + self.to_grip.nbytes

    @property
    def names(self) -> list[str | None]:
        return [skin.chain.id if skin.chain else None for skin in self.skins]

    def weights(self, points: Floats, skins: Ints, anchors: Floats) -> sparse.csr_array:
        """[N, controls]. Each point moves as its skin does at its anchor."""
        blocks = []
        for number, skin in enumerate(self.skins):
            own = skins == number
            dense = skin.weights(to_complex(points[own]), *self._blends(number, anchors[own]))
            blocks.append(sparse.csr_array(dense.astype(np.float32)))
        weights = sparse.block_diag(blocks, "csr")[np.argsort(np.argsort(skins, kind="stable"))]
        if self.gown is None:
            return weights
        cloth = self.gown.weights(to_complex(points)) * (skins == TRUNK)[:, None]
        return sparse.hstack([weights, sparse.csr_array(cloth.astype(np.float32))], "csr")

    def controls(self, posed: PosedBones) -> Complexes:
        return np.column_stack([skin.controls(posed) for skin in [*self.skins, self.gown] if skin])

    def is_coarse(self, skin: int, cubics: Floats) -> NDArray[np.bool_]:
        lengths = cubic_lengths(cubics) / self.grid.cell
        shares, slides = (
            np.ptp(values.reshape(len(cubics), 4, -1), axis=1).max(axis=1)
            for values in self._blends(skin, sample_cubics(cubics, 4).reshape(-1, 2))
        )
        bends = (shares > COARSE_TURN) | (slides > COARSE_SLIDE * self.grid.cell)
        return (lengths > LONGEST_CUBIC * CELLS) | (bends & (lengths > FINEST_CUBIC))

    def _blends(self, skin: int, points: Floats) -> tuple[Floats, Floats]:
        """A held thing moves as its grip does, even where it passes an elbow."""
        part, cells = self.originals[skin], self.grid.cell_at(points)
        gripped = points + self.to_grip[cells] * (self.owner[cells] == part)[:, None]
        freedom = self.grid.sample(self.freedom[part], points)
        return self.skins[skin].blends(to_complex(gripped), freedom)


def _skin(picture: Picture, territories: Territories, bones: Bones, number: int) -> Skin:
    part = territories.parts[number]
    if part.chain is None:
        return Skin(bones, None)
    is_loose = part.depth < 0 and not picture.is_line_art
    is_stubby = part.is_stubby(picture.grid.cell)
    own = picture.places[picture.painted & (territories.owner == number)]
    toe_side = _toe_side(own, part.chain) if part.chain.kind == "leg" else 0
    return Skin(bones, part.chain, LOOSE_GRIP if is_loose else FIRM_GRIP, is_stubby, toe_side)


def _toe_side(ink: Complexes, leg: Chain) -> int:
    """The side on which a foot sticks out beyond its shin, or 0."""
    local = (ink - leg.root) / leg.span
    shin, foot = (
        -local.imag[(low < local.real) & (local.real < high)] for low, high in (SHIN, TOES)
    )
    if not len(shin) or not len(foot):
        return 0
    overhang = (foot.max() - shin.max()) - (shin.min() - foot.min())
    return int(np.sign(overhang)) if abs(overhang) > LEAST_TOE else 0


def _freedom(picture: Picture, territories: Territories, number: int) -> Floats:
    """It grows with the distance from the socket: the parent's flesh around the limb's root."""
    limb, cell = territories.parts[number], picture.grid.cell
    assert limb.chain is not None
    joints, radius = limb.chain.joints, (limb.radius + 1) * cell
    along, aside = (x.reshape(picture.size) for x in along_chain(picture.places.ravel(), joints))
    own, bone = territories.inside & (territories.owner == number), abs(joints[1] - joints[0])
    start = along[own & (aside < radius)].min(initial=limb.chain.length)
    if start > DEEPEST_ROOT * bone:
        return np.ones(picture.size)
    end = min(start + SOCKET_LENGTH * radius, (start + bone) / 2)
    socket = (territories.owner == limb.parent) & dilated(territories.inside, 1)
    socket &= (aside < SOCKET_WIDTH * radius) & (along <= end)
    socket.flat[picture.grid.cell_at(to_pairs(joints[0]))] = True
    release = np.clip(
        RELEASE * max(radius, start), SHORTEST_RELEASE * bone, LONGEST_RELEASE * (bone - start)
    )
    if limb.chain.kind == "head":
        # It never tears from what it grows out of, however wide that is.
        socket |= territories.flesh & ~own & dilated(territories.flesh & own, 1)
    # Pieces overlap by about a cell, and the overlap stays with the parent.
    distance = (ndimage.distance_transform_edt(~socket) - 1) * cell
    if limb.chain.kind == "head":
        to_tip = distance.flat[picture.grid.cell_at(to_pairs(joints[-1]))]
        to_tip = max(to_tip, radius * (limb.chain.attachment != "free"))
        if to_tip > cell:
            return smoothstep(distance / min(RELEASE * radius, LONGEST_RELEASE * to_tip))
    return smoothstep(np.maximum(distance / release, (along - end) / (bone - end)))
