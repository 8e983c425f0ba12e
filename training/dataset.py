"""Samples as the network reads them. DINOv2 is most of the cost, so its features are cached."""

from collections import defaultdict
from collections.abc import Iterator
from pathlib import Path
from random import Random

import torch
from rich.progress import track
from safetensors.torch import load_file, save_file
from torch import Tensor

from groupsketch.perception.dinov2 import load_dinov2
from groupsketch.perception.model_files import CONTEXT_MODEL
from groupsketch.perception.pose.anatomy import FACINGS, PLANS
from groupsketch.perception.pose.network import features_of
from training.samples import sample, target_maps

Sample = dict[str, Tensor]


def load_samples(seed: int, count: int, cache: Path) -> list[Sample]:
    """Empty the cache after any change to the generator."""
    cache.mkdir(parents=True, exist_ok=True)
    paths = [cache / f"{seed}-{index}.safetensors" for index in range(count)]
    if missing := [index for index, path in enumerate(paths) if not path.exists()]:
        dinov2 = load_dinov2(CONTEXT_MODEL, "cpu", "Training needs it.")
        for index in track(missing, "Drawing"):
            picture, figure = sample(seed, index)
            tokens, colours = features_of(dinov2, [picture])
            tensors = {
                "tokens": tokens[0].half(),
                "colours": colours[0].half().contiguous(),
                "maps": torch.from_numpy(target_maps(figure, picture.size)),
                "plan": torch.tensor(PLANS.index(figure.plan)),
                "facing": torch.tensor(FACINGS.index(figure.facing)),
            }
            save_file(tensors, paths[index])
    return [load_file(path) for path in paths]


def batches(samples: list[Sample], size: int, random: Random) -> Iterator[Sample]:
    """Shuffled without end. The pictures of one batch have the same shape."""
    waiting: dict[torch.Size, list[Sample]] = defaultdict(list)
    while True:
        for each in random.sample(samples, len(samples)):
            batch = waiting[each["maps"].shape]
            batch.append(each)
            if len(batch) == size:
                yield {name: torch.stack([member[name] for member in batch]) for name in each}
                batch.clear()
