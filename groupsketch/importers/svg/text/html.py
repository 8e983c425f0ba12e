"""The labels that diagram tools write as HTML in a `foreignObject`.

It lays out what they use: blocks, flex boxes that centre one block, wrapped lines and styled spans.
"""

import re
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field, replace
from itertools import groupby
from typing import NamedTuple

import numpy as np

from groupsketch.importers.marks import Curve
from groupsketch.importers.svg.context import Context
from groupsketch.importers.svg.syntax.node import Node
from groupsketch.importers.svg.syntax.outlines import rectangle
from groupsketch.importers.svg.syntax.units import length, lengths
from groupsketch.importers.svg.text.typesetter import Typesetter
from groupsketch.importers.text.fonts import UNBREAKABLE, shaped_line

_BOLD, _ITALIC = {"font-weight": "bold"}, {"font-style": "italic"}
_BLOCK = {"display": "block"}
# A browser's own style sheet.
_DEFAULTS = dict.fromkeys(("html", "body", "div", "ul", "ol", "li", "table", "tbody", "tr"), _BLOCK)
_DEFAULTS |= {"b": _BOLD, "strong": _BOLD, "i": _ITALIC, "em": _ITALIC}
_DEFAULTS |= {"p": _BLOCK | {"margin": "1em 0"}, "code": {"font-family": "monospace"}}
_DEFAULTS |= {"pre": _BLOCK | {"font-family": "monospace", "white-space": "pre"}}
_DEFAULTS |= {
    f"h{level}": _BLOCK | _BOLD | {"font-size": f"{size}em", "margin": f"{margin}em 0"}
    for level, size, margin in ((1, 2, 0.67), (2, 1.5, 0.83), (3, 1.17, 1), (4, 1, 1.33))
}
_DEFAULTS |= {tag: {"display": "none"} for tag in ("style", "script", "head", "svg")}
_SPACES = re.compile(r"[ \t\r\n]+")
_SLACK_PX = 2  # since a box may have been measured in another font
_SIDES = ("top", "right", "bottom", "left")


class _Ink(NamedTuple):
    context: Context
    colour: str
    curves: list[Curve]
    at: complex = 0j


@dataclass
class _Box:
    width: float = 0
    height: float = 0
    alignment: float = 0  # the share of the spare width that lies to its left
    inks: list[_Ink] = field(default_factory=list)

    def put(self, inks: list[_Ink], at: complex) -> None:
        self.inks += [ink._replace(at=ink.at + at) for ink in inks]


class _Word(NamedTuple):
    letters: str  # "\n" breaks the line
    context: Context


