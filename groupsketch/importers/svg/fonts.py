"""Fonts for text: those that the file embeds, then DejaVu. The machine's fonts are never read."""

import io
import re
import struct
import zlib
from dataclasses import dataclass, field
from functools import cache
from importlib.metadata import distribution
from pathlib import Path
from typing import NamedTuple

import uharfbuzz as hb

from groupsketch.importers.marks import Curve
from groupsketch.importers.svg.context import Context
from groupsketch.importers.svg.document import address_in, embedded_bytes
from groupsketch.importers.svg.path_data import Pen

MAX_FONT_BYTES = 1_500_000  # unpacked, over all the fonts of one file
_BOLD = re.compile(r"bold|black|[6-9]00")
_FAMILIES = (  # the first match gives a DejaVu face, and the font whose letter widths it takes
    (re.compile(r"mono|courier|consol|cascadia|menlo|code"), "SansMono", None),
    (re.compile(r"arial|helvetica|liberation sans|myriad|roboto|segoe ui$"), "Sans", "Helvetica"),
    (re.compile(r"sans|verdana|system-ui"), "Sans", None),
    (re.compile(r"times|liberation serif|minion|garamond|cambria"), "Serif", "Times"),
    (re.compile(r"serif|georgia"), "Serif", None),
)


class Glyph(NamedTuple):
    """Lengths are in ems, and y points down."""

    character: int  # its index in the text
    curves: list[Curve]
    offset: complex
    advance: float
    squeeze: float


@dataclass(frozen=True, eq=False)
class Font:
    font: hb.Font
    embedded: bool
    widths: dict[str, float] = field(default_factory=dict)

    def has(self, character: str) -> bool:
        return bool(self.font.get_nominal_glyph(ord(character)))

    def shape(self, text: str) -> list[Glyph]:
        buffer = hb.Buffer()
        buffer.add_codepoints(list(map(ord, text)))
        buffer.guess_segment_properties()
        hb.shape(self.font, buffer, {"liga": False})
        em, glyphs = self.font.face.upem, []
        for info, place in zip(buffer.glyph_infos, buffer.glyph_positions or (), strict=False):
            natural = self.font.get_glyph_h_advance(info.codepoint) / em
            squeeze = self.widths.get(text[info.cluster], natural) / natural if natural else 1
            pen = _GlyphPen(em)
            self.font.draw_glyph_with_pen(info.codepoint, pen)
            offset, advance = complex(place.x_offset, -place.y_offset) / em, place.x_advance / em
            glyphs.append(Glyph(info.cluster, pen.finish(), offset, advance * squeeze, squeeze))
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


class Fonts:
    def __init__(self, faces: dict[str, list[str]]) -> None:
        self._faces = faces
        self._embedded: dict[str, list[Font]] = {}
        self._room = MAX_FONT_BYTES

    def choices(self, context: Context) -> list[Font]:
        """The fonts to try for each character, the best first."""
        names = context.keyword("font-family")[:500]
        families = [name.strip(" \"'") for name in names.split(",")]
        face, metrics = next(
            (rest for name in families for pattern, *rest in _FAMILIES if pattern.search(name)),
            ("Sans" if names else "Serif", None),
        )
        bold = bool(_BOLD.search(context.keyword("font-weight") or families[0]))
        italic = bool(re.search("italic|oblique", context.keyword("font-style") or families[0]))
        embedded = [font for family in dict.fromkeys(families) for font in self._of_family(family)]
        return [*embedded, _dejavu(face, metrics, bold, italic), _dejavu("Sans", None, bold, False)]

    def _of_family(self, family: str) -> list[Font]:
        if family not in self._embedded:
            files = [embedded_bytes(address_in(url)) for url in self._faces.get(family, ())[:64]]
            unpacked = [self._unpack(file) for file in files if file]
            self._embedded[family] = [Font(hb.Font(hb.Face(f)), True) for f in unpacked if f]
        return self._embedded[family]

    def _unpack(self, file: bytes) -> bytes | None:
        """None for a font that is damaged or too large: DejaVu stands in, and a note says so."""
        if not file.startswith(b"wOF"):
            return file
        from fontTools.ttLib import TTFont

        try:
            self._room -= _unpacked_size(file)
            if self._room < 0:
                return None
            font, plain = TTFont(io.BytesIO(file), recalcBBoxes=False), io.BytesIO()
            font.flavor = None
            font.save(plain, reorderTables=None)
        except Exception:  # fontTools has no error class of its own for damaged tables
            return None
        return plain.getvalue()


def _unpacked_size(file: bytes) -> int:
    """Measured, since fontTools would unpack whatever a lying header hides."""
    (tables,) = struct.unpack_from(">H", file, 12)
    is_woff2 = file.startswith(b"wOF2")
    if any(struct.unpack_from(">I", file, 28 if is_woff2 else 24)) or tables > 64:
        raise ValueError("packed metadata, or more tables than any font has")
    if is_woff2:
        import brotli
        from fontTools.ttLib.woff2 import WOFF2DirectoryEntry

        stream = io.BytesIO(file[48:])
        for _ in range(tables):
            WOFF2DirectoryEntry().fromFile(stream)
        packed = stream.read(*struct.unpack_from(">I", file, 20))
        return len(brotli.Decompressor().process(packed, output_buffer_limit=MAX_FONT_BYTES + 1))
    return sum(
        len(zlib.decompressobj().decompress(file[start : start + packed], MAX_FONT_BYTES + 1))
        if packed != size
        else size
        for start, packed, size in struct.iter_unpack(">4xIII4x", file[44 : 44 + 20 * tables])
    )


@cache
def _dejavu(face: str, metrics: str | None, bold: bool, italic: bool) -> Font:
    """Matplotlib ships DejaVu and the standard fonts' widths. It is not imported."""
    folder = Path(str(distribution("matplotlib").locate_file("matplotlib/mpl-data/fonts")))
    manner = "Bold" * bold + ("Italic" if face == "Serif" else "Oblique") * italic
    file = folder / "ttf" / f"DejaVu{face}{'-' * bool(manner)}{manner}.ttf"
    font = hb.Font(hb.Face(file.read_bytes()))
    if metrics is None:
        return Font(font, False)
    from fontTools.agl import toUnicode

    # DejaVu is wide. With the named font's widths, labels still fit their boxes.
    manner = manner or "Roman" * (metrics == "Times")
    table = (folder / "pdfcorefonts" / f"{metrics}{'-' * bool(manner)}{manner}.afm").read_text()
    widths = re.findall(r"WX (\d+) ; N (\w+)", table)
    return Font(font, False, {toUnicode(name): int(width) / 1000 for width, name in widths})
