"""A sticker's outline."""

import math

import numpy as np
from numpy.typing import NDArray
from PIL import Image

from groupsketch.exporters.render_job import Outline

_GAIN = 2  # so that a thin line, which fills no pixel, gets a solid outline too


def outlined(pixels: NDArray[np.uint8], outline: Outline) -> NDArray[np.uint8]:
    """Over their own alpha, dilated by a disc. So the outline fades with what it surrounds."""
    radius, (height, width) = outline.pixels, pixels.shape[:2]
    alpha = np.pad(pixels[..., 3], radius)
    # widened[n] is the greatest alpha within n pixels along its row.
    widened = [alpha[:, radius : radius + width]]
    for step in range(1, radius + 1):
        left, right = (alpha[:, start : start + width] for start in (radius - step, radius + step))
        widened.append(np.maximum(widened[-1], np.maximum(left, right)))
    dilated = np.zeros((height, width), np.uint8)
    for row in range(2 * radius + 1):
        half_chord = math.isqrt(radius * (radius + 1) - (row - radius) ** 2)
        np.maximum(dilated, widened[half_chord][row : row + height], out=dilated)
    ground = Image.new("RGBA", (width, height), outline.colour)
    ground.putalpha(Image.fromarray(dilated).point(lambda value: min(_GAIN * value, 255)))
    return np.array(Image.alpha_composite(ground, Image.fromarray(pixels)))
