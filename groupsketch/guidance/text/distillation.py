"""Text guidance: score distillation against a text-to-video model, with the published settings."""

import torch
from torch import Tensor
from torch.nn.functional import mse_loss

from groupsketch.core.animation import Animation
from groupsketch.guidance.base import RenderStyle
from groupsketch.guidance.recipe import Paths
from groupsketch.guidance.text.augmentation import DRAWS, augment
from groupsketch.guidance.text.video_model import VideoModel

GUIDANCE_SCALES: dict[Paths, float] = {"local": 30, "global": 40, "both": 30}
_TIMESTEPS = (0.05, 0.949)  # 50..948 of 1,000


class ScoreDistillation:
    """The draws are made into fixed tensors, so `loss` is the same work at every evaluation."""

    def __init__(
        self,
        model: VideoModel,
        prompt: str,
        coarse: Animation,
        frames: int,
        *,
        low_memory: bool = False,
    ) -> None:
        self.look = RenderStyle((model.size, model.size), published=True)
        self.times = coarse.even_times(model.frame_count(frames))
        # A graph keeps its memory to itself.
        self.capturable = not low_memory
        self._model, self._low_memory = model, low_memory
        self._text = model.embed(prompt)
        shape, device = model.latent_shape(len(self.times)), model.alpha.device
        self.view = torch.zeros(DRAWS, device=device)
        self.timestep = torch.zeros(1, dtype=torch.long, device=device)
        self.posterior_noise = torch.zeros(shape, device=device)
        self.noise = torch.zeros(shape, device=device)

    def prepare(self, position: float, generator: torch.Generator) -> None:
        first, end = (round(share * len(self._model.alpha)) for share in _TIMESTEPS)
        self.view.uniform_(generator=generator)
        self.timestep.random_(first, end, generator=generator)
        self.posterior_noise.normal_(generator=generator)
        self.noise.normal_(generator=generator)

    def loss(self, frames: Tensor, paths: Paths) -> Tensor:
        model = self._model
        mean, deviation = model.encode(augment(frames, self.view), self._low_memory)
        latents = mean + deviation * self.posterior_noise
        alpha, sigma = model.alpha[self.timestep], model.sigma[self.timestep]
        with torch.no_grad():
            noisy = alpha * latents + sigma * self.noise
            unconditional, conditional = model.denoise(noisy, self.timestep, self._text)
            target = unconditional + GUIDANCE_SCALES[paths] * (conditional - unconditional)
        # Its gradient by the latents is the published (1 - alpha_bar) x (guided - true noise).
        return (alpha * sigma / 2).squeeze() * mse_loss(latents, target, reduction="sum")
