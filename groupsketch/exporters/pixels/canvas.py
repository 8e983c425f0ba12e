"""An animation on ThorVG's software renderer, fed straight from its arrays.

ThorVG keeps each shape's coverage between frames, so only what changed is worked out again. It
paints into memory, where an SVG renderer would have us write and read a PNG for every frame.
"""

import struct
import weakref
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray
from thorvg_python import Colorspace, EngineOption, FillRule, PathCommand, StrokeCap, StrokeJoin

from groupsketch.core.colours import rgba_of
from groupsketch.core.curves.geometry import Floats, affine, linear_map
from groupsketch.core.curves.gradients import gradient_poses
from groupsketch.core.document.sketch import Paint, Shape, Stroke
from groupsketch.core.limits import check_limit
from groupsketch.exporters.pixels import thorvg
from groupsketch.exporters.pixels.outline import outlined
from groupsketch.exporters.render_job import RenderJob

Pixels = NDArray[np.uint8]

# For each frame of a short export. A longer one shares out as much as these frames may have.
_FRAMES_AT_THE_LIMIT = 100
MAX_LINE_PIXELS = 20_000_000
MAX_DASHES = 200_000
# Coordinates and widths stay within this many pixels: the renderer counts in fixed point.
_REACH = 200_000
_FINEST_DASHES = 0.75  # pixels for a dash and its gap
_SHORTEST_GRADIENT = 0.1  # pixels
_STOP = struct.Struct("f4B")
_MOVE, _CUBIC, _CLOSE = (bytes([PathCommand[name]]) for name in ("MOVE_TO", "CUBIC_TO", "CLOSE"))


class Canvas:
    """It works in the scratch memory of the thread that made it, so only that thread may draw."""

    def __init__(self, job: RenderJob) -> None:
        self._job, width, height = job, job.width, job.height
        self._pixels = np.zeros((height, width, 4), np.uint8)
        self._handle = thorvg.new_canvas(EngineOption.NONE)
        weakref.finalize(self, thorvg.destroy, self._handle).atexit = False
        space = Colorspace.ABGR8888 if job.opaque else Colorspace.ABGR8888S
        thorvg.set_target(self._handle, self._pixels.ctypes.data, width, width, height, space)
        paper = thorvg.new_shape()
        thorvg.append_rect(paper, 0, 0, width, height, 0, 0, True)
        thorvg.set_fill_colour(paper, *job.background)
        self._shapes = [_CanvasShape(shape, job.scale) for shape in job.animation.shapes]
        for handle in (paper, *(path.handle for each in self._shapes for path in each.paths)):
            thorvg.add(self._handle, handle)
        self._dash_rates = np.array([shape.dashes_per_pixel for shape in self._shapes])
        self._has_gradient = np.array([shape.has_gradient for shape in job.animation.shapes], bool)
        strokes = (shape.stroke for shape in job.animation.shapes)
        self._widths = job.scale * np.array([stroke.width if stroke else 0 for stroke in strokes])
        self._points: Floats = np.array(np.nan)
        self._opacity = self._width_scale = self._points

    def draw(self, time: float) -> Pixels:
        moment, shapes = self._job.animation.at(time), self._shapes
        points = np.nan_to_num(moment.points[0] * self._job.scale).clip(-_REACH, _REACH)
        points = np.ascontiguousarray(points, dtype=np.float32)
        opacity, width_scale = moment.opacity[0], moment.width_scale[0]
        self._check_work(points, width_scale)
        starts = moment.layout.shape_start[:-1]
        moved = np.logical_or.reduceat((points != self._points).ravel(), 2 * starts)
        faded, thickened = opacity != self._opacity, width_scale != self._width_scale
        # ThorVG keeps no coverage for what is unseen, and works it out only for a new path.
        moved |= faded | thickened
        addresses = (points.ctypes.data + starts * points.strides[0]).tolist()
        for index in np.flatnonzero(moved).tolist():
            shapes[index].move(addresses[index])
        for index in np.flatnonzero(faded).tolist():
            shapes[index].fade(float(opacity[index]))
        for index in np.flatnonzero(thickened).tolist():
            shapes[index].thicken(float(width_scale[index]))
        for index in np.flatnonzero(moved & self._has_gradient).tolist():
            own = moment.layout.points_of(index)
            shapes[index].shade(moment.layout.rest[own], points[own], float(opacity[index]))
        self._points, self._opacity, self._width_scale = points, opacity, width_scale
        faults = (
            thorvg.update(self._handle),
            thorvg.draw(self._handle, not self._job.opaque),
            thorvg.sync(self._handle),
        )
        if any(faults):
            raise RuntimeError(f"ThorVG could not paint frame {time:g}: results {faults}")
        outline = self._job.outline
        return outlined(self._pixels, outline) if outline else self._pixels.copy()

    def _check_work(self, points: Floats, width_scale: Floats) -> None:
        """A few points can ask for a great deal of line. Control polygons bound its length."""
        layout = self._job.animation.layout
        steps = np.abs(np.diff(points.view(np.complex64)[:, 0], prepend=0))
        steps[layout.contour_start[:-1]] = 0
        lengths = np.add.reduceat(steps, layout.shape_start[:-1])
        share = min(1, _FRAMES_AT_THE_LIMIT / self._job.frames)
        dashes = lengths * self._dash_rates
        check_limit(dashes.sum(), int(MAX_DASHES * share), "dashes in a frame")
        # The outline also runs across the stroke, at every dash and join.
        crossings = dashes + np.diff(layout.shape_start) // 3
        lengths = lengths + crossings * np.minimum(self._widths * width_scale, _REACH)
        check_limit(lengths.sum(), int(MAX_LINE_PIXELS * share), "pixels of line in a frame")


