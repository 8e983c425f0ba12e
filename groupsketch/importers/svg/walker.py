"""The tree, element by element, as marks on the stage in paint order."""

import re
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field, replace
from typing import TypeVar

import numpy as np

from groupsketch.core.curves.geometry import Floats, bounds, transform
from groupsketch.core.document.sketch import Fill, Stroke
from groupsketch.core.errors import InputError
from groupsketch.core.limits import MAX_COORDINATE
from groupsketch.importers.marks import Curve, Mark, all_cubics
from groupsketch.importers.svg.context import Context, Picture, image_matrix
from groupsketch.importers.svg.effects.compositing import Allowances, Effects
from groupsketch.importers.svg.expansion import Expansion
from groupsketch.importers.svg.losses import Loss, Losses
from groupsketch.importers.svg.paints.colours import (
    BLACK,
    CLEAR,
    colour_in,
    with_templates,
)
from groupsketch.importers.svg.paints.gradients import Ink, gradient_ink
from groupsketch.importers.svg.paints.markers import PLACES, marker_placements, marker_size
from groupsketch.importers.svg.paints.patterns import Pattern
from groupsketch.importers.svg.paints.styles import fill_of, stroke_of, stroke_width
from groupsketch.importers.svg.syntax.css import apply_css
from groupsketch.importers.svg.syntax.document import (
    Document,
    address_in,
    embedded_bytes,
    parse_document,
)
from groupsketch.importers.svg.syntax.node import Node
from groupsketch.importers.svg.syntax.outlines import SHAPE_TAGS, outline_of
from groupsketch.importers.svg.syntax.selectors import Steps
from groupsketch.importers.svg.syntax.units import Size, fitted, page_size, placement, view_box
from groupsketch.importers.svg.text.html import Label
from groupsketch.importers.svg.text.typesetter import Typesetter

AnyPaint = TypeVar("AnyPaint", Fill, Stroke)

_CSS_SHAPE = re.compile(r"(?!url)[a-z]+\(", re.IGNORECASE)
_DRAWN = SHAPE_TAGS | {"g", "a", "svg", "switch", "use", "text", "image", "foreignobject"}
_UNDRAWABLE = dict.fromkeys(("animate", "animatetransform", "animatemotion"), Loss.ANIMATION)
_UNDRAWABLE["flowroot"] = Loss.FLOWED_TEXT
UNSTATED_IMAGE = (300.0, 150.0)


@dataclass
class Reading:
    """What a file shares with the files that it embeds, so that its limits cover them too."""

    name: str
    allowances: Allowances
    trace: Callable[[Picture], list[Mark]] = lambda _: []
    losses: Losses = field(default_factory=Losses)
    pictures: list[Picture] = field(default_factory=list)
    expansion: Expansion = field(default_factory=Expansion)
    steps: Steps = field(default_factory=Steps)
    embedded: "dict[str, Walker | None]" = field(default_factory=dict)  # by address


class Walker:
    def __init__(self, document: Document, reading: Reading) -> None:
        self.document, self.reading = document, reading
        self.losses, self.pictures = reading.losses, reading.pictures
        self._expansion = reading.expansion
        fonts = apply_css(document.root, self.losses, reading.steps)
        self.typesetter = Typesetter(document, fonts, self.losses, self._expansion)
        self.effects = Effects(self, reading.allowances)
        self._homes: dict[Node, Context] = {}

    def page(self, outer: Context) -> tuple[list[Mark], Context]:
        """The marks of the whole file, shown in the port of `outer`, and its root's context."""
        root = self.document.root
        context = self.enter(root, outer)
        return self.effects.applied(self.in_port(root, outer.port, context), context), context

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
        if node.tag == "foreignobject":
            return self._label(context)
        if node.tag == "image":
            return [] if context.keyword("visibility") == "hidden" else self._image(context)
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

    def _label(self, context: Context) -> list[Mark]:
        marks = []
        for own, colour, curves in Label(self.typesetter, self.enter).outlines(context):
            if colour_in(colour, own):
                paints = {"fill": colour, "stroke": "none", "fill-opacity": "1", "fill-rule": ""}
                marks += self._painted(curves, replace(own, style=own.style | paints))
        unread = any(it.tag in ("img", "svg", "video", "canvas") for it in context.trail[-1].walk())
        self.losses[Loss.FLOWED_TEXT] += unread
        self.losses[Loss.SUBSTITUTE_FONT] += bool(marks)
        return marks

    def _image(self, context: Context) -> list[Mark]:
        address = context.trail[-1].get("href")
        if (inner := self._embedded_svg(address)) is None:
            self.pictures.append(picture := Picture(address, context))
            marks = self.reading.trace(picture)
        else:
            size = page_size(inner.document.root) or UNSTATED_IMAGE
            outer = Context(image_matrix(context, size), size, {}, trail=context.trail)
            marks = self.effects.cropped(inner.page(outer)[0], size, outer)
        node = context.trail[-1]
        if "slice" not in node.get("preserveaspectratio"):
            return marks
        corner = placement(context.x(node.get("x")), context.y(node.get("y")))
        port = context.x(node.get("width")), context.y(node.get("height"))
        return self.effects.cropped(marks, port, context.moved(corner))

    def _embedded_svg(self, address: str) -> "Walker | None":
        known = self.reading.embedded
        if address not in known:
            known[address] = None
            if "svg" in address.partition(",")[0][:80] and (content := embedded_bytes(address)):
                self._expansion.count_embedded(content)
                document = parse_document(content, f"An SVG inside {self.reading.name}")
                known[address] = Walker(document, self.reading)
        return known[address]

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
        fill = _graded(fill_of(inside.colour, context), inside)
        stroke = _graded(stroke_of(edge.colour, curves, context, self.losses), edge)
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
    ) -> tuple[Ink, list[Mark] | None]:
        """A colour or a gradient and, for a pattern of a few tiles, their marks."""
        if value.startswith("context-"):
            value = context.style.get(f"--{value}", "none")
        if value[:4].lower() == "url(":
            if server := self.follow(value, context):
                box: Floats = np.array(bounds(all_cubics(curves)[0]))
                merged = with_templates(server, self.document)
                if server.tag == "pattern":
                    home = self.enter(server, self.at_definition(server, context))
                    self._expansion.count_element(merged, context)
                    tint, tiles = Pattern(self, self.effects.clipper, merged, box, home).paint(tile)
                    return Ink(tint), tiles
                for node in (merged, *merged.children):
                    self._expansion.count_element(node, context)
                return gradient_ink(merged, box, context, self.losses), None
            value = value.partition(")")[2].strip() or "none"
        if value == "none":
            return Ink(CLEAR), None
        plain = colour_in(value, context)
        self.losses[Loss.COLOUR] += plain is None
        return Ink(plain or BLACK), None


def _graded(paint: AnyPaint | None, ink: Ink) -> AnyPaint | None:
    return paint.changed(gradient=ink.gradient) if paint and ink.gradient else paint


def _is_supported(node: Node) -> bool:
    language = node.get("systemlanguage", "en")
    return node.tag in _DRAWN and "requiredextensions" not in node.attributes and "en" in language
