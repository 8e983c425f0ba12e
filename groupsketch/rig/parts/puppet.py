"""A figure cut into parts, completed, put in depth order and bound to its bones."""

from dataclasses import dataclass, replace
from functools import partial

import numpy as np
from numpy.typing import NDArray
from scipy import sparse

from groupsketch.core.animation import BACKING_PREFIX
from groupsketch.core.easing import smoothstep
from groupsketch.core.geometry import Floats, Ints, cubic_lengths, sample_cubics
from groupsketch.core.layout import Layout
from groupsketch.core.sketch import Shape
from groupsketch.rig.bones import Bones
from groupsketch.rig.cache import cached_within
from groupsketch.rig.mesh import BYTES_PER_POINT, LONGEST_CUBIC, Mesh, contour_of, halved
from groupsketch.rig.parts.completion import Completer
from groupsketch.rig.parts.cutting import Cutter, Piece, peel_separate_limbs
from groupsketch.rig.parts.picture import Picture
from groupsketch.rig.parts.territories import Territories, territories_of
from groupsketch.rig.plane import Complexes, along_chain, to_complex, to_pairs
from groupsketch.rig.pose import PosedBones
from groupsketch.rig.silhouette import Silhouette
from groupsketch.rig.skinning import Skin

CACHE_BYTES = 300_000_000
BYTES_PER_CELL = 120
HELD_BEYOND = 1.4  # times a limb's radius from its bones
# A cubic is halved while it spans more than this share of a joint's turn, or this many cells of
# its slide, unless it is shorter than this many cells.
COARSE_TURN, COARSE_SLIDE, FINEST_CUBIC = 0.3, 1.5, 1.0


@dataclass(frozen=True, eq=False)
class Binding:
    """Ties any point of the drawing to the bones. The trunk's skin comes first."""

    skins: list[Skin]
    originals: list[int]  # the part whose ink each skin wears: a far leg wears the near one's
    grid: Silhouette
    owner: Ints  # [cells] each one's part
    to_grip: Floats  # [cells, 2] from a held thing to the place where it is held, and else 0

    @property
    def names(self) -> list[str | None]:
        return [skin.chain and skin.chain.id for skin in self.skins]

    def blends(self, part: int, points: Floats) -> tuple[Floats, Floats]:
        """A held thing moves as its grip does, even where it passes an elbow."""
        cells = self.grid.cell_at(points)
        is_own = self.owner[cells] == self.originals[part]
        return self.skins[part].blends(to_complex(points + self.to_grip[cells] * is_own[:, None]))

    def weights(self, points: Floats, parts: Ints, anchors: Floats) -> sparse.csr_array:
        """[N, controls]. Each point moves as its part's ink does at its anchor."""
        order, blocks = np.argsort(parts, kind="stable"), []
        for part, skin in enumerate(self.skins):
            own = parts == part
            blends = self.blends(part, anchors[own])
            dense = skin.weights(to_complex(points[own]), *blends)
            blocks.append(sparse.csr_array(dense.astype(np.float32)))
        return sparse.block_diag(blocks, "csr")[np.argsort(order)]

    def controls(self, posed: PosedBones) -> Complexes:
        return np.column_stack([skin.controls(posed) for skin in self.skins])

    def is_coarse(self, part: int, cubics: Floats) -> NDArray[np.bool_]:
        points, lengths = sample_cubics(cubics, 4).reshape(-1, 2), cubic_lengths(cubics)
        shares, slides = (
            np.ptp(values.reshape(len(cubics), 4, -1), axis=1).max(axis=1)
            for values in self.blends(part, points)
        )
        bends = (shares > COARSE_TURN) | (slides > COARSE_SLIDE * self.grid.cell)
        is_long = lengths > LONGEST_CUBIC * self.grid.cell * max(self.grid.mask.shape)
        return is_long | (bends & (lengths > FINEST_CUBIC * self.grid.cell))


@dataclass(frozen=True, eq=False)
class Puppet:
    mesh: Mesh
    binding: Binding

    @property
    def nbytes(self) -> int:
        return self.mesh.nbytes + 3 * self.binding.owner.nbytes


@dataclass(frozen=True, eq=False)
class Survey:
    """Where a figure's parts are. That is enough to move a point, and quicker than cutting."""

    picture: Picture
    territories: Territories
    limb_of: Ints  # for each shape, the limb that it is wholly part of, or -1
    binding: Binding

    @property
    def nbytes(self) -> int:
        return BYTES_PER_CELL * self.picture.top.size + BYTES_PER_POINT * len(
            self.picture.layout.rest
        )


