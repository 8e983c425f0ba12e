"""The video model's networks with the same mathematics and far less memory traffic, on CUDA.

Tensor cores want channels-last memory, but torch's group norm wants channels first, so every
convolution is wrapped in two transposes. A group norm that reads channels-last and includes the
SiLU after it removes those, and keeps one activation for the gradient where there were two.
"""

import warnings
from functools import cache
from typing import Any

import torch
from torch import Tensor, nn


class FusedNorm(nn.Module):
    def __init__(self, norm: nn.GroupNorm) -> None:
        super().__init__()
        self.norm, self.silu = norm, False

    def forward(self, values: Tensor) -> Tensor:
        from groupsketch.guidance.text.fused_norm_kernels import group_norm

        return group_norm(values, self.norm, self.silu)


def fuse(network: nn.Module) -> None:
    """Rewire a frozen diffusers network in place. Doing it again changes nothing."""
    blocks: list[Any] = list(network.modules())
    for block in blocks:
        if isinstance(block, nn.Conv2d | nn.Conv3d):
            block.weight.data = block.weight.movedim(1, -1).contiguous().movedim(-1, 1)
        for name, child in () if isinstance(block, FusedNorm) else list(block.named_children()):
            if type(child) is nn.GroupNorm and child.affine:
                setattr(block, name, FusedNorm(child))
    for block in blocks:
        if isinstance(block, nn.Sequential):
            _absorb_silu(block, "1", "0")
        _absorb_silu(block, "conv_act", "conv_norm_out")
        is_resnet = (
            type(block).__name__ == "ResnetBlock2D" and block.time_embedding_norm == "default"
        )
        absorbed = is_resnet and _absorb_silu(block, "nonlinearity", "norm1", "norm2")
        # That SiLU also served the timestep's embedding.
        if absorbed and block.time_emb_proj is not None and not block.skip_time_act:
            block.time_emb_proj = nn.Sequential(nn.SiLU(), block.time_emb_proj)


def _absorb_silu(block: nn.Module, activation: str, *norms: str) -> bool:
    """Move the child `activation` into the children `norms`, if they are of those kinds."""
    found: list[Any] = [getattr(block, name, None) for name in (activation, *norms)]
    if [type(child) for child in found] != [nn.SiLU, *[FusedNorm] * len(norms)]:
        return False
    for norm in found[1:]:
        norm.silu = True
    setattr(block, activation, nn.Identity())
    return True


@cache
def can_fuse(device: torch.device, dtype: torch.dtype) -> bool:
    """Whether Triton runs here and gives torch's own values and gradient. It warns if not."""
    norm = nn.GroupNorm(32, 320, device=device, dtype=dtype).requires_grad_(False)
    waves = torch.arange(2 * 320 * 144.0, device=device).view(2, 320, 12, 12).sqrt().sin().to(dtype)
    try:
        from groupsketch.guidance.text.fused_norm_kernels import group_norm

        with torch.enable_grad():
            values = waves.clone().requires_grad_()
            outputs = group_norm(values, norm, silu=True), nn.functional.silu(norm(values))
            ours, theirs = ((y, *torch.autograd.grad(y, values, waves.flip(1))) for y in outputs)
        torch.testing.assert_close(ours, theirs, atol=0.02, rtol=0.02)
    except torch.OutOfMemoryError:
        raise
    except Exception as error:  # Triton's failures have no common type
        warnings.warn(f"The video model runs without fused norms: {error}", stacklevel=2)
        return False
    return True
