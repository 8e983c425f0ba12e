"""GIF, written a frame at a time."""

import struct
from collections.abc import Iterable, Iterator
from dataclasses import replace
from pathlib import Path

import numpy as np
from numpy.typing import NDArray
from PIL import Image
from PIL.GifImagePlugin import getdata

from groupsketch.core.colours import Rgba, rgba_of
from groupsketch.exporters.painting import paint_frames
from groupsketch.exporters.pixels.canvas import Pixels
from groupsketch.exporters.pixels.palette import CLEAR, Palette
from groupsketch.exporters.pixels.patches import Words, box_around, words_of
from groupsketch.exporters.render_job import RenderJob

# Browsers stretch a delay of one hundredth to ten.
_FASTEST_RATE = 50
_LEAST_VISIBLE_ALPHA = 16
_GLOBAL_TABLE_OF_256 = 0xF7
_LOOP_FOR_EVER = b"!\xff\x0bNETSCAPE2.0\x03\x01\0\0\0"
_KEEP, _ERASE = 1, 2  # what becomes of a frame when the next is shown


def write_gif(job: RenderJob, path: Path) -> None:
    if job.fps > _FASTEST_RATE:
        job = job.at_rate(_FASTEST_RATE)
    paper = rgba_of(job.animation.stage.paper)
    palette = Palette(job if job.opaque else replace(job, background=paper))
    painted = paint_frames(job)
    frames = _changes(painted) if job.opaque else (_cutout(pixels, paper) for pixels in painted)
    header = struct.pack("<6sHHBxx", b"GIF89a", job.width, job.height, _GLOBAL_TABLE_OF_256)
    with path.open("wb") as file:
        file.write(header + palette.table() + _LOOP_FOR_EVER * job.loop)
        for delay, (words, shown) in zip(job.delays(100), frames, strict=True):
            rows, columns = box = box_around(shown)
            indices = np.full(shown[box].shape, CLEAR, np.uint8)
            indices[shown[box]] = palette.indices(words[box][shown[box]])
            file.writelines(
                getdata(
                    Image.fromarray(indices),
                    offset=(columns.start, rows.start),
                    duration=10 * delay,
                    transparency=CLEAR,
                    disposal=_KEEP if job.opaque else _ERASE,
                )
            )
        file.write(b";")
        file.seek(len(header))
        file.write(palette.table())  # now with the colours that turned up on the way


def _changes(painted: Iterable[Pixels]) -> Iterator[tuple[Words, NDArray[np.bool_]]]:
    """Each frame, and which of its pixels differ from the frame before."""
    before = np.zeros((), np.uint32)
    for words in map(words_of, painted):
        yield words, words != before
        before = words


def _cutout(pixels: Pixels, paper: Rgba) -> tuple[Words, NDArray[np.bool_]]:
    """A frame with no partial transparency, which GIF lacks, and which of its pixels show.

    A soft edge is cut halfway, so that it leaves no fringe. Pale ink is blended into the paper.
    """
    alpha = pixels[..., 3]
    inside = _among_neighbours(np.minimum, alpha) >= _LEAST_VISIBLE_ALPHA
    strength = np.where(inside, alpha, _among_neighbours(np.maximum, alpha))
    shown = (strength >= _LEAST_VISIBLE_ALPHA) & (alpha > strength // 2)
    pale = np.nonzero(shown & (strength < 255))
    share = strength[pale][:, None] / 255
    pixels[pale] = np.rint(pixels[pale] * share + np.array(paper) * (1 - share))
    return words_of(pixels), shown


def _among_neighbours(pick: np.ufunc, values: Pixels) -> Pixels:
    padded = np.pad(values, 1, mode="edge")
    rows = pick(pick(padded[:-2], padded[1:-1]), padded[2:])
    return np.asarray(pick(pick(rows[:, :-2], rows[:, 1:-1]), rows[:, 2:]))
