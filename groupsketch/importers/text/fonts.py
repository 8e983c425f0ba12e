"""Fonts, shaped by HarfBuzz. They come with the package: the machine's fonts are never read."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cache
from importlib.resources import files
from itertools import groupby
from typing import NamedTuple

import uharfbuzz as hb

from groupsketch.importers.marks import Curve
from groupsketch.importers.pen import Pen

CJK = "cjk"
SLANT = 0.21  # of a made-up italic: its lean for each unit of height
EMBOLDENING = 0.02  # of a made-up bold, in ems
# A line may break after a space or a hyphen, and round each letter of Chinese and Japanese.
_WIDE, _CLOSING = "\u3040-\u9fff\uff01-\uff60", "\u3001\u3002\uff01\uff0c\uff1f\u300d"
UNBREAKABLE = re.compile(rf"[{_WIDE}][{_CLOSING}]* *|[^ \-{_WIDE}]+-* *|-+ *| +")


class Glyph(NamedTuple):
    """Lengths are in ems, and y points down."""

    character: int  # its index in the text
    curves: list[Curve]
    offset: complex
    advance: float


@dataclass(frozen=True, eq=False)
class Font:
    font: hb.Font
    embedded: bool = False

    def has(self, character: str) -> bool:
        return bool(self.font.get_nominal_glyph(ord(character)))

    @property
    def extents(self) -> tuple[float, float, float]:
        """Its ascent, its descent and the gap between its lines, in ems."""
        extents, em = self.font.get_font_extents("ltr"), self.font.face.upem
        return extents.ascender / em, -extents.descender / em, extents.line_gap / em

    def shape(self, text: str) -> list[Glyph]:
        buffer = hb.Buffer()
        buffer.add_codepoints(list(map(ord, text)))
        buffer.guess_segment_properties()
        hb.shape(self.font, buffer, {"liga": False})
        em, glyphs = self.font.face.upem, []
        for info, place in zip(buffer.glyph_infos, buffer.glyph_positions or (), strict=False):
            pen = _GlyphPen(em)
            self.font.draw_glyph_with_pen(info.codepoint, pen)
            offset, advance = complex(place.x_offset, -place.y_offset) / em, place.x_advance / em
            glyphs.append(Glyph(info.cluster, pen.finish(), offset, advance))
        return glyphs


class _GlyphPen(Pen):
    """The names are those of the pen protocol that font libraries share."""

    def __init__(self, em: float) -> None:
        super().__init__()
        self._at = lambda point: complex(point[0], -point[1]) / em

    def moveTo(self, to: tuple) -> None:
        self.move(self._at(to))

    def lineTo(self, to: tuple) -> None:
        self.line(self._at(to))

    def qCurveTo(self, control: tuple, to: tuple) -> None:
        self.quadratic(self._at(control), self._at(to))

    def curveTo(self, *points: tuple) -> None:
        self.points += map(self._at, points)

    def closePath(self) -> None:
        self.close()


@cache
def bundled(name: str, slanted: bool = False, thickened: bool = False) -> Font:
    """One of the files in `typefaces`, or Noto Sans CJK."""
    path = files(__package__) / "typefaces" / f"{name}.ttf"
    if name == CJK:
        path = files("noto_cjk_sans_jp_regular") / "NotoSansCJKjp-Regular.otf"
    font = hb.Font(hb.Face(hb.Blob.from_file_path(str(path))))
    font.synthetic_slant = SLANT * slanted
    font.synthetic_bold = (EMBOLDENING * thickened, EMBOLDENING * thickened, True)
    return Font(font)


def fallbacks(bold: bool, italic: bool = False) -> list[Font]:
    """For the letters that a chosen font lacks."""
    return [bundled("DejaVuSans" + "-Bold" * bold, italic), bundled(CJK, italic, bold)]


def font_for(letter: str, fonts: Sequence[Font]) -> Font | None:
    return next((font for font in fonts if font.has(letter)), None)


def fonts_for(words: str, fonts: Sequence[Font]) -> Sequence[Font]:
    """Only the first that has every letter, if one has, since a mixture looks patched."""
    return [font for font in fonts if all(map(font.has, words))][:1] or fonts


def shaped_line(words: str, fonts: Sequence[Font]) -> Iterator[Glyph]:
    """Each letter in the first font that has it."""
    for font, run in groupby(words, lambda letter: font_for(letter, fonts) or fonts[0]):
        yield from font.shape("".join(run))
