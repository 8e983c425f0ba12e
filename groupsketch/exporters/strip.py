"""A few frames side by side, to take in an animation at a glance."""

import numpy as np
from PIL import Image

from groupsketch.core.animation import Animation
from groupsketch.exporters.painting import paint

_RULE = (200, 200, 200)


def strip(animation: Animation, count: int = 6, size: int = 256) -> Image.Image:
    """`count` frames from the first to the last, each `size` on its long side, ruled apart."""
    frames = np.linspace(0, animation.frames - 1, count).round()
    cells = [Image.fromarray(paint(animation, frame, size)) for frame in frames]
    width, height = cells[0].size
    sheet = Image.new("RGB", (count * (width + 1) - 1, height), _RULE)
    for index, cell in enumerate(cells):
        sheet.paste(cell, (index * (width + 1), 0))
    return sheet
