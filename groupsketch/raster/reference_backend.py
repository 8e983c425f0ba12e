"""The plainest back end, against which the others are tested: every segment at every pixel."""

import torch
from torch import Tensor

from groupsketch.raster import coverage
from groupsketch.raster.device_scene import DeviceScene
from groupsketch.raster.scene import STROKE, Scene


class Painter:
    def __init__(self, scene: Scene, device: torch.device) -> None:
        self._scene = DeviceScene.of(scene, device)

    def __call__(self, vertices: Tensor, opacity: Tensor) -> Tensor:
        scene = self._scene
        x = torch.arange(scene.width).to(vertices)
        y = torch.arange(scene.height).to(vertices)[:, None]
        all_ends = scene.ends(vertices)
        # The empty sum gives a blank picture a gradient too.
        blank = scene.paper[:, None, None] + all_ends[:, :0].sum()
        frames = blank.repeat(len(vertices), 1, scene.height, scene.width)
        for paint, kind in enumerate(scene.kind):
            first, last = scene.segment_start[paint : paint + 2]
            ends = all_ends[:, first:last, None, None]  # [F, M, 1, 1, 4]
            if kind == STROKE:
                nearest = coverage.squared_distance(ends, x, y).min(dim=1).values
                covered = coverage.stroke_coverage(nearest, scene.radius[:, paint, None, None])
            else:
                covered = coverage.fill_coverage(coverage.winding_area(ends, x, y).sum(1), kind)
            alpha = covered * opacity[:, paint, None, None]
            frames = frames + alpha[:, None] * (scene.colour[paint, :, None, None] - frames)
        return frames
