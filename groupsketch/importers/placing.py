"""Fitting the stage to a drawing, and putting a second drawing on it."""

import math
from collections.abc import Sequence
from itertools import count

import numpy as np
from PIL import Image, ImageDraw

from groupsketch.core.colours import rgb_of
from groupsketch.core.curves.geometry import Floats, affine, bounds, cubics_of, sample_cubics
from groupsketch.core.curves.layout import Layout
from groupsketch.core.document.groups import Group, Key
from groupsketch.core.document.project import Project
from groupsketch.core.document.skeleton import TrunkKey
from groupsketch.core.document.sketch import Contour, Shape
from groupsketch.core.errors import InputError
from groupsketch.core.limits import MAX_NAME_LENGTH
from groupsketch.importers.marks import COARSE_DIGITS, SIGNIFICANT_DIGITS, shape_id

MARGIN = 0.12  # of the drawing's long side: room to move in
MAX_ASPECT = 2
MANY_POINTS = 3_000  # a drawing with more is rounded coarsely, to fit in a link
ADDED_SHARE = 0.4  # of the stage, for a second drawing
_CLEARANCE = 1.1  # the room that a newcomer wants, in multiples of its size
_GRID = 96  # cells along the stage, to find room on
_MOST_SHAPES = 2_000
_LIKE_PAPER = 0.3  # of a channel's range


def fit_stage(project: Project) -> Project:
    """Crop the stage to the drawing and its motion, with a margin, ignoring scraps off the page."""
    if not project.shapes:
        raise InputError("There is no drawing to fit the stage to.")
    low, high = extent(_on_stage(project) or project.shapes)
    if project.moves:
        from groupsketch.motion.bake import bake_coarse

        points = bake_coarse(project).points
        seen = ((points >= 0) & (points <= (project.stage.width, project.stage.height))).all(axis=2)
        reached = np.vstack([low, high, points[seen & (points != points[0]).any(axis=2)]])
        low, high = reached.min(axis=0), reached.max(axis=0)
    size = high - low + 2 * MARGIN * max((high - low).max(), 0.1)
    size = np.maximum(size, size.max() / MAX_ASPECT)
    # A side that the drawing already fills, and stays within, gains no margin.
    page = np.array([project.stage.width, project.stage.height])
    is_full = (size > page) & (low >= -0.02 * page) & (high <= 1.02 * page)
    if is_full.all():
        return project
    shift = np.where(is_full, 0, (size - low - high) / 2)
    move = _Move(1, shift.round(COARSE_DIGITS - math.floor(math.log10(size.max()))), size.max())
    size = np.where(is_full, page, size)
    width, height = size.round(move.decimals).tolist()
    fitted = project.changed(
        stage=project.stage.changed(width=width, height=height),
        shapes=[move.shape(shape) for shape in project.shapes],
        groups=[move.group(group) for group in project.groups],
    )
    if (refinement := project.refinement) is None:
        return fitted
    matrix = affine(np.eye(2), (0, 0), move.shift)
    fingerprint = refinement.fingerprint if project.refinement_is_stale else fitted.fingerprint()
    fields = [field.redrawn(matrix) for field in refinement.fields]
    return fitted.changed(refinement=refinement.changed(fields=fields, fingerprint=fingerprint))


def add_drawing(project: Project, other: Project) -> Project:
    """Put `other` in the emptiest part of the stage, on top.

    It arrives as one new group, the last, so that it is placed with one drag. One that already
    moves keeps its own groups and their motion instead.
    """
    if not other.shapes:
        raise InputError("The drawing to add has no shapes.")
    shapes = _on_stage(other) or other.shapes
    low, high = extent(shapes)
    stage = np.array([project.stage.width, project.stage.height])
    share = ADDED_SHARE if project.shapes else 1 - 2 * MARGIN
    scale = float((share * stage / np.maximum(high - low, 1e-3)).min())
    centre = emptiest_centre(project, scale * (high - low))
    digits = COARSE_DIGITS if other.point_count > MANY_POINTS else SIGNIFICANT_DIGITS
    move = _Move(scale, centre - scale * (low + high) / 2, stage.max(), digits)
    taken = {shape.id for shape in project.shapes}
    free = (name for name in map(shape_id, count()) if name not in taken)
    ids = {shape.id: next(free) for shape in shapes}
    added = [move.shape(shape).changed(id=ids[shape.id]) for shape in shapes]
    if has_opposite_paper(project, other):
        added = [_on_other_paper(shape, other.stage.paper, project.stage.paper) for shape in added]
    groups = [move.group(group) for group in other.groups]
    if not other.moves:
        groups = [Group(id="drawing", name=other.title or "drawing", shapes=tuple(ids))]
    return project.changed(
        shapes=[*project.shapes, *added],
        groups=[*project.groups, *_renamed(groups, ids, project)],
        frames=max(project.frames, *(group.last_frame + 1 for group in groups)),
    )


def has_opposite_paper(project: Project, other: Project) -> bool:
    """One is light and the other dark, so that the other's ink would vanish."""
    return abs((rgb_of(project.stage.paper) - rgb_of(other.stage.paper)).mean()) > 0.5


def _on_other_paper(shape: Shape, old: str, new: str) -> Shape:
    """Paints that are like either paper trade places. Colours stay."""

    def swapped(colour: str) -> str:
        for paper, opposite in ((old, new), (new, old)):
            if np.abs(rgb_of(colour) - rgb_of(paper)).max() < _LIKE_PAPER:
                return opposite
        return colour

    return shape.recoloured(swapped)


