"""One frame and its gradient on the CPU. `coverage.py` states the mathematics.

Painting visits only the pixels near each segment, and leaves a tape of marks: what each paint did
to each pixel. The gradient reads the tape backwards, so it never searches again.
"""

import math

import numpy as np
from numba import float32, from_dtype, int32, njit, uint64, void
from numpy.typing import NDArray

from groupsketch.raster.scene import EVENODD, FILL_CONTRAST, STROKE, TINY

Array = NDArray
Ends = tuple[float, float, float, float]

MARK = np.dtype(
    [
        ("x", np.int32),
        ("y", np.int32),
        # A stroke's nearest segment, or the length of a fill's run of pixels that are all alike.
        ("extra", np.int32),
        ("lets_through", np.float32),
        # The change in each channel for a change in the stroke's distance or the fill's area.
        ("red", np.float32),
        ("green", np.float32),
        ("blue", np.float32),
    ]
)
ZERO, HALF, ONE, FAR = map(np.float32, (0, 0.5, 1, 1e30))

_OPTIONS = {"nogil": True, "cache": True, "error_model": "numpy", "fastmath": {"nnan", "nsz"}}
_inline = njit(inline="always", **_OPTIONS)
_compiled = njit(**_OPTIONS)


@_inline
def _ends(vertices: Array, segments: Array, segment: int) -> Ends:
    """Its start, and the step to its end."""
    a, b = segments[segment, 0], segments[segment, 1]
    x, y = vertices[a, 0], vertices[a, 1]
    return x, y, vertices[b, 0] - x, vertices[b, 1] - y


@_inline
def _unit(value: float) -> float:
    return min(max(value, ZERO), ONE)


@_inline
def _cells(a: float, b: float, margin: float, count: int) -> tuple[int, int]:
    """The range of pixels whose centres are within `margin` of the span from a to b."""
    low, high = min(a, b) - margin + HALF, max(a, b) + margin + HALF
    limit = float32(count)
    return int(min(max(low, ZERO), limit)), int(min(max(high, ZERO), limit))


@_inline
def _crossing(start: float, step: float, low: float, high: float) -> tuple[float, float]:
    """The part of t in 0..1 for which start + t * step is between low and high."""
    if abs(step) < TINY:
        return ZERO, ONE if low <= start < high else ZERO
    enter, leave = _unit((low - start) / step), _unit((high - start) / step)
    return min(enter, leave), max(enter, leave)


@_inline
def _blend(image: Array, mark: np.void, colour: Array, alpha: float, slope: float) -> None:
    x, y = uint64(mark["x"]), uint64(mark["y"])
    red, green, blue = image[0, y, x], image[1, y, x], image[2, y, x]
    to_red, to_green, to_blue = colour[0] - red, colour[1] - green, colour[2] - blue
    image[0, y, x] = red + alpha * to_red
    image[1, y, x] = green + alpha * to_green
    image[2, y, x] = blue + alpha * to_blue
    mark["lets_through"] = ONE - alpha
    mark["red"], mark["green"], mark["blue"] = slope * to_red, slope * to_green, slope * to_blue


@_compiled
def _find_nearest(
    vertices: Array,
    segments: Array,
    first: int,
    last: int,
    reach: float,
    distance: Array,
    nearest: Array,
    touched: Array,
) -> int:
    """Note the squared distance and segment of each pixel in reach, and list those pixels."""
    height, width = distance.shape
    count = uint64(0)
    for segment in range(first, last):
        ax, ay, dx, dy = _ends(vertices, segments, segment)
        inverse = ONE / max(dx * dx + dy * dy, float32(TINY))
        top, bottom = _cells(ay, ay + dy, reach, height)
        left, right = _cells(ax, ax + dx, reach, width)
        is_wide = abs(dx) > 12  # otherwise narrowing each row costs more than it saves
        for row in range(top, bottom):
            y, py = uint64(row), float32(row) + HALF - ay
            if is_wide:
                enter, leave = _crossing(-py, dy, -reach, reach)
                left, right = _cells(ax + enter * dx, ax + leave * dx, reach, width)
            for x in range(uint64(left), uint64(right)):
                px = float32(int32(x)) + HALF - ax
                t = _unit((px * dx + py * dy) * inverse)
                squared = (px - t * dx) * (px - t * dx) + (py - t * dy) * (py - t * dy)
                before = distance[y, x]
                closer = (squared < before) & (squared < reach * reach)
                # No branches: which pixels are closer cannot be predicted.
                touched[count, 0], touched[count, 1] = x, y
                count += uint64(closer & (before == FAR))
                distance[y, x] = squared if closer else before
                nearest[y, x] += (segment - nearest[y, x]) * closer
    return count


