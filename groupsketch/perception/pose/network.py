"""A small head on frozen DINOv2: joints' heat maps, and part affinity fields (Cao et al. 2017)."""

from collections.abc import Sequence
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
import torch
from PIL import Image
from torch import Tensor, nn
from torch.nn import functional

from groupsketch.perception.dinov2 import standardised
from groupsketch.perception.pose.anatomy import FACINGS, FIELDS, MAPS, PLANS
from groupsketch.perception.pose.framing import CELLS_PER_PATCH, PATCH

WEIGHTS = Path(__file__).with_name("weights.safetensors")
_LAYERS = (6, 9, 12)  # early ones know where a line is, and late ones what it is part of
_FEATURES = 384 * len(_LAYERS)
_WIDTH = 128
_FINE_WIDTH = 32
_ATTENTION_HEADS = 4
_RARE = -4.0  # the logit at which heat maps start


class Features(NamedTuple):
    tokens: Tensor  # [N, 1 + patches, _FEATURES], the class token first
    colours: Tensor  # [N, 3, rows, columns] of the maps' cells


class Prediction(NamedTuple):
    maps: Tensor  # [N, MAPS, rows, columns]; logits but for the fields
    plan: Tensor  # [N, PLANS] logits
    facing: Tensor  # [N, FACINGS] logits


@torch.no_grad()
def features_of(dinov2: Any, pictures: Sequence[Image.Image]) -> Features:
    """The pictures are RGB, and all of one size, in whole patches."""
    pixels = torch.from_numpy(np.array(pictures)).permute(0, 3, 1, 2) / 255
    states = dinov2(standardised(pixels), output_hidden_states=True).hidden_states
    tokens = [functional.layer_norm(states[layer], states[layer].shape[-1:]) for layer in _LAYERS]
    cells = [side // PATCH * CELLS_PER_PATCH for side in pixels.shape[2:]]
    return Features(
        torch.cat(tokens, dim=-1), 1 - functional.interpolate(pixels, cells, mode="area")
    )


class PoseNetwork(nn.Module):
    mean: Tensor
    deviation: Tensor

    def __init__(self) -> None:
        super().__init__()
        self.register_buffer("mean", torch.zeros(_FEATURES))
        self.register_buffer("deviation", torch.ones(_FEATURES))
        self.embed = nn.Linear(_FEATURES, _WIDTH)
        self.blocks = nn.ModuleList(_Block() for _ in range(2))
        self.norm = nn.LayerNorm(_WIDTH)
        self.upsample = nn.Linear(_WIDTH, _FINE_WIDTH * CELLS_PER_PATCH**2)
        self.edges = nn.Conv2d(3, _FINE_WIDTH, 3, padding=1)
        self.refine = nn.Conv2d(_FINE_WIDTH, 2 * _FINE_WIDTH, 3, padding=1)
        self.to_maps = nn.Linear(2 * _FINE_WIDTH, MAPS)
        self.to_classes = nn.Linear(2 * _WIDTH, len(PLANS) + len(FACINGS))
        self.to_maps.weight.data *= 0.2
        self.to_maps.bias.data[: FIELDS.start] = _RARE
        self.to_maps.bias.data[FIELDS] = 0

    def forward(self, features: Features, keep: Tensor | float = 1) -> Prediction:
        """`keep` is training's dropout mask over the features."""
        rows, columns = (side // CELLS_PER_PATCH for side in features.colours.shape[2:])
        tokens = self.embed((features.tokens - self.mean) * (keep / self.deviation))
        for block in self.blocks:
            tokens = block(tokens, rows, columns)
        tokens = self.norm(tokens)
        whole, patches = tokens[:, 0], tokens[:, 1:]
        classes = self.to_classes(torch.cat([whole, patches.mean(dim=1)], dim=1))
        coarse = _as_picture(self.upsample(patches), rows, columns)
        fine = functional.pixel_shuffle(coarse, CELLS_PER_PATCH) + self.edges(features.colours)
        fine = functional.relu(self.refine(functional.relu(fine)))
        maps = self.to_maps(fine.permute(0, 2, 3, 1)).permute(0, 3, 1, 2)
        return Prediction(maps, classes[:, : len(PLANS)], classes[:, len(PLANS) :])


class _Block(nn.Module):
    """A convolution for what is near, attention for what is far, and an MLP."""

    def __init__(self) -> None:
        super().__init__()
        self.norms = nn.ModuleList(nn.LayerNorm(_WIDTH) for _ in range(3))
        self.near = nn.Conv2d(_WIDTH, _WIDTH, 3, padding=1)
        self.queries_keys_values = nn.Linear(_WIDTH, 3 * _WIDTH)
        self.attended = nn.Linear(_WIDTH, _WIDTH)
        self.mlp = nn.Sequential(
            nn.Linear(_WIDTH, 2 * _WIDTH), nn.GELU(), nn.Linear(2 * _WIDTH, _WIDTH)
        )

    def forward(self, tokens: Tensor, rows: int, columns: int) -> Tensor:
        near = self.near(_as_picture(self.norms[0](tokens[:, 1:]), rows, columns))
        tokens = tokens + functional.pad(functional.gelu(near).flatten(2).mT, (0, 0, 1, 0))
        heads = self.queries_keys_values(self.norms[1](tokens)).unflatten(
            2, (3, _ATTENTION_HEADS, -1)
        )
        attended = functional.scaled_dot_product_attention(*heads.permute(2, 0, 3, 1, 4))
        tokens = tokens + self.attended(attended.transpose(1, 2).flatten(2))
        return tokens + self.mlp(self.norms[2](tokens))


def _as_picture(patches: Tensor, rows: int, columns: int) -> Tensor:
    return patches.unflatten(1, (rows, columns)).permute(0, 3, 1, 2)
