"""Which words mean much the same, by MiniLM's sentence embeddings (Reimers and Gurevych 2019)."""

from functools import cache, lru_cache
from typing import Any

import torch
from torch import Tensor
from torch.nn.functional import normalize

from groupsketch.core.curves.geometry import Floats
from groupsketch.perception.downloads import WORD_MODEL
from groupsketch.perception.model_files import loading

_MOST_TOKENS = 16


def similarities(phrase: str, others: tuple[str, ...]) -> Floats:
    """Cosines: about 0.3 between any two words, and over 0.6 between near synonyms."""
    return (_embedded(others) @ _embedded((phrase,))[0]).numpy()


@cache
def load_minilm() -> tuple[Any, Any]:
    """The model and its tokenizer."""
    with loading(WORD_MODEL.label, ""):
        from tokenizers import Tokenizer
        from transformers import BertModel

        folder = WORD_MODEL.folder()
        model = BertModel.from_pretrained(folder).eval()
        tokenizer = Tokenizer.from_file(str(folder / "tokenizer.json"))
    tokenizer.enable_padding()
    tokenizer.enable_truncation(_MOST_TOKENS)
    return model, tokenizer


@lru_cache(maxsize=256)
@torch.inference_mode()
def _embedded(phrases: tuple[str, ...]) -> Tensor:
    model, tokenizer = load_minilm()
    encodings = tokenizer.encode_batch([*phrases])
    mask = torch.tensor([each.attention_mask for each in encodings])
    tokens = model(torch.tensor([each.ids for each in encodings]), mask).last_hidden_state
    return normalize((tokens * mask[..., None]).sum(dim=1), dim=-1)
