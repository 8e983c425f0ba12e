"""GIF, written a frame at a time."""

import struct
from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path

import numpy as np
from numpy.typing import NDArray
from PIL import Image
from PIL.GifImagePlugin import getdata

from groupsketch.exporters.colours import rgba_of
from groupsketch.exporters.painting import paint_frames
from groupsketch.exporters.palette import CLEAR, Palette
from groupsketch.exporters.patches import Words, box_around, words_of
from groupsketch.exporters.reel import Reel

# Browsers stretch a delay of one hundredth to ten.
_FASTEST_RATE = 50
_LEAST_VISIBLE_ALPHA = 32
_GLOBAL_TABLE_OF_256 = 0xF7
_LOOP_FOR_EVER = b"!\xff\x0bNETSCAPE2.0\x03\x01\0\0\0"
_KEEP, _ERASE = 1, 2  # what becomes of a frame when the next is shown


def write_gif(reel: Reel, path: Path) -> None:
    if reel.fps > _FASTEST_RATE:
        reel = reel.at_rate(_FASTEST_RATE)
    # A GIF's pixel is either clear or opaque, so soft edges and fades blend into the paper.
    matted = reel if reel.opaque else replace(reel, background=rgba_of(reel.animation.stage.paper))
    palette = Palette(matted)
    frames = _changes(reel) if reel.opaque else _cutouts(reel, matted)
    header = struct.pack("<6sHHBxx", b"GIF89a", reel.width, reel.height, _GLOBAL_TABLE_OF_256)
    with path.open("wb") as file:
        file.write(header + palette.table() + _LOOP_FOR_EVER * reel.loop)
        for delay, (words, shown) in zip(reel.delays(100), frames, strict=True):
            rows, columns = box = box_around(shown)
            indices = np.full(shown[box].shape, CLEAR, np.uint8)
            indices[shown[box]] = palette.indices(words[box][shown[box]])
            file.writelines(
                getdata(
                    Image.fromarray(indices),
                    offset=(columns.start, rows.start),
                    duration=10 * delay,
                    transparency=CLEAR,
                    disposal=_KEEP if reel.opaque else _ERASE,
                )
            )
        file.write(b";")
        file.seek(len(header))
        file.write(palette.table())  # now with the colours that turned up on the way


def _changes(reel: Reel) -> Iterator[tuple[Words, NDArray[np.bool_]]]:
    before = np.zeros((), np.uint32)
    for words in map(words_of, paint_frames(reel)):
        yield words, words != before
        before = words


def _cutouts(reel: Reel, matted: Reel) -> Iterator[tuple[Words, NDArray[np.bool_]]]:
    for clear, blended in zip(paint_frames(reel), paint_frames(matted), strict=True):
        yield words_of(blended), clear[..., 3] >= _LEAST_VISIBLE_ALPHA
