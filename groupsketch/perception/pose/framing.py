"""The sizes of picture that the network reads, and the view of a figure that fills one."""

import math
from dataclasses import dataclass
from typing import Self

from groupsketch.core.curves.geometry import Floats

PATCH = 14  # pixels along a side of one of DINOv2's tokens
CELLS_PER_PATCH = 3
CELL = PATCH / CELLS_PER_PATCH  # pixels along a side of one cell of the maps
# Columns and rows of patches. All cost about the same, and none is spent on empty margins.
_GRIDS = ((10, 21), (13, 17), (15, 15), (17, 13), (21, 10))
_FILL = 0.91  # of the picture's width or height


def picture_size(width: float, height: float) -> tuple[int, int]:
    """The size in pixels that shows a figure of these proportions largest."""
    columns, rows = max(_GRIDS, key=lambda grid: min(grid[0] * height, grid[1] * width))
    return columns * PATCH, rows * PATCH


@dataclass(frozen=True)
class View:
    """A window on a drawing or a frame. Points are complex numbers, x + iy."""

    corner: complex
    scale: float  # pixels for each unit of the source
    size: tuple[int, int]

    @classmethod
    def around(cls, low: Floats, high: Floats, zoom: float = 1) -> Self:
        """`zoom` gives the picture more patches than the network was trained on."""
        width, height = (max(float(side), 1e-6) for side in high - low)
        columns, rows = (math.ceil(zoom * side / PATCH) for side in picture_size(width, height))
        scale = _FILL * PATCH * min(columns / width, rows / height)
        corner = complex(*(low + high) / 2) - complex(columns, rows) * PATCH / scale / 2
        return cls(corner, scale, (columns * PATCH, rows * PATCH))
