import shutil

import pytest
import torch

from groupsketch.core.errors import UnavailableError
from groupsketch.guidance.text.augmentation import augment
from groupsketch.guidance.text.distillation import ScoreDistillation
from groupsketch.guidance.text.models.modelscope import load_modelscope, load_tiny_encoder
from groupsketch.motion.bake import bake_coarse
from tests.refine.teachers import figure_and_kite, tiny_video_model

FRAMES = torch.rand(5, 3, 32, 32, generator=torch.Generator().manual_seed(0))


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    return tiny_video_model(tmp_path_factory)


@pytest.fixture(scope="module")
def model(folder):
    return load_modelscope(str(folder), "cpu")


def prepared(model, prompt="a kite", **settings):
    guidance = ScoreDistillation(model, prompt, bake_coarse(figure_and_kite()), 5, **settings)
    guidance.prepare(0, torch.Generator().manual_seed(1))
    return guidance


def gradient(guidance, paths="local"):
    frames = FRAMES.clone().requires_grad_()
    guidance.loss(frames, paths).backward()
    return frames.grad


def relative_error(found, wanted):
    return (found - wanted).norm() / wanted.norm()


@pytest.mark.parametrize(("paths", "scale"), [("local", 30), ("global", 40)])
def test_the_gradient_is_the_published_one(model, folder, paths, scale):
    from diffusers import DDIMScheduler

    guidance, scheduler = prepared(model), DDIMScheduler.from_pretrained(folder / "scheduler")
    frames = FRAMES.clone().requires_grad_()
    posterior = model.vae.encode(augment(frames, guidance.view) * 2 - 1).latent_dist
    latents = 0.18215 * (posterior.mean + posterior.std * guidance.posterior_noise)
    noisy = scheduler.add_noise(latents.detach(), guidance.noise, guidance.timestep)
    unconditional, conditional = (
        model.unet(noisy.transpose(0, 1)[None], guidance.timestep, text[None]).sample[0]
        for text in model.embed("a kite")
    )
    guided = (unconditional + scale * (conditional - unconditional)).transpose(0, 1)
    latents.backward((1 - scheduler.alphas_cumprod[guidance.timestep]) * (guided - guidance.noise))
    assert relative_error(gradient(guidance, paths), frames.grad) < 1e-3


def test_the_prompt_matters(model):
    assert relative_error(gradient(prepared(model, "rain falls")), gradient(prepared(model))) > 0.01


def test_timesteps_span_the_published_range_and_noise_differs_by_frame(model):
    guidance, generator, seen = prepared(model), torch.Generator().manual_seed(0), set()
    for _ in range(8000):
        guidance.prepare(0, generator)
        seen.add(int(guidance.timestep))
    assert (min(seen), max(seen)) == (50, 948)
    assert not guidance.noise[0].equal(guidance.noise[1])


def test_the_models_are_frozen_and_have_dropout_off(model):
    guidance = prepared(model)
    assert gradient(guidance).equal(gradient(guidance))
    weights = [*model.vae.parameters(), *model.unet.parameters()]
    assert not any(weight.requires_grad or weight.grad is not None for weight in weights)
    assert not model.unet.training


@pytest.mark.parametrize("tiny", [False, True])
def test_low_memory_keeps_the_gradient_and_few_activations(model, folder, tiny):
    if tiny:
        model = model.with_tiny_encoder(load_tiny_encoder(str(folder / "tiny"), "cpu"))

    def gradient_and_bytes(low_memory):
        guidance, kept = prepared(model, low_memory=low_memory), []
        with torch.autograd.graph.saved_tensors_hooks(
            lambda tensor: kept.append(tensor.nbytes) or tensor, lambda tensor: tensor
        ):
            return gradient(guidance), sum(kept)

    (whole, whole_bytes), (chunked, chunked_bytes) = map(gradient_and_bytes, (False, True))
    assert relative_error(chunked, whole) < 1e-4
    assert chunked_bytes < whole_bytes / 3


@pytest.mark.parametrize("lost", ["unet", "vae/diffusion_pytorch_model.fp16.safetensors", "."])
def test_an_incomplete_model_is_refused_in_one_line(folder, tmp_path, lost):
    copy = shutil.copytree(folder, tmp_path / "model")
    (shutil.rmtree if (copy / lost).is_dir() else type(copy).unlink)(copy / lost)
    with pytest.raises(UnavailableError, match=r"^Cannot load the video model .*a clip instead\.$"):
        load_modelscope(str(copy), "cpu")


def test_only_half_precision_files_of_the_pinned_revision_are_fetched(folder, monkeypatch):
    from groupsketch.guidance.text.models.modelscope import REVISION, VIDEO_MODEL

    requests = []

    def snapshot_download(name, *, local_files_only, **request):
        if local_files_only:
            raise FileNotFoundError
        requests.append(request)
        return folder

    monkeypatch.setattr("huggingface_hub.snapshot_download", snapshot_download)
    assert load_modelscope(VIDEO_MODEL, "cpu").size == 32
    [request] = requests
    assert request["revision"] == REVISION
    weights = [pattern for pattern in request["allow_patterns"] if "safetensors" in pattern]
    assert len(weights) == 3
    assert all(".fp16." in pattern for pattern in weights)
