"""The rasterizer's speed beside DiffVG's: 24 frames of 256 x 256, forward and backward.

python -m benchmarks.raster SVG... [--strokes 50 300] [--scaling]

The last line is JSON. DiffVG paints frame by frame, so it is timed on a few and scaled to 24.
"""

import argparse
import json
from collections.abc import Callable, Sequence
from importlib.util import find_spec
from pathlib import Path
from typing import Any

import numpy as np
import torch

from benchmarks.timing import best_seconds, print_table, traced_megabytes
from groupsketch.core.animation import Animation
from groupsketch.core.curves.layout import Layout
from groupsketch.core.document.sketch import Shape, Stage
from groupsketch.raster import BACKENDS, make_rasterizer
from groupsketch.raster.backends import choose_backend
from groupsketch.workflow.opening import open_input

SIZE, FRAMES = 256, 24


def shaken(stage: Stage, shapes: Sequence[Shape], frames: int, pixels: float = 1) -> Animation:
    """Each shape shifted at random in each frame, by about this many pixels."""
    layout, ones = Layout.of(shapes), np.ones((frames, len(shapes)), np.float32)
    spread = pixels * stage.long_side / SIZE
    shifts = np.random.default_rng(0).normal(0, spread, (frames, len(shapes), 2))
    points = (layout.rest + shifts[:, layout.point_shape]).astype(np.float32)
    return Animation(stage, tuple(shapes), layout, (None,) * len(shapes), points, ones, ones, 8)


def repeated(shapes: Sequence[Shape], count: int) -> list[Shape]:
    return [shapes[index % len(shapes)] for index in range(count)]


def round_trip(animation: Animation, backend: str, device: str) -> Callable[[], object]:
    rasterizer = make_rasterizer(animation, SIZE, device=device, backend=backend)
    points = torch.tensor(animation.points, device=device, requires_grad=True)
    by_frames = torch.randn(animation.frames, 3, SIZE, SIZE, device=device)
    # Reading a value waits for the device.
    return lambda: torch.autograd.grad(rasterizer(points), points, by_frames)[0][0, 0, 0].item()


def peak_megabytes(work: Callable[[], object], device: str) -> float:
    """On the CPU, of arrays: the numba back end's frames, tapes and scratch space."""
    if device == "cuda":
        torch.cuda.reset_peak_memory_stats()
        before = torch.cuda.memory_allocated()
        work()
        return (torch.cuda.max_memory_allocated() - before) / 1e6
    return traced_megabytes(work)


def compare(name: str, stage: Stage, shapes: Sequence[Shape], options: Any) -> dict[str, Any]:
    ours = round_trip(shaken(stage, shapes, FRAMES), options.backend, options.device)
    row = {"file": name, "shapes": len(shapes), "ms": best_seconds(ours, options.repeats) * 1e3}
    if not find_spec("pydiffvg"):
        return row | {"diffvg_ms": None, "speedup": None}
    theirs = round_trip(shaken(stage, shapes, options.diffvg_frames), "diffvg", options.device)
    milliseconds = best_seconds(theirs, 2) * 1e3 * FRAMES / options.diffvg_frames
    return row | {"diffvg_ms": milliseconds, "speedup": milliseconds / row["ms"]}


def print_scaling(stage: Stage, shapes: Sequence[Shape], options: Any) -> None:
    sizes = [(300, FRAMES), (3000, FRAMES), (300, 10 * FRAMES)]
    measures_memory = options.backend == "numba" or options.device == "cuda"
    costs = []
    round_trip(shaken(stage, shapes, 1), options.backend, options.device)()  # compiles
    for count, frames in sizes:
        animation = shaken(stage, repeated(shapes, count), frames, pixels=10)
        work = round_trip(animation, options.backend, options.device)
        # On the first call, since later ones reuse its memory.
        megabytes = peak_megabytes(work, options.device) if measures_memory else np.nan
        costs.append([best_seconds(work, options.repeats) * 1e3, megabytes])
    print_table(
        ["Shapes", "Frames", "ms", "Peak MB", "Time ratio", "Memory ratio"],
        (
            [*size, *(f"{value:.1f}" for value in (*cost, *np.divide(cost, costs[0])))]
            for size, cost in zip(sizes, costs, strict=True)
        ),
    )
    print()


def main(arguments: Sequence[str] | None = None) -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("files", nargs="+", type=Path, metavar="SVG")
    parser.add_argument("--backend", choices=BACKENDS, default="auto")
    parser.add_argument("--device", choices=["cpu", "cuda", "mps"], default="cpu")
    parser.add_argument("--repeats", type=int, default=20)
    parser.add_argument("--diffvg-frames", type=int, default=2)
    parser.add_argument(
        "--strokes", nargs="+", type=int, help="cut or repeat shapes to these counts"
    )
    parser.add_argument("--scaling", action="store_true", help="ten times the shapes, and frames")
    options = parser.parse_args(arguments)
    options.backend = choose_backend(options.backend, options.device)

    projects = [open_input(path).project for path in options.files]
    if options.scaling:
        print_scaling(projects[0].stage, projects[0].shapes, options)
    rows = [
        compare(path.name, project.stage, repeated(project.shapes, count), options)
        for path, project in zip(options.files, projects, strict=True)
        for count in options.strokes or [len(project.shapes)]
    ]
    print_table(
        ["File", "Shapes", f"{options.backend} ms", "DiffVG ms", "Speed-up"],
        (
            [row["file"], row["shapes"], f"{row['ms']:.1f}"]
            + [
                f"{row[key]:,.0f}" if row[key] else "not installed"
                for key in ("diffvg_ms", "speedup")
            ]
            for row in rows
        ),
    )
    slowest = min((row["speedup"] for row in rows if row["speedup"]), default=None)
    where = {
        "backend": options.backend,
        "device": options.device,
        "threads": torch.get_num_threads(),
    }
    print(json.dumps({"speedup_over_diffvg": slowest, **where, "frames": FRAMES, "files": rows}))


if __name__ == "__main__":
    main()
