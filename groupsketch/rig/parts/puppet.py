"""A figure cut into parts, completed, put in depth order and bound to its bones."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import partial

import numpy as np

from groupsketch.core.animation import BACKING_PREFIX
from groupsketch.core.curves.geometry import Ints, sample_cubics
from groupsketch.core.curves.layout import Layout
from groupsketch.core.document.sketch import Shape
from groupsketch.rig.bones import Bones
from groupsketch.rig.cache import cached_within
from groupsketch.rig.mesh import BYTES_PER_POINT, Mesh, contour_of, halved
from groupsketch.rig.parts.binding import Binding
from groupsketch.rig.parts.completion import Completer
from groupsketch.rig.parts.cutting import Cutter, Piece, peel_separate_limbs
from groupsketch.rig.parts.picture import Picture
from groupsketch.rig.parts.territories import Territories, territories_of

# The puppets of the costliest project that is accepted fit, so that no edit cuts them again.
PUPPET_CACHE_BYTES, SURVEY_CACHE_BYTES = 350_000_000, 100_000_000
BYTES_PER_CELL = 160  # of a survey


@dataclass(frozen=True, eq=False)
class Puppet:
    mesh: Mesh
    binding: Binding

    @property
    def nbytes(self) -> int:
        return self.mesh.nbytes + self.binding.nbytes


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


@cached_within(SURVEY_CACHE_BYTES)
def survey_of(shapes: tuple[Shape, ...], bones: Bones) -> Survey:
    picture = Picture(shapes)
    territories = territories_of(picture, bones)
    limb_of = peel_separate_limbs(picture, territories)
    binding = Binding.of(picture, territories, bones, separate=set(limb_of.tolist()))
    return Survey(picture, territories, limb_of, binding)


@cached_within(PUPPET_CACHE_BYTES)
def puppet_of(shapes: tuple[Shape, ...], bones: Bones, paper: str | None) -> Puppet:
    """With no `paper`, what lies behind the figure has to show through it, so it gets no mattes."""
    survey = survey_of(shapes, bones)
    return Puppet(_mesh(survey, _layers(survey, paper), paper), survey.binding)


def _layers(survey: Survey, paper: str | None) -> list[tuple[int, Piece]]:
    """Every piece with its skin, from back to front."""
    picture, territories, limb_of = survey.picture, survey.territories, survey.limb_of
    parts, owner = territories.parts, territories.owner.copy()
    # What a separate limb covers is its parent's.
    for number in sorted(set(limb_of.tolist()) - {-1}, reverse=True):
        owner[owner == number] = parts[number].parent
    territories = replace(territories, owner=owner)
    cutter = Cutter(picture, territories, limb_of)
    drawn: list[list[Piece]] = [[] for _ in parts]
    for number, piece in cutter.pieces():
        drawn[number].append(piece)

    completer = Completer(picture, territories, paper)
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
            id=name,
            contours=tuple(contour_of(next(finer[skin]), closed) for closed in piece.closed),
            fill=piece.fill,
            stroke=piece.stroke,
        )
        for name, (skin, piece) in zip(_names(picture, layers, paper), layers, strict=True)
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


def _names(picture: Picture, layers: list[tuple[int, Piece]], paper: str | None) -> Iterator[str]:
    """The topmost piece of a shape keeps its id."""
    topmost = {piece.source: number for number, (_, piece) in enumerate(layers)}
    for number, (_, piece) in enumerate(layers):
        name = picture.shapes[piece.source or 0].id
        if piece.source is None and piece.fill and piece.fill.colour == paper:
            name = BACKING_PREFIX + name
        yield (
            name
            if piece.source is not None and topmost[piece.source] == number
            else f"{name}/{number}"
        )
