"""What benchmarks.step measures: whole runs, single stages, and the gradients' agreement."""

import gc
from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from time import perf_counter
from typing import Any

import numpy as np
import torch
from torch import Tensor

from benchmarks.published_loop import PublishedLoop
from benchmarks.timing import best_seconds
from groupsketch.core.document.groups import Group, Key
from groupsketch.core.document.project import Project
from groupsketch.core.document.sketch import Contour, Shape, Stage, Stroke
from groupsketch.guidance.base import RenderStyle
from groupsketch.guidance.recipe import Paths
from groupsketch.guidance.text.augmentation import augment
from groupsketch.refine.devices import Graphs, wait_for
from groupsketch.refine.trainer import Trainer

WARM_UP = 4  # steps in which kernels are compiled and graphs are captured
STAGES = ("GDN", "Rasterizer", "Augmentation", "Encoder", "UNet")


def scribbled_scene(strokes: int) -> Project:
    """Three groups of random cubics, about 45 pixels long as in published sketches, all moving."""
    random = np.random.default_rng(0)
    starts = random.uniform(40, 216, (strokes, 1, 2))
    chains = starts + random.normal(0, 12, (strokes, 4, 2)).cumsum(axis=1)
    shapes = tuple(
        Shape(id=f"s{index}", contours=(Contour.from_chain(chain),), stroke=Stroke())
        for index, chain in enumerate(chains)
    )
    groups = tuple(
        Group(
            id=f"g{number}",
            name=f"group {number}",
            shapes=tuple(shape.id for shape in shapes[number::3]),
            keys=(Key(frame=71, x=20 * (number - 1), rotation=10),),
        )
        for number in range(3)
    )
    return Project(
        stage=Stage(width=256, height=256), shapes=shapes, groups=groups, prompt="scribbles"
    )


class IdleGuidance:
    """It costs next to nothing, so a step with it is the rasterizer, the GDN and its optimiser."""

    capturable = True

    def __init__(self, project: Project, size: int, frames: int, device: str) -> None:
        self.look = RenderStyle((size, size), published=True)
        self.times = np.linspace(0, project.frames - 1, frames)
        self._weights = torch.randn(size, size, device=device)

    def prepare(self, position: float, generator: torch.Generator) -> None:
        pass

    def loss(self, frames: Tensor, paths: Paths) -> Tensor:
        return (frames * self._weights).sum()


@dataclass(frozen=True)
class Run:
    start_seconds: float  # set-up and warm-up
    step_seconds: float  # the mean of the later steps
    # NaN without CUDA.
    peak_gigabytes: float  # reserved by torch, weights included
    working_gigabytes: float  # allocated by the steps, over what was held before them

    def seconds_for(self, steps: int) -> float:
        return self.start_seconds + (steps - WARM_UP) * self.step_seconds


def timed_run(set_up: Callable[[], Callable[[], None]], steps: int, device: str) -> Run:
    """`set_up` gives the step. As in a real run, each step is waited for."""
    on_cuda = device == "cuda"
    gc.collect()
    torch.cuda.empty_cache()
    began = perf_counter()
    if on_cuda:
        torch.cuda.reset_peak_memory_stats()
    step, marks = set_up(), []
    if on_cuda:
        reserved, held = torch.cuda.max_memory_reserved(), torch.cuda.memory_allocated()
        torch.cuda.reset_peak_memory_stats()
    for _ in range(WARM_UP + steps):
        step()
        wait_for(torch.device(device))
        marks.append(perf_counter())
    warm = marks[WARM_UP - 1]
    return Run(
        warm - began,
        (marks[-1] - warm) / steps,
        max(reserved, torch.cuda.max_memory_reserved()) / 1e9 if on_cuda else np.nan,
        (torch.cuda.max_memory_allocated() - held) / 1e9 if on_cuda else np.nan,
    )


def stage_seconds(
    trainer: Trainer,
    paint: Callable[[Tensor], Tensor],
    encode: Callable[[Tensor], Tensor],
    denoise: Callable[[Tensor], object],
    *,
    encoder_weights: tuple[Tensor, ...] = (),
    graphed: bool = False,
) -> list[float]:
    """Each of STAGES alone, in one evaluation: forward, and but for the UNet backward."""
    scene, draws = trainer.scene, _draws(trainer)
    points = scene.tensor(scene.sampled.points)
    frames = paint(points)

    def there_and_back(work: Callable[[Tensor], Tensor], given: Tensor, *more: Tensor) -> Any:
        leaf = given.detach().requires_grad_()
        result = work(leaf)
        return torch.autograd.grad(result, [leaf, *more], torch.ones_like(result))

    def displace(coarse: Tensor) -> Tensor:
        return coarse + scene.at_points(scene.at_vertices(trainer.network()))

    stages: list[Callable[[], object]] = [
        lambda: there_and_back(displace, points, *trainer.network.parameters()),
        lambda: there_and_back(paint, points),
        lambda: there_and_back(lambda leaf: augment(leaf, draws.view), frames),
        lambda: there_and_back(encode, frames, *encoder_weights),
        torch.no_grad()(lambda: denoise(draws.noise)),
    ]
    return [_seconds(work, scene.device, graphed) for work in stages]


def _seconds(work: Callable[[], object], device: torch.device, graphed: bool) -> float:
    if graphed:
        work = partial(Graphs().run, "stage", work)

    def waited_for() -> None:
        work()
        wait_for(device)

    return best_seconds(waited_for, WARM_UP + 2 if graphed else 2)


def _draws(trainer: Trainer) -> Any:
    """The same random draws every time."""
    trainer.guidance.prepare(0, torch.Generator(trainer.scene.device).manual_seed(1))
    return trainer.guidance


@dataclass(frozen=True)
class Agreement:
    # Relative errors of the gradient by the frames, from the published one in single precision.
    our_error: float
    published_error: float  # in the precision that it runs in
    points_cosine: float  # between the two gradients by the points, each through its own renderer


def gradient_agreement(trainer: Trainer, published: PublishedLoop) -> Agreement:
    """It leaves the published loop's models in single precision."""
    published.draws = guidance = _draws(trainer)
    points = trainer.scene.tensor(trainer.scene.sampled.points).requires_grad_()
    frames = trainer.rasterizer(points)

    def by_frames(loop: Any) -> Tensor:
        leaf = frames.detach().requires_grad_()
        return torch.autograd.grad(loop.loss(leaf, "local"), leaf)[0]

    ours, theirs = by_frames(guidance), by_frames(published)
    by_our_points = torch.autograd.grad(frames, points, ours)[0]
    by_their_points = torch.autograd.grad(published.loss(published.paint(points), "local"), points)[
        0
    ]
    published.unet.float(), published.vae.float()
    with torch.backends.cudnn.flags(enabled=True, allow_tf32=False):
        exact = by_frames(published)
    return Agreement(
        ((ours - exact).norm() / exact.norm()).item(),
        ((theirs - exact).norm() / exact.norm()).item(),
        torch.cosine_similarity(by_our_points.flatten(), by_their_points.flatten(), dim=0).item(),
    )
