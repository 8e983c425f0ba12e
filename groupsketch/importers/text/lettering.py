"""Titles, labels and captions as groups of ordinary shapes."""

import math
import unicodedata
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import count
from typing import Literal

import numpy as np

from groupsketch.core.colours import rgb_of
from groupsketch.core.curves.geometry import Floats, affine, transform
from groupsketch.core.curves.gradients import fitted_affines
from groupsketch.core.curves.layout import Layout
from groupsketch.core.document.groups import Group
from groupsketch.core.document.project import Project
from groupsketch.core.document.sketch import Contour, Fill, Shape, Stroke
from groupsketch.core.document.text import FontName, Text
from groupsketch.core.errors import InputError
from groupsketch.core.values import Point, unused_id
from groupsketch.importers.marks import shape_id
from groupsketch.importers.placing import emptiest_centre, extent
from groupsketch.importers.text.fonts import (
    UNBREAKABLE,
    Font,
    bundled,
    fallbacks,
    font_for,
    fonts_for,
    shaped_line,
)

Role = Literal["title", "label", "caption"]
Letters = list[list[Floats]]  # the closed chains of each

LINE_HEIGHT_EM = 1.2
MIDDLE_EM = 0.35  # how far a line's middle lies above its baseline
OUTLINE_EM = 0.16  # the width of the stroke beneath the letters, half of which shows
MARGIN = 0.04  # of the stage's short side
MOST_HEIGHT = 0.3  # of the stage. Longer text is set smaller.
SHRINKING = 0.9
DIGITS = 4  # significant ones, at the size of the stage
NAME_LENGTH = 40
_FILES: dict[FontName, str] = {
    "rounded": "Fredoka-SemiBold",
    "hand": "PatrickHand",
    "comic": "Bangers",
    "sans": "LiberationSans-Bold",
    "serif": "LiberationSerif-Bold",
}


@dataclass(frozen=True)
class _Style:
    font: FontName
    size: float  # of the stage's mean side
    width: float  # of the stage's width


_STYLES: dict[Role, _Style] = {
    "title": _Style("rounded", 0.085, 0.9),
    "label": _Style("hand", 0.055, 0.35),
    "caption": _Style("rounded", 0.05, 0.86),
}


def add_text(
    project: Project,
    words: str,
    role: Role = "title",
    at: Point | None = None,
    near: str | None = None,
    font: FontName | None = None,
) -> Project:
    """With one more group, the last, centred `at` a point if one is given.

    Otherwise a title goes at the top, a caption at the bottom, and a label beside the group `near`
    or where the stage is emptiest.
    """
    text = _styled(project, words, role, font)
    while (size := _size(letters := _set(text)))[1] > MOST_HEIGHT * project.stage.height:
        text = text.changed(size=text.size * SHRINKING, width=text.width / SHRINKING)
    centre = _place(project, role, size, near) if at is None else at
    group = Group(id=unused_id("text", (each.id for each in project.groups)), name="", shapes=())
    return _with_letters(project, group, text, letters, affine(np.eye(2), (0, 0), centre))


def reword(project: Project, group: str, text: Text) -> Project:
    """The group's shapes set anew. They keep their place, turn and scale, and their motion."""
    old = project.group(group)
    if old.text is None or not old.shapes:
        raise InputError(f"{old.name!r} is not text, so it has no words to change.")
    shapes = project.shapes_of(old)
    present = Layout.of([shape for shape in shapes if shape.fill]).rest
    original = np.concatenate([chain for letter in _set(old.text) for chain in letter])
    if len(present) == len(original):
        matrix = fitted_affines(original, present[None])[0]
    else:  # letters were erased or cut
        matrix = affine(np.eye(2), (0, 0), np.mean(extent(shapes), axis=0))
    return _with_letters(project, old, text, _set(text), matrix)


def _styled(project: Project, words: str, role: Role, font: FontName | None) -> Text:
    stage, style = project.stage, _STYLES[role]
    size = style.size * math.sqrt(stage.width * stage.height)
    ink = "#22222a" if rgb_of(stage.paper).mean() > 0.5 else "#ffffff"
    fields = {"words": words, "font": font or style.font, "size": float(f"{size:.3g}")}
    fields |= {"width": np.clip(style.width * stage.width / size, 1, 100).round(1)}
    return Text.checked(fields | {"colour": ink, "outline": stage.paper}, "The text cannot be set")


