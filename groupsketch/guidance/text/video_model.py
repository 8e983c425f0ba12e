"""What score distillation asks of a text-to-video model.

A noisy latent is `alpha[t] * clean + sigma[t] * gaussian`, which also describes flow matching.
"""

from typing import Protocol

from torch import Tensor


class VideoModel(Protocol):
    size: int  # of its square frames
    alpha: Tensor  # [T] on the model's device
    sigma: Tensor  # [T]

    def frame_count(self, wanted: int) -> int:
        """The nearest number of frames that it takes."""

    def latent_shape(self, frames: int) -> tuple[int, ...]: ...

    def embed(self, prompt: str) -> Tensor:
        """What `denoise` needs of the empty prompt and of this one."""

    def encode(self, frames: Tensor, low_memory: bool) -> tuple[Tensor, Tensor]:
        """The latents' mean and deviation, differentiable in frames [K, 3, size, size] in 0..1."""

    def denoise(self, noisy: Tensor, timestep: Tensor, text: Tensor) -> tuple[Tensor, Tensor]:
        """The clean latents that it expects, without the prompt and with it."""
