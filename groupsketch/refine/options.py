"""What a refinement is asked to do. Nothing here imports torch, and all of it can be pickled."""

from pathlib import Path
from typing import Annotated, Literal, Self

from pydantic import Field, model_validator

from groupsketch.core.values import Value
from groupsketch.perception.model_files import CONTEXT_MODEL, TINY_ENCODER

MAX_STEPS = 20_000
MAX_STRENGTH = 4

Preset = Literal["paper", "quick"]
Ablation = Literal["trajectory", "grouping", "context", "frame-encoding"]
Weight = Annotated[float, Field(ge=0, le=100)]


class AffineWeights(Value):
    """The paper's four lambdas: what one unit of the global path's output is worth."""

    translation: Weight = 0.01  # pixels
    rotation: Weight = 0.01  # radians
    scale: Weight = 0.05
    shear: Weight = 0.1


class RefineOptions(Value):
    """With a `clip` the strokes follow it. Without one, a video model reads the project's prompt.

    Where a field is None, the guidance and the preset choose.
    """

    clip: Path | None = None
    model: str | None = None  # a hub id or a folder; naming one allows it to run without a GPU
    preset: Preset = "paper"  # of text guidance
    steps: Annotated[int, Field(ge=0, le=MAX_STEPS)] | None = None
    seconds: Annotated[float, Field(gt=0)] | None = None  # finish within this time, set-up included
    seed: Annotated[int, Field(ge=0, lt=2**32)] = 0
    strength: Annotated[float, Field(ge=0, le=MAX_STRENGTH)] = 1  # how far it may stray
    resume: bool = False  # go on from the project's refinement, not from its coarse animation
    # A `Progress.state`. With it, the run also gets back its network and its optimiser.
    state: Annotated[bytes | None, Field(repr=False)] = None

    low_memory: bool = False
    rasterizer: str = "auto"
    device: Literal["auto", "cpu", "cuda", "mps"] = "auto"
    frames: Annotated[int, Field(ge=2, le=96)] | None = None  # how many the guidance sees
    affine: AffineWeights | None = None
    without: tuple[Ablation, ...] = ()
    tiny_encoder: str | None = TINY_ENCODER  # for `quick`; None: the video model's own
    context_model: str = CONTEXT_MODEL

    @model_validator(mode="after")
    def _has_one_guidance(self) -> Self:
        if self.clip is not None and self.model is not None:
            raise ValueError("give a clip or a video model, not both")
        return self
