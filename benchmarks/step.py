"""A refinement step on a GPU, with full-size models of random weights, beside the published loop.

python -m benchmarks.step [CONFIGS_FOLDER] [--steps 500] [--tiny]

Nothing is downloaded. The folder holds a diffusers text-to-video model's configs; without it they
are ModelScope's. `--tiny` runs the same code on toy models, anywhere, and its figures mean nothing.
"""

import argparse
import math
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import Any

import torch

from benchmarks.published_loop import PublishedLoop, published_renderer
from benchmarks.random_models import FULL_SIZE, TINY, Configs, RandomModels, configs_in
from benchmarks.step_parts import (
    STAGES,
    WARM_UP,
    Agreement,
    IdleGuidance,
    Run,
    gradient_agreement,
    scribbled_scene,
    stage_seconds,
    timed_run,
)
from benchmarks.timing import print_table
from groupsketch.guidance.text.models.modelscope import ModelScope
from groupsketch.refine.job import Job
from groupsketch.refine.models import Models
from groupsketch.refine.options import RefineOptions
from groupsketch.refine.trainer import Trainer

FULL_RUN = 500  # steps; one of `quick` is one evaluation
CUDA_CONTEXT_GIGABYTES = 0.8  # allowed for what the driver holds beside torch's memory
HALF_EPSILON = 2**-10
VARIANTS: dict[str, dict[str, Any]] = {
    "paper": {},
    "quick": {"preset": "quick"},
    "paper, low memory": {"low_memory": True},
    "paper, torch rasterizer": {"rasterizer": "torch"},
}


class Bench:
    def __init__(self, configs: Configs, device: str, strokes: int, frames: int | None) -> None:
        self.configs, self.device, self.strokes, self.frames = configs, device, strokes, frames
        self.project = scribbled_scene(strokes)
        self.parts = RandomModels(configs, device)
        parts = self.parts
        self.video = ModelScope(parts.unet, parts.vae, parts.alpha_bar, parts.embed_texts)
        self.videos = {
            "paper": self.video,
            "quick": self.video.with_tiny_encoder(parts.tiny_encoder),
        }

    def trainer(self, project: Any = None, guidance: Any = None, **settings: Any) -> Trainer:
        options = RefineOptions.checked(
            {"model": "random", "device": self.device, "frames": self.frames, **settings}, "Options"
        )
        models = Models(self.videos[options.preset], self.parts.dinov2)
        return Job(project or self.project, options, models, guidance).trainer

    def run(self, steps: int, *given: Any, **settings: Any) -> tuple[Run, str]:
        """The timings, and the name of the rasterizer that ran."""
        trainers = []

        def set_up() -> Callable[[], None]:
            trainers.append(trainer := self.trainer(*given, **settings))
            return lambda: trainer.step(trainer.steps_taken / (WARM_UP + steps))

        run = timed_run(set_up, steps, self.device)
        if skipped := int(trainers[0].skipped):
            print(f"{skipped} steps had a gradient that was not finite.")
        return run, trainers[0].rasterizer.backend

    def without_video_model(self, steps: int, stroke_factor: int = 1, frame_factor: int = 1) -> Run:
        project = scribbled_scene(self.strokes * stroke_factor)
        frames = (self.frames or 24) * frame_factor
        return self.run(
            steps, project, IdleGuidance(project, self.video.size, frames, self.device)
        )[0]

    def stages(self, preset: str) -> list[float]:
        trainer, video = self.trainer(preset=preset), self.videos[preset]
        guidance: Any = trainer.guidance
        text = video.embed(self.project.prompt)
        return stage_seconds(
            trainer,
            trainer.rasterizer,
            lambda frames: video.encode(frames, False)[0],
            lambda noisy: video.denoise(noisy, guidance.timestep, text),
            graphed=trainer.rasterizer.capturable,
        )

    def baseline(self) -> tuple[Run, str, list[float], Agreement]:
        trainer = self.trainer()
        renderer, models = published_renderer(trainer), RandomModels(self.configs, self.device)
        loop = PublishedLoop(trainer, models, self.project.prompt, renderer)
        run = timed_run(lambda: loop.step, 2, self.device)
        weights = (*loop.vae.encoder.parameters(),)
        stages = stage_seconds(
            trainer, loop.paint, loop.encode, loop.predict_noise, encoder_weights=weights
        )
        return run, renderer, stages, gradient_agreement(trainer, loop)


def figure(value: float, unit: str = "", style: str = ".1f") -> str:
    return "not measured" if math.isnan(value) else f"{value:{style}}{unit}"


