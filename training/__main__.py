"""With its defaults, this command makes the weights that the package ships."""

from pathlib import Path
from tempfile import TemporaryDirectory

import typer
from safetensors.torch import save_file

from groupsketch.perception.pose.network import WEIGHTS
from training.dataset import load_samples
from training.fit import train


def main(
    samples: int = 6000,
    steps: int = 1800,
    seed: int = 0,
    cache: Path | None = None,
    output: Path = WEIGHTS,
) -> None:
    """Train the joint detector. CACHE keeps the samples' features for the next run."""
    with TemporaryDirectory() as scratch:
        network = train(load_samples(seed, samples, cache or Path(scratch)), steps, seed)
    weights = {name: tensor.half().contiguous() for name, tensor in network.state_dict().items()}
    save_file(weights, output, {"samples": str(samples), "steps": str(steps), "seed": str(seed)})


if __name__ == "__main__":
    typer.run(main)
