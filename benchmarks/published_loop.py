"""The baseline: score distillation as it was published.

It is eager, its VAE is not frozen, it paints frame by frame and it reads the loss at every
evaluation. It borrows a trainer's network and random draws. The published network is a thousand
times larger than that one, so this baseline is quicker than the original.
"""

from importlib.util import find_spec
from typing import Any

import torch
from torch import Tensor

from benchmarks.random_models import RandomModels
from groupsketch.guidance.text.augmentation import augment
from groupsketch.refine.trainer import Trainer

_SCALES = {"local": 30, "global": 40}


def published_renderer(trainer: Trainer) -> str:
    """DiffVG where it is built for this device, and otherwise plain torch."""
    if not find_spec("pydiffvg"):
        return "torch"
    scene = trainer.scene
    first = scene.sampled.at([0])
    try:
        trainer.guidance.look.rasterizer(first, str(scene.device), "diffvg")(
            scene.tensor(first.points)
        )
    except RuntimeError as error:
        print(f"DiffVG is installed but does not run on {scene.device}: {error}")
        return "torch"
    return "diffvg"


class PublishedLoop:
    """It unfreezes the VAE of its `models`, so they must be its own."""

    def __init__(self, trainer: Trainer, models: RandomModels, prompt: str, renderer: str) -> None:
        self.trainer, self.renderer = trainer, renderer
        self.draws: Any = trainer.guidance
        scene, network = trainer.scene, trainer.network
        self.unet, self.vae = models.unet, models.vae.requires_grad_()
        self._alpha_bar = models.alpha_bar.to(scene.device)
        self._text = models.embed_texts(["", prompt])
        self._coarse = scene.tensor(scene.sampled.points)
        self._painters = [
            trainer.guidance.look.rasterizer(scene.sampled.at([frame]), str(scene.device), renderer)
            for frame in range(scene.sampled.frames)
        ]
        self._optimisers = {
            path: torch.optim.Adam(
                [*network.shared_parameters(), *head.parameters()], rate, (0.9, 0.9), 1e-6
            )
            for path, head, rate in [
                ("local", network.local_path, trainer.recipe.local_rate),
                ("global", network.global_path, trainer.recipe.global_rate),
            ]
        }
        self._generator = torch.Generator(scene.device).manual_seed(0)

    def step(self) -> None:
        scene = self.trainer.scene
        for path, optimiser in self._optimisers.items():
            self.draws.prepare(0, self._generator)
            points = (
                self._coarse
                + scene.at_points(scene.at_vertices(self.trainer.network())) / scene.pixels_per_unit
            )
            loss = self.loss(self.paint(points), path)
            optimiser.zero_grad()
            loss.backward()
            optimiser.step()
            loss.item()

    def paint(self, points: Tensor) -> Tensor:
        return torch.cat(
            [paint(at) for paint, at in zip(self._painters, points.split(1), strict=True)]
        )

    def encode(self, frames: Tensor) -> Tensor:
        posterior = self.vae.encode((2 * frames - 1).to(self.vae.dtype)).latent_dist
        sample = posterior.mean + posterior.std * self.draws.posterior_noise.to(self.vae.dtype)
        return sample * self.vae.config.scaling_factor

    @torch.no_grad()
    def predict_noise(self, noisy: Tensor) -> Tensor:
        """[2, K, 4, h, w]: without the prompt and with it."""
        dtype = self.unet.dtype
        pair = torch.stack([noisy.transpose(0, 1)] * 2).to(dtype)
        return (
            self.unet(pair, self.draws.timestep, self._text.to(dtype))
            .sample.transpose(1, 2)
            .float()
        )

    def loss(self, frames: Tensor, path: str) -> Tensor:
        latents = self.encode(augment(frames, self.draws.view)).float()
        alpha_bar, noise = self._alpha_bar[self.draws.timestep], self.draws.noise
        plain, prompted = self.predict_noise(
            alpha_bar.sqrt() * latents + (1 - alpha_bar).sqrt() * noise
        )
        guided = plain + _SCALES[path] * (prompted - plain)
        return ((1 - alpha_bar) * (guided - noise) * latents).sum()
