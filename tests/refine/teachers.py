"""Stand-ins with known answers. They prove wiring and mathematics, never the quality of motion."""

import json
from dataclasses import dataclass, field, replace
from functools import cache

import numpy as np
import torch
from torch.nn.functional import avg_pool2d

from groupsketch.core.curves.geometry import affine, linear_map, transform
from groupsketch.core.document.groups import Group, Key
from groupsketch.guidance.base import RenderStyle
from groupsketch.guidance.text.augmentation import augment
from groupsketch.guidance.text.distillation import ScoreDistillation
from groupsketch.motion.bake import bake, bake_coarse
from groupsketch.refine.job import Job
from groupsketch.refine.models import Models
from groupsketch.refine.options import RefineOptions
from tests.builders import line, polygon, project_of

ALPHA_BAR = torch.cumprod(1 - torch.linspace(0.00085**0.5, 0.012**0.5, 1000) ** 2, dim=0)


def figure_and_kite(**fields):
    """A stick figure of joined strokes, a kite that flies off, a locked post and the ground."""
    return project_of(
        line("ground", (10, 240), (246, 240), width=3),
        line("spine", (70, 80), (70, 150), width=3),
        line("legs", (40, 210), (70, 150), (100, 210), width=3),
        line("arm", (70, 110), (120, 90), width=3),
        line("hand", (120, 90), (130, 70), width=3),
        polygon("kite", (180, 60), (205, 90), (180, 130), (155, 90), width=3),
        line("post", (225, 160), (225, 230), width=3),
        groups=[
            Group(id="figure", name="figure", shapes=("spine", "legs", "arm", "hand")),
            Group(id="kite", name="kite", shapes=("kite",), keys=(Key(frame=11, x=20, y=-30),)),
            Group(id="post", name="post", shapes=("post",), locked=True),
        ],
        **{"frames": 12, "prompt": "a kite flies"} | fields,
    )


def offsets_of(project):
    coarse = bake_coarse(project)
    return bake(project).points[: coarse.frames] - coarse.points


def farthest_offset(project):
    """At the moments that are stored. Between them the spline may go a little further."""
    lengths = (np.linalg.norm(each.offset_array, axis=-1) for each in project.refinement.fields)
    return max((each.max() for each in lengths), default=0)


def trained(project, steps, guidance=None, models=None, **options):
    """A job after its steps. Unless models are given it has no context, which is quicker."""
    defaults = {"model": "stand-in", "device": "cpu", "frames": 4, "preset": "quick"}
    if models is None or models.dinov2 is None:
        defaults["without"] = ("context",)
    job = Job(
        project, RefineOptions(steps=steps, **defaults | options), models or Models(), guidance
    )
    for step in range(steps):
        job.trainer.step(step / steps)
    return job


@dataclass
class PictureGuidance:
    """A guidance whose loss is any function of the frames and of fresh noise."""

    judge: object
    times: np.ndarray = field(default_factory=lambda: np.linspace(0, 11, 4))
    look = RenderStyle((64, 64))
    capturable = False

    def prepare(self, position, generator):
        self.noise = torch.randn(len(self.times), 3, 64, 64, generator=generator)

    def loss(self, frames, paths):
        return self.judge(frames, self.noise)


def animal():
    """An outlined body, and limbs that are closed outlines: a tail, and two legs close together."""
    return project_of(
        polygon("body", (70, 90), (190, 90), (190, 140), (70, 140), width=3),
        polygon("tail", (70, 95), (70, 109), (15, 109), (15, 95), width=3),
        polygon("hind", (105, 140), (121, 140), (121, 215), (105, 215), width=3),
        polygon("fore", (135, 140), (151, 140), (151, 215), (135, 215), width=3),
        groups=[Group(id="animal", name="animal", shapes=("body", "tail", "hind", "fore"))],
        frames=12,
    )


def swinging(project, **degrees):
    """Its animation, with each named shape swung out and back about its first side."""
    coarse = bake_coarse(project)
    points, phase = coarse.points.copy(), np.sin(np.linspace(0, np.pi, coarse.frames))
    for index, shape in enumerate(coarse.shapes):
        own, root = coarse.layout.points_of(index), shape.contours[0].chain[[0, 3]].mean(axis=0)
        turn = affine(linear_map(degrees.get(shape.id, 0) * phase), root, root)
        points[:, own] = transform(turn, points[:, own])
    return replace(coarse, points=points)


def swings(animation):
    """In the middle of the timeline: how far the tail has risen, and the feet have parted."""
    moved = animation.at(animation.even_times(3)[1]).points[0] - animation.layout.rest
    x, y = animation.layout.rest.T
    parting = moved[(y > 210) & (x > 128), 0].mean() - moved[(y > 210) & (x < 128), 0].mean()
    return moved[x > 70, 1].mean() - moved[x < 20, 1].mean(), parting


def does_the_same(animation, wanted):
    """Its swing is there, and the other is not. A guidance scale of 30 may overdo it."""
    pairs = zip(swings(animation), swings(wanted), strict=True)
    return all(
        0.35 < found / asked < 1.6 if asked > 5 else abs(found) < 4 for found, asked in pairs
    )


