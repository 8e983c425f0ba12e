"""What the parts of a picture show, by SigLIP (Zhai et al. 2023).

SigLIP sums a picture up by attention over its patches. Limiting that attention to the patches of
one region gives the region's own embedding, so one pass serves every region of a drawing.
"""

from collections.abc import Sequence
from functools import cache, lru_cache
from pathlib import Path
from typing import Any

import numpy as np
import torch
from PIL import Image
from torch.nn.functional import linear, normalize

from groupsketch.core.curves.geometry import Floats
from groupsketch.perception.downloads import NAMING_MODEL
from groupsketch.perception.model_files import loading

PICTURE_SIDE, GRID_SIDE = 224, 14  # pixels, and patches
# A text costs a third as much as a picture, so those of the usual names are kept in a file.
STORED_NAMES = Path(__file__).with_name("names.npz")
_CAPTION = "a line drawing of a {}"
_TEXT_LENGTH, _PADDING = 64, 1  # tokens, and a token. It was trained so, and fails with fewer.
_LOGIT_SCALE = 117.3  # the one that it learnt


class Patches:
    """One square picture, encoded."""

    @torch.inference_mode()
    def __init__(self, picture: Image.Image) -> None:
        vision = load_siglip()[0].vision_model
        pixels = torch.from_numpy(np.asarray(picture.convert("RGB"), np.float32) / 127.5 - 1)
        tokens = vision(pixels.permute(2, 0, 1)[None]).last_hidden_state[0]
        self._head, attention = vision.head, vision.head.attention
        inputs = (vision.head.probe[0], tokens, tokens)
        weights, biases = attention.in_proj_weight.chunk(3), attention.in_proj_bias.chunk(3)
        query, keys, self._values = (  # each [heads, tokens, channels]
            linear(*terms).unflatten(1, (attention.num_heads, -1)).transpose(0, 1)
            for terms in zip(inputs, weights, biases, strict=True)
        )
        self._attention = (query @ keys.mT / attention.head_dim**0.5).softmax(dim=-1)

    @torch.inference_mode()
    def logits(self, regions: Floats, names: Floats) -> Floats:
        """[R, N], for regions as shares of each patch [R, P], and names' embeddings [N, D]."""
        weights = self._attention * torch.from_numpy(regions + 1e-12).float()
        pooled = (weights / weights.sum(dim=-1, keepdim=True)) @ self._values
        pooled = self._head.attention.out_proj(pooled.transpose(0, 1).flatten(1))
        embeddings = normalize(pooled + self._head.mlp(self._head.layernorm(pooled)), dim=-1)
        return _LOGIT_SCALE * embeddings.numpy() @ names.T


def name_embeddings(names: Sequence[str]) -> Floats:
    """[N, D], of unit length."""
    stored = _stored()
    return np.stack([stored[name] if name in stored else _encoded(name) for name in names])


def store_names(names: Sequence[str]) -> None:
    """Write the file of usual names anew."""
    np.savez_compressed(STORED_NAMES, names=names, vectors=name_embeddings(names).astype("f2"))
    _stored.cache_clear()


@cache
def load_siglip() -> tuple[Any, Any]:
    """The model and its tokenizer."""
    with loading(NAMING_MODEL.label, ""):
        from tokenizers import Tokenizer
        from transformers import SiglipConfig, SiglipModel

        folder = NAMING_MODEL.folder()
        # Its own configuration is the default one, which warns about token ids that it never uses.
        config = SiglipConfig(text_config={"bos_token_id": None, "eos_token_id": None})
        model = SiglipModel.from_pretrained(folder, config=config).eval()
        tokenizer = Tokenizer.from_file(str(folder / "tokenizer.json"))
    tokenizer.enable_padding(length=_TEXT_LENGTH, pad_id=_PADDING)
    tokenizer.enable_truncation(_TEXT_LENGTH)
    return model, tokenizer


@cache
def _stored() -> dict[str, Floats]:
    with np.load(STORED_NAMES) as file:
        return dict(zip(file["names"].tolist(), file["vectors"].astype(np.float32), strict=True))


@lru_cache(maxsize=1024)
@torch.inference_mode()
def _encoded(name: str) -> Floats:
    model, tokenizer = load_siglip()
    tokens = torch.tensor([tokenizer.encode(_CAPTION.format(name)).ids])
    return normalize(model.text_model(tokens).pooler_output[0], dim=0).numpy()