class _Path(NamedTuple):
    handle: int
    commands: bytes
    point_count: int


class _CanvasShape:
    """One shape on a canvas.

    Its fill and its stroke are two paths: as one, ThorVG would leave the fill's edge jagged.
    """

    def __init__(self, shape: Shape, scale: float) -> None:
        self.paths: list[_Path] = []
        self.dashes_per_pixel = 0.0
        self._fill, self._stroke = shape.fill, shape.stroke and _in_pixels(shape.stroke, scale)
        if self._fill:
            handle = self._new_path(shape, closing=True)
            rule = FillRule.EVEN_ODD if self._fill.rule == "evenodd" else FillRule.NON_ZERO
            thorvg.set_fill_rule(handle, rule)
        if stroke := self._stroke:
            ends_round = stroke.cap == "round" or all(each.closed for each in shape.contours)
            # Round caps look like the round join, and leave no hole in a dot drawn as a loop.
            opened = ends_round and stroke.join == "round" and not stroke.dashes
            handle = self._new_path(shape, closing=not opened)
            thorvg.set_cap(handle, StrokeCap.ROUND if opened else StrokeCap[stroke.cap.upper()])
            thorvg.set_join(handle, StrokeJoin[stroke.join.upper()])
            thorvg.set_miter_limit(handle, stroke.miter_limit)
            if stroke.dashes:
                self.dashes_per_pixel = len(stroke.dashes) / 2 / sum(stroke.dashes)
                pattern = np.array(stroke.dashes, np.float32).tobytes()
                thorvg.set_dashes(handle, pattern, len(stroke.dashes), stroke.dash_offset)

    def _new_path(self, shape: Shape, closing: bool) -> int:
        commands = b"".join(
            _MOVE + _CUBIC * (len(contour.points) // 6) + _CLOSE * (contour.closed and closing)
            for contour in shape.contours
        )
        self.paths.append(_Path(thorvg.new_shape(), commands, shape.point_count))
        return self.paths[-1].handle

    def move(self, address: int) -> None:
        """Copy its points from the float32 pairs at this address."""
        for handle, commands, point_count in self.paths:
            thorvg.reset(handle)
            thorvg.append_path(handle, commands, len(commands), address, point_count)

    def fade(self, opacity: float) -> None:
        if fill := self._fill:
            colour = rgba_of(fill.colour, fill.opacity * opacity)
            thorvg.set_fill_colour(self.paths[0].handle, *colour)
        if stroke := self._stroke:
            colour = rgba_of(stroke.colour, stroke.opacity * opacity)
            thorvg.set_stroke_colour(self.paths[-1].handle, *colour)

    def shade(self, rest: Floats, points: Floats, opacity: float) -> None:
        """Lay its gradients on its points as they now are."""
        if self._fill and self._fill.gradient:
            gradient = _new_gradient(self._fill, rest, points, opacity)
            thorvg.set_fill_gradient(self.paths[0].handle, gradient)
        if self._stroke and self._stroke.gradient:
            gradient = _new_gradient(self._stroke, rest, points, opacity)
            thorvg.set_stroke_gradient(self.paths[-1].handle, gradient)

    def thicken(self, width_scale: float) -> None:
        if stroke := self._stroke:
            thorvg.set_stroke_width(self.paths[-1].handle, min(stroke.width * width_scale, _REACH))


def _new_gradient(paint: Paint, rest: Floats, points: Floats, opacity: float) -> int:
    assert paint.gradient
    [(x, y, degrees, radius_x, radius_y, *focus)] = gradient_poses(paint, rest, points[None])
    # ThorVG paints a gradient of no size with what it remembers of the one before.
    radius_x, radius_y = max(radius_x, _SHORTEST_GRADIENT), max(radius_y, _SHORTEST_GRADIENT)
    if paint.gradient.kind == "linear":
        thorvg.set_linear(handle := thorvg.new_linear_gradient(), 0, 0, radius_x, 0)
    else:
        handle = thorvg.new_radial_gradient()
        thorvg.set_radial(handle, 0, 0, radius_x, focus[0] * radius_x, focus[1] * radius_x, 0)
    matrix = affine(linear_map(degrees, 1, radius_y / radius_x), (0, 0), (x, y))
    thorvg.set_gradient_transform(handle, matrix.astype(np.float32).tobytes())
    stops = [
        _STOP.pack(stop.offset, *rgba_of(stop.colour, stop.opacity * paint.opacity * opacity))
        for stop in paint.gradient.stops
    ]
    thorvg.set_stops(handle, b"".join(stops), len(stops))
    return handle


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
