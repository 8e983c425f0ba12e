"""The tree, element by element, as marks on the stage in paint order."""

import re
from collections.abc import Sequence
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from groupsketch.core.errors import InputError
from groupsketch.core.geometry import Floats, bounds, transform
from groupsketch.core.limits import MAX_COORDINATE
from groupsketch.core.sketch import Stage
from groupsketch.importers.marks import Curve, Mark, all_cubics
from groupsketch.importers.svg.colours import (
    BLACK,
    CLEAR,
    Rgba,
    colour_in,
    gradient_colour,
    with_templates,
)
from groupsketch.importers.svg.context import Context
from groupsketch.importers.svg.document import Document, address_in
from groupsketch.importers.svg.effects import Effects
from groupsketch.importers.svg.expansion import Expansion
from groupsketch.importers.svg.losses import Loss, Losses
from groupsketch.importers.svg.markers import PLACES, marker_placements, marker_size
from groupsketch.importers.svg.node import Node
from groupsketch.importers.svg.outlines import SHAPE_TAGS, outline_of
from groupsketch.importers.svg.paint import fill_of, stroke_of, stroke_width
from groupsketch.importers.svg.patterns import Pattern
from groupsketch.importers.svg.text import Typesetter
from groupsketch.importers.svg.units import Size, fitted, placement, view_box

_CSS_SHAPE = re.compile(r"(?!url)[a-z]+\(", re.IGNORECASE)
_DRAWN = SHAPE_TAGS | {"g", "a", "svg", "switch", "use", "text", "image"}
_UNDRAWABLE = dict.fromkeys(("foreignobject", "flowroot"), Loss.FLOWED_TEXT)
_UNDRAWABLE |= dict.fromkeys(("animate", "animatetransform", "animatemotion"), Loss.ANIMATION)


class Picture(NamedTuple):
    address: str
    context: Context  # its trail ends at the `image`


