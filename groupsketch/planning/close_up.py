"""Some shapes, painted through a square window on the stage, for a model to look at."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Self

import numpy as np
from PIL import Image

from groupsketch.core.animation import Animation
from groupsketch.core.curves.geometry import Floats
from groupsketch.core.curves.layout import Layout
from groupsketch.core.document.sketch import Shape, Stage
from groupsketch.exporters.painting import paint
from groupsketch.planning.compiler.places import centre_of

_THINNEST_LINE = 1.2  # pixels
_THICKEST_LINE = 4  # pixels: enlarged in full, dense strokes would run together
_AREA_WIDTH = 16  # pixels: a stroke as wide as this stands for an area, and keeps its width


@dataclass(frozen=True)
class Window:
    """A square of the stage, and the pixels on its side."""

    corner: Floats
    side: float
    pixels: int

    @classmethod
    def around(cls, ink: Floats, side: float, pixels: int) -> Self:
        return cls(centre_of(ink) - side / 2, side, pixels)

    def to_pixels(self, points: Floats) -> Floats:
        return (points - self.corner) * self.pixels / self.side


def painted(
    shapes: Sequence[Shape], window: Window, background: str, thickest: float = _THICKEST_LINE
) -> Image.Image:
    layout = Layout.of(shapes)
    widths = np.array([[shape.stroke.width if shape.stroke else 0 for shape in shapes]]) + 1e-9
    pixel = window.side / window.pixels
    lines = widths.clip(_THINNEST_LINE * pixel, thickest * pixel)
    still = Animation(
        stage=Stage.model_construct(width=window.side, height=window.side),
        shapes=tuple(shapes),
        layout=layout,
        shape_groups=(None,) * len(shapes),
        points=(layout.rest - window.corner)[None].astype(np.float32),
        opacity=np.ones_like(widths),
        width_scale=np.where(widths > _AREA_WIDTH * pixel, widths, lines) / widths,
        fps=1,
    )
    return Image.fromarray(paint(still, 0, window.pixels, background))
