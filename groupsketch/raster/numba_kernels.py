"""One frame and its gradient on the CPU. `coverage.py` states the mathematics.

Painting visits only the pixels near each segment, and leaves a tape of marks: what each paint did
to each pixel. The gradient reads the tape backwards, so it never searches again.

It is one file because numba's disk cache does not notice a change in another. Indices are cast to
uint64 in the inner loops, which spares numba's handling of negative ones.
"""

import math
from typing import Any, cast

import numpy as np
from numba import float32, from_dtype, int32, int64, njit, uint64, void
from numba.cpython.unsafe.numbers import trailing_zeros
from numpy.typing import NDArray

from groupsketch.core.jit import cached_kernel
from groupsketch.raster.scene import EVENODD, FILL_CONTRAST, STROKE, TINY

Array = NDArray
Ends = tuple[float, float, float, float]
# Each tile's slot or -1 [rows, columns], each slot's column and row, and each slot's planes.
Search = tuple[Array, Array, Array]

MARK = np.dtype(
    [
        ("x", np.uint16),
        ("y", np.uint16),
        # A stroke's nearest segment. For a fill, the length of a full run, or 0 at an edge.
        ("extra", np.int32),
        ("lets_through", np.float32),
        # The change in each channel for a change in a fill's area, or in half the square of a
        # stroke's distance.
        *[(channel, np.float32) for channel in ("red", "green", "blue")],
        # A stroke's nearest point: its parameter, and the way to it from the pixel's centre.
        *[(name, np.float32) for name in ("t", "ux", "uy")],
    ]
)
# In single precision, or they would widen every expression that they are in.
ZERO, HALF, ONE, SMALL = cast(list[float], list(np.array([0, 0.5, 1, TINY], np.float32)))

# A stroke is searched in tiles whose pixels lie side by side in memory, so that the loop over them
# is vectorised. A tile is five planes, which describe each pixel's nearest point so far.
TILE = 8
LANES = TILE * TILE
LANE_Y, LANE_X = np.array(np.divmod(np.arange(LANES), TILE), np.float32)
SQUARED, SEGMENT, T, UX, UY = range(0, 5 * LANES, LANES)

_OPTIONS: dict[str, Any] = {
    "nogil": True,
    "error_model": "numpy",
    "fastmath": {"nnan", "nsz", "contract"},
}
_inline = njit(forceinline=True, **_OPTIONS)
_compiled = njit(**_OPTIONS)


@_inline
def _ends(vertices: Array, segments: Array, segment: int) -> Ends:
    """Its start, and the step to its end."""
    a, b = uint64(segments[segment, 0]), uint64(segments[segment, 1])
    x, y = vertices[a, 0], vertices[a, 1]
    return x, y, vertices[b, 0] - x, vertices[b, 1] - y


@_inline
def _unit(value: float) -> float:
    return min(max(value, ZERO), ONE)


@_inline
def _cells(a: float, b: float, margin: float, count: int) -> tuple[int, int]:
    """The range of pixels whose centres are within `margin` of the span from a to b."""
    low, high = min(a, b) - margin + HALF, max(a, b) + margin + HALF
    limit: Any = float32(count)
    return int(min(max(low, ZERO), limit)), int(min(max(high, ZERO), limit))


@_inline
def _crossing(start: float, step: float, low: float, high: float) -> tuple[float, float]:
    """The part of t in 0..1 for which start + t * step is between low and high."""
    if abs(step) < TINY:
        return ZERO, ONE if low <= start < high else ZERO
    enter, leave = _unit((low - start) / step), _unit((high - start) / step)
    return min(enter, leave), max(enter, leave)


