"""Frames and their gradient on a GPU. `coverage.py` states the mathematics.

One program takes one tile of one frame through the paints in order. It passes over paints and
segments whose boxes miss the tile, so there are no lists to size and nothing to wait for.
"""

from typing import TypeAlias

import triton
import triton.language as tl

from groupsketch.raster import scene

Block: TypeAlias = tl.tensor

TILE = tl.constexpr(16)
STROKE = tl.constexpr(scene.STROKE)
EVENODD = tl.constexpr(scene.EVENODD)
FILL_CONTRAST = tl.constexpr(scene.FILL_CONTRAST)
TINY = tl.constexpr(scene.TINY)
FAR = tl.constexpr(1e30)
# One compilation serves all drawings and sizes.
_SIZES = ["paints", "segments", "width", "height"]


@triton.jit
def _unit(value: Block) -> Block:
    return tl.minimum(tl.maximum(value, 0.0), 1.0)


@triton.jit
def _load3(row: Block) -> tuple[Block, ...]:
    return tl.load(row), tl.load(row + 1), tl.load(row + 2)


@triton.jit
def _load4(row: Block) -> tuple[Block, ...]:
    return tl.load(row), tl.load(row + 1), tl.load(row + 2), tl.load(row + 3)


@triton.jit
def _tile(width: Block, height: Block) -> tuple[Block, ...]:
    """This program's frame, its tile's corner, and its pixels: x, y, place, and which exist."""
    columns, rows = tl.cdiv(width, TILE), tl.cdiv(height, TILE)
    program = tl.program_id(0)
    left, top = program % columns * TILE, program // columns % rows * TILE
    frame = (program // (columns * rows)).to(tl.int64)
    x, y = left + tl.arange(0, TILE * TILE) % TILE, top + tl.arange(0, TILE * TILE) // TILE
    place = (frame * 3 * height + y) * width + x
    exists = (x < width) & (y < height)
    corner_x, corner_y = left.to(tl.float32), top.to(tl.float32)
    return frame, corner_x, corner_y, x.to(tl.float32), y.to(tl.float32), place, exists


@triton.jit
def _meets(a: Block, b: Block, tile_start: Block, margin: Block) -> Block:
    return (tl.maximum(a, b) + margin >= tile_start) & (
        tl.minimum(a, b) - margin <= tile_start + TILE
    )


@triton.jit
def _is_near(box: Block, left: Block, top: Block, margin: Block) -> Block:
    ax, ay, bx, by = _load4(box)
    return _meets(ax, bx, left, margin) & _meets(ay, by, top, margin)


@triton.jit
def _to_segment(row: Block, x: Block, y: Block) -> tuple[Block, ...]:
    """The segment's nearest point: its parameter, and the way to it from the pixel's centre."""
    ax, ay, bx, by = _load4(row)
    px, py, dx, dy = x + 0.5 - ax, y + 0.5 - ay, bx - ax, by - ay
    t = _unit((px * dx + py * dy) / tl.maximum(dx * dx + dy * dy, TINY))
    return t, t * dx - px, t * dy - py


@triton.jit
def _crossing(start: Block, step: Block) -> tuple[Block, ...]:
    """The part of t in 0..1 for which start + t * step is in 0..1."""
    is_level = tl.abs(step) < TINY
    safe_step = tl.where(is_level, 1.0, step)
    enter, leave = _unit(-start / safe_step), _unit((1.0 - start) / safe_step)
    whole = ((start >= 0.0) & (start < 1.0)).to(tl.float32)
    return (
        tl.where(is_level, 0.0, tl.minimum(enter, leave)),
        tl.where(is_level, whole, tl.maximum(enter, leave)),
    )


@triton.jit
def _winding_area(row: Block, x: Block, y: Block) -> Block:
    ax, ay, bx, by = _load4(row)
    enter, leave = _crossing(ay - y, by - ay)
    a, b = x + 1.0 - ax - enter * (bx - ax), x + 1.0 - ax - leave * (bx - ax)
    low, high = tl.minimum(a, b), tl.maximum(a, b)
    middle = (_unit(low) + _unit(high)) * 0.5
    beyond = tl.maximum(high - tl.maximum(low, 1.0), 0.0)
    integral = (_unit(high) - _unit(low)) * middle + beyond
    share = tl.where(high - low > TINY, integral / tl.maximum(high - low, TINY), middle)
    return (_unit(by - y) - _unit(ay - y)) * share


@triton.jit
def _coverage(
    ends: Block,
    span: Block,
    kind: Block,
    radius: Block,
    left: Block,
    top: Block,
    x: Block,
    y: Block,
) -> tuple[Block, ...]:
    """Coverage, its derivative by a stroke's distance or a fill's area, and the nearest segment."""
    segment, last = tl.load(span), tl.load(span + 1)
    nearest = tl.zeros((TILE * TILE,), tl.int32)
    if kind == STROKE:
        best = tl.full((TILE * TILE,), FAR, tl.float32)
        while segment < last:
            if _is_near(ends + segment * 4, left, top, radius):
                _t, ux, uy = _to_segment(ends + segment * 4, x, y)
                squared = ux * ux + uy * uy
                nearest = tl.where(squared < best, segment, nearest)
                best = tl.minimum(squared, best)
            segment += 1
        fullest = tl.minimum(2.0 * radius, 1.0)
        covered = tl.minimum(tl.maximum(radius + 0.5 - tl.sqrt(best), 0.0), fullest)
        slope = tl.where((covered > 0.0) & (covered < fullest), -1.0, 0.0)
    else:
        area = tl.zeros((TILE * TILE,), tl.float32)
        while segment < last:
            ax, ay, bx, by = _load4(ends + segment * 4)
            if _meets(ay, by, top, radius) & (tl.minimum(ax, bx) <= left + TILE):
                area += _winding_area(ends + segment * 4, x, y)
            segment += 1
        area = tl.where(kind == EVENODD, area - 2.0 * tl.floor(area * 0.5 + 0.5), area)
        covered = _unit((tl.abs(area) - 0.5) * FILL_CONTRAST + 0.5)
        slope = tl.where(area < 0.0, -1.0, 1.0) * FILL_CONTRAST
        slope = tl.where((covered > 0.0) & (covered < 1.0), slope, 0.0)
    return covered, slope, nearest


@triton.jit(do_not_specialize=_SIZES)
def paint_frames(
    frames: Block,  # [F, 3, H, W], written
    ends: Block,  # [F, M, 4]
    boxes: Block,  # [F, L, 4]
    opacity: Block,  # [F, L]
    radius: Block,  # [F, L]
    segment_start: Block,  # [L + 1]
    kind: Block,  # [L]
    colour: Block,  # [L, 3]
    paper: Block,  # [3]
    paints: Block,
    segments: Block,
    width: Block,
    height: Block,
) -> None:
    frame, left, top, x, y, place, exists = _tile(width, height)
    own_ends = ends + frame * segments * 4
    zero = tl.zeros((TILE * TILE,), tl.float32)
    red, green, blue = zero + tl.load(paper), zero + tl.load(paper + 1), zero + tl.load(paper + 2)
    paint = 0
    while paint < paints:
        job = frame * paints + paint
        strength, half_width = tl.load(opacity + job), tl.load(radius + job)
        if _is_near(boxes + job * 4, left, top, half_width) & (strength > 0.0):
            covered, _slope, _nearest = _coverage(
                own_ends, segment_start + paint, tl.load(kind + paint), half_width, left, top, x, y
            )
            ink_red, ink_green, ink_blue = _load3(colour + paint * 3)
            red += covered * strength * (ink_red - red)
            green += covered * strength * (ink_green - green)
            blue += covered * strength * (ink_blue - blue)
        paint += 1
    tl.store(frames + place, red, mask=exists)
    tl.store(frames + place + width * height, green, mask=exists)
    tl.store(frames + place + 2 * width * height, blue, mask=exists)


@triton.jit
def _push_stroke(
    by_ends: Block, ends: Block, nearest: Block, by_distance: Block, x: Block, y: Block
) -> None:
    t, ux, uy = _to_segment(ends + nearest * 4, x, y)
    pull = by_distance / tl.sqrt(tl.maximum(ux * ux + uy * uy, TINY))
    row, pulls = by_ends + nearest * 4, by_distance != 0.0
    tl.atomic_add(row, (1.0 - t) * pull * ux, mask=pulls, sem="relaxed")
    tl.atomic_add(row + 1, (1.0 - t) * pull * uy, mask=pulls, sem="relaxed")
    tl.atomic_add(row + 2, t * pull * ux, mask=pulls, sem="relaxed")
    tl.atomic_add(row + 3, t * pull * uy, mask=pulls, sem="relaxed")


@triton.jit
def _push_edges(
    by_ends: Block,
    ends: Block,
    span: Block,
    by_area: Block,
    left: Block,
    top: Block,
    x: Block,
    y: Block,
) -> None:
    """A piece of edge that moves along its normal sweeps area in the pixel that holds it."""
    segment, last = tl.load(span), tl.load(span + 1)
    while segment < last:
        if _is_near(ends + segment * 4, left, top, 0.0):
            ax, ay, bx, by = _load4(ends + segment * 4)
            enter_row, leave_row = _crossing(ay - y, by - ay)
            enter_column, leave_column = _crossing(ax - x, bx - ax)
            enter, leave = tl.maximum(enter_row, enter_column), tl.minimum(leave_row, leave_column)
            swept = by_area * tl.maximum(leave - enter, 0.0)
            at_end = tl.sum(swept * (enter + leave) * 0.5, axis=0)
            at_start = tl.sum(swept, axis=0) - at_end
            row = by_ends + segment * 4
            tl.atomic_add(row, at_start * (ay - by), sem="relaxed")
            tl.atomic_add(row + 1, at_start * (bx - ax), sem="relaxed")
            tl.atomic_add(row + 2, at_end * (ay - by), sem="relaxed")
            tl.atomic_add(row + 3, at_end * (bx - ax), sem="relaxed")
        segment += 1


@triton.jit(do_not_specialize=_SIZES)
def frames_gradient(
    by_ends: Block,  # [F, M, 4], added to
    by_frames: Block,  # [F, 3, H, W]
    ends: Block,
    boxes: Block,
    opacity: Block,
    radius: Block,
    segment_start: Block,
    kind: Block,
    colour: Block,
    paper: Block,
    paints: Block,
    segments: Block,
    width: Block,
    height: Block,
) -> None:
    """A paint's gradient needs what lies under it and how much the paints over it let through.

    Two sweeps upwards give both with nothing stored: the first adds up the logarithm of what every
    paint lets through, and the second takes away each paint's own part as it passes.
    """
    frame, left, top, x, y, place, exists = _tile(width, height)
    own_ends, own_by_ends = ends + frame * segments * 4, by_ends + frame * segments * 4
    by_red = tl.load(by_frames + place, mask=exists, other=0.0)
    by_green = tl.load(by_frames + place + width * height, mask=exists, other=0.0)
    by_blue = tl.load(by_frames + place + 2 * width * height, mask=exists, other=0.0)
    paper_red, paper_green, paper_blue = _load3(paper)
    all_passed = tl.zeros((TILE * TILE,), tl.float32)
    sweep = 0
    while sweep < 2:
        under = by_red * paper_red + by_green * paper_green + by_blue * paper_blue
        passed = tl.zeros((TILE * TILE,), tl.float32)
        paint = 0
        while paint < paints:
            job = frame * paints + paint
            strength, half_width = tl.load(opacity + job), tl.load(radius + job)
            if _is_near(boxes + job * 4, left, top, half_width) & (strength > 0.0):
                span, own_kind = segment_start + paint, tl.load(kind + paint)
                covered, slope, nearest = _coverage(
                    own_ends, span, own_kind, half_width, left, top, x, y
                )
                passed += tl.log(tl.maximum(1.0 - covered * strength, 1e-9))
                if sweep == 1:
                    ink_red, ink_green, ink_blue = _load3(colour + paint * 3)
                    contrast = by_red * ink_red + by_green * ink_green + by_blue * ink_blue - under
                    under += covered * strength * contrast
                    worth = tl.exp(all_passed - passed) * contrast * strength * slope
                    if own_kind == STROKE:
                        _push_stroke(own_by_ends, own_ends, nearest, worth, x, y)
                    else:
                        _push_edges(own_by_ends, own_ends, span, worth, left, top, x, y)
            paint += 1
        all_passed = passed
        sweep += 1