def _set(text: Text) -> Letters:
    """In reading order, with the middle of the block at the origin."""
    bold = text.font != "hand"
    fonts = [bundled(_FILES[text.font]), bundled(_FILES["sans"]), *fallbacks(bold)]
    words = unicodedata.normalize("NFC", text.words).replace("\t", " ")
    paragraphs = ["".join(filter(_is_drawn, part)) for part in words.splitlines()]
    for letter in "".join(paragraphs):
        if font_for(letter, fonts) is None:
            raise InputError(f"None of the fonts has {letter!r}. Please leave it out.")
    fonts = list(fonts_for("".join(paragraphs), fonts))
    lines = [line for part in paragraphs for line in _balanced(part, fonts, text.width)]
    letters = []
    for row, line in enumerate(lines):
        pen = complex(-_advance(line, fonts) / 2, MIDDLE_EM)
        pen += 1j * LINE_HEIGHT_EM * (row - (len(lines) - 1) / 2)
        for glyph in shaped_line(line, fonts):
            at = np.array([(pen + glyph.offset).real, (pen + glyph.offset).imag])
            letters.append(
                [(curve.chain + at) * text.size for curve in glyph.curves if curve.closed]
            )
            pen += glyph.advance
    if not any(letters):
        raise InputError("The text is empty. Type some words first.")
    return [letter for letter in letters if letter]


def _is_drawn(letter: str) -> bool:
    """Not a control, nor the selector that follows an emoji."""
    return not unicodedata.category(letter).startswith("C") and letter != "\ufe0f"


def _advance(words: str, fonts: Sequence[Font]) -> float:
    return sum(glyph.advance for glyph in shaped_line(words, fonts))


def _balanced(paragraph: str, fonts: Sequence[Font], width: float) -> list[str]:
    """As few lines as fit `width`, and as even as they can be, so that no word is left alone."""
    parts = [(part, _advance(part, fonts)) for part in UNBREAKABLE.findall(paragraph)]

    def wrapped(limit: float) -> list[str]:
        lines, used = [""], 0.0
        for part, advance in parts:
            if used and used + advance > limit:
                lines, used = [*lines, ""], 0
            lines[-1] += part
            used += advance
        return [line.strip() for line in lines]

    fewest = len(wrapped(width))
    return next(
        lines for limit in np.linspace(0, width, 21) if len(lines := wrapped(limit)) == fewest
    )


def _size(letters: Letters) -> Floats:
    return 2 * np.abs(np.concatenate([chain for letter in letters for chain in letter])).max(axis=0)


def _place(project: Project, role: Role, size: Floats, near: str | None) -> Floats:
    stage = np.array([project.stage.width, project.stage.height])
    first = size / 2 + MARGIN * stage.min()
    last = stage - first
    if role != "label":
        return np.array([stage[0] / 2, (first if role == "title" else last)[1]])
    if near is None or not (shapes := project.shapes_of(project.group(near))):
        return emptiest_centre(project, size)
    low, high = extent(shapes)
    sides = np.array([(0, -1), (0, 1), (1, 0), (-1, 0)])
    spots = (low + high) / 2 + sides * ((high - low + size + MARGIN * stage.min()) / 2)
    return emptiest_centre(project, size, np.clip(spots, first, np.maximum(first, last)))


def _with_letters(
    project: Project, group: Group, text: Text, letters: Letters, matrix: Floats
) -> Project:
    """They take the place of the group's shapes in the paint order, or else go on top."""
    decimals = DIGITS - math.floor(math.log10(project.stage.long_side))
    contours = [
        [Contour.from_chain(transform(matrix, chain), True, decimals) for chain in letter]
        for letter in letters
    ]
    paints: list[dict] = [{"fill": Fill(colour=text.colour)}]
    if text.outline:
        width = OUTLINE_EM * text.size * math.sqrt(abs(np.linalg.det(matrix)))
        paints.insert(0, {"stroke": Stroke(colour=text.outline, width=round(width, decimals))})
    taken = {shape.id for shape in project.shapes}
    ids = (name for name in map(shape_id, count()) if name not in taken)
    shapes = [Shape(id=next(ids), contours=own, **paint) for paint in paints for own in contours]
    kept = [shape for shape in project.shapes if shape.id not in group.shapes]
    at = next((n for n, shape in enumerate(project.shapes) if shape.id in group.shapes), len(kept))
    is_named = group.text is not None and group.name != _name(group.text)
    name = group.name if is_named else _name(text)
    group = group.changed(name=name, text=text, shapes=[shape.id for shape in shapes])
    groups = {each.id: each for each in project.groups} | {group.id: group}
    return project.changed(shapes=[*kept[:at], *shapes, *kept[at:]], groups=list(groups.values()))


def _name(text: Text) -> str:
    return " ".join(text.words.split())[:NAME_LENGTH]
