"""The settings of each way to refine: the `paper` and `quick` presets, and following a clip."""

import math
from dataclasses import dataclass, replace

from groupsketch.guidance.base import Paths
from groupsketch.refine.options import AffineWeights, RefineOptions
from groupsketch.refine.regulariser import Stiffness

_WARM_UP_STEPS = 100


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
    reach: float  # pixels: how far a point may stray, which goes with the strength squared
    stiffness: Stiffness
    strength: float = 1  # multiplies the guidance's pull

    def rate_factor(self, position: float) -> float:
        """The published schedule. A run of under 500 steps warms up over a fifth of them."""
        warm_up = min(0.2, _WARM_UP_STEPS / max(self.steps, 1))
        rise = 0.1 + 0.9 * math.sin(math.pi / 2 * min(position / warm_up, 1))
        return rise * self.final_rate**position


PAPER = Recipe(
    name="paper",
    frames=24,
    steps=500,
    evaluations=("local", "global"),
    local_rate=5e-3,
    global_rate=1e-4,
    final_rate=0.4,
    affine=AffineWeights(),
    reach=32,
    stiffness=Stiffness(stretch=6, bend=0.05, jerk=0.02, stray=0.002),
)
QUICK = replace(PAPER, name="quick", frames=16, evaluations=("both",))
CLIP = Recipe(
    name="clip",
    frames=24,
    steps=80,
    evaluations=("both",),
    local_rate=3e-2,
    global_rate=1e-2,
    final_rate=0.1,
    affine=AffineWeights(translation=2, rotation=0.02, scale=0.01, shear=0.01),
    reach=160,
    stiffness=Stiffness(stretch=2, bend=0.6, jerk=0.006, stray=0.0002, at_first=10),
)


def recipe_for(options: RefineOptions) -> Recipe:
    recipe = CLIP if options.clip is not None else {"paper": PAPER, "quick": QUICK}[options.preset]
    return replace(
        recipe,
        frames=options.frames or recipe.frames,
        steps=recipe.steps if options.steps is None else options.steps,
        affine=options.affine or recipe.affine,
        reach=recipe.reach * options.strength**2,
        strength=options.strength,
    )
