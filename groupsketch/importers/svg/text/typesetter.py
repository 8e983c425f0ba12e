"""A `text` element as outlines."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass, field
from itertools import groupby
from typing import NamedTuple

import numpy as np

from groupsketch.core.curves.geometry import Floats, sample_cubics, transform
from groupsketch.core.limits import check_limit
from groupsketch.importers.marks import Curve, all_cubics
from groupsketch.importers.svg.context import Context
from groupsketch.importers.svg.expansion import MAX_TEXT_CHARACTERS, Expansion
from groupsketch.importers.svg.losses import Loss, Losses
from groupsketch.importers.svg.syntax.document import Document
from groupsketch.importers.svg.syntax.node import Node
from groupsketch.importers.svg.syntax.outlines import outline_of
from groupsketch.importers.svg.syntax.units import length, lengths, parse_transform
from groupsketch.importers.svg.text.font_faces import Fonts
from groupsketch.importers.text.fonts import Font, Glyph, font_for

_POSITIONS = ("x", "y", "dx", "dy", "rotate")
# How far the letters move down for each baseline: in ascents, descents and ems.
_BASELINES = {
    "middle": (0, 0, 0.26),
    "central": (0.5, -0.5, 0),
    "mathematical": (0.5, 0, 0),
    "hanging": (0.8, 0, 0),
    "text-before-edge": (1, 0, 0),
    "text-after-edge": (0, -1, 0),
    "ideographic": (0, -1, 0),
}
_SHIFTS_EM = {"super": -0.4, "sub": 0.2}
_Path = tuple[np.ndarray, Floats]  # its points as complex numbers, and their distances along it


@dataclass(slots=True)
class _Character:
    letter: str
    context: Context
    font: Font
    position: dict[str, float] = field(default_factory=dict)


class _Placed(NamedTuple):
    glyph: Glyph
    character: _Character
    at: complex


class Typesetter:
    def __init__(
        self, document: Document, faces: dict[str, list[str]], losses: Losses, expansion: Expansion
    ) -> None:
        self.document, self.fonts, self.losses = document, Fonts(faces), losses
        self._expansion = expansion

    def count_characters(self, count: int) -> None:
        self._expansion.count_text(count)

    def fonts_noted(self, letters: str, context: Context) -> list[Font]:
        """The fonts to try, with a note of the letters that none of them has."""
        fonts = self.fonts.choices(context)
        self.losses[Loss.MISSING_GLYPH] += sum(not font_for(letter, fonts) for letter in letters)
        return fonts

    def outlines(
        self, context: Context, enter: Callable[[Node, Context], Context]
    ) -> Iterator[tuple[Context, list[Curve]]]:
        """Each run of the text at the end of the context's trail, in that text's coordinates."""
        characters: list[_Character] = []
        self._collect(context, characters, enter)
        if (
            characters
            and characters[-1].letter == " "
            and not _keeps_spaces(characters[-1].context)
        ):
            characters.pop()
        for embedded in {character.font.embedded for character in characters}:
            self.losses.add(Loss.TEXT if embedded else Loss.SUBSTITUTE_FONT)
        for _, group in groupby(_lay_out(characters), lambda placed: id(placed.character.context)):
            run = list(group)
            own = run[0].character.context
            path = self._path_of(own)
            yield own, [curve for placed in run for curve in _curves(placed, path)]

    def _collect(
        self, context: Context, found: list[_Character], enter: Callable[[Node, Context], Context]
    ) -> None:
        node, start = context.trail[-1], len(found)
        self._append(node.text, context, found)
        for child in node.children:
            if child.tag in ("tspan", "a", "textpath") and child.get("display") != "none":
                self._collect(enter(child, context), found, enter)
            self._append(child.tail, context, found)
        plain = ("", "none", "lr", "lr-tb", "horizontal-tb")
        if any(node.get(k) not in plain for k in ("text-decoration", "writing-mode", "textlength")):
            self.losses.add(Loss.TEXT_LAYOUT)
        for name in _POSITIONS:
            values = lengths(node.get(name), context.port[name.endswith("y")], context.em)
            for character, value in zip(found[start : start + len(values)], values, strict=False):
                character.position.setdefault(name, value)
        if node.tag == "textpath" and found[start:]:
            found[start].position |= {"x": 0, "y": 0}

    def _append(self, text: str, context: Context, found: list[_Character]) -> None:
        if not text:
            return
        check_limit(len(text), 10 * MAX_TEXT_CHARACTERS, "characters of text")
        fonts, keeps_spaces = self.fonts.choices(context), _keeps_spaces(context)
        for letter in text.translate({9: " ", 10: " ", 13: " "}):
            if letter == " " and not keeps_spaces and (not found or found[-1].letter == " "):
                continue
            self.count_characters(1)
            font = font_for(letter, fonts)
            if font is None:
                self.losses.add(Loss.MISSING_GLYPH)
            found.append(_Character(letter, context, font or fonts[0]))

    def _path_of(self, context: Context) -> _Path | None:
        """The path that the text follows, measured from where the text starts."""
        holder = next((node for node in context.trail if node.tag == "textpath"), None)
        if not (holder and (target := self.document.target(holder.get("href")))):
            return None
        self.count_characters(len(target.get("d")) // 100)
        if not (curves := outline_of(target, context.port, context.em)[0]):
            return None
        points = sample_cubics(all_cubics(curves)[0], 17).reshape(-1, 2)
        line = transform(parse_transform(target.get("transform")), points) @ (1, 1j)
        distance = np.cumsum(np.abs(np.diff(line, prepend=line[0])))
        return line, distance - length(holder.get("startoffset"), 0, distance[-1])


def _keeps_spaces(context: Context) -> bool:
    return "pre" in context.keyword("space") + context.keyword("white-space")


def _lay_out(characters: list[_Character]) -> Iterator[_Placed]:
    """Every absolute position starts a chunk, which is anchored on its own."""
    chunks: list[list[_Character]] = []
    for character in characters:
        if not chunks or "x" in character.position or "y" in character.position:
            chunks.append([])
        chunks[-1].append(character)
    pen = 0j
    for chunk in chunks:
        given = chunk[0].position
        pen = complex(given.get("x", pen.real), given.get("y", pen.imag))
        left, placed = pen.real + given.get("dx", 0), []
        for _, group in groupby(chunk, lambda character: (id(character.context), character.font)):
            run = list(group)
            context = run[0].context
            letter_gap = context.x(context.keyword("letter-spacing"))
            word_gap = context.x(context.keyword("word-spacing"))
            for glyph in run[0].font.shape("".join(character.letter for character in run)):
                character = run[glyph.character]
                pen += complex(character.position.get("dx", 0), character.position.get("dy", 0))
                placed.append(_Placed(glyph, character, pen))
                pen += (
                    glyph.advance * context.em + letter_gap + word_gap * (character.letter == " ")
                )
        share = {"middle": 0.5, "end": 1}.get(chunk[0].context.keyword("text-anchor"), 0)
        yield from (each._replace(at=each.at - share * (pen.real - left)) for each in placed)


def _curves(placed: _Placed, path: _Path | None) -> list[Curve]:
    glyph, character, at = placed
    context, node = character.context, character.context.trail[-1]
    baseline = node.get("alignment-baseline") or context.keyword("dominant-baseline")
    shift = node.get("baseline-shift")
    drop = _SHIFTS_EM.get(shift, 0) * context.em
    if baseline in _BASELINES:
        drop += np.dot(_BASELINES[baseline], (*character.font.extents[:2], 1)) * context.em
    at += glyph.offset * context.em + 1j * (drop - length(shift, 0, context.em, context.em))
    turn = np.exp(1j * np.radians(character.position.get("rotate", 0)))
    if path:
        line, distance = path
        half = max(glyph.advance * context.em / 2, 1e-6)
        if not distance[0] <= at.real + half <= distance[-1]:
            return []
        back, middle, front = np.interp(at.real + half * np.arange(3), distance, line)
        heading = np.exp(1j * np.angle(front - back))
        at, turn = middle + heading * (1j * at.imag - half), turn * heading
    across, down = context.em * turn, context.em * 1j * turn
    linear = np.array([[across.real, across.imag], [down.real, down.imag]])
    return [Curve(chain @ linear + (at.real, at.imag), closed) for chain, closed in glyph.curves]
