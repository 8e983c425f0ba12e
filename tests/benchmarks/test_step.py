import pytest
import torch

from benchmarks import step
from benchmarks.published_loop import PublishedLoop
from benchmarks.random_models import FULL_SIZE, TINY, RandomModels
from benchmarks.step_parts import gradient_agreement
from groupsketch.guidance.text import distillation
from groupsketch.guidance.text.models.modelscope import ModelScope


def test_the_tiny_mode_fills_every_table(capsys):
    step.main(["--tiny", "--steps", "1", "--strokes", "6"])
    lines = capsys.readouterr().out.splitlines()
    rows = {cells[0]: cells[1:] for line in lines if (cells := line.strip("| ").split(" | "))}
    assert {*step.VARIANTS, *step.STAGES, "`paper`, 500 steps"} <= set(rows)
    assert rows["published"][0].endswith("frame by frame")
    assert rows["`paper` gradient's error from single precision"][-1] == "yes"
    assert not any("not finite" in line for line in lines)


def test_a_gradient_that_is_not_the_published_one_is_noticed(monkeypatch):
    monkeypatch.setitem(distillation.GUIDANCE_SCALES, "local", 20)
    bench = step.Bench(TINY, "cpu", strokes=6, frames=2)
    trainer = bench.trainer()
    loop = PublishedLoop(trainer, RandomModels(TINY, "cpu"), bench.project.prompt, "torch")
    assert gradient_agreement(trainer, loop).our_error > 10 * step.HALF_EPSILON


def test_full_size_is_the_real_architecture_and_runs_in_half_precision():
    """The meta device checks shapes, types and devices, and refuses to give a value to the host."""
    parts = RandomModels(FULL_SIZE, "meta")
    assert sum(value.numel() for value in parts.unet.parameters()) == 1_411_233_860
    video = ModelScope(parts.unet, parts.vae, parts.alpha_bar, parts.embed_texts)
    assert (video.size, video.unet.dtype, video.shares_taesd_latents) == (256, torch.float16, True)
    frames = torch.empty(24, 3, 256, 256, device="meta")
    timestep = torch.zeros(1, dtype=torch.long, device="meta")
    text = torch.empty(2, 77, parts.text_encoder.config.hidden_size, device="meta").half()
    latents, _ = video.with_tiny_encoder(parts.tiny_encoder).encode(frames, False)
    assert latents.shape == video.encode(frames, False)[0].shape == (24, 4, 32, 32)
    assert video.denoise(latents, timestep, text)[1].shape == latents.shape


@pytest.mark.skipif(torch.cuda.is_available(), reason="needs a machine without CUDA")
def test_full_size_is_refused_without_a_gpu(capsys):
    with pytest.raises(SystemExit):
        step.main([])
    assert "--tiny" in capsys.readouterr().err
