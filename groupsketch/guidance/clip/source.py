"""Clip guidance's options, checks and recipe. Nothing here imports torch until used."""

from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from pydantic import Field

from groupsketch.core.document.project import Project
from groupsketch.guidance.recipe import AffineWeights, Recipe, Stiffness
from groupsketch.guidance.source import Preparation, Rigger, SharedOptions, unrigged

# The tracker has done the large motion, so the network only adds detail.
CLIP = Recipe(
    name="clip",
    frames=36,
    steps=24,
    evaluations=("both",),
    local_rate=2e-2,
    global_rate=2e-4,
    final_rate=0.1,
    affine=AffineWeights(translation=1, rotation=0.01, scale=0.005, shear=0.005),
    max_offset=160,
    stiffness=Stiffness(stretch=1, bend=0.2, acceleration=0.001, stray=0.004),
)


class ClipOptions(SharedOptions):
    clip: Path | None = Field(
        None, description="A video or GIF of the drawing to follow. It needs no GPU."
    )


@dataclass(frozen=True)
class ClipSource:
    path: Path
    options: SharedOptions
    needs_gpu = False
    loading = "Loading DINOv2"
    recipe = CLIP
    memory_advice = "Lock some groups, or close other programs."

    def check(self, project: Project) -> None:
        from groupsketch.importers.video import Sampling, read_video

        read_video(self.path, Sampling(1))

    def load(self, device: str) -> tuple[Any, tuple[str, ...]]:
        return None, ()

    def prepare(self, project: Project, rig: Rigger = unrigged) -> Iterator[Preparation]:
        yield Preparation("Reading the clip")
        from groupsketch.guidance.clip.preparation import prepare

        yield from prepare(project, self.path, self.options, rig)
