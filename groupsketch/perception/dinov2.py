"""DINOv2, loaded once for all that look through it."""

from functools import lru_cache
from typing import Any

import torch
from torch import Tensor

from groupsketch.perception.model_files import loading, model_folder

_IMAGENET_MEAN, _IMAGENET_DEVIATION = (0.485, 0.456, 0.406), (0.229, 0.224, 0.225)


def load_dinov2(name: str, device: str, instead: str) -> Any:
    """If it cannot be had, the error ends with `instead`."""
    with loading(f"DINOv2 ({name})", instead):
        return _load(name, device)


@lru_cache(maxsize=2)  # for the GPU and for the CPU
def _load(name: str, device: str) -> Any:
    folder = model_folder(name, ["config.json", "model.safetensors"])
    from transformers import Dinov2Model

    model = Dinov2Model.from_pretrained(folder).eval().requires_grad_(False)
    # ZeroGPU deletes the files that GPU weights are mapped from, and the CPU needs this one too.
    for parameter in model.parameters():
        parameter.data = parameter.data.clone()
    return model.to(device)


def standardised(pictures: Tensor) -> Tensor:
    """Pictures [N, 3, H, W] in 0..1, as DINOv2 expects them."""
    statistics = torch.tensor([_IMAGENET_MEAN, _IMAGENET_DEVIATION]).to(pictures)
    mean, deviation = statistics[..., None, None]
    return (pictures - mean) / deviation
