"""ModelScope text-to-video, and any model in its diffusers layout, as a `VideoModel`."""

from collections.abc import Callable
from functools import lru_cache
from pathlib import Path
from typing import Any, Self

import torch
from torch import Tensor
from torch.utils.checkpoint import checkpoint

from groupsketch.guidance.text.fused_norms import FusedNorm, can_fuse, fuse
from groupsketch.perception.model_files import TINY_ENCODER, VIDEO_MODEL, loading, model_folder

REVISION = "8227dddca75a8561bf858d604cc5dae52b954d01"
_NETWORKS = ("unet", "vae", "text_encoder")
_SETTINGS = ("tokenizer/*", "scheduler/*.json", *(f"{part}/config.json" for part in _NETWORKS))
_STABLE_DIFFUSION_VAE = (4, [128, 256, 512, 512])
_LOW_MEMORY_FRAMES = 2


class ModelScope:
    """Modules on one device, frozen here. `embed_texts` gives [N, tokens, width] for N texts."""

    def __init__(
        self,
        unet: Any,
        vae: Any,
        alpha_bar: Tensor,
        embed_texts: Callable[[list[str]], Tensor],
        tiny_encoder: Any = None,
    ) -> None:
        self.unet, self.vae, self.tiny_encoder = unet, vae, tiny_encoder
        for module in filter(None, (unet, vae, tiny_encoder)):
            module.eval().requires_grad_(False)
        self._alpha_bar, self._embed_texts = alpha_bar, embed_texts
        self.alpha = alpha_bar.sqrt().to(unet.device)
        self.sigma = (1 - alpha_bar).sqrt().to(unet.device)
        self._latent_side = unet.config.sample_size or 32
        self.size = self._latent_side * 2 ** (len(vae.config.block_out_channels) - 1)

    @property
    def shares_taesd_latents(self) -> bool:
        config = self.vae.config
        return (config.latent_channels, list(config.block_out_channels)) == _STABLE_DIFFUSION_VAE

    @property
    def is_fused(self) -> bool:
        return any(isinstance(module, FusedNorm) for module in self.unet.modules())

    def with_tiny_encoder(self, tiny_encoder: Any) -> Self:
        return type(self)(self.unet, self.vae, self._alpha_bar, self._embed_texts, tiny_encoder)

    def frame_count(self, wanted: int) -> int:
        return wanted

    def latent_shape(self, frames: int) -> tuple[int, ...]:
        return frames, self.vae.config.latent_channels, self._latent_side, self._latent_side

    @torch.no_grad()
    def embed(self, prompt: str) -> Tensor:
        # Here, at a run's start: loading may happen where nothing may be computed.
        if self.unet.device.type == "cuda" and can_fuse(self.unet.device, self.unet.dtype):
            for network in filter(None, (self.unet, self.vae.encoder, self.tiny_encoder)):
                fuse(network)
        return self._embed_texts(["", prompt]).to(self.unet.dtype)

    def encode(self, frames: Tensor, low_memory: bool) -> tuple[Tensor, Tensor]:
        pixels = (frames * 2 - 1).to(self.vae.dtype)
        if not low_memory:
            return self._posterior(pixels)
        # The libraries' own checkpointing changes the tiny encoder's output.
        chunks = [
            checkpoint(self._posterior, chunk, use_reentrant=False, preserve_rng_state=False)
            for chunk in pixels.split(_LOW_MEMORY_FRAMES)
        ]
        means, deviations = zip(*chunks, strict=True)
        return torch.cat(means), torch.cat(deviations)

    def _posterior(self, pixels: Tensor) -> tuple[Tensor, Tensor]:
        if self.tiny_encoder is not None:
            latents = self.tiny_encoder.encode(pixels).latents.float()
            return latents, torch.zeros_like(latents)
        posterior, scale = self.vae.encode(pixels).latent_dist, self.vae.config.scaling_factor
        return posterior.mean.float() * scale, posterior.std.float() * scale

    def denoise(self, noisy: Tensor, timestep: Tensor, text: Tensor) -> tuple[Tensor, Tensor]:
        pair = noisy.transpose(0, 1).to(self.unet.dtype).expand(2, -1, -1, -1, -1)
        predicted = self.unet(pair, timestep, text).sample.transpose(1, 2).float()
        unconditional, conditional = (noisy - self.sigma[timestep] * predicted) / self.alpha[
            timestep
        ]
        return unconditional, conditional


