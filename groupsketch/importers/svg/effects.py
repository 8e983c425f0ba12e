"""What an element does to the marks inside it: clips, masks and opacity."""

from collections.abc import Callable
from dataclasses import replace
from typing import TYPE_CHECKING

import numpy as np
import shapely

from groupsketch.core.geometry import Floats, bounds, transform
from groupsketch.core.sketch import Stage
from groupsketch.importers.marks import Mark, all_cubics
from groupsketch.importers.svg.clipping import Clipper
from groupsketch.importers.svg.context import Context
from groupsketch.importers.svg.losses import Loss
from groupsketch.importers.svg.node import Node
from groupsketch.importers.svg.regions import TooIntricateError
from groupsketch.importers.svg.units import Size, fraction, placement

if TYPE_CHECKING:
    from groupsketch.importers.svg.walker import Walker

TOLERANCE = 1 / 5000  # of the stage's long side
_EFFECTS = frozenset({"filter", "mix-blend-mode", "clip-path", "mask", "opacity"})


class Effects:
    def __init__(self, walker: "Walker", stage: Stage) -> None:
        self.walker, self.losses = walker, walker.losses
        page = shapely.box(0, 0, stage.width, stage.height)
        self.clipper = Clipper(page, TOLERANCE * stage.long_side)

    def applied(self, marks: list[Mark], context: Context) -> list[Mark]:
        node = context.trail[-1]
        if not marks or _EFFECTS.isdisjoint(node.attributes):
            return marks
        if node.get("filter", "none") != "none":
            self.losses.add(Loss.FILTER)
        if node.get("mix-blend-mode", "normal") != "normal":
            self.losses.add(Loss.BLEND)
        if clip := self.walker.follow(node.get("clip-path"), context):
            marks = self._clipped(marks, clip, context)
        if marks and (mask := self.walker.follow(node.get("mask"), context)):
            marks = self._masked(marks, mask, context)
        opacity = fraction(node.get("opacity"))
        if 0 < opacity < 1 and sum(bool(mark.fill) + bool(mark.stroke) for mark in marks) > 1:
            self.losses.add(Loss.GROUP_OPACITY)
        return faded(marks, opacity)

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
        if further := self.walker.follow(clip.get("clip-path"), inner):
            marks = self._clipped(marks, further, replace(context, trail=inner.trail))
        return self._cut(marks, lambda: self.clipper.union(outlines))

    def _masked(self, marks: list[Mark], mask: Node, context: Context) -> list[Mark]:
        gradients = self.losses[Loss.GRADIENT]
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
            self.losses[Loss.SOFT_MASK] += not exact or self.losses[Loss.GRADIENT] > gradients
            return area

        return faded(self._cut(marks, region), round(strength, 3))

    def _stencil(self, node: Node, context: Context) -> tuple[list[Mark], bool]:
        """Its marks, and whether it has pictures too, which are no part of the drawing."""
        before = len(self.walker.pictures)
        marks = self.walker.children(node, context)
        has_pictures = len(self.walker.pictures) > before
        del self.walker.pictures[before:]
        return marks, has_pictures

    def _inside(self, node: Node, units: str, marks: list[Mark], context: Context) -> Context:
        inner = self.walker.enter(node, self.walker.at_definition(node, context))
        if marks and node.get(units).lower() == "objectboundingbox":
            (a, c, _), (b, d, _), _ = context.matrix
            cubics = all_cubics([curve for mark in marks for curve in mark.curves])[0]
            inverse = np.array([[d, -b], [-c, a]]) / (a * d - b * c)
            inner = inner.moved(
                unit_box(np.array(bounds((cubics - context.matrix[:2, 2]) @ inverse)))
            )
        return inner

    def _cut(self, marks: list[Mark], region: Callable[[], shapely.Geometry]) -> list[Mark]:
        try:
            return self.clipper.clip(marks, region())
        except (TooIntricateError, shapely.errors.GEOSException):
            self.losses.add(Loss.INTRICATE_CLIP)
            return marks


def unit_box(box: Floats) -> Floats:
    """The affine from the unit square to a box."""
    return placement(*box[0], *(box[1] - box[0]))


def faded(marks: list[Mark], opacity: float) -> list[Mark]:
    if opacity >= 1:
        return marks
    return [
        replace(
            mark,
            **{
                part: paint.model_copy(update={"opacity": round(paint.opacity * opacity, 4)})
                for part in ("fill", "stroke")
                if (paint := getattr(mark, part))
            },
        )
        for mark in marks
        if opacity > 0
    ]