@_compiled
def _add_areas(vertices: Array, segments: Array, first: int, last: int, steps: Array) -> Array:
    """Add to `steps` how much the winding area grows at each pixel. Gives the box that it wrote."""
    height, width = steps.shape
    box = np.array([width, 0, height, 0])
    for segment in range(first, last):
        ax, ay, dx, dy = _ends(vertices, segments, segment)
        by = vertices[segments[segment, 1], 1]
        top, bottom = _cells(ay, by, HALF, height)
        box[2], box[3] = min(box[2], top), max(box[3], bottom)
        for y in range(top, bottom):
            rise = _unit(by - float32(y)) - _unit(ay - float32(y))
            enter, leave = _crossing(ay, dy, float32(y), float32(y + 1))
            x0, x1 = ax + enter * dx, ax + leave * dx
            x0, x1 = min(x0, x1), max(x0, x1)
            left, right = _cells(x0, x1, HALF, width)
            right = min(right + 1, width)
            box[0], box[1] = min(box[0], left), max(box[1], right)
            before = ZERO
            for x in range(left, right):
                low, high = float32(x + 1) - x1, float32(x + 1) - x0
                share = (_unit(low) + _unit(high)) * HALF
                if high - low > TINY:
                    beyond = max(high - max(low, ONE), ZERO)
                    share = ((_unit(high) - _unit(low)) * share + beyond) / (high - low)
                steps[y, x] += rise * (share - before)
                before = share
    return box


@_inline
def _fill_coverage(area: float, kind: int) -> tuple[float, float]:
    """Coverage, and its derivative by the area."""
    if kind == EVENODD:
        area -= float32(2) * np.rint(area * HALF)
    coverage = _unit((abs(area) - HALF) * float32(FILL_CONTRAST) + HALF)
    return coverage, math.copysign(float32(FILL_CONTRAST), area) if 0 < coverage < 1 else ZERO


@_compiled
def _with_room(tape: Array, needed: int) -> Array:
    if needed <= len(tape):
        return tape
    longer = np.empty(2 * needed, MARK)
    for index in range(len(tape)):
        longer[index] = tape[index]
    return longer


@_compiled
def _paint_row(
    image: Array,
    steps: Array,
    y: int,
    left: int,
    right: int,
    kind: int,
    colour: Array,
    opacity: float,
    tape: Array,
    count: int,
) -> int:
    """One row of a fill. Clears `steps`, and gives the tape's new length."""
    area, x = ZERO, left
    while x < right:
        area += steps[y, x]
        steps[y, x] = 0
        end = x + 1
        while end < right and steps[y, end] == 0:
            end += 1
        coverage, slope = _fill_coverage(area, kind)
        alpha = coverage * opacity
        if slope != 0:
            for column in range(x, end):
                mark = tape[count]
                mark["x"], mark["y"], mark["extra"] = column, y, 0
                _blend(image, mark, colour, alpha, slope * opacity)
                count += 1
        elif coverage > 0:
            mark = tape[count]
            mark["x"], mark["y"], mark["extra"], mark["lets_through"] = x, y, end - x, ONE - alpha
            count += 1
            for channel in range(3):
                ink = colour[channel]
                for column in range(uint64(x), uint64(end)):
                    image[channel, y, column] += alpha * (ink - image[channel, y, column])
        x = end
    return count