@cached_within(CACHE_BYTES)
def survey_of(shapes: tuple[Shape, ...], bones: Bones) -> Survey:
    picture = Picture(shapes)
    territories = territories_of(picture, bones)
    limb_of = peel_separate_limbs(picture, territories)
    binding = _binding(picture, territories, bones, separate=set(limb_of.tolist()))
    return Survey(picture, territories, limb_of, binding)


@cached_within(CACHE_BYTES)
def puppet_of(shapes: tuple[Shape, ...], bones: Bones, paper: str | None) -> Puppet:
    """With no `paper`, what lies behind the figure has to show through it, so it gets no mattes."""
    survey = survey_of(shapes, bones)
    return Puppet(_mesh(survey, _layers(survey, paper), paper), survey.binding)


def _binding(
    picture: Picture, territories: Territories, bones: Bones, separate: set[int]
) -> Binding:
    owner, places = territories.owner.ravel(), picture.places.ravel()
    skins, to_grip = [Skin(bones, None)], np.zeros_like(places)
    for number, part in enumerate(territories.parts[1:], start=1):
        assert part.chain is not None
        skins.append(Skin(bones, part.chain, is_pinned=number not in separate))
        if part.chain.kind in ("arm", "leg"):
            own = np.flatnonzero(owner == number)
            aside = along_chain(places[own], part.chain.joints)[1] / picture.grid.cell
            is_held = smoothstep(aside / (part.radius + 1) - HELD_BEYOND)
            to_grip[own] = (territories.source.flat[own] - places[own]) * is_held
    names = [skin.chain and skin.chain.id for skin in skins]
    originals = list(range(len(skins)))
    for chain in bones.chains.values():
        if chain.copy_of is not None:
            originals.append(names.index(chain.copy_of))
            skins.append(replace(skins[originals[-1]], chain=chain))
    return Binding(skins, originals, picture.grid, owner, to_pairs(to_grip))


def _layers(survey: Survey, paper: str | None) -> list[tuple[int, Piece]]:
    """Every piece with its skin, from back to front."""
    picture, territories, limb_of = survey.picture, survey.territories, survey.limb_of
    parts, owner = territories.parts, territories.owner.copy()
    # What a separate limb covers is its parent's.
    for number in sorted(set(limb_of.tolist()) - {-1}, reverse=True):
        owner[owner == number] = parts[number].parent
    cutter = Cutter(picture, owner, limb_of)
    drawn: list[list[Piece]] = [[] for _ in parts]
    for number, piece in cutter.pieces():
        drawn[number].append(piece)

    completer = Completer(picture, replace(territories, owner=owner), paper)
    order = sorted(range(len(parts)), key=lambda number: parts[number].depth)
    hidden: dict[int, list[Piece]] = {}
    ink_behind = np.zeros_like(territories.inside)
    for number in order:
        ink = cutter.ink_of(number)
        if number in cutter.regions and paper:
            drawn[number][:0] = completer.matte(number, cutter.regions[number], ink_behind)
        is_hidden_at_rest = paper or not picture.is_line_art
        hidden[number] = completer.hidden(number) if is_hidden_at_rest else []
        ink_behind |= ink

    copies = list(enumerate(survey.binding.originals))[len(parts) :]
    layers = [(skin, piece) for skin, part in copies for piece in hidden[part] + drawn[part]]
    layers += [(number, piece) for number in order for piece in hidden[number]]
    return layers + [(number, piece) for number in order for piece in drawn[number]]


def _mesh(survey: Survey, layers: list[tuple[int, Piece]], paper: str | None) -> Mesh:
    picture, binding = survey.picture, survey.binding
    finer = {}
    for skin in {skin for skin, _ in layers}:
        chains = [chain for own, piece in layers if own == skin for chain in piece.chains]
        finer[skin] = iter(halved(chains, partial(binding.is_coarse, skin)))
    shapes = tuple(
        Shape.model_construct(
            id=_name(picture, piece, number, paper),
            contours=tuple(contour_of(next(finer[skin]), closed) for closed in piece.closed),
            fill=piece.fill,
            stroke=piece.stroke,
        )
        for number, (skin, piece) in enumerate(layers)
    )
    layout, skins = Layout.of(shapes), np.array([skin for skin, _ in layers])
    # A handle may lie far from its curve, so it moves as the curve does at its thirds.
    anchors = layout.rest.copy()
    anchors[layout.cubic_points] = sample_cubics(layout.cubics, 4)
    return Mesh(
        shapes,
        tuple(piece.source for _, piece in layers),
        tuple(binding.names[skin] for skin in skins),
        layout,
        binding.weights(layout.rest, skins[layout.point_shape], anchors),
    )


def _name(picture: Picture, piece: Piece, number: int, paper: str | None) -> str:
    is_paper = piece.source is None and piece.fill and piece.fill.colour == paper
    return f"{BACKING_PREFIX if is_paper else ''}{picture.shapes[piece.source or 0].id}/{number}"
