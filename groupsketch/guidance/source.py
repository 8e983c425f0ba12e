"""What a refinement asks of a kind of guidance before it trains. Nothing here imports torch."""

from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Annotated, Any, Literal, Protocol

import numpy as np
from pydantic import Field, JsonValue

from groupsketch.core.animation import Animation
from groupsketch.core.document.project import Project
from groupsketch.core.values import Value
from groupsketch.guidance.recipe import AffineWeights, Recipe

if TYPE_CHECKING:
    from groupsketch.guidance.base import Guidance

MAX_STEPS = 20_000
MAX_STRENGTH = 4

Ablation = Literal["trajectory", "grouping", "context", "frame-encoding"]
# Gives these groups their skeletons, where they are figures.
Rigger = Callable[[Project, list[str]], Project]


class SharedOptions(Value):
    """Those of every guidance. Where a field is None, the guidance chooses."""

    steps: Annotated[int, Field(ge=0, le=MAX_STEPS)] | None = Field(
        None, description="How many steps the network trains for."
    )
    seconds: Annotated[float, Field(gt=0)] | None = Field(
        None, description="Finish within this time, set-up included."
    )
    strength: float = Field(
        1, ge=0, le=MAX_STRENGTH, description="How far it may stray from the keys, from 0 to 4."
    )
    seed: int = Field(0, ge=0, lt=2**32, description="The same seed gives the same result.")
    resume: bool = Field(False, description="Go on from the project's refinement.")
    state: bytes | None = Field(
        None, repr=False, description="The network and optimiser that an earlier run kept."
    )
    keep_state: bool = Field(
        False, description="Put the network and its optimiser in the last report."
    )
    rasterizer: str = Field("auto", description="auto, numba, triton, torch or diffvg.")
    device: Literal["auto", "cpu", "cuda", "mps"] = Field(
        "auto", description="Where the network trains."
    )
    frames: Annotated[int, Field(ge=2, le=96)] | None = Field(
        None, description="How many frames the guidance judges."
    )
    affine: AffineWeights | None = Field(None, description="The paper's four lambdas.")
    without: tuple[Ablation, ...] = Field(
        (), description="Parts of the method to leave out, as in the paper's ablations."
    )

    @property
    def continues(self) -> bool:
        return self.resume or self.state is not None


@dataclass(frozen=True, eq=False)
class Start:
    """What the GDN starts from."""

    project: Project
    # From its animation, the number of frames wanted, the loaded model and the device.
    guidance: Callable[[Animation, int, Any, str], "Guidance"]
    settings: dict[str, JsonValue]  # for the record. Projects are shared, so no paths.
    is_refined: bool = False  # the project's refinement is built on, and not replaced
    # If given, only these groups move, each at the frame numbers [N] where its [N] is true.
    moments: Mapping[str, tuple[np.ndarray, np.ndarray]] | None = None
    notes: tuple[str, ...] = ()


@dataclass(frozen=True)
class Preparation:
    """How far the work before training has come."""

    activity: str
    step: int = 0
    steps: int = 0
    start: Callable[[], Start] | None = field(default=None, repr=False)  # the result so far


def unrigged(project: Project, groups: list[str]) -> Project:
    return project


class Source(Protocol):
    """One kind of guidance with its options."""

    @property
    def needs_gpu(self) -> bool:
        """Otherwise it runs on the CPU unless a device is named."""

    @property
    def loading(self) -> str:
        """The activity while its models load."""

    @property
    def recipe(self) -> Recipe: ...

    @property
    def memory_advice(self) -> str: ...

    def check(self, project: Project) -> None:
        """Raise at once, before any download, if it cannot guide this project."""

    def load(self, device: str) -> tuple[Any, tuple[str, ...]]:
        """Its model, kept for the next call, and notes. Nothing is computed with it yet."""

    def prepare(self, project: Project, rig: Rigger = unrigged) -> Iterator[Preparation]:
        """The last has a start. A run that is stopped takes the latest."""
