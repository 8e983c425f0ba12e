"""The paper's metrics: CLIP from the frames to the sketch, and X-CLIP to the text.

They run on the CPU, which leaves the GPU's memory to refinement.
"""

from typing import Any

import torch
from torch import Tensor

from groupsketch.core.animation import Animation
from groupsketch.perception.model_files import loading
from groupsketch.raster import make_rasterizer

_FRAMES = 24  # that CLIP sees


class _Viewer:
    """A pretrained model, and the frames of an animation as it wants them."""

    def __init__(self, kind: Any, name: str) -> None:
        from transformers import ImageProcessingMixin

        settings = ImageProcessingMixin.get_image_processor_dict(name)[0]
        # The library would fill another kind of model with random weights.
        found = kind.config_class.get_config_dict(name)[0].get("model_type")
        if found != kind.config_class.model_type:
            raise ValueError(f"it is a model of the type {found}")
        self.model = kind.from_pretrained(name, dtype=torch.float32).eval()
        self._mean = torch.tensor(settings["image_mean"])[:, None, None]
        self._deviation = torch.tensor(settings["image_std"])[:, None, None]

    def pixels(self, animation: Animation, count: int) -> Tensor:
        """Painted at the model's own size: its usual crop would lose part of a wide stage."""
        sampled = animation.at(animation.even_times(count))
        paint = make_rasterizer(sampled, self.model.config.vision_config.image_size)
        frames = paint(torch.as_tensor(sampled.points))
        return (frames - self._mean) / self._deviation


class SketchConsistency:
    def __init__(self, name: str) -> None:
        with loading(f"CLIP ({name})", "Name its folder with --clip-model, or give none."):
            from transformers import CLIPModel

            self._viewer = _Viewer(CLIPModel, name)

    @torch.no_grad()
    def __call__(self, animation: Animation, still: Animation) -> float:
        """The mean cosine between the sketch and each frame."""
        viewer = self._viewer
        pixels = torch.cat([viewer.pixels(still, 1), viewer.pixels(animation, _FRAMES)])
        features = viewer.model.get_image_features(pixels).pooler_output
        return torch.cosine_similarity(features[:1], features[1:]).mean().item()


class TextAlignment:
    def __init__(self, name: str) -> None:
        with loading(f"X-CLIP ({name})", "Name its folder with --xclip-model, or give none."):
            from transformers import CLIPTokenizer, XCLIPModel

            self._viewer = _Viewer(XCLIPModel, name)
            self._tokenizer = CLIPTokenizer.from_pretrained(name)

    @torch.no_grad()
    def __call__(self, animation: Animation, prompt: str) -> float:
        """The cosine between the video and the text."""
        model = self._viewer.model
        longest = model.config.text_config.max_position_embeddings
        tokens = self._tokenizer(prompt, truncation=True, max_length=longest, return_tensors="pt")
        pixels = self._viewer.pixels(animation, model.config.vision_config.num_frames)
        output = model(**tokens, pixel_values=pixels[None])
        return (output.logits_per_video / model.logit_scale.exp()).item()