@_inline
def _blend(image: Array, mark: np.void, colour: Any, alpha: float, slope: float) -> None:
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
    image: Array,
    vertices: Array,
    segments: Array,
    own: tuple[int, int],
    reach: float,
    search: Search,
) -> int:
    """Search the tiles near a stroke's segments. Gives the number of tiles."""
    _, height, width = image.shape
    slots, places, tiles = search
    count = 0
    for segment in range(own[0], own[1]):
        ax, ay, dx, dy = _ends(vertices, segments, uint64(segment))
        inverse, number = ONE / max(dx * dx + dy * dy, SMALL), float32(segment - own[0])
        top, bottom = _cells(ay, ay + dy, reach, height)
        left, right = _cells(ax, ax + dx, reach, width)
        for row in range(top // TILE, -(-bottom // TILE)):
            y = float32(TILE * row)
            if abs(dx) > 2 * TILE:
                enter, leave = _crossing(ay, dy, y - reach, y + float32(TILE) + reach)
                left, right = _cells(ax + enter * dx, ax + leave * dx, reach, width)
            for column in range(left // TILE, -(-right // TILE)):
                if slots[row, column] < 0:
                    slots[row, column], places[count, 0], places[count, 1] = count, column, row
                    for lane in range(LANES):
                        tiles[count, SQUARED + lane] = reach * reach
                    count += 1
                slot = uint64(slots[row, column])
                corner_x, corner_y = float32(TILE * column) + HALF - ax, y + HALF - ay
                for lane in range(LANES):
                    px, py = corner_x + LANE_X[lane], corner_y + LANE_Y[lane]
                    t = _unit((px * dx + py * dy) * inverse)
                    ux, uy = t * dx - px, t * dy - py
                    if ux * ux + uy * uy < tiles[slot, SQUARED + lane]:
                        tiles[slot, SQUARED + lane] = ux * ux + uy * uy
                        tiles[slot, SEGMENT + lane], tiles[slot, T + lane] = number, t
                        tiles[slot, UX + lane], tiles[slot, UY + lane] = ux, uy
    return count


@_compiled
def _paint_tiles(
    image: Array,
    search: Search,
    found: int,
    first_segment: int,
    reach: float,
    colour: Array,
    opacity: float,
    tape: Array,
    count: int,
) -> int:
    """Paint the stroke that was searched. Frees its tiles, and gives the tape's new length."""
    _, height, width = image.shape
    slots, places, tiles = search
    fullest, ink = min(reach + reach - ONE, ONE), (colour[0], colour[1], colour[2])
    for slot in range(uint64(found)):
        column, row = places[slot, 0], places[slot, 1]
        slots[row, column] = -1
        # As bits, because a branch on each pixel could not be predicted.
        inked = uint64(0)
        for lane in range(LANES):
            inked |= uint64(tiles[slot, SQUARED + lane] < reach * reach) << uint64(lane)
        while inked:
            lane = int64(trailing_zeros(inked))  # type: ignore[assignment, call-arg]
            inked &= inked - uint64(1)
            x, y = TILE * column + lane % TILE, TILE * row + lane // TILE
            if x >= width or y >= height:
                continue
            mark = tape[uint64(count)]
            count += 1
            mark["x"], mark["y"], mark["t"] = x, y, tiles[slot, T + lane]
            mark["extra"] = first_segment + int32(tiles[slot, SEGMENT + lane])
            mark["ux"], mark["uy"] = tiles[slot, UX + lane], tiles[slot, UY + lane]
            distance = math.sqrt(max(tiles[slot, SQUARED + lane], SMALL))
            slope = -opacity * float32(reach - distance < fullest) / distance
            _blend(image, mark, ink, min(reach - distance, fullest) * opacity, slope)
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
    longer = np.empty(needed + needed // 2, MARK)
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


@cached_kernel(**_OPTIONS)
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
    tape: Array,  # written, or replaced by a longer one
) -> tuple[Array, Array]:
    """Gives the tape, and where each paint's marks start in it [L + 1]."""
    _, height, width = image.shape
    for channel in range(3):
        image[channel].fill(paper[channel])
    slots = np.full((-(-height // TILE), -(-width // TILE)), -1, np.int32)
    places, tiles = (
        np.empty((slots.size, 2), np.int32),
        np.empty((slots.size, 5 * LANES), np.float32),
    )
    search = slots, places, tiles
    steps = np.zeros((height if (kind != STROKE).any() else 0, width), np.float32)
    mark_start = np.zeros(len(kind) + 1, np.int64)
    count = int64(0)
    for paint in range(len(kind)):
        first, last = segment_start[paint], segment_start[paint + 1]
        ink, strength = colour[paint], opacity[paint]
        if strength > 0 and kind[paint] == STROKE:
            reach = radius[paint] + HALF
            found = _find_nearest(image, vertices, segments, (first, last), reach, search)
            tape = _with_room(tape, count + LANES * found)
            count = _paint_tiles(image, search, found, first, reach, ink, strength, tape, count)
        elif strength > 0:
            left, right, top, bottom = _add_areas(vertices, segments, first, last, steps)
            for row in range(top, bottom):
                tape = _with_room(tape, count + width)
                rule = kind[paint]
                count = _paint_row(image, steps, row, left, right, rule, ink, strength, tape, count)
        mark_start[paint + 1] = count
    return tape, mark_start


@_inline
def _push(by_ends: Array, segment: int, t: float, along_x: float, along_y: float) -> None:
    """Share a gradient at parameter t of a segment between its two ends."""
    by_ends[segment, 0] += (ONE - t) * along_x
    by_ends[segment, 1] += (ONE - t) * along_y
    by_ends[segment, 2] += t * along_x
    by_ends[segment, 3] += t * along_y


@_inline
def _worth(by_pixel: Array, mark: np.void, visible: Array) -> float:
    """The loss's derivative by what the mark changes with. Hides what lies under the mark."""
    x, y = uint64(mark["x"]), uint64(mark["y"])
    red, green, blue = by_pixel[0, y, x], by_pixel[1, y, x], by_pixel[2, y, x]
    worth = visible[y, x] * (red * mark["red"] + green * mark["green"] + blue * mark["blue"])
    visible[y, x] *= mark["lets_through"]
    return worth


@_compiled
def _push_edges(
    by_ends: Array, vertices: Array, segments: Array, first: int, last: int, by_area: Array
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
                _push(by_ends, segment, (t0 + t1) * HALF, -dy * swept, dx * swept)


# The stated signature takes `by_pixel` with any strides, so one compilation serves every loss.
@cached_kernel(
    void(
        float32[:, ::1],
        float32[:, :, :],
        float32[:, ::1],
        int32[:, ::1],
        int32[::1],
        int32[::1],
        from_dtype(MARK)[::1],
        int64[::1],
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
    by_ends = np.zeros((len(segments), 4), np.float32)
    visible = np.ones((height, width), np.float32)
    by_area = np.zeros((height if (kind != STROKE).any() else 0, width), np.float32)
    for paint in range(len(kind) - 1, -1, -1):
        marks = range(mark_start[paint], mark_start[paint + 1])
        if kind[paint] == STROKE:
            for index in marks:
                mark = tape[uint64(index)]
                pull, segment = _worth(by_pixel, mark, visible), uint64(mark["extra"])
                _push(by_ends, segment, mark["t"], pull * mark["ux"], pull * mark["uy"])
        elif len(marks):
            for index in marks:
                mark = tape[index]
                if mark["extra"] == 0:
                    by_area[mark["y"], mark["x"]] = _worth(by_pixel, mark, visible)
                for x in range(mark["x"], mark["x"] + mark["extra"]):
                    visible[mark["y"], x] *= mark["lets_through"]
            first, last = segment_start[paint], segment_start[paint + 1]
            _push_edges(by_ends, vertices, segments, first, last, by_area)
            for index in marks:
                by_area[tape[index]["y"], tape[index]["x"]] = 0
    for index in range(len(segments)):
        for end in range(2):
            by_vertex[segments[index, end], 0] += by_ends[index, 2 * end]
            by_vertex[segments[index, end], 1] += by_ends[index, 2 * end + 1]