def mixture(prompt, frames=6, device="cpu"):
    """The animal's world as a guidance for this prompt, and the motion that it asks for."""
    project = animal()
    videos = {
        "stands": swinging(project),
        "strides": swinging(project, hind=9, fore=-9),
        "strides and wags": swinging(project, hind=9, fore=-9, tail=3),
        "wags": swinging(project, tail=18),
    }
    return MixtureVideoModel(videos, prompt, frames, device).guidance, videos[prompt]


class MixtureVideoModel:
    """The exact denoiser of a world of a few captioned videos. Its latents are blurred pictures.

    A prompt stands for the videos whose captions start with it. Each is a narrow Gaussian, known
    under the augmented view of the model's `guidance`.
    """

    size, spread = 64, 0.05

    def __init__(self, videos, prompt, frames, device="cpu"):
        self.alpha, self.sigma = ALPHA_BAR.sqrt().to(device), (1 - ALPHA_BAR).sqrt().to(device)
        style, self.captions = RenderStyle((64, 64), published=True), list(videos)
        sampled = [video.at(video.even_times(frames)) for video in videos.values()]
        self.videos = torch.cat([style.painted(video, device, "auto") for video in sampled])
        self.guidance = ScoreDistillation(self, prompt, videos[prompt], frames)

    def frame_count(self, wanted):
        return wanted

    def latent_shape(self, frames):
        return frames, 3, 32, 32

    def embed(self, prompt):
        """The log prior of each video, without the prompt and with it."""
        fits = [[caption.startswith(text) for caption in self.captions] for text in ("", prompt)]
        return torch.tensor(fits, device=self.alpha.device).log()

    def encode(self, frames, low_memory):
        latents = 3 * avg_pool2d(avg_pool2d(1 - frames, 4, 2, 1), 3, 1, 1)
        return latents, torch.full_like(latents, 0.01)

    def denoise(self, noisy, timestep, text):
        means = self.encode(augment(self.videos, self.guidance.view), False)[0]
        means = means.view(len(self.captions), -1)
        alpha, sigma = self.alpha[timestep], self.sigma[timestep]
        misses, variance = noisy.flatten() - alpha * means, (alpha * self.spread) ** 2 + sigma**2
        posterior = (text - misses.square().sum(dim=1) / (2 * variance)).softmax(dim=1)
        clean = posterior @ (means + alpha * self.spread**2 / variance * misses)
        return clean.view(2, *noisy.shape).unbind()


@cache
def tiny_dinov2():
    from transformers import Dinov2Config, Dinov2Model

    torch.manual_seed(0)
    config = Dinov2Config(hidden_size=16, num_hidden_layers=1, num_attention_heads=2, image_size=28)
    return Dinov2Model(config).eval()


def save_tiny_video_model(folder, variant=None):
    """A random model in the real one's layout, for 32 px frames."""
    from diffusers import AutoencoderKL, AutoencoderTiny, DDIMScheduler, UNet3DConditionModel
    from transformers import CLIPTextConfig, CLIPTextModel

    torch.manual_seed(0)
    UNet3DConditionModel(
        sample_size=8,
        block_out_channels=(32, 32),
        down_block_types=("CrossAttnDownBlock3D", "DownBlock3D"),
        up_block_types=("UpBlock3D", "CrossAttnUpBlock3D"),
        layers_per_block=1,
        attention_head_dim=8,
        norm_num_groups=8,
        cross_attention_dim=16,
    ).save_pretrained(folder / "unet", variant=variant)
    AutoencoderKL(
        block_out_channels=(8, 8, 8),
        down_block_types=("DownEncoderBlock2D",) * 3,
        up_block_types=("UpDecoderBlock2D",) * 3,
        norm_num_groups=4,
    ).save_pretrained(folder / "vae", variant=variant)
    AutoencoderTiny(
        encoder_block_out_channels=(8, 8, 8),
        decoder_block_out_channels=(8, 8, 8),
        num_encoder_blocks=(1, 1, 1),
        num_decoder_blocks=(1, 1, 1),
    ).save_pretrained(folder / "tiny")
    DDIMScheduler(
        beta_start=0.00085, beta_end=0.012, beta_schedule="scaled_linear"
    ).save_pretrained(folder / "scheduler")
    letters = "abcdefghijklmnopqrstuvwxyz"
    words = ["!", *letters, *(f"{c}</w>" for c in letters), "<|startoftext|>", "<|endoftext|>"]
    config = CLIPTextConfig(
        vocab_size=len(words),
        hidden_size=16,
        intermediate_size=16,
        num_hidden_layers=1,
        num_attention_heads=2,
        bos_token_id=len(words) - 2,
        eos_token_id=len(words) - 1,
    )
    CLIPTextModel(config).save_pretrained(folder / "text_encoder", variant=variant)
    tokenizer = folder / "tokenizer"
    tokenizer.mkdir()
    (tokenizer / "vocab.json").write_text(json.dumps({word: n for n, word in enumerate(words)}))
    (tokenizer / "merges.txt").write_text("#version: 0.2\n")
    (tokenizer / "tokenizer_config.json").write_text('{"pad_token": "!"}')
    return folder


def tiny_video_model(tmp_path_factory):
    """Its folder, made once in a test session."""
    folder = tmp_path_factory.getbasetemp() / "tiny-video-model"
    return folder if folder.exists() else save_tiny_video_model(folder, variant="fp16")
