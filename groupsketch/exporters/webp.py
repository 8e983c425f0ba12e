"""Animated WebP, lossless. Pillow's own writer would hold every frame in memory."""

import io
import struct
from pathlib import Path

from PIL import Image

from groupsketch.exporters.painting import paint_frames
from groupsketch.exporters.patches import box_around, words_of
from groupsketch.exporters.reel import Reel

_ANIMATED, _HAS_ALPHA = 0x02, 0x10
_REPLACE_PIXELS = 0x02
_FILE_HEADER_BYTES = 12


def write_webp(reel: Reel, path: Path) -> None:
    flags = _ANIMATED | _HAS_ALPHA * (not reel.opaque)
    red, green, blue, alpha = reel.background
    with path.open("wb") as file:
        file.seek(_FILE_HEADER_BYTES)
        file.write(
            _chunk(b"VP8X", struct.pack("<I", flags) + _u24(reel.width - 1, reel.height - 1))
        )
        file.write(_chunk(b"ANIM", struct.pack("<4BH", blue, green, red, alpha, not reel.loop)))
        before = None
        for delay, pixels in zip(reel.delays(1000), paint_frames(reel), strict=True):
            words = words_of(pixels)
            rows, columns = (
                (slice(0, None), slice(0, None)) if before is None else box_around(words != before)
            )
            patch, still = Image.fromarray(pixels[rows, columns]), io.BytesIO()
            patch.save(still, "WEBP", lossless=True, method=1, quality=25)
            place = _u24(columns.start // 2, rows.start // 2, patch.width - 1, patch.height - 1)
            header = place + _u24(delay) + bytes([_REPLACE_PIXELS])
            file.write(_chunk(b"ANMF", header + still.getvalue()[_FILE_HEADER_BYTES:]))
            before = words
        length = file.tell() - 8
        file.seek(0)
        file.write(b"RIFF" + struct.pack("<I", length) + b"WEBP")


def _chunk(name: bytes, content: bytes) -> bytes:
    return name + struct.pack("<I", len(content)) + content + b"\0" * (len(content) % 2)


def _u24(*numbers: int) -> bytes:
    return b"".join(number.to_bytes(3, "little") for number in numbers)
