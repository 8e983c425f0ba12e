"""The back end for any device: lists of the pixels near the ink, in plain torch.

A *job* is one paint in one frame, numbered frame * L + paint. Jobs run in batches of bounded size,
and a batch is run again for its gradient, so memory does not grow with the drawing. There is no
float64 and no sparse tensor here, which Apple's MPS lacks.
"""

from itertools import pairwise
from typing import NamedTuple

import torch
from torch import Tensor
from torch.utils.checkpoint import checkpoint

from groupsketch.raster import coverage
from groupsketch.raster.device_scene import DeviceScene
from groupsketch.raster.scene import STROKE, TINY, Scene

BATCH_CELLS = 1_000_000  # pixels looked at in one batch; each takes about 200 bytes
FAR_RIGHT = 2.0**22  # a column beyond every segment


class Cells(NamedTuple):
    """Pixels, each with the index of what it belongs to."""

    owner: Tensor
    x: Tensor
    y: Tensor


class Painter:
    def __init__(self, scene: Scene, device: torch.device) -> None:
        self._scene = DeviceScene.of(scene, device)
        self._segment_start = scene.segment_start.tolist()

    def __call__(self, vertices: Tensor, opacity: Tensor) -> Tensor:
        scene, frames = self._scene, len(vertices)
        ends = scene.ends(vertices)
        boxes = scene.boxes(ends)
        cuts = self._batch_cuts(ends.detach(), boxes)
        parts = ends.flatten(0, 1).split([last - first for first, last in pairwise(cuts)])
        jobs = boxes.flatten(0, 1), opacity.flatten()
        if len(parts) == 1:
            pixel, layer = self._paint_batch(parts[0], 0, *jobs)
        else:
            batches = [
                checkpoint(
                    self._paint_batch,
                    *(part, first, *jobs),
                    use_reentrant=False,
                    preserve_rng_state=False,
                )
                for part, first in zip(parts, cuts, strict=False)
            ]
            pixel, layer = _stack_layers(*map(torch.cat, zip(*batches, strict=True)))
        area = scene.height * scene.width
        channel = torch.arange(3, device=pixel.device) * area
        place = (pixel + pixel // area * 2 * area)[:, None] + channel
        picture = scene.paper[:, None].repeat(frames, 1, area).flatten()
        painted = layer[:, :3] + layer[:, 3:] * scene.paper
        picture = picture.scatter(0, place.flatten(), painted.flatten())
        return picture.view(frames, 3, scene.height, scene.width)

    def _batch_cuts(self, ends: Tensor, boxes: Tensor) -> list[int]:
        """Where batches start and end among the segments of all frames. No job is cut in two."""
        scene = self._scene
        if not len(scene.kind):
            return [0, 0]
        size = ends.new_tensor([scene.width, scene.height])
        length = (ends[..., 2:] - ends[..., :2]).abs().minimum(size).sum(dim=-1)
        across = 2 * scene.radius.index_select(1, scene.segment_paint) + 2
        near = ((length + across) * across).minimum(size.prod())
        inside = (boxes[..., 2:] - boxes[..., :2]).minimum(size).prod(dim=-1)
        cells = (inside * (scene.kind != STROKE)).index_add(1, scene.segment_paint, near)
        batch = cells.flatten().long().cpu().cumsum(0) // BATCH_CELLS
        starts = (divmod(job + 1, len(scene.kind)) for job in batch.diff().nonzero()[:, 0].tolist())
        cuts = [frame * ends.shape[1] + self._segment_start[paint] for frame, paint in starts]
        return [0, *cuts, ends.shape[0] * ends.shape[1]]

    def _paint_batch(
        self, ends: Tensor, first: int, boxes: Tensor, opacity: Tensor
    ) -> tuple[Tensor, Tensor]:
        """The pixels that these segments paint, and the one layer that they leave on each."""
        scene = self._scene
        paints, segments = len(scene.kind), len(scene.segments)
        number = torch.arange(first, first + len(ends), device=ends.device)
        paint = scene.segment_paint[number % segments]
        job = number // segments * paints + paint
        shows, is_stroke = opacity[job] > 0, scene.kind[paint] == STROKE
        strokes, fills = ((shows & mask).nonzero()[:, 0] for mask in (is_stroke, ~is_stroke))
        stroked = self._stroke_cells(ends.index_select(0, strokes), job[strokes])
        filled = self._fill_cells(ends.index_select(0, fills), job[fills], boxes)
        job, x, y, covered = map(torch.cat, zip(stroked, filled, strict=True))

        order = job.argsort(stable=True)
        pixel = ((job // paints * scene.height + y) * scene.width + x)[order]
        alpha = (covered * opacity[job]).index_select(0, order)[:, None]
        layer = torch.cat([alpha * scene.colour[job[order] % paints], 1 - alpha], dim=1)
        return _stack_layers(pixel, layer)

    def _stroke_cells(self, ends: Tensor, job: Tensor) -> tuple[Tensor, ...]:
        """The job, x, y and coverage of every pixel that a stroke touches."""
        scene = self._scene
        radius = scene.radius.flatten()[job]
        with torch.no_grad():
            reach = radius + 0.5
            owner, y, left, right = self._row_spans(ends, reach)
            row, x = _ranges(left, right)
            cells = Cells(owner[row], x, y[row])
            squared = coverage.squared_distance(ends[cells.owner], cells.x, cells.y)
            close = (squared < reach[cells.owner] ** 2).nonzero()[:, 0]
            close = close[squared[close].argsort(stable=True)]
            key = (job[cells.owner[close]] * scene.height + cells.y[close]) * scene.width + x[close]
            key, order = key.sort(stable=True)
            nearest = close[order[_starts_run(key)]]
            owner, x, y = (column[nearest] for column in cells)
        squared = coverage.squared_distance(ends.index_select(0, owner), x, y)
        return job[owner], x, y, coverage.stroke_coverage(squared, radius[owner])

    def _fill_cells(self, ends: Tensor, job: Tensor, boxes: Tensor) -> tuple[Tensor, ...]:
        """The same for fills: steps in the winding area along their edges, summed along rows."""
        scene = self._scene
        starts_job = _starts_run(job)
        jobs, slot = job[starts_job], starts_job.cumsum(0) - 1
        # A pixel's margin for rounding, and a last column in which every row returns to zero.
        box_left, box_right = _cell_range(boxes[jobs, 0], boxes[jobs, 2], 1.5, scene.width)
        box_top, box_bottom = _cell_range(boxes[jobs, 1], boxes[jobs, 3], 0.5, scene.height)
        box_width = box_right + 1 - box_left
        box_cells = box_width * (box_bottom - box_top)
        box_start = box_cells.cumsum(0) - box_cells

        owner, y, left, right = self._row_spans(ends.detach(), torch.full_like(ends[:, 0], 0.5))
        row, x = _ranges(left, right + 1)
        owner, y, box = owner[row], y[row], slot[owner[row]]
        column = torch.where(x == right[row], FAR_RIGHT, x)
        area = coverage.winding_area(ends.index_select(0, owner), column, y)
        step = area - torch.where(x == left[row], 0, area.roll(1))
        place = box_start[box] + (y - box_top[box]) * box_width[box] + x - box_left[box]

        box, cell = _ranges(box_start, box_start + box_cells)
        within = cell - box_start[box]
        down, across = within // box_width[box], within % box_width[box]
        sums = torch.cat([step.new_zeros(1), step.new_zeros(len(cell)).index_add(0, place, step)])
        sums = sums.cumsum(0)
        area = sums[1:] - sums.index_select(0, cell - across)
        covered = coverage.fill_coverage(area, scene.kind[jobs % len(scene.kind)][box])
        inked = ((covered > 0) & (across < box_width[box] - 1)).nonzero()[:, 0]
        box = box[inked]
        x, y = box_left[box] + across[inked], box_top[box] + down[inked]
        return jobs[box], x, y, covered.index_select(0, inked)

    def _row_spans(self, ends: Tensor, margin: Tensor) -> tuple[Tensor, Tensor, Tensor, Tensor]:
        """For each row near each segment: the segment, the row, and the columns near it."""
        owner, y = _ranges(*_cell_range(ends[:, 1], ends[:, 3], margin, self._scene.height))
        (ax, ay, bx, by), margin = ends[owner].unbind(1), margin[owner].detach()
        is_level = (by - ay).abs() < TINY
        enter = torch.where(is_level, 0, (y + 0.5 - margin - ay) / (by - ay)).clamp(0, 1)
        leave = torch.where(is_level, 1, (y + 0.5 + margin - ay) / (by - ay)).clamp(0, 1)
        x0, x1 = ax + enter * (bx - ax), ax + leave * (bx - ax)
        return owner, y, *_cell_range(x0, x1, margin, self._scene.width)


def _cell_range(a: Tensor, b: Tensor, margin: Tensor | float, count: int) -> tuple[Tensor, Tensor]:
    """The range of pixels whose centres are within `margin` of the span from a to b."""
    low, high = torch.minimum(a, b) + (0.5 - margin), torch.maximum(a, b) + (0.5 + margin)
    return low.clamp(0, count).long(), high.clamp(0, count).long()


def _ranges(first: Tensor, last: Tensor) -> tuple[Tensor, Tensor]:
    """Every number in every range(first, last), after the index of its range."""
    counts = last - first
    owner = torch.repeat_interleave(counts)
    return owner, torch.arange(len(owner), device=owner.device) + (last - counts.cumsum(0))[owner]


def _starts_run(keys: Tensor) -> Tensor:
    return torch.cat([torch.ones_like(keys[:1], dtype=torch.bool), keys[1:] != keys[:-1]])


def _stack_layers(pixel: Tensor, layer: Tensor) -> tuple[Tensor, Tensor]:
    """Merge each pixel's layers, given lowest first, into one.

    A layer [4] is the colour that it adds and the share that it lets through. Merging neighbours
    in pairs takes a number of rounds that is only logarithmic in the depth.
    """
    pixel, order = pixel.sort(stable=True)
    layer = layer.index_select(0, order)
    done: list[tuple[Tensor, Tensor]] = []
    while True:
        starts = _starts_run(pixel)
        ends = starts.roll(-1)
        alone = (starts & ends).nonzero()[:, 0]
        done.append((pixel[alone], layer.index_select(0, alone)))
        if len(alone) == len(pixel):
            return torch.cat([p for p, _ in done]), torch.cat([part for _, part in done])
        index = torch.arange(len(pixel), device=pixel.device)
        depth = index - starts.nonzero()[:, 0][starts.cumsum(0) - 1]
        lower = ((depth % 2 == 0) & ~(starts & ends)).nonzero()[:, 0]
        has_upper = ~ends[lower]
        under, over = layer.index_select(0, lower), layer.index_select(0, lower + has_upper)
        added = torch.nn.functional.pad(over[:, :3], (0, 1))
        layer = torch.where(has_upper[:, None], under * over[:, 3:] + added, under)
        pixel = pixel[lower]
