"""What an element does to the marks inside it: filters, clips, masks and opacity."""

import math
from collections.abc import Callable
from dataclasses import replace
from itertools import groupby

import numpy as np
import shapely

from groupsketch.core.curves.geometry import Floats, bounds, transform
from groupsketch.core.document.sketch import Paint, Stage
from groupsketch.importers.marks import Mark, all_cubics
from groupsketch.importers.svg.context import Context, Tree
from groupsketch.importers.svg.effects.clipping import Clipper
from groupsketch.importers.svg.effects.filters import (
    Copy,
    UnknownFilterError,
    css_filtered,
    filtered,
)
from groupsketch.importers.svg.effects.regions import Effort, TooIntricateError
from groupsketch.importers.svg.layers import has_chosen_name
from groupsketch.importers.svg.losses import Loss
from groupsketch.importers.svg.syntax.node import Node
from groupsketch.importers.svg.syntax.units import Size, fraction, length, unit_box

TOLERANCE = 1 / 5000  # of the stage's long side
FILTER_STEPS = 20_000_000
COPY_STEPS = 1_000  # what a filter costs for each mark and primitive
OPACITY_STEPS = 5_000_000
FAINTEST_OVERLAP = 0.95  # in a group more opaque than this, overlaps do not show
SHADING_STEP = 1 / 1500  # of the stage's long side: a blur gets a layer for each in its sigma
_EFFECTS = frozenset({"filter", "mix-blend-mode", "clip-path", "mask", "opacity"})
_FAULTS = (TooIntricateError, shapely.errors.GEOSException)


class Allowances:
    """The geometry that one file may ask for, with all that it embeds."""

    def __init__(self, stage: Stage) -> None:
        page, self.long_side = shapely.box(0, 0, stage.width, stage.height), stage.long_side
        self.clips = Clipper(page, TOLERANCE * stage.long_side)
        self.overlaps = Clipper(page, TOLERANCE * stage.long_side, OPACITY_STEPS)
        self.filters = Effort(FILTER_STEPS)