@_compiled
def paint_frame(
    image: Array,  # [3, H, W], written
    vertices: Array,  # [V, 2]
    segments: Array,  # [M, 2]
    segment_start: Array,  # [L + 1]
    kind: Array,  # [L]
    colour: Array,  # [L, 3]
    opacity: Array,  # [L]
    radius: Array,  # [L]
    paper: Array,  # [3]
) -> tuple[Array, Array]:
    """Gives the tape, and where each paint's marks start in it [L + 1]."""
    _, height, width = image.shape
    for channel in range(3):
        image[channel].fill(paper[channel])
    distance = np.full((height, width), FAR)
    nearest = np.empty((height, width), np.int32)
    touched = np.empty((height * width + 1, 2), np.int32)
    steps = np.zeros((height if (kind != STROKE).any() else 0, width), np.float32)
    tape = np.empty(height * width // 4, MARK)
    mark_start = np.zeros(len(kind) + 1, np.int64)
    count = 0
    for paint in range(len(kind)):
        first, last = segment_start[paint], segment_start[paint + 1]
        ink, strength = colour[paint], opacity[paint]
        if strength > 0 and kind[paint] == STROKE:
            reach, fullest = radius[paint] + HALF, min(radius[paint] + radius[paint], ONE)
            found = _find_nearest(
                vertices, segments, first, last, reach, distance, nearest, touched
            )
            tape = _with_room(tape, count + int(found))
            for index in range(found):
                x, y = uint64(touched[index, 0]), uint64(touched[index, 1])
                coverage = reach - math.sqrt(distance[y, x])
                distance[y, x] = FAR
                mark = tape[count]
                mark["x"], mark["y"], mark["extra"] = x, y, nearest[y, x]
                slope = -strength * float32(coverage < fullest)
                _blend(image, mark, ink, min(coverage, fullest) * strength, slope)
                count += 1
        elif strength > 0:
            left, right, top, bottom = _add_areas(vertices, segments, first, last, steps)
            for row in range(top, bottom):
                tape = _with_room(tape, count + width)
                rule = kind[paint]
                count = _paint_row(image, steps, row, left, right, rule, ink, strength, tape, count)
        mark_start[paint + 1] = count
    return tape, mark_start


@_inline
def _push(
    by_vertex: Array, segments: Array, segment: int, t: float, along_x: float, along_y: float
) -> None:
    """Share a gradient at parameter t of a segment between its two ends."""
    a, b = uint64(segments[segment, 0]), uint64(segments[segment, 1])
    by_vertex[a, 0] += (ONE - t) * along_x
    by_vertex[a, 1] += (ONE - t) * along_y
    by_vertex[b, 0] += t * along_x
    by_vertex[b, 1] += t * along_y


@_inline
def _worth(by_pixel: Array, mark: np.void, visible: Array) -> float:
    """The loss's derivative by this mark's distance or area. Hides what lies under the mark."""
    x, y = uint64(mark["x"]), uint64(mark["y"])
    red, green, blue = by_pixel[0, y, x], by_pixel[1, y, x], by_pixel[2, y, x]
    worth = visible[y, x] * (red * mark["red"] + green * mark["green"] + blue * mark["blue"])
    visible[y, x] *= mark["lets_through"]
    return worth


@_compiled
def _push_edges(
    by_vertex: Array, vertices: Array, segments: Array, first: int, last: int, by_area: Array
) -> None:
    """A piece of edge that moves along its normal sweeps area in the pixel that holds it."""
    height, width = by_area.shape
    for segment in range(first, last):
        ax, ay, dx, dy = _ends(vertices, segments, segment)
        top, bottom = _cells(ay, ay + dy, HALF, height)
        for y in range(top, bottom):
            enter, leave = _crossing(ay, dy, float32(y), float32(y + 1))
            left, right = _cells(ax + enter * dx, ax + leave * dx, HALF, width)
            for x in range(left, right):
                t0, t1 = _crossing(ax, dx, float32(x), float32(x + 1))
                t0, t1 = max(t0, enter), min(t1, leave)
                swept = by_area[y, x] * max(t1 - t0, ZERO)
                _push(by_vertex, segments, segment, (t0 + t1) * HALF, -dy * swept, dx * swept)


# The stated signature takes `by_pixel` with any strides, so one compilation serves every loss.
@njit(
    void(
        float32[:, ::1],
        float32[:, :, :],
        float32[:, ::1],
        int32[:, ::1],
        int32[::1],
        int32[::1],
        from_dtype(MARK)[::1],
        from_dtype(np.dtype(np.int64))[::1],
    ),
    **_OPTIONS,
)
def frame_gradient(
    by_vertex: Array,  # [V, 2], added to
    by_pixel: Array,  # [3, H, W]
    vertices: Array,
    segments: Array,
    segment_start: Array,
    kind: Array,
    tape: Array,
    mark_start: Array,
) -> None:
    _, height, width = by_pixel.shape
    visible = np.ones((height, width), np.float32)
    by_area = np.zeros((height if (kind != STROKE).any() else 0, width), np.float32)
    for paint in range(len(kind) - 1, -1, -1):
        marks = range(mark_start[paint], mark_start[paint + 1])
        if kind[paint] == STROKE:
            for index in marks:
                mark = tape[index]
                ax, ay, dx, dy = _ends(vertices, segments, mark["extra"])
                px, py = float32(mark["x"]) + HALF - ax, float32(mark["y"]) + HALF - ay
                t = _unit((px * dx + py * dy) / max(dx * dx + dy * dy, float32(TINY)))
                ux, uy = t * dx - px, t * dy - py
                pull = _worth(by_pixel, mark, visible)
                pull /= math.sqrt(max(ux * ux + uy * uy, float32(TINY)))
                _push(by_vertex, segments, mark["extra"], t, pull * ux, pull * uy)
        elif len(marks):
            for index in marks:
                mark = tape[index]
                if mark["extra"] == 0:
                    by_area[mark["y"], mark["x"]] = _worth(by_pixel, mark, visible)
                for x in range(mark["x"], mark["x"] + mark["extra"]):
                    visible[mark["y"], x] *= mark["lets_through"]
            first, last = segment_start[paint], segment_start[paint + 1]
            _push_edges(by_vertex, vertices, segments, first, last, by_area)
            for index in marks:
                by_area[tape[index]["y"], tape[index]["x"]] = 0