class Walker:
    def __init__(
        self, document: Document, fonts: dict[str, list[str]], stage: Stage, losses: Losses
    ) -> None:
        self.document, self.losses = document, losses
        self.typesetter = Typesetter(document, fonts, losses)
        self.effects = Effects(self, stage)
        self.pictures: list[Picture] = []
        self._expansion = Expansion()
        self._homes: dict[Node, Context] = {}

    def enter(self, node: Node, outer: Context) -> Context:
        self._expansion.count_element(node, outer)
        return outer.within(node)

    def at_definition(self, node: Node, context: Context) -> Context:
        """A clip, mask, marker or pattern is placed where it is used, styled where it stands."""
        if node.parent is None:
            return replace(context, style={})
        if node.parent not in self._homes:
            above = self.at_definition(node.parent, context)
            self._homes[node.parent] = self.enter(node.parent, above)
        home = self._homes[node.parent]
        return replace(context, style=home.style, em=home.em, clipping=False)

    def follow(self, reference: str, context: Context) -> Node | None:
        """The element that a reference names, unless it is missing or would hold itself."""
        if reference in ("", "none"):
            return None
        if _CSS_SHAPE.match(reference):
            self.losses.add(Loss.NEWER_CSS)
            return None
        target = self.document.target(reference)
        if target is None or target in context.trail:
            inside = address_in(reference).startswith("#")
            self.losses.add(Loss.BROKEN_REFERENCE if inside else Loss.OUTSIDE_FILE)
            return None
        return target

    def children(self, node: Node, context: Context) -> list[Mark]:
        return [mark for child in node.children for mark in self.marks(child, context)]

    def marks(self, node: Node, outer: Context) -> list[Mark]:
        if node.get("display").lower() == "none":
            return []
        if node.tag in _UNDRAWABLE:
            self.losses.add(_UNDRAWABLE[node.tag])
        if node.tag not in _DRAWN:
            return []
        context = self.enter(node, outer)
        if not context.scale:
            return []
        if node.tag == "use":
            context = context.moved(placement(context.x(node.get("x")), context.y(node.get("y"))))
        return self.effects.applied(self._content(node, context), context)

    def _content(self, node: Node, context: Context) -> list[Mark]:
        if node.tag in SHAPE_TAGS:
            curves, broken = outline_of(node, context.port, context.em)
            if broken:
                self.losses.add(Loss.BROKEN_PATH)
            marks = self._painted(curves, context) + self._markers(curves, context)
            return marks + self.children(node, context)
        if node.tag == "text":
            runs = self.typesetter.outlines(context, self.enter)
            return [mark for own, curves in runs for mark in self._painted(curves, own)]
        if node.tag == "image":
            if context.keyword("visibility") != "hidden":
                self.pictures.append(Picture(node.get("href"), context))
            return []
        if node.tag == "switch":
            chosen = next(filter(_is_supported, node.children), None)
            return self.marks(chosen, context) if chosen else []
        if node.tag == "svg":
            return self._nested(node, node, context)
        if node.tag != "use":
            return self.children(node, context)
        target = self.follow(node.get("href"), context)
        if target and target.tag in ("symbol", "svg"):
            inner = self.enter(target, context)
            return self.effects.applied(self._nested(target, node, inner), inner)
        return self.marks(target, context) if target else []

    def _nested(self, node: Node, sizer: Node, context: Context) -> list[Mark]:
        width, height = (sizer.get(side) or node.get(side) for side in ("width", "height"))
        size = context.x(width, context.port[0]), context.y(height, context.port[1])
        corner = placement(context.x(node.get("x")), context.y(node.get("y")))
        return self.in_port(node, size, context.moved(corner))

    def in_port(self, node: Node, size: Size, context: Context) -> list[Mark]:
        """The children of an `svg`, `symbol`, `marker` or `pattern`, shown at this size."""
        if min(size) <= 0:
            return []
        inner = replace(context, port=size)
        if box := view_box(node.get("viewbox")):
            inner = context.moved(fitted(box, size, node.get("preserveaspectratio")))
            inner = replace(inner, port=(box[2], box[3]))
        marks = self.children(node, inner)
        if node.parent is None or node.get("overflow") in ("visible", "auto"):
            return marks
        return self.effects.cropped(marks, size, context)

    def _markers(self, curves: list[Curve], context: Context) -> list[Mark]:
        marks: list[Mark] = []
        if not curves or context.trail[-1].tag in ("rect", "circle", "ellipse"):
            return marks
        for place in filter(context.style.__contains__, PLACES):
            if marker := self.follow(context.style[place], context):
                home = self.at_definition(marker, context)
                paints = {
                    f"--context-{k}": context.style.get(k, "none") for k in ("fill", "stroke")
                }
                home = replace(home, style=home.style | paints)
                for matrix in marker_placements(marker, place, curves, stroke_width(context)):
                    inner = self.enter(marker, home.moved(matrix))
                    marks += self.in_port(marker, marker_size(marker), inner)
        return marks

    def _painted(self, curves: Sequence[Curve], context: Context) -> list[Mark]:
        if not curves or context.keyword("visibility") in ("hidden", "collapse"):
            return []
        self._expansion.count_shape(curves)
        placed = [Curve(transform(context.matrix, chain), closed) for chain, closed in curves]
        if not all(np.abs(curve.chain).max() <= MAX_COORDINATE for curve in placed):
            raise InputError(
                f"The drawing has a coordinate that is not finite, or past {MAX_COORDINATE:,}."
            )
        if context.clipping:
            rule = {"fill-rule": context.keyword("clip-rule")}
            return [Mark(placed, fill=fill_of(BLACK, replace(context, style=rule)))]
        inside, tiles = self._paint(context.style.get("fill", "black"), curves, context)
        edge, _ = self._paint(context.style.get("stroke", "none"), curves, context, tile=False)
        fill, stroke = fill_of(inside, context), stroke_of(edge, curves, context, self.losses)
        mark = Mark(placed, stroke, fill, context.trail)
        if tiles is not None:
            shown = self.effects.filling(tiles, replace(mark, stroke=None))
            return shown + [replace(mark, fill=None)] * bool(stroke)
        order = f"{context.keyword('paint-order')} fill stroke"
        if fill and stroke and order.index("stroke") < order.index("fill"):
            return [replace(mark, fill=None), replace(mark, stroke=None)]
        return [mark] if fill or stroke else []

    def _paint(
        self, value: str, curves: Sequence[Curve], context: Context, tile: bool = True
    ) -> tuple[Rgba, list[Mark] | None]:
        """A colour and, for a pattern of a few tiles, their marks."""
        if value.startswith("context-"):
            value = context.style.get(f"--{value}", "none")
        if value[:4].lower() == "url(":
            if server := self.follow(value, context):
                box: Floats = np.array(bounds(all_cubics(curves)[0]))
                merged = with_templates(server, self.document)
                if server.tag == "pattern":
                    home = self.enter(server, self.at_definition(server, context))
                    self._expansion.count_element(merged, context)
                    return Pattern(self, merged, box, home).paint(tile)
                for node in (merged, *merged.children):
                    self._expansion.count_element(node, context)
                colour, varies = gradient_colour(merged, box, context)
                self.losses[Loss.GRADIENT] += varies
                return colour, None
            value = value.partition(")")[2].strip() or "none"
        if value == "none":
            return CLEAR, None
        plain = colour_in(value, context)
        self.losses[Loss.COLOUR] += plain is None
        return plain or BLACK, None


def _is_supported(node: Node) -> bool:
    language = node.get("systemlanguage", "en")
    return node.tag in _DRAWN and "requiredextensions" not in node.attributes and "en" in language