class Effects:
    def __init__(self, tree: Tree, allowances: Allowances) -> None:
        self.tree, self.losses = tree, tree.losses
        self.allowances, self.clipper = allowances, allowances.clips

    def applied(self, marks: list[Mark], context: Context) -> list[Mark]:
        node = context.trail[-1]
        if not marks or _EFFECTS.isdisjoint(node.attributes):
            return marks
        if node.get("filter", "none") != "none" and not context.clipping:
            marks = self._filtered(marks, context)
        if node.get("mix-blend-mode", "normal") != "normal":
            self.losses.add(Loss.BLEND)
        if clip := self.tree.follow(node.get("clip-path"), context):
            marks = self._clipped(marks, clip, context)
        if marks and (mask := self.tree.follow(node.get("mask"), context)):
            marks = self._masked(marks, mask, context)
        return self._as_one(marks, fraction(node.get("opacity")), context)

    def _as_one(self, marks: list[Mark], opacity: float, context: Context) -> list[Mark]:
        """Faded as one picture. Named things are not cut by each other, since they may part."""
        if not 0 < opacity < FAINTEST_OVERLAP or sum(len(mark.coats) for mark in marks) < 2:
            return faded(marks, opacity)
        from groupsketch.importers.svg.effects.opacity import without_overlaps  # loads SciPy

        def owner(mark: Mark) -> Node | None:
            return next(filter(has_chosen_name, mark.source[len(context.trail) :]), None)

        runs = [list(run) for _, run in groupby(marks, owner)]
        try:
            marks = [it for run in runs for it in without_overlaps(run, self.allowances.overlaps)]
            self.losses[Loss.GROUP_OPACITY] += len(runs) > 1
        except _FAULTS:
            self.losses.add(Loss.GROUP_OPACITY)
        return faded(marks, opacity)

    def _filtered(self, marks: list[Mark], context: Context) -> list[Mark]:
        value, region = context.trail[-1].get("filter"), np.array([[-np.inf] * 2, [np.inf] * 2])
        try:
            if value[:4].lower() != "url(":
                self.allowances.filters.spend(COPY_STEPS * len(marks) * value.count("("))
                copies = css_filtered(marks, value, context)
            elif node := self.tree.follow(value, context):
                self.allowances.filters.spend(COPY_STEPS * len(marks) * (1 + len(node.children)))
                copies, region = filtered(marks, node, context), _region(node, marks, context)
            else:
                return marks
            return [mark for copy in copies for mark in self._painted(copy, region, context)]
        except (UnknownFilterError, np.linalg.LinAlgError, *_FAULTS):
            self.losses.add(Loss.FILTER)
            return marks

    def _painted(self, copy: Copy, region: Floats, context: Context) -> list[Mark]:
        steps = copy.sigma.max() * context.scale / (SHADING_STEP * self.allowances.long_side)
        if not 1 <= steps < math.inf:
            return self._as_one(copy.marks, copy.gain, context)
        from groupsketch.importers.svg.effects.blur import blurred  # loads SciPy

        layers, effort = math.ceil(steps), self.allowances.filters
        return blurred(copy.marks, context.matrix, copy.sigma, copy.gain, region, layers, effort)

    def cropped(self, marks: list[Mark], size: Size, context: Context) -> list[Mark]:
        corners = transform(context.matrix, np.array([(0, 0), (1, 0), (1, 1), (0, 1)]) * size)
        if not (marks and np.isfinite(corners).all()):
            return marks
        return self._cut(marks, lambda: shapely.Polygon(corners))

    def filling(self, tiles: list[Mark], shape: Mark) -> list[Mark]:
        """A pattern's tiles, cut to the shape that it fills."""
        if not (shape.fill and tiles):
            return []
        return faded(self._cut(tiles, lambda: self.clipper.union([shape])), shape.fill.opacity)

    def _clipped(self, marks: list[Mark], clip: Node, context: Context) -> list[Mark]:
        inner = self._inside(clip, "clippathunits", marks, context)
        inner = replace(inner, clipping=True)
        outlines, _ = self._stencil(clip, inner)
        if further := self.tree.follow(clip.get("clip-path"), inner):
            marks = self._clipped(marks, further, replace(context, trail=inner.trail))
        return self._cut(marks, lambda: self.clipper.union(outlines))

    def _masked(self, marks: list[Mark], mask: Node, context: Context) -> list[Mark]:
        inner = self._inside(mask, "maskcontentunits", marks, context)
        layers, has_pictures = self._stencil(mask, inner)
        if has_pictures:
            self.losses.add(Loss.INTRICATE_CLIP)
            return marks
        strength = 1.0

        def region() -> shapely.Geometry:
            nonlocal strength
            area, strength, exact = self.clipper.mask_region(
                layers, mask.get("mask-type") == "alpha"
            )
            self.losses[Loss.SOFT_MASK] += not exact
            return area

        return faded(self._cut(marks, region), round(strength, 3))

    def _stencil(self, node: Node, context: Context) -> tuple[list[Mark], bool]:
        """Its marks, and whether it has pictures too, which are no part of the drawing."""
        before = len(self.tree.pictures)
        marks = self.tree.children(node, context)
        has_pictures = len(self.tree.pictures) > before
        del self.tree.pictures[before:]
        return marks, has_pictures

    def _inside(self, node: Node, units: str, marks: list[Mark], context: Context) -> Context:
        inner = self.tree.enter(node, self.tree.at_definition(node, context))
        if marks and node.get(units).lower() == "objectboundingbox":
            inner = inner.moved(unit_box(_own_box(marks, context)))
        return inner

    def _cut(self, marks: list[Mark], region: Callable[[], shapely.Geometry]) -> list[Mark]:
        try:
            return self.clipper.clip(marks, region())
        except _FAULTS:
            self.losses.add(Loss.INTRICATE_CLIP)
            return marks


def _own_box(marks: list[Mark], context: Context) -> Floats:
    """Their bounds in the element's coordinates."""
    (a, c, _), (b, d, _), _ = context.matrix
    cubics = all_cubics([curve for mark in marks for curve in mark.curves])[0]
    inverse = np.array([[d, -b], [-c, a]]) / (a * d - b * c)
    return np.array(bounds((cubics - context.matrix[:2, 2]) @ inverse))


def _region(node: Node, marks: list[Mark], context: Context) -> Floats:
    """The box that a `filter` paints in, in the element's coordinates."""
    relative = node.get("filterunits").lower() != "userspaceonuse"
    wholes = (1, 1) if relative else context.port
    x, y, width, height = (
        length(node.get(name), default * wholes[axis], wholes[axis])
        for name, default, axis in (
            ("x", -0.1, 0),
            ("y", -0.1, 1),
            ("width", 1.2, 0),
            ("height", 1.2, 1),
        )
    )
    corners = np.array([(x, y), (x + width, y + height)])
    return transform(unit_box(_own_box(marks, context)), corners) if relative else corners


def faded(marks: list[Mark], opacity: float) -> list[Mark]:
    def paler(paint: Paint) -> Paint:
        return paint.model_copy(update={"opacity": round(paint.opacity * opacity, 4)})

    if opacity >= 1:
        return marks
    return [mark.repainted(paler) for mark in marks if opacity > 0]
