import pytest
import torch
from torch import nn

from benchmarks.random_models import TINY, RandomModels
from groupsketch.guidance.text import fused_norms
from groupsketch.guidance.text.models.modelscope import ModelScope
from tests.raster.test_triton import needs_cuda, run_check

kernels = pytest.importorskip("groupsketch.guidance.text.fused_norm_kernels")
CHECKS = "tests.guidance.fused_norm_checks"


def test_the_interpreted_kernel_agrees_with_torch():
    run_check(CHECKS, "compare", interpret="1")


def test_the_kernel_compiles_with_wide_loads_for_hopper_and_blackwell():
    run_check(CHECKS, "compile_for_gpus", interpret="0")


def outputs(video):
    """The latents, their gradient, and what the UNet makes of them."""
    device, random = video.unet.device, torch.Generator().manual_seed(0)
    frames = torch.rand(3, 3, 32, 32, generator=random).to(device).requires_grad_()
    text = torch.randn(2, 5, 16, generator=random).to(device, video.unet.dtype)
    latents = video.encode(frames, low_memory=False)[0]
    clean = video.denoise(latents.detach(), torch.tensor([300], device=device), text)
    return latents, *torch.autograd.grad(latents.sum(), frames), *clean


def tiny_video(device):
    parts = RandomModels(TINY, device)
    return ModelScope(parts.unet, parts.vae, parts.alpha_bar, parts.embed_texts)


def test_rewiring_leaves_no_norm_or_its_silu_behind_and_changes_no_result(monkeypatch):
    def twin(values, norm, silu):
        result = norm(values).movedim(1, -1).contiguous().movedim(-1, 1)
        return nn.functional.silu(result) if silu else result

    monkeypatch.setattr(kernels, "group_norm", twin)
    video = tiny_video("cpu")
    expected = outputs(video)
    for network in [video.unet, video.vae.encoder] * 2:
        fused_norms.fuse(network)
    torch.testing.assert_close(outputs(video), expected, atol=1e-4, rtol=1e-3)
    for network in (video.unet, video.vae.encoder):
        for name, module in network.named_modules():
            assert not isinstance(module, nn.SiLU) or "time_emb" in name
            if isinstance(module, nn.GroupNorm):
                holder = network.get_submodule(name.removesuffix(".norm"))
                assert isinstance(holder, fused_norms.FusedNorm)


@pytest.mark.parametrize(
    "fault", [lambda values, *_, **__: values * 2, None], ids=["wrong", "broken"]
)
def test_a_kernel_that_fails_its_trial_is_not_used(monkeypatch, fault):
    monkeypatch.setattr(kernels, "group_norm", fault)
    with pytest.warns(UserWarning, match="without fused norms"):
        assert not fused_norms.can_fuse.__wrapped__(torch.device("cpu"), torch.float32)


@needs_cuda
def test_on_a_gpu_a_run_fuses_the_networks_and_their_results_stay():
    from tests.guidance.fused_norm_checks import compare

    compare("cuda")
    video = tiny_video("cuda")
    expected = outputs(video)
    video.embed("a cat")
    assert video.is_fused
    for ours, theirs in zip(outputs(video), expected, strict=True):
        assert (ours - theirs).norm() < 0.02 * theirs.norm()
