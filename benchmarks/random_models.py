"""The models that a refinement loads, with random weights, on which speed does not depend."""

import json
from pathlib import Path
from typing import Any

import torch
from diffusers import AutoencoderKL, AutoencoderTiny, DDIMScheduler, UNet3DConditionModel
from transformers import CLIPTextConfig, CLIPTextModel, Dinov2Config, Dinov2Model

Configs = dict[str, dict[str, Any]]

_SCHEDULE = {"beta_schedule": "scaled_linear", "beta_start": 0.00085, "beta_end": 0.012}


def _vae(*channels: int, **more: int) -> dict[str, Any]:
    return {
        "block_out_channels": channels,
        "down_block_types": ["DownEncoderBlock2D"] * len(channels),
        "up_block_types": ["UpDecoderBlock2D"] * len(channels),
        **more,
    }


def _transformer(width: int, layers: int, heads: int) -> dict[str, Any]:
    return {"hidden_size": width, "num_hidden_layers": layers, "num_attention_heads": heads}


# ModelScope, TAESD and DINOv2-small, where they differ from the libraries' defaults.
FULL_SIZE: Configs = {
    "unet": {"sample_size": 32},
    "vae": _vae(128, 256, 512, 512, layers_per_block=2),
    "text_encoder": _transformer(1024, 23, 16) | {"intermediate_size": 4096, "hidden_act": "gelu"},
    "scheduler": _SCHEDULE,
    "tiny_encoder": {},
    "dinov2": _transformer(384, 12, 6) | {"image_size": 518, "patch_size": 14},
}
TINY: Configs = {
    "unet": {
        "sample_size": 8,
        "block_out_channels": (32, 32),
        "down_block_types": ("CrossAttnDownBlock3D", "DownBlock3D"),
        "up_block_types": ("UpBlock3D", "CrossAttnUpBlock3D"),
        "layers_per_block": 1,
        "attention_head_dim": 8,
        "norm_num_groups": 8,
        "cross_attention_dim": 16,
    },
    "vae": _vae(8, 16, 16, norm_num_groups=4),
    "text_encoder": _transformer(16, 1, 2) | {"intermediate_size": 16},
    "scheduler": _SCHEDULE,
    "tiny_encoder": {f"{part}_block_out_channels": (8, 8, 8) for part in ("encoder", "decoder")}
    | {f"num_{part}_blocks": (1, 1, 1) for part in ("encoder", "decoder")},
    "dinov2": _transformer(16, 1, 2) | {"image_size": 18, "patch_size": 2},
}


def configs_in(folder: Path) -> Configs:
    """Those of a text-to-video model in diffusers' layout. It needs no weights."""
    files = {part: f"{part}/config.json" for part in ("unet", "vae", "text_encoder")}
    files["scheduler"] = "scheduler/scheduler_config.json"
    return FULL_SIZE | {
        part: json.loads((folder / file).read_bytes()) for part, file in files.items()
    }


def _frozen(module: Any) -> Any:
    return module.eval().requires_grad_(False)


class RandomModels:
    """The same weights every time, in half precision on a GPU as the loader has them."""

    def __init__(self, configs: Configs, device: str) -> None:
        torch.manual_seed(0)
        self.alpha_bar = DDIMScheduler.from_config(configs["scheduler"]).alphas_cumprod
        with torch.device(device):
            self.dinov2 = _frozen(Dinov2Model(Dinov2Config(**configs["dinov2"])))
            # Converting afterwards would leave holes in the memory that is to be measured.
            torch.set_default_dtype(torch.float32 if device == "cpu" else torch.float16)
            try:
                self.unet = _frozen(UNet3DConditionModel.from_config(configs["unet"]))
                self.vae = _frozen(AutoencoderKL.from_config(configs["vae"]))
                self.tiny_encoder = _frozen(AutoencoderTiny(**configs["tiny_encoder"]))
                self.text_encoder = _frozen(
                    CLIPTextModel(CLIPTextConfig(**configs["text_encoder"]))
                )
            finally:
                torch.set_default_dtype(torch.float32)
        # Diffusers starts the last layer of each of these at zero, which would hide all their work.
        for block in self.unet.modules():
            if type(block).__name__ == "TemporalConvLayer":
                block.conv4[-1].reset_parameters()

    def embed_texts(self, texts: list[str]) -> torch.Tensor:
        """A text's bytes stand for its tokens."""
        length = self.text_encoder.config.max_position_embeddings
        tokens = [list(text.encode().ljust(length, b"\0")[:length]) for text in texts]
        return self.text_encoder(torch.tensor(tokens, device=self.unet.device)).last_hidden_state
