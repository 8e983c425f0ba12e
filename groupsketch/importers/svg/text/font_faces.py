"""The fonts for an SVG's text: those that it embeds, then the nearest of our own."""

import io
import re
import struct
import zlib

import uharfbuzz as hb

from groupsketch.importers.svg.context import Context
from groupsketch.importers.svg.syntax.document import address_in, embedded_bytes
from groupsketch.importers.text.fonts import Font, bundled, fallbacks

MAX_FONT_BYTES = 1_500_000  # unpacked, over all the fonts of one file
_BOLD = re.compile(r"bold|black|[6-9]00")
# The first match wins. Liberation has the letter widths of Courier, Arial and Times.
_FAMILIES = {
    "LiberationMono": re.compile(r"mono|courier|consol|cascadia|menlo|code"),
    "DejaVuSans": re.compile(r"dejavu sans|bitstream vera|verdana|^sans$"),
    "PatrickHand": re.compile(r"comic|cursive|virgil|excalifont|hand|marker"),
    "LiberationSans": re.compile(r"sans|arial|helvetica|myriad|roboto|segoe|system-ui|trebuchet"),
    "LiberationSerif": re.compile(r"serif|times|minion|garamond|cambria|georgia"),
}


class Fonts:
    def __init__(self, faces: dict[str, list[str]]) -> None:
        self._faces = faces
        self._embedded: dict[str, list[Font]] = {}
        self._room = MAX_FONT_BYTES

    def choices(self, context: Context) -> list[Font]:
        """The fonts to try for each character, the best first."""
        names = context.keyword("font-family")[:500]
        families = [name.strip(" \"'") for name in names.split(",")]
        nearest = next(
            (ours for name in families for ours, like in _FAMILIES.items() if like.search(name)),
            "LiberationSans" if names else "LiberationSerif",
        )
        bold = bool(_BOLD.search(context.keyword("font-weight") or families[0]))
        italic = bool(re.search("italic|oblique", context.keyword("font-style") or families[0]))
        embedded = [font for family in dict.fromkeys(families) for font in self._of_family(family)]
        return [*embedded, _stand_in(nearest, bold, italic), *fallbacks(bold, italic)]

    def _of_family(self, family: str) -> list[Font]:
        if family not in self._embedded:
            files = [embedded_bytes(address_in(url)) for url in self._faces.get(family, ())[:64]]
            unpacked = [self._unpack(file) for file in files if file]
            self._embedded[family] = [Font(hb.Font(hb.Face(f)), True) for f in unpacked if f]
        return self._embedded[family]

    def _unpack(self, file: bytes) -> bytes | None:
        """None for a font that is damaged or too large: ours stands in, with a note."""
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


def _stand_in(family: str, bold: bool, italic: bool) -> Font:
    if family == "PatrickHand":
        return bundled(family, italic, bold)
    if family == "LiberationSerif" and italic and not bold:
        return bundled("LiberationSerif-Italic")
    regular = "" if family == "DejaVuSans" else "-Regular"
    return bundled(family + ("-Bold" if bold else regular), italic)
