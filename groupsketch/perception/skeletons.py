"""Finding the skeleton of a drawn figure."""

from collections.abc import Sequence

import numpy as np
from PIL import Image, ImageColor, ImageOps

from groupsketch.core.animation import Animation
from groupsketch.core.curves.geometry import bounds
from groupsketch.core.curves.layout import Layout
from groupsketch.core.document.skeleton import BodyPlan
from groupsketch.core.document.sketch import Shape, Stage
from groupsketch.exporters.painting import paint
from groupsketch.perception.pose.bodies import Body, fit_body, likeliest_plan
from groupsketch.perception.pose.detector import detect
from groupsketch.perception.pose.framing import View

# A line drawing is seen twice, with its usual line at each of these widths in pixels. A small
# figure's own lines may be so thick that they run together.
_LINE_WIDTHS = (2.5, 4.0)
_MID_GREY = 128


def find_body(
    shapes: Sequence[Shape], paper: str = "#ffffff", plan: BodyPlan | None = None
) -> Body:
    pictures, view = portraits(shapes, paper)
    maps = detect(pictures, view)
    return fit_body(maps, likeliest_plan(maps, plan), pictures[0])


def portraits(shapes: Sequence[Shape], paper: str) -> tuple[list[Image.Image], View]:
    """Two pictures of the shapes alone, dark on light, and the view that they show."""
    layout = Layout.of(shapes)
    view = View.around(*bounds(layout.cubics))
    points = (layout.rest - (view.corner.real, view.corner.imag)) * view.scale
    is_dark = ImageColor.getcolor(paper, "L") < _MID_GREY  # type: ignore[operator]
    stage = Stage(width=view.size[0], height=view.size[1], paper=paper if is_dark else "#ffffff")
    widths = [shape.stroke.width for shape in shapes if shape.stroke and not shape.fill]
    is_line_art = len(widths) > len(shapes) / 2 and np.median(widths) > 0
    ones, pictures = np.ones((1, len(shapes))), []
    for width in _LINE_WIDTHS:
        scale = width / np.median(widths) if is_line_art else view.scale
        still = Animation(
            stage,
            tuple(shapes),
            layout,
            (None,) * len(shapes),
            points[None],
            ones,
            scale * ones,
            fps=1,
        )
        picture = Image.fromarray(paint(still, size=max(view.size))).convert("RGB")
        pictures.append(ImageOps.invert(picture) if is_dark else picture)
    return pictures, view
