"""The pretrained models that a refinement needs, loaded once and kept for the next."""

from dataclasses import dataclass
from typing import Any

from groupsketch.perception.dinov2 import load_dinov2
from groupsketch.raster.backends import choose_backend
from groupsketch.refine.devices import device_for
from groupsketch.refine.options import RefineOptions

_INSTEAD = "Try again, or refine without the context features."


@dataclass(frozen=True)
class Models:
    video: Any = None  # the guidance's own
    dinov2: Any = None  # for Motion Context Learning
    notes: tuple[str, ...] = ()


def load_models(options: RefineOptions) -> Models:
    """Nothing is computed with them, which a ZeroGPU Space forbids at import."""
    device = device_for(options)
    choose_backend(options.rasterizer, device)  # refuses before the downloads
    video, notes = options.guidance.load(device)
    dinov2 = (
        None
        if "context" in options.without
        else load_dinov2(options.context_model, device, _INSTEAD)
    )
    return Models(video, dinov2, notes)