def claims(name: str) -> bool:
    return name == VIDEO_MODEL


def load(name: str, device: str, tiny_encoder: str | None) -> tuple[ModelScope, tuple[str, ...]]:
    model = _kept_model(name, device)
    if tiny_encoder is None:
        return model, ()
    if tiny_encoder == TINY_ENCODER and not model.shares_taesd_latents:
        return model, ("TAESD does not fit this video model, so its own encoder is used.",)
    return model.with_tiny_encoder(_kept_encoder(tiny_encoder, device)), ()


def load_modelscope(name: str, device: str) -> ModelScope:
    instead = "Name a diffusers text-to-video model, or follow a clip instead."
    with loading(f"the video model {name}", instead):
        folder = _download(name)
        if missing := [part for part in _SETTINGS if not any(folder.glob(part))]:
            raise FileNotFoundError(f"it has no {missing[0]}")
        from diffusers import AutoencoderKL, DDIMScheduler, UNet3DConditionModel
        from transformers import CLIPTextModel, CLIPTokenizer

        def network(kind: Any, part: str) -> Any:
            variant = "fp16" if any(folder.glob(f"{part}/*.fp16.*")) else None
            loaded = kind.from_pretrained(folder / part, variant=variant, dtype=_dtype(device))
            return loaded.to(device)

        scheduler = DDIMScheduler.from_pretrained(folder / "scheduler")
        if (prediction := scheduler.config.prediction_type) != "epsilon":
            raise ValueError(f"it predicts {prediction}, and only noise prediction is supported")
        tokenizer = CLIPTokenizer.from_pretrained(folder / "tokenizer")
        text_encoder = network(CLIPTextModel, "text_encoder")
        unet, vae = network(UNet3DConditionModel, "unet"), network(AutoencoderKL, "vae")

    def embed_texts(texts: list[str]) -> Tensor:
        length = text_encoder.config.max_position_embeddings
        tokens = tokenizer(
            texts, padding="max_length", max_length=length, truncation=True, return_tensors="pt"
        )
        # As it was trained: with no attention mask.
        return text_encoder(tokens.input_ids.to(device)).last_hidden_state

    return ModelScope(unet, vae, scheduler.alphas_cumprod, embed_texts)


def load_tiny_encoder(name: str, device: str) -> Any:
    with loading(f"the tiny encoder {name}", "The paper preset does without it."):
        from diffusers import AutoencoderTiny

        folder = model_folder(name, ["config.json", "diffusion_pytorch_model.safetensors"])
        return AutoencoderTiny.from_pretrained(folder, dtype=_dtype(device)).to(device)


_kept_model = lru_cache(maxsize=1)(load_modelscope)
_kept_encoder = lru_cache(maxsize=1)(load_tiny_encoder)


def _download(name: str) -> Path:
    """Only the half-precision weights where there are some: the whole repository is 22 GB."""
    revision = REVISION if name == VIDEO_MODEL else None
    halves = [f"{part}/*.fp16.safetensors" for part in _NETWORKS]
    folder = model_folder(name, [*_SETTINGS, *halves], revision)
    if any(folder.glob(halves[0])):
        return folder
    return model_folder(name, [*_SETTINGS, *(f"{part}/*.safetensors" for part in _NETWORKS)])


def _dtype(device: str) -> torch.dtype:
    return torch.float32 if device == "cpu" else torch.float16
