"""ThorVG's software renderer, fed straight from arrays.

It keeps each shape's coverage between frames, so only what moved is stroked again, and it paints
into memory, where an SVG renderer would make us write and read a PNG for every frame.
"""

import threading
from ctypes import PYFUNCTYPE, c_char_p, c_float, c_int, c_uint32, c_void_p

import numpy as np
import thorvg_python as tvg
from numpy.typing import NDArray

from groupsketch.core.sketch import Shape, Stroke
from groupsketch.exporters.colours import Rgba, rgba_of

Pixels = NDArray[np.uint8]

# Coordinates and widths stay within this many pixels: the renderer counts in fixed point.
REACH = 200_000
_FINEST_DASHES = 0.75  # pixels for a dash and its gap

_ENGINE = tvg.Engine()
# All canvases share the engine's scratch memory.
_DRAWING = threading.Lock()
# The binding's own methods copy points one by one and declare their types anew at every call.
_LIBRARY = _ENGINE.thorvg_lib
_reset = PYFUNCTYPE(c_int, c_void_p)(("tvg_shape_reset", _LIBRARY))
_set_stroke_width = PYFUNCTYPE(c_int, c_void_p, c_float)(("tvg_shape_set_stroke_width", _LIBRARY))
_append_path = PYFUNCTYPE(c_int, c_void_p, c_char_p, c_uint32, c_void_p, c_uint32)(
    ("tvg_shape_append_path", _LIBRARY)
)
_MOVE, _CUBIC, _CLOSE = (
    bytes([tvg.PathCommand[name]]) for name in ("MOVE_TO", "CUBIC_TO", "CLOSE")
)


class Canvas:
    """Shapes over a background. Lengths are in pixels. Close it to free its memory."""

    def __init__(self, width: int, height: int, background: Rgba) -> None:
        self._canvas = tvg.SwCanvas(_ENGINE, tvg.EngineOption.NONE)
        space = tvg.Colorspace.ABGR8888 if background[3] == 255 else tvg.Colorspace.ABGR8888S
        self._canvas.set_target(width, height, cs=space)
        self._pixels = np.frombuffer(self._canvas.buffer_arr, np.uint8).reshape(height, width, 4)
        self._clear = background[3] < 255
        paper = tvg.Shape(_ENGINE)
        paper.append_rect(0, 0, width, height, 0, 0, True)
        paper.set_fill_color(*background)
        self._canvas.add(paper)

    def add(self, shape: Shape, scale: float) -> "Figure":
        figure = Figure(shape, scale)
        self._canvas.add(figure.paint)
        return figure

    def draw(self) -> Pixels:
        with _DRAWING:
            self._canvas.update()
            self._canvas.draw(self._clear)
            self._canvas.sync()
        return self._pixels.copy()

    def close(self) -> None:
        with _DRAWING:
            self._canvas.destroy()


class Figure:
    """One shape on a canvas."""

    def __init__(self, shape: Shape, scale: float) -> None:
        self.paint = tvg.Shape(_ENGINE)
        self.dashes_per_pixel = 0.0
        self._handle = self.paint._paint
        self._fill, self._stroke = shape.fill, None
        if shape.fill and shape.fill.rule == "evenodd":
            self.paint.set_fill_rule(tvg.FillRule.EVEN_ODD)
        closing = True
        if shape.stroke:
            stroke = self._stroke = _in_pixels(shape.stroke, scale)
            cap = stroke.cap
            if stroke.dashes:
                self.dashes_per_pixel = len(stroke.dashes) / 2 / sum(stroke.dashes)
                self.paint.set_stroke_dash(stroke.dashes, stroke.dash_offset)
            elif stroke.join == "round" and (
                cap == "round" or all(contour.closed for contour in shape.contours)
            ):
                # The same picture, without the hole that ThorVG leaves in a dot drawn as a loop.
                closing, cap = False, "round"
            self.paint.set_stroke_cap(tvg.StrokeCap[cap.upper()])
            self.paint.set_stroke_join(tvg.StrokeJoin[stroke.join.upper()])
            self.paint.set_stroke_miterlimit(stroke.miter_limit)
        self._commands = b"".join(
            _MOVE + _CUBIC * (len(contour.points) // 6) + _CLOSE * (contour.closed and closing)
            for contour in shape.contours
        )
        self._point_count = shape.point_count

    def move(self, address: int) -> None:
        """Copy its points from float32 pairs at this address."""
        _reset(self._handle)
        _append_path(self._handle, self._commands, len(self._commands), address, self._point_count)

    def fade(self, opacity: float) -> None:
        if self._fill:
            self.paint.set_fill_color(*rgba_of(self._fill.colour, self._fill.opacity * opacity))
        if stroke := self._stroke:
            self.paint.set_stroke_color(*rgba_of(stroke.colour, stroke.opacity * opacity))

    def thicken(self, width_scale: float) -> None:
        if self._stroke:
            _set_stroke_width(self._handle, min(self._stroke.width * width_scale, REACH))


def _in_pixels(stroke: Stroke, scale: float) -> Stroke:
    dashes = tuple(length * scale for length in stroke.dashes)
    dashes *= 1 + len(dashes) % 2
    opacity, period = stroke.opacity, sum(dashes)
    if period <= _FINEST_DASHES * len(dashes) / 2:
        # Dashes too fine to see are a paler line, unless their caps fill the gaps.
        if period and stroke.cap == "butt":
            opacity *= sum(dashes[::2]) / period
        dashes = ()
    offset = stroke.dash_offset * scale % period if dashes else 0
    return stroke.model_copy(
        update={
            "width": stroke.width * scale,
            "opacity": opacity,
            "dashes": dashes,
            "dash_offset": offset,
        }
    )
