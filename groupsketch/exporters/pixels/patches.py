"""The rectangle in which a frame differs from the one before: all that GIF and WebP store."""

import numpy as np
from numpy.typing import NDArray

from groupsketch.exporters.pixels.canvas import Pixels

Words = NDArray[np.uint32]


def words_of(pixels: Pixels) -> Words:
    """[height, width]: each pixel as one number, with red in its lowest byte."""
    return pixels.view("<u4")[..., 0]


def box_around(marked: NDArray[np.bool_]) -> tuple[slice, slice]:
    """The rows and columns that hold every mark, from even ones, as WebP needs. Never empty."""
    rows = np.flatnonzero(marked.any(axis=1))
    if not len(rows):
        return slice(0, 1), slice(0, 1)
    band = slice(int(rows[0]) & ~1, int(rows[-1]) + 1)
    columns = np.flatnonzero(marked[band].any(axis=0))
    return band, slice(int(columns[0]) & ~1, int(columns[-1]) + 1)