class Label:
    def __init__(self, typesetter: Typesetter, enter: Callable[[Node, Context], Context]) -> None:
        self._typesetter, self._enter = typesetter, enter

    def outlines(self, context: Context) -> Iterator[tuple[Context, str, list[Curve]]]:
        """Each run of the `foreignObject` at the end of the context's trail, with its colour."""
        node = context.trail[-1]
        corner = complex(context.x(node.get("x")), context.y(node.get("y")))
        size = context.x(node.get("width")), context.y(node.get("height"))
        for own, colour, curves, at in self._stacked(
            self._rows(context, *size, False), size[0]
        ).inks:
            shift = (at + corner).real, (at + corner).imag
            yield own, colour, [Curve(chain + shift, closed) for chain, closed in curves]

    def _block(self, context: Context, room: float, tall: float, shrink: bool) -> _Box:
        node = context.trail[-1]
        top, right, bottom, left = _edges(node, "padding", room, context.em)
        above, after, below, before = _edges(node, "margin", room, context.em)
        inset = node.get("box-sizing") == "border-box"
        width = length(node.get("width"), -1, room, context.em) - inset * (left + right)
        height = length(node.get("height"), -1, tall, context.em) - inset * (top + bottom)
        is_flex = "flex" in node.get("display")
        shrink |= any(word in node.get("display") for word in ("inline", "cell"))
        free = length(node.get("max-width"), room, room, context.em) - left - right - before - after
        free = width if width >= 0 else min(free, room)
        rows = self._rows(context, free, max(height, 0), is_flex or (shrink and width < 0))
        if width < 0:
            width = max((row.width for row in rows), default=0) if shrink else free
        across, down = _share(node.get("justify-content")), _share(node.get("align-items"))
        if "column" in node.get("flex-direction"):
            across, down = down, across
        content = self._stacked(
            [replace(row, alignment=across) for row in rows] if is_flex else rows, width
        )
        drop = is_flex * down * (height - content.height) if height >= 0 else 0
        size = complex(
            width + left + right, (content.height if height < 0 else height) + top + bottom
        )
        box = _Box(size.real + before + after, size.imag + above + below)
        box.alignment = shrink * _share(context.keyword("text-align"))
        if background := node.get("background-color") or node.get("background"):
            box.inks.append(_Ink(context, background, rectangle(complex(before, above), size)))
        box.put(content.inks, complex(before + left, above + top + drop))
        return box

    def _stacked(self, rows: list[_Box], width: float) -> _Box:
        box = _Box(width)
        for row in rows:
            box.put(row.inks, complex(row.alignment * (width - row.width), box.height))
            box.height += row.height
        return box

    def _rows(self, context: Context, room: float, tall: float, shrink: bool) -> list[_Box]:
        rows: list[_Box] = []
        for is_text, run in groupby(self._flow(context), lambda item: isinstance(item, _Word)):
            items = list(run)
            if is_text:
                rows += self._lines([it for it in items if isinstance(it, _Word)], context, room)
            else:
                rows += [
                    self._block(it, room, tall, shrink) for it in items if isinstance(it, Context)
                ]
        return rows

    def _flow(self, context: Context) -> Iterator[_Word | Context]:
        """The words of its text and its spans, and the context of each block among them."""
        node = context.trail[-1]
        yield from self._words(node.text, context)
        for child in node.children:
            styled = replace(child, attributes=_DEFAULTS.get(child.tag, {}) | child.attributes)
            if child.tag == "br":
                yield _Word("\n", context)
            elif styled.get("display", "inline") == "inline":
                yield from self._flow(self._enter(styled, context))
            elif styled.get("display") != "none":
                yield self._enter(styled, context)
            yield from self._words(child.tail, context)

    def _words(self, text: str, context: Context) -> Iterator[_Word]:
        self._typesetter.count_characters(len(text.strip()))
        keeps_lines = context.keyword("white-space").startswith(("pre", "break"))
        for number, line in enumerate(text.split("\n") if keeps_lines else [text]):
            if number:
                yield _Word("\n", context)
            spaced = _SPACES.sub(" ", line)
            yield from (_Word(word, context) for word in UNBREAKABLE.findall(spaced))

    def _lines(self, words: list[_Word], block: Context, room: float) -> Iterator[_Box]:
        wraps = block.keyword("white-space") not in ("nowrap", "pre")
        line: list[_Word] = []
        used = 0.0
        for word in words:
            is_break = word.letters == "\n"
            inked = 0 if is_break else self._advance(word.letters.rstrip(" "), word.context)
            if is_break or (line and wraps and inked and used + inked > room + _SLACK_PX):
                yield self._line(line, block)
                line, used = [], 0
            if inked or (line and not is_break and not line[-1].letters.endswith(" ")):
                line.append(word)
                used += self._advance(word.letters, word.context)
        if line:
            yield self._line(line, block)

    def _advance(self, letters: str, context: Context) -> float:
        glyphs = shaped_line(letters, self._typesetter.fonts.choices(context))
        return context.em * sum(glyph.advance for glyph in glyphs)

    def _line(self, words: list[_Word], block: Context) -> _Box:
        runs = [list(run) for _, run in groupby(words, lambda word: id(word.context))]
        extents = [self._extents(it) for it in (block, *(run[0].context for run in runs))]
        ascent, descent = map(max, zip(*extents, strict=True))
        box = _Box(0, ascent + descent, _share(block.keyword("text-align")))
        for run in runs:
            context, letters = run[0].context, "".join(word.letters for word in run)
            letters = letters.rstrip(" ") if run is runs[-1] else letters
            for glyph in shaped_line(letters, self._typesetter.fonts_noted(letters, context)):
                curves = [Curve(chain * context.em, closed) for chain, closed in glyph.curves]
                at = complex(box.width, ascent) + glyph.offset * context.em
                box.inks.append(_Ink(context, "currentcolor", curves, at))
                box.width += glyph.advance * context.em
        return box

    def _extents(self, context: Context) -> tuple[float, float]:
        """How far a line of this style reaches above its baseline, and below."""
        font = self._typesetter.fonts.choices(context)[0]
        ascent, descent, gap = (np.round(share * context.em) for share in font.extents)
        stated = context.keyword("line-height")
        unit = context.em if stated[-1:].isdigit() else 1
        height = length(stated, (ascent + descent + gap) / unit, context.em, context.em) * unit
        above = ascent + (height - ascent - descent) // 2  # browsers keep to whole pixels
        return above, height - above


def _share(alignment: str) -> float:
    return 0.5 if "center" in alignment else float("end" in alignment or "right" in alignment)


def _edges(node: Node, name: str, whole: float, em: float) -> list[float]:
    """A margin or a padding: top, right, bottom and left."""
    given = lengths(node.get(name)[:200].replace("auto", "0"), whole, em)[:4] or [0]
    around = [*given, given[1]] if len(given) == 3 else (given * 4)[:4]
    return [
        length(node.get(f"{name}-{side}"), default, whole, em)
        for side, default in zip(_SIDES, around, strict=True)
    ]
