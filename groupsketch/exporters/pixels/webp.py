"""Animated WebP, lossless unless a quality is set. Pillow would hold every frame in memory."""

import io
import struct
from collections.abc import Iterator
from functools import partial
from pathlib import Path
from typing import NamedTuple

import numpy as np
from PIL import Image

from groupsketch.exporters.painting import paint_frames
from groupsketch.exporters.pixels.canvas import Pixels
from groupsketch.exporters.pixels.patches import box_around, words_of
from groupsketch.exporters.render_job import RenderJob
from groupsketch.exporters.threads import in_threads

_ANIMATED, _HAS_ALPHA = 0x02, 0x10
_REPLACE_PIXELS = 0x02
_FILE_HEADER_BYTES = 12
_VP8X_BYTES = 18


class _Patch(NamedTuple):
    pixels: Pixels
    left: int
    top: int
    milliseconds: int


def write_webp(job: RenderJob, path: Path) -> None:
    flags = _ANIMATED | _HAS_ALPHA * (not job.opaque)
    red, green, blue, alpha = job.background
    with path.open("wb") as file:
        file.seek(_FILE_HEADER_BYTES)
        file.write(_chunk(b"VP8X", struct.pack("<I", flags) + _u24(job.width - 1, job.height - 1)))
        file.write(_chunk(b"ANIM", struct.pack("<4BH", blue, green, red, alpha, not job.loop)))
        file.writelines(in_threads(partial(_frame_chunk, quality=job.quality), _patches(job)))
        length = file.tell() - 8
        file.seek(0)
        file.write(b"RIFF" + struct.pack("<I", length) + b"WEBP")


def _patches(job: RenderJob) -> Iterator[_Patch]:
    before = None
    for delay, pixels in zip(job.delays(1000), paint_frames(job), strict=True):
        words = words_of(pixels)
        rows, columns = np.s_[0:, 0:] if before is None else box_around(words != before)
        yield _Patch(pixels[rows, columns], columns.start, rows.start, delay)
        before = words


def _frame_chunk(patch: _Patch, quality: int | None) -> bytes:
    picture, still = Image.fromarray(patch.pixels), io.BytesIO()
    if quality is None:
        picture.save(still, "WEBP", lossless=True, method=1, quality=0)
    else:
        picture.save(still, "WEBP", method=2, quality=quality, alpha_quality=max(quality, 20))
    chunks = still.getvalue()[_FILE_HEADER_BYTES:]
    if chunks.startswith(b"VP8X"):  # the whole file has one already
        chunks = chunks[_VP8X_BYTES:]
    place = _u24(patch.left // 2, patch.top // 2, picture.width - 1, picture.height - 1)
    header = place + _u24(patch.milliseconds) + bytes([_REPLACE_PIXELS])
    return _chunk(b"ANMF", header + chunks)


def _chunk(name: bytes, content: bytes) -> bytes:
    return name + struct.pack("<I", len(content)) + content + b"\0" * (len(content) % 2)


def _u24(*numbers: int) -> bytes:
    return b"".join(number.to_bytes(3, "little") for number in numbers)
