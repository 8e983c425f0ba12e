"""The CPU back end: compiled kernels, one frame at a time on each thread.

A frame never depends on which thread paints it, so the result is the same for any thread count.
"""

from typing import Any

import numpy as np
import torch
from torch import Tensor
from torch.autograd.function import once_differentiable

from groupsketch.raster.numba_kernels import frame_gradient, paint_frame
from groupsketch.raster.scene import Scene
from groupsketch.raster.threads import for_each


class Painter:
    def __init__(self, scene: Scene, device: torch.device) -> None:
        self._scene = scene

    def __call__(self, vertices: Tensor, opacity: Tensor) -> Tensor:
        return _Paint.apply(vertices, opacity.contiguous(), self._scene)


class _Paint(torch.autograd.Function):
    @staticmethod
    def forward(ctx: Any, vertices: Tensor, opacity: Tensor, scene: Scene) -> Tensor:
        frames = np.empty((len(vertices), 3, scene.height, scene.width), np.float32)
        corners, alphas = vertices.detach().numpy(), opacity.numpy()
        outline = scene.segments, scene.segment_start, scene.kind
        tapes = {}

        def paint(f: int) -> None:
            style = scene.colour, alphas[f], scene.radius[f], scene.paper
            tape = paint_frame(frames[f], corners[f], *outline, *style)
            if ctx.needs_input_grad[0]:
                tapes[f] = tape

        for_each(paint, len(frames))
        ctx.save_for_backward(vertices)
        ctx.outline, ctx.tapes = outline, tapes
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
