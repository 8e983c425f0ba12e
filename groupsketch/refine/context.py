"""Motion Context Learning: the points' features attend to DINOv2's view of the coarse frames."""

from typing import Any

import torch
from torch import Tensor, nn
from torch.nn.functional import adaptive_avg_pool2d, interpolate, silu

from groupsketch.perception.dinov2 import standardised
from groupsketch.refine.layers import WIDTH, Linear, attend, normalised

_LAYERS = 6
_PATCHES = 9  # along a side of what DINOv2 sees
_REGIONS = 3  # along a side, after pooling
_BRANCH_GAIN = _LAYERS**-0.5


@torch.no_grad()
def context_features(dinov2: Any, frames: Tensor) -> Tensor:
    """[K, regions, channels] for frames [K, 3, H, W] in 0..1."""
    side = _PATCHES * dinov2.config.patch_size
    pixels = interpolate(frames, (side, side), mode="bilinear", antialias=True)
    patches = dinov2(standardised(pixels)).last_hidden_state[:, 1:]
    regions = adaptive_avg_pool2d(patches.mT.unflatten(2, (_PATCHES, _PATCHES)), _REGIONS)
    features = regions.flatten(2).mT
    # What all regions of all frames share is only that this is a drawing.
    features = features - features.mean(dim=(0, 1))
    return features / (features.std() + 1e-6)


class MotionContext(nn.Module):
    def __init__(self, groups: int, channels: int, generator: torch.Generator) -> None:
        super().__init__()
        self.embed = Linear(groups, channels, WIDTH, generator)
        self.across_time = Linear(groups, WIDTH, 3 * WIDTH, generator)
        self.keys_and_values = Linear(groups, WIDTH, 2 * WIDTH, generator)
        self.blocks = nn.ModuleList(_Block(groups, generator) for _ in range(_LAYERS))

    def forward(self, points: Tensor, context: Tensor, frame_code: Tensor | None) -> Tensor:
        """What to add to features [G, K, A, WIDTH], given the context [K, regions, channels]."""
        regions = self.embed(context.expand(len(points), -1, -1, -1))
        if frame_code is not None:
            regions = regions + frame_code
        tracks = self.across_time(normalised(regions).transpose(1, 2))
        regions = regions + attend(*tracks.chunk(3, dim=-1)).transpose(1, 2)
        keys, values = self.keys_and_values(normalised(regions)).chunk(2, dim=-1)
        fused = points
        for block in self.blocks:
            fused = block(fused, keys, values)
        return fused - points


class _Block(nn.Module):
    """Cross-attention to the regions of the same frame, then an MLP."""

    def __init__(self, groups: int, generator: torch.Generator) -> None:
        super().__init__()
        self.queries = Linear(groups, WIDTH, WIDTH, generator)
        self.attended = Linear(groups, WIDTH, WIDTH, generator, _BRANCH_GAIN)
        self.hidden = Linear(groups, WIDTH, WIDTH, generator)
        self.output = Linear(groups, WIDTH, WIDTH, generator, _BRANCH_GAIN)

    def forward(self, points: Tensor, keys: Tensor, values: Tensor) -> Tensor:
        points = points + self.attended(attend(self.queries(normalised(points)), keys, values))
        return points + self.output(silu(self.hidden(normalised(points))))
