"""The CUDA back end. Its shapes are static and it never waits, so a CUDA graph can capture it."""

from typing import Any

import torch
from torch import Tensor
from torch.autograd.function import once_differentiable

from groupsketch.core.errors import UnavailableError
from groupsketch.raster.device_scene import DeviceScene
from groupsketch.raster.scene import Scene
from groupsketch.raster.triton_kernels import TILE, frames_gradient, paint_frames

WARPS = 2


class Painter:
    def __init__(self, scene: Scene, device: torch.device) -> None:
        self._scene = DeviceScene.of(scene, device)
        self._compile(device)

    def __call__(self, vertices: Tensor, opacity: Tensor) -> Tensor:
        return _Paint.apply(self._scene.ends(vertices), opacity.contiguous(), self._scene)

    def _compile(self, device: torch.device) -> None:
        """Triton compiles at first launch, and needs a C compiler and a driver that knows the GPU.

        Launching both kernels on one empty tile finds that out now, before any graph is captured.
        """
        floats, ints = torch.zeros(4, device=device), self._scene.segment_start
        no_paints = (*[floats] * 4, ints, ints, floats, floats, 0, 0, 1, 1)
        try:
            with torch.cuda.device_of(floats):
                paint_frames[(1,)](floats, *no_paints, num_warps=WARPS)
                frames_gradient[(1,)](floats, floats, *no_paints, num_warps=WARPS)
        except Exception as error:  # Triton's failures have no common type
            raise UnavailableError(f"Triton cannot run on {device}: {error}") from error


class _Paint(torch.autograd.Function):
    @staticmethod
    def forward(ctx: Any, ends: Tensor, opacity: Tensor, scene: DeviceScene) -> Tensor:
        frames = ends.new_empty(len(ends), 3, scene.height, scene.width)
        moving = ends, scene.boxes(ends), opacity
        _launch(paint_frames, scene, frames, *moving)
        ctx.save_for_backward(*moving)
        ctx.scene = scene
        return frames

    @staticmethod
    @once_differentiable
    def backward(ctx: Any, by_frames: Tensor) -> tuple[Tensor, None, None]:
        moving = ctx.saved_tensors
        by_ends = torch.zeros_like(moving[0])
        _launch(frames_gradient, ctx.scene, by_ends, by_frames.contiguous(), *moving)
        return by_ends, None, None


def _launch(kernel: Any, scene: DeviceScene, *tensors: Tensor) -> None:
    tiles = -(-scene.width // TILE.value) * -(-scene.height // TILE.value)
    with torch.cuda.device_of(tensors[0]):
        kernel[(len(tensors[0]) * tiles,)](
            *tensors,
            *(scene.radius, scene.segment_start, scene.kind, scene.colour, scene.paper),
            *(len(scene.kind), len(scene.segments), scene.width, scene.height),
            num_warps=WARPS,
        )
