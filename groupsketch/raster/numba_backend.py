"""The CPU back end: compiled kernels, one frame at a time on each thread.

A frame never depends on which thread paints it, so the result is the same for any thread count.
"""

import weakref
from typing import Any

import numpy as np
import torch
from torch import Tensor
from torch.autograd.function import once_differentiable

from groupsketch.raster.numba_kernels import MARK, frame_gradient, paint_frame
from groupsketch.raster.scene import Scene
from groupsketch.raster.threads import for_each

_MARKS_PER_SEGMENT = 16  # a first guess


class Painter:
    def __init__(self, scene: Scene, device: torch.device) -> None:
        self.scene = scene
        # Fresh memory costs as much as painting, so a tape is used again once its graph is gone.
        self.spare_tapes: list[np.ndarray] = []

    def __call__(self, vertices: Tensor, opacity: Tensor) -> Tensor:
        return _Paint.apply(vertices, opacity.contiguous(), self)

    def take_tape(self) -> np.ndarray:
        try:
            return self.spare_tapes.pop()
        except IndexError:
            return np.empty(_MARKS_PER_SEGMENT * len(self.scene.segments), MARK)


class _Paint(torch.autograd.Function):
    @staticmethod
    def forward(ctx: Any, vertices: Tensor, opacity: Tensor, painter: Painter) -> Tensor:
        scene = painter.scene
        frames = np.empty((len(vertices), 3, scene.height, scene.width), np.float32)
        corners, alphas = vertices.detach().numpy(), opacity.numpy()
        outline = scene.segments, scene.segment_start, scene.kind
        tapes = {}

        def paint(f: int) -> None:
            style = scene.colour, alphas[f], scene.radius[f], scene.paper
            tape, starts = paint_frame(frames[f], corners[f], *outline, *style, painter.take_tape())
            if ctx.needs_input_grad[0]:
                tapes[f] = tape, starts
            else:
                painter.spare_tapes.append(tape)

        for_each(paint, len(frames))
        ctx.save_for_backward(vertices)
        ctx.outline, ctx.tapes = outline, tapes
        weakref.finalize(ctx, painter.spare_tapes.extend, [tape for tape, _ in tapes.values()])
        return torch.from_numpy(frames)

    @staticmethod
    @once_differentiable
    def backward(ctx: Any, by_frames: Tensor) -> tuple[Tensor, None, None]:
        corners, by_pixel = ctx.saved_tensors[0].detach().numpy(), by_frames.numpy()
        by_vertex = np.zeros_like(corners)
        outline, tapes = ctx.outline, ctx.tapes
        for_each(
            lambda f: frame_gradient(by_vertex[f], by_pixel[f], corners[f], *outline, *tapes[f]),
            len(corners),
        )
        return torch.from_numpy(by_vertex), None, None
