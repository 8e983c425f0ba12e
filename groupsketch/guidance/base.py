"""What the refinement loop asks of a guidance."""

from dataclasses import dataclass, replace
from typing import Literal, Protocol

import torch
from torch import Tensor

from groupsketch.core.animation import Animation
from groupsketch.core.geometry import Floats
from groupsketch.core.sketch import Shape
from groupsketch.raster import Rasterizer, make_rasterizer

# Refinement measures in pixels of a picture with this long side, whatever the stage's units.
PICTURE_SIDE = 256

# Which of the network's paths an evaluation trains.
Paths = Literal["local", "global", "both"]


@dataclass(frozen=True)
class RenderStyle:
    """How a guidance wants the frames painted."""

    size: tuple[int, int]  # width, height
    line_weight: float = 1
    published: bool = False  # black strokes, 3 px wide, on white
    shapes: tuple[Shape, ...] | None = None  # the same curves in other paints
    paper: str | None = None

    def rasterizer(self, animation: Animation, device: str, backend: str) -> Rasterizer:
        restyled = replace(
            animation,
            stage=animation.stage.changed(paper=self.paper or animation.stage.paper),
            shapes=self.shapes or animation.shapes,
            width_scale=animation.width_scale * self.line_weight,
        )
        return make_rasterizer(
            restyled,
            self.size,
            device=device,
            backend=backend,
            min_width=max(1.0, self.line_weight),
            published_look=self.published,
        )


class Guidance(Protocol):
    look: RenderStyle
    times: Floats  # [K] the frame numbers that it judges, rising from 0
    capturable: bool  # `loss` may go in a CUDA graph

    def prepare(self, position: float, generator: torch.Generator) -> None:
        """Make the next evaluation's random draws. `position` runs from 0 to 1 over a run."""

    def loss(self, frames: Tensor, paths: Paths) -> Tensor:
        """A scalar of any scale, for frames [K, 3, H, W] in 0..1."""