def target(what: str, value: float, bound: float, unit: str, at_least: bool = False) -> list[str]:
    is_met = value >= bound if at_least else value <= bound
    verdict = "unknown" if math.isnan(value) else "yes" if is_met else "no"
    wanted = f"at {'least' if at_least else 'most'} {bound:.3g}{unit}"
    return [what, figure(value, unit, ".2f"), wanted, verdict]


def print_targets(runs: dict[str, Run], alone: list[Run], agreement: Agreement) -> None:
    paper, (base, *larger) = runs["paper"], alone
    speed_up = runs["published"].step_seconds / paper.step_seconds
    error, allowed = agreement.our_error, max(2 * agreement.published_error, HALF_EPSILON)
    low_memory = runs["paper, low memory"].peak_gigabytes + CUDA_CONTEXT_GIGABYTES
    share = base.step_seconds / paper.step_seconds
    rows = [
        target("`paper` step against the published one", speed_up, 3, "x", at_least=True),
        target("`paper` gradient's error from single precision", 100 * error, 100 * allowed, "%"),
        target("`paper`, 500 steps", paper.seconds_for(FULL_RUN), 100, " s"),
        target("`paper`, peak memory", paper.peak_gigabytes, 16, " GB"),
        target("`quick`, 500 evaluations", runs["quick"].seconds_for(FULL_RUN), 20, " s"),
        target("Low-memory mode, with the CUDA context", low_memory, 8, " GB"),
        target("Rasterizer and GDN, of a `paper` step", 100 * share, 10, "%"),
    ]
    for what, run in zip(("strokes", "frames"), larger, strict=True):
        subject = f"Rasterizer and GDN, ten times the {what}"
        memory = run.working_gigabytes / base.working_gigabytes
        rows.append(target(f"{subject}: time", run.step_seconds / base.step_seconds, 10, "x"))
        rows.append(target(f"{subject}: memory", memory, 10, "x"))
    print_table(["What", "Measured", "Target", "Met"], rows)


def main(arguments: Sequence[str] | None = None) -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("configs", nargs="?", type=Path, metavar="CONFIGS_FOLDER")
    parser.add_argument("--steps", type=int, default=10, help="timed, of `paper` and of `quick`")
    parser.add_argument("--strokes", type=int, default=300)
    parser.add_argument("--tiny", action="store_true")
    options = parser.parse_args(arguments)
    device = "cuda" if torch.cuda.is_available() else "cpu"
    if device == "cpu" and not options.tiny:
        parser.error("full-size models need a CUDA device; --tiny checks the wiring without one")
    configs = (
        TINY if options.tiny else configs_in(options.configs) if options.configs else FULL_SIZE
    )
    bench = Bench(configs, device, options.strokes, 2 if options.tiny else None)
    machine = torch.cuda.get_device_name() if device == "cuda" else "CPU"
    weights = sum(value.numel() for value in bench.parts.unet.parameters())
    print(f"{machine}, torch {torch.__version__}, {options.strokes} strokes, UNet of {weights:,}\n")

    # Rows are printed as they come, so that a later failure loses none.
    runs: dict[str, Run] = {}
    stages: dict[str, list[float]] = {}

    def row(name: str, run: Run, renderer: str) -> list[str]:
        runs[name] = run
        times = f"{run.start_seconds:.1f}", f"{1e3 * run.step_seconds:.1f}"
        return [name, renderer, *times, figure(run.peak_gigabytes)]

    def steps_of(name: str) -> int:
        return options.steps if name in ("paper", "quick") else min(options.steps, 3)

    header = ["Loop", "Renderer", f"Set-up and {WARM_UP} steps (s)", "A step (ms)", "Peak GB"]
    print_table(header, (row(n, *bench.run(steps_of(n), **VARIANTS[n])) for n in VARIANTS))
    run, renderer, stages["published"], agreement = bench.baseline()
    print(f"| {' | '.join(row('published', run, f'{renderer}, frame by frame'))} |")
    print("\nThe published loop's peak includes a second copy of the weights.")
    print(f"The other loops' norms are {'fused' if bench.video.is_fused else 'not fused'}.\n")

    stages |= {preset: bench.stages(preset) for preset in ("paper", "quick")}
    print_table(
        ["Stage alone, ms an evaluation", *stages],
        ([name, *(f"{1e3 * t[i]:.2f}" for t in stages.values())] for i, name in enumerate(STAGES)),
    )
    print(
        f"\nThe published gradient's own error: {agreement.published_error:.2%}."
        f"\nCosine of the two gradients by the points: {agreement.points_cosine:.3f}."
        f"\nTimes for {FULL_RUN} are set-up plus the mean of {options.steps} steps, scaled.\n"
    )
    factors = (1, 1), (10, 1), (1, 10)
    print_targets(
        runs, [bench.without_video_model(steps_of("paper"), *f) for f in factors], agreement
    )


if __name__ == "__main__":
    main()
