"""Clip guidance: each painted frame should have the clip's colours, pixel for pixel."""

import numpy as np
import torch
from torch import Tensor
from torch.nn.functional import avg_pool2d

from groupsketch.core.animation import Animation
from groupsketch.core.curves.geometry import Floats
from groupsketch.guidance.base import RenderStyle
from groupsketch.guidance.clip.alignment import paper_of
from groupsketch.guidance.clip.footage import Footage
from groupsketch.guidance.recipe import Paths

_POOL = 2  # compared at half size: antialiasing keeps an edge's place to a fraction of a pixel
_OUTLIER = 0.5  # a larger difference in colour is likelier to be something that was not drawn
_RIDGE = 1.0  # pixels' worth of belief that a colour which the drawing lacks is unchanged


class ClipMatching:
    """`footage` lies on the stage, and has a frame for each of `times`, as `animation` is now."""

    capturable = False

    def __init__(
        self, footage: Footage, times: Floats, animation: Animation, device: str, backend: str
    ) -> None:
        self.look, self.times = RenderStyle(footage.size), times
        planes = np.array([np.dstack([frame.ink, frame.seen]) for frame in footage.frames])
        pooled = avg_pool2d(torch.tensor(planes, device=device).permute(0, 3, 1, 2), _POOL)
        self._target, self._seen = pooled[:, :3].flatten(2), (pooled[:, 3:] > 0.99).flatten(2)
        painted = self.look.painted(animation.at(times), device, backend)
        paper = paper_of(painted[0].permute(1, 2, 0).cpu().numpy())
        self._paper = torch.tensor(paper, device=device)[:, None]
        # A clip has its own colours: pencil or chalk, or the drawing's own, shifting as it plays.
        drawn = self._ink(painted) * self._seen
        ridge = _RIDGE * torch.eye(3, device=device)
        self._tones = torch.linalg.solve(
            drawn @ drawn.mT + ridge, drawn @ self._target.mT + ridge
        ).mT

    def prepare(self, position: float, generator: torch.Generator) -> None:
        """It draws nothing at random."""

    def loss(self, frames: Tensor, paths: Paths) -> Tensor:
        misses = self._tones @ self._ink(frames) - self._target
        squared = misses.square().sum(dim=1, keepdim=True) * self._seen
        return (squared / _OUTLIER**2).log1p().sum()

    def _ink(self, frames: Tensor) -> Tensor:
        return avg_pool2d(frames, _POOL).flatten(2) - self._paper
