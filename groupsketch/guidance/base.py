"""What the refinement loop asks of a guidance."""

from dataclasses import dataclass
from typing import Protocol

import torch
from torch import Tensor

from groupsketch.core.animation import Animation
from groupsketch.core.curves.geometry import Floats
from groupsketch.guidance.recipe import Paths
from groupsketch.raster import Rasterizer, make_rasterizer


@dataclass(frozen=True)
class RenderStyle:
    """How a guidance wants the frames painted."""

    size: tuple[int, int]  # width, height
    published: bool = False  # black strokes, 3 px wide, on white

    def rasterizer(self, animation: Animation, device: str, backend: str) -> Rasterizer:
        return make_rasterizer(
            animation, self.size, device=device, backend=backend, published_look=self.published
        )

    def painted(self, animation: Animation, device: str, backend: str) -> Tensor:
        """[F, 3, H, W]"""
        points = torch.tensor(animation.points, device=device)
        return self.rasterizer(animation, device, backend)(points)


class Guidance(Protocol):
    look: RenderStyle
    times: Floats  # [K] the frame numbers that it judges, rising from 0
    capturable: bool  # `loss` may go in a CUDA graph

    def prepare(self, position: float, generator: torch.Generator) -> None:
        """Make the next evaluation's random draws. `position` runs from 0 to 1 over a run."""

    def loss(self, frames: Tensor, paths: Paths) -> Tensor:
        """A scalar of any scale, for frames [K, 3, H, W] in 0..1."""
