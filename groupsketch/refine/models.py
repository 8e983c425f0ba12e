"""The pretrained models that a refinement needs, loaded once and kept for the next."""

from dataclasses import dataclass
from functools import lru_cache
from typing import Any

from groupsketch.guidance.text.modelscope import load_modelscope, load_tiny_encoder
from groupsketch.guidance.text.video_model import VideoModel
from groupsketch.perception.model_files import TINY_ENCODER, VIDEO_MODEL
from groupsketch.raster.backends import choose_backend
from groupsketch.refine.context import load_dinov2
from groupsketch.refine.devices import device_for
from groupsketch.refine.options import RefineOptions

_video_model = lru_cache(maxsize=1)(load_modelscope)
_tiny_encoder = lru_cache(maxsize=1)(load_tiny_encoder)
_dinov2 = lru_cache(maxsize=2)(load_dinov2)  # for the GPU and for clips on the CPU


@dataclass(frozen=True)
class Models:
    video: VideoModel | None = None  # for text guidance
    dinov2: Any = None  # for Motion Context Learning
    notes: tuple[str, ...] = ()


def load_models(options: RefineOptions) -> Models:
    """Nothing is computed with them, which a ZeroGPU Space forbids at import."""
    device = device_for(options)
    choose_backend(options.rasterizer, device)  # refuses before the downloads
    video, notes = None, []
    if options.clip is None:
        video = _video_model(options.model or VIDEO_MODEL, device)
        if options.preset == "quick" and options.tiny_encoder is not None:
            if options.tiny_encoder != TINY_ENCODER or video.shares_taesd_latents:
                video = video.with_tiny_encoder(_tiny_encoder(options.tiny_encoder, device))
            else:
                notes.append("TAESD does not fit this video model, so its own encoder is used.")
    dinov2 = None if "context" in options.without else _dinov2(options.context_model, device)
    return Models(video, dinov2, tuple(notes))
