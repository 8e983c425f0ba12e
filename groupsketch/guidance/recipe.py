"""The settings with which a guidance has the GDN trained. Lengths are pixels of the picture."""

import math
from dataclasses import dataclass
from typing import Annotated, Literal

from pydantic import Field

from groupsketch.core.values import Value

# Which of the network's paths an evaluation trains.
Paths = Literal["local", "global", "both"]
Weight = Annotated[float, Field(ge=0, le=100)]

_WARM_UP_STEPS = 100


class AffineWeights(Value):
    """The paper's four lambdas: what one unit of the global path's output is worth."""

    translation: Weight = 0.01  # pixels
    rotation: Weight = 0.01  # radians
    scale: Weight = 0.05
    shear: Weight = 0.1


@dataclass(frozen=True)
class Stiffness:
    """Each term's weight, against a guidance whose gradient at a vertex has a mean square of 1."""

    stretch: float  # a triangle keeps its shape
    bend: float  # it turns as its neighbours do
    acceleration: float  # motion is smooth in time
    stray: float  # a vertex stays near where it started


@dataclass(frozen=True)
class Recipe:
    name: str
    frames: int
    steps: int
    evaluations: tuple[Paths, ...]  # those of one step
    local_rate: float
    global_rate: float
    final_rate: float  # as a share of the full one
    affine: AffineWeights
    max_offset: float  # from the coarse animation, which goes with the strength squared
    stiffness: Stiffness
    strength: float = 1  # multiplies the guidance's gradient

    def rate_factor(self, position: float) -> float:
        """The published schedule. A run of under 500 steps warms up over a fifth of them."""
        warm_up = min(0.2, _WARM_UP_STEPS / max(self.steps, 1))
        rise = 0.1 + 0.9 * math.sin(math.pi / 2 * min(position / warm_up, 1))
        return rise * self.final_rate**position
