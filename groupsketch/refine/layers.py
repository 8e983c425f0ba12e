"""Layers that hold separate weights for each group and run all groups in one call.

Every tensor's first axis is the group.
"""

import torch
from torch import Tensor, nn
from torch.nn.functional import layer_norm, scaled_dot_product_attention, silu

WIDTH = 128
_HEADS = 2


class Linear(nn.Module):
    """Weights have unit variance and are scaled in use, so one rate suits layers of any width."""

    def __init__(
        self, groups: int, inputs: int, outputs: int, generator: torch.Generator, gain: float = 1
    ) -> None:
        super().__init__()
        self.weight = nn.Parameter(torch.randn(groups, inputs, outputs, generator=generator))
        self.bias = nn.Parameter(torch.zeros(groups, 1, outputs))
        self._scale = gain / inputs**0.5

    def forward(self, values: Tensor) -> Tensor:
        rows = torch.baddbmm(self.bias, values.flatten(1, -2), self.weight, alpha=self._scale)
        return rows.view(*values.shape[:-1], -1)


class Head(nn.Module):
    """An MLP whose output is zero before training, and always at frame 0, which is axis 1."""

    def __init__(self, groups: int, hidden: int, outputs: int, generator: torch.Generator) -> None:
        super().__init__()
        self.hidden = nn.ModuleList(
            Linear(groups, WIDTH, WIDTH, generator, gain=1.5) for _ in range(hidden)
        )
        self.last = nn.Parameter(torch.zeros(groups, WIDTH, outputs))

    def forward(self, features: Tensor) -> Tensor:
        for layer in self.hidden:
            features = silu(layer(features))
        values = (features.flatten(1, -2) @ self.last).view(*features.shape[:-1], -1)
        return values - values[:, :1]


def normalised(features: Tensor) -> Tensor:
    return layer_norm(features, (WIDTH,))


def attend(queries: Tensor, keys: Tensor, values: Tensor) -> Tensor:
    """Attention along the second last axis of [G, B, tokens, WIDTH]."""
    heads = (
        part.flatten(0, 1).unflatten(-1, (_HEADS, -1)).transpose(1, 2)
        for part in (queries, keys, values)
    )
    return scaled_dot_product_attention(*heads).transpose(1, 2).reshape(queries.shape)
