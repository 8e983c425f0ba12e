"""A scene as tensors on a device."""

from dataclasses import dataclass, fields
from typing import Self

import torch
from torch import Tensor

from groupsketch.raster.scene import Scene


@dataclass(frozen=True, eq=False)
class DeviceScene:
    width: int
    height: int
    paper: Tensor  # [3]
    segments: Tensor  # [M, 2]
    segment_start: Tensor  # [L + 1]
    segment_paint: Tensor  # [M]
    kind: Tensor  # [L]
    colour: Tensor  # [L, 3]
    radius: Tensor  # [F, L]

    @classmethod
    def of(cls, scene: Scene, device: torch.device) -> Self:
        arrays = (getattr(scene, field.name) for field in fields(cls)[2:])
        return cls(scene.width, scene.height, *(torch.as_tensor(a, device=device) for a in arrays))

    def ends(self, vertices: Tensor) -> Tensor:
        """[F, M, 4]: each segment's start and end."""
        pairs = vertices.index_select(1, self.segments.flatten())
        return pairs.view(len(vertices), len(self.segments), 4)

    def boxes(self, ends: Tensor) -> Tensor:
        """[F, L, 4]: the left, top, right and bottom of each paint's segments."""
        a, b = ends.detach().split(2, dim=-1)
        paint = self.segment_paint[:, None].expand_as(a)
        unset = a.new_zeros(len(ends), len(self.kind), 2)
        low = unset.scatter_reduce(1, paint, torch.minimum(a, b), "amin", include_self=False)
        high = unset.scatter_reduce(1, paint, torch.maximum(a, b), "amax", include_self=False)
        return torch.cat([low, high], dim=-1)
