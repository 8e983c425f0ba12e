"""The picture in whose pixels refinement measures, and quick stencils of shapes in it."""

from collections.abc import Iterable

import numpy as np
from PIL import Image, ImageDraw

from groupsketch.core.animation import Animation
from groupsketch.core.curves.geometry import Ints, sample_cubics
from groupsketch.core.document.sketch import Stage
from groupsketch.rig.plane import to_complex, to_pairs

# Lengths are pixels of a picture with this long side, whatever the stage's units.
PICTURE_SIDE = 256
_POINTS_PER_CUBIC = 9


def pixels_per_unit(stage: Stage) -> float:
    return PICTURE_SIDE / stage.long_side


def stencil(
    animation: Animation, shapes: Iterable[int], corner: complex, size: Ints, cell: float
) -> Ints:
    """[rows, columns]: the topmost of these shapes, as drawn, on each cell, or else -1.

    The grid starts at the pixel `corner` and has `size` columns and rows. A fill has no holes.
    """
    layout, scale = animation.layout, pixels_per_unit(animation.stage) / cell
    first_cubic = np.searchsorted(layout.cubic_contour, np.arange(len(layout.contour_shape) + 1))
    first_contour = np.searchsorted(layout.contour_shape, np.arange(len(animation.shapes) + 1))
    image = Image.new("I", tuple(size.tolist()), -1)
    pen = ImageDraw.Draw(image)
    for number in map(int, shapes):
        shape = animation.shapes[number]
        for contour in range(first_contour[number], first_contour[number + 1]):
            cubics = layout.rest[layout.cubic_points[slice(*first_cubic[contour : contour + 2])]]
            places = to_complex(sample_cubics(cubics, _POINTS_PER_CUBIC)) * scale - corner / cell
            outline = to_pairs(places).ravel().tolist()
            if shape.fill:
                pen.polygon(outline, fill=number)
            width = min(shape.stroke.width * scale, size.max()) if shape.stroke else 0
            pen.line(outline, fill=number, width=max(round(width), 1))
    return np.asarray(image)
