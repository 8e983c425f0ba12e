"""Text guidance's options, checks, recipes and loading. Nothing here imports torch until used."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Any, Literal

from pydantic import Field, JsonValue

from groupsketch.core.animation import Animation
from groupsketch.core.document.project import Project
from groupsketch.core.errors import InputError, UnavailableError
from groupsketch.guidance.devices import has_gpu
from groupsketch.guidance.recipe import AffineWeights, Recipe, Stiffness
from groupsketch.guidance.source import Preparation, Rigger, SharedOptions, Start, unrigged
from groupsketch.perception.model_files import TINY_ENCODER, VIDEO_MODEL

if TYPE_CHECKING:
    from groupsketch.guidance.base import Guidance

PAPER = Recipe(
    name="paper",
    frames=24,
    steps=500,
    evaluations=("local", "global"),
    local_rate=5e-3,
    global_rate=1e-4,
    final_rate=0.4,
    affine=AffineWeights(),
    max_offset=32,
    stiffness=Stiffness(stretch=3, bend=0.15, acceleration=0.02, stray=0.002),
)
QUICK = replace(PAPER, name="quick", frames=16, evaluations=("both",))


class TextOptions(SharedOptions):
    model: str | None = Field(
        None, description="The video model's hub id or folder. A named one may run on the CPU."
    )
    preset: Literal["paper", "quick"] = Field(
        "paper", description="The published settings for text guidance, or quicker ones."
    )
    low_memory: bool = Field(False, description="Fit text guidance on an 8 GB card.")
    tiny_encoder: str | None = Field(
        TINY_ENCODER, description="The quick preset's encoder: a hub id, a folder, or none."
    )


@dataclass(frozen=True)
class TextSource:
    options: TextOptions
    needs_gpu = True
    loading = "Loading the video model"

    @property
    def recipe(self) -> Recipe:
        return {"paper": PAPER, "quick": QUICK}[self.options.preset]

    @property
    def memory_advice(self) -> str:
        if self.options.preset == "paper":
            return "Try the quick preset, or follow a clip instead."
        if not self.options.low_memory:
            return "Lock some groups, try low-memory mode, or follow a clip instead."
        return "Lock some groups, or follow a clip instead."

    def check(self, project: Project) -> None:
        if self.options.model is None and not has_gpu():
            raise UnavailableError(
                "Refining from text needs a GPU, and this machine has none. Give a clip to "
                "follow, which works on any machine, or export the animation as it is."
            )
        if not project.prompt.strip():
            raise InputError("Refining from text needs a prompt that says what happens.")

    def load(self, device: str) -> tuple[Any, tuple[str, ...]]:
        from groupsketch.guidance.text.models import load_video_model

        options = self.options
        encoder = options.tiny_encoder if options.preset == "quick" else None
        return load_video_model(options.model or VIDEO_MODEL, device, encoder)

    def prepare(self, project: Project, rig: Rigger = unrigged) -> Iterator[Preparation]:
        model = self.options.model or VIDEO_MODEL
        name = Path(model).name if Path(model).is_dir() else model
        settings: dict[str, JsonValue] = {
            "guidance": "text",
            "model": name,
            "prompt": project.prompt,
        }
        start = Start(
            project, partial(self._guidance, project.prompt), settings, self.options.resume
        )
        yield Preparation("Preparing the network", start=lambda: start)

    def _guidance(
        self, prompt: str, animation: Animation, frames: int, model: Any, device: str
    ) -> "Guidance":
        from groupsketch.guidance.text.distillation import ScoreDistillation

        return ScoreDistillation(
            model, prompt, animation, frames, low_memory=self.options.low_memory
        )
