"""Frames as pixels: [height, width, 4] RGBA, with straight alpha."""

from collections.abc import Iterator
from contextlib import closing

import numpy as np

from groupsketch.core.animation import Animation
from groupsketch.core.geometry import Floats
from groupsketch.core.layout import Layout
from groupsketch.core.limits import check_limit
from groupsketch.exporters.canvas import REACH, Canvas, Pixels
from groupsketch.exporters.options import DEFAULT_SIZE, MAX_PAINTED_PIXELS
from groupsketch.exporters.reel import Reel

MAX_LINE_PIXELS = 20_000_000
MAX_DASHES = 200_000


def paint(
    animation: Animation, frame: float = 0, size: int = DEFAULT_SIZE, background: str | None = None
) -> Pixels:
    """One frame, `size` pixels on its long side, over a CSS colour or else the stage's paper."""
    [pixels] = paint_frames(Reel.of(animation, size, background).showing(frame))
    return pixels


def paint_frames(reel: Reel) -> Iterator[Pixels]:
    """The reel's frames, one at a time. Only the shapes that changed are prepared again."""
    check_limit(reel.frames * reel.width * reel.height, MAX_PAINTED_PIXELS, "pixels in all frames")
    layout = reel.animation.layout
    starts = layout.shape_start[:-1]
    with closing(Canvas(reel.width, reel.height, reel.background)) as canvas:
        figures = [canvas.add(shape, reel.scale) for shape in reel.animation.shapes]
        dash_rates = np.array([figure.dashes_per_pixel for figure in figures])
        last_points = last_opacity = last_width = np.array(np.nan)
        for time in reel.times:
            moment = reel.animation.at(time)
            points = np.nan_to_num(moment.points[0] * reel.scale).clip(-REACH, REACH)
            points = np.ascontiguousarray(points, dtype=np.float32)
            opacity, width = moment.opacity[0], moment.width_scale[0]
            _check_work(points, layout, dash_rates)
            moved = np.logical_or.reduceat((points != last_points).ravel(), 2 * starts)
            addresses = (points.ctypes.data + starts * points.strides[0]).tolist()
            for index in np.flatnonzero(moved).tolist():
                figures[index].move(addresses[index])
            for index in np.flatnonzero(opacity != last_opacity).tolist():
                figures[index].fade(float(opacity[index]))
            for index in np.flatnonzero(width != last_width).tolist():
                figures[index].thicken(float(width[index]))
            last_points, last_opacity, last_width = points, opacity, width
            yield canvas.draw()


def _check_work(points: Floats, layout: Layout, dash_rates: Floats) -> None:
    """A few points can ask for a great deal of line. Control polygons bound its length."""
    steps = np.abs(np.diff(points.view(np.complex64)[:, 0], prepend=0))
    steps[layout.contour_start[:-1]] = 0
    lengths = np.add.reduceat(steps, layout.shape_start[:-1])
    check_limit(lengths.sum(), MAX_LINE_PIXELS, "pixels of line in one frame")
    check_limit((lengths * dash_rates).sum(), MAX_DASHES, "dashes in one frame")
