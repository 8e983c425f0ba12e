"""How much of a pixel a stroke or a fill covers, in plain torch. Every kernel follows this.

Segments are `ends` [..., 4]: x and y of the start, then of the end. The pixel at (x, y) is the unit
square with that top-left corner.
"""

import torch
from torch import Tensor

from groupsketch.raster.scene import EVENODD, FILL_CONTRAST, TINY


def squared_distance(ends: Tensor, x: Tensor, y: Tensor) -> Tensor:
    """From the pixel's centre to the segment."""
    ax, ay, bx, by = ends.unbind(-1)
    px, py, dx, dy = x + 0.5 - ax, y + 0.5 - ay, bx - ax, by - ay
    # At the nearest point the distance does not change with t, so t needs no gradient.
    t = ((px * dx + py * dy) / (dx * dx + dy * dy).clamp(min=TINY)).clamp(0, 1).detach()
    return (px - t * dx) ** 2 + (py - t * dy) ** 2


def stroke_coverage(nearest_squared: Tensor, radius: Tensor) -> Tensor:
    """The overlap of the pixel and the stroke, measured across the stroke."""
    coverage = radius + 0.5 - nearest_squared.clamp(min=TINY).sqrt()
    fullest = (2 * radius).clamp(max=1)
    return torch.where(coverage < fullest, coverage.relu(), fullest)


def winding_area(ends: Tensor, x: Tensor, y: Tensor) -> Tensor:
    """The signed area of the pixel that lies to the right of the segment.

    Summed over closed contours it is the pixel's mean winding number.
    """
    ax, ay, bx, by = ends.unbind(-1)
    dx, dy = bx - ax, by - ay
    safe_dy = torch.where(dy.abs() < TINY, 1, dy)
    start, end = ay - y, by - y
    start_in_row, end_in_row = start.clamp(0, 1), end.clamp(0, 1)
    enter = torch.where(start == start_in_row, 0, (start_in_row - start) / safe_dy).clamp(0, 1)
    leave = torch.where(end == end_in_row, 1, (end_in_row - start) / safe_dy).clamp(0, 1)
    room = x + 1 - ax
    return (end_in_row - start_in_row) * _mean_of_clamped(room - enter * dx, room - leave * dx)


def _mean_of_clamped(a: Tensor, b: Tensor) -> Tensor:
    """The mean of clamp(u, 0, 1) for u from a to b."""
    low, high = torch.minimum(a, b), torch.maximum(a, b)
    low_unit, high_unit = low.clamp(0, 1), high.clamp(0, 1)
    middle = (low_unit + high_unit) / 2
    # Dividing only where needed keeps the gradient of a nearly upright edge accurate.
    straddles = ((low < 0) & (high > 0)) | ((low < 1) & (high > 1))
    integral = (high_unit - low_unit) * middle + (high - low.clamp(min=1)).relu()
    return torch.where(straddles, integral / torch.where(straddles, high - low, 1), middle)


def fill_coverage(area: Tensor, kind: Tensor) -> Tensor:
    area = torch.where(kind == EVENODD, area - 2 * (area / 2).round(), area)
    return ((area.abs() - 0.5) * FILL_CONTRAST + 0.5).clamp(0, 1)