def _renamed(groups: list[Group], shape_ids: dict[str, str], project: Project) -> list[Group]:
    taken = {group.id for group in project.groups}
    free = (f"g{number}" for number in count(1) if f"g{number}" not in taken)
    ids: dict[str | None, str] = {group.id: next(free) for group in groups}
    names, renamed = {group.name for group in project.groups}, []
    for group in groups:
        stem = group.name[: MAX_NAME_LENGTH - 5]
        name = next(n for k in count(1) if (n := f"{stem} {k}" if k > 1 else stem) not in names)
        names.add(name)
        shapes = [shape_ids[shape] for shape in group.shapes if shape in shape_ids]
        parents = [parent.changed(group=ids.get(parent.group)) for parent in group.parents]
        renamed.append(group.changed(id=ids[group.id], name=name, shapes=shapes, parents=parents))
    return renamed


def _on_stage(project: Project) -> list[Shape]:
    layout = Layout.of(project.shapes)
    low = np.minimum.reduceat(layout.rest, layout.shape_start[:-1])
    high = np.maximum.reduceat(layout.rest, layout.shape_start[:-1])
    overlap = (high >= 0) & (low <= (project.stage.width, project.stage.height))
    return [shape for shape, axes in zip(project.shapes, overlap, strict=True) if axes.all()]


def extent(shapes: Sequence[Shape]) -> tuple[Floats, Floats]:
    low, high = bounds(Layout.of(shapes).cubics)
    reach = max((shape.stroke.width / 2 for shape in shapes if shape.stroke), default=0)
    return low - reach, high + reach


def emptiest_centre(project: Project, size: Floats, centres: Floats | None = None) -> Floats:
    """Where a box of this size covers the least. Among equals, the first of `centres` wins.

    By default they are all over the stage, from its middle outward.
    """
    stage = np.array([project.stage.width, project.stage.height])
    if centres is None:
        shares = np.mgrid[0.05:0.95:9j, 0.05:0.95:9j].reshape(2, -1).T
        shares = shares[np.argsort(np.linalg.norm(shares - 0.5, axis=1), kind="stable")]
        centres = size / 2 + shares * (stage - size)
    cells, inked = _occupancy(project)
    covered = (np.abs(cells - centres[:, None]) < _CLEARANCE * size / 2).all(axis=2) @ inked
    return centres[np.argmin(covered)]


def _occupancy(project: Project) -> tuple[Floats, Floats]:
    """The middle of each cell of a grid over the stage, and how many shapes cover it."""
    scale = _GRID / project.stage.long_side
    counts = np.zeros((_GRID, _GRID))
    for shape in project.shapes[:: len(project.shapes) // _MOST_SHAPES + 1]:
        draw = ImageDraw.Draw(covered := Image.new("1", (_GRID, _GRID)))
        for contour in shape.contours:
            points = sample_cubics(cubics_of(contour.chain), 4) * scale
            run = points.clip(-_GRID, 2 * _GRID).ravel().tolist()
            (draw.polygon if shape.fill else draw.line)(run, fill=1)
        counts += np.asarray(covered)
    return (np.argwhere(counts)[:, ::-1] + 0.5) / scale, counts[counts > 0]


class _Move:
    """An even scaling and then a shift, for everything in a project that is a place or a length."""

    def __init__(
        self, scale: float, shift: Floats, stage_size: float, digits: int = SIGNIFICANT_DIGITS
    ) -> None:
        self.scale, self.shift = scale, shift
        self.decimals = digits - math.floor(math.log10(stage_size))

    def length(self, value: float) -> float:
        return value if self.scale == 1 else round(value * self.scale, self.decimals + 1)

    def point(self, point: tuple[float, float]) -> list[float]:
        return (np.array(point) * self.scale + self.shift).round(self.decimals).tolist()

    def shape(self, shape: Shape) -> Shape:
        contours = [
            Contour.from_chain(
                contour.chain * self.scale + self.shift, contour.closed, self.decimals
            )
            for contour in shape.contours
        ]
        stroke = shape.stroke and shape.stroke.changed(
            width=self.length(shape.stroke.width),
            dashes=list(map(self.length, shape.stroke.dashes)),
            dash_offset=self.length(shape.stroke.dash_offset),
        )
        matrix = affine(self.scale * np.eye(2), (0, 0), self.shift)
        stroke, fill = stroke and stroke.moved(matrix), shape.fill and shape.fill.moved(matrix)
        return shape.changed(contours=contours, stroke=stroke, fill=fill)

    def group(self, group: Group) -> Group:
        keys = [self._offset(key, bend=list(map(self.length, key.bend))) for key in group.keys]
        limbs = [
            limb.changed(
                root=self.point(limb.root),
                joints=list(map(self.point, limb.joints)),
                tip=self.point(limb.tip),
            )
            for limb in group.limbs
        ]
        skeleton = group.skeleton and group.skeleton.changed(
            hips=self.point(group.skeleton.hips),
            chest=self.point(group.skeleton.chest),
            keys=list(map(self._offset, group.skeleton.keys)),
        )
        pivot = group.pivot and self.point(group.pivot)
        return group.changed(pivot=pivot, keys=keys, limbs=limbs, skeleton=skeleton)

    def _offset(self, key: Key | TrunkKey, **others: object) -> Key | TrunkKey:
        return key.changed(x=self.length(key.x), y=self.length(key.y), **others)
