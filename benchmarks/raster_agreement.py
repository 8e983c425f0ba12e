"""How closely the rasterizer's picture and gradient follow DiffVG's recorded ones.

python -m benchmarks.raster_agreement FOLDER

Each .npz in the folder has `points` [S, 4, 2] and SVG `widths` [S] of black strokes on white, the
`image` that DiffVG painted, and its `gradient` by the points of the sum of
image x sin(x / 9) cos(y / 7) over pixel centres. The exit status says whether all are in bounds.
"""

import argparse
import sys
from collections.abc import Sequence
from pathlib import Path
from typing import Any

import numpy as np
import torch

from benchmarks.raster import shaken
from benchmarks.timing import print_table
from groupsketch.core.document.sketch import Contour, Shape, Stage, Stroke
from groupsketch.raster import BACKENDS, make_rasterizer

MOST_DIFFERENCE, LEAST_COSINE = 0.003, 0.90


def agreement(path: Path, **settings: Any) -> tuple[float, float]:
    """The mean pixel difference and the gradients' cosine."""
    recorded = np.load(path)
    height, width = recorded["image"].shape
    shapes = [
        Shape(id="stroke", contours=(Contour.from_chain(chain),), stroke=Stroke(width=float(wide)))
        for chain, wide in zip(recorded["points"], recorded["widths"], strict=True)
    ]
    animation = shaken(Stage(width=width, height=height), shapes, frames=1, pixels=0)
    paint = make_rasterizer(animation, (width, height), min_width=0, **settings)
    points = torch.tensor(animation.points, requires_grad=True)
    image = paint(points.to(settings["device"]))[0, 0].cpu()
    x, y = torch.arange(width) + 0.5, torch.arange(height)[:, None] + 0.5
    (gradient,) = torch.autograd.grad(image, points, torch.sin(x / 9) * torch.cos(y / 7))
    difference = (image - torch.tensor(recorded["image"])).abs().mean()
    theirs = torch.tensor(recorded["gradient"]).flatten()
    return difference.item(), torch.cosine_similarity(gradient.flatten(), theirs, dim=0).item()


def main(arguments: Sequence[str] | None = None) -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path)
    parser.add_argument("--backend", choices=BACKENDS, default="auto")
    parser.add_argument("--device", default="cpu")
    parser.add_argument("--samples", type=int, default=1, help="along each side of a pixel")
    settings = vars(parser.parse_args(arguments))
    folder = settings.pop("folder")
    paths = sorted(folder.glob("*.npz"))
    if not paths:
        parser.error(f"{folder} has no .npz files")
    results = {path.stem: agreement(path, **settings) for path in paths}
    print_table(
        ["Scene", "Mean pixel difference", "Gradient cosine"],
        ([name, f"{pixels:.4f}", f"{cosine:.3f}"] for name, (pixels, cosine) in results.items()),
    )
    missed = [
        name
        for name, (pixels, cosine) in results.items()
        if not (pixels <= MOST_DIFFERENCE and cosine >= LEAST_COSINE)
    ]
    print(f"\nOutside {MOST_DIFFERENCE} or {LEAST_COSINE:.2f}: {', '.join(missed) or 'none'}")
    return 1 if missed else 0


if __name__ == "__main__":
    sys.exit(main())
