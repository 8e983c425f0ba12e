"""All the scores of one scene: always the still and the coarse animation, then any refinements."""

from collections.abc import Callable, Mapping
from dataclasses import asdict, dataclass

import numpy as np

from groupsketch.core.animation import Animation
from groupsketch.core.document.project import Project
from groupsketch.core.errors import InputError
from groupsketch.evaluation.motion_measures import measure_motion
from groupsketch.evaluation.report import Scores
from groupsketch.motion.bake import bake_coarse, coarse_with_tracks
from groupsketch.motion.displacement import displaced


@dataclass(frozen=True)
class Scorer:
    """A model that is None is left out."""

    sketch_consistency: Callable[[Animation, Animation], float] | None = None
    text_alignment: Callable[[Animation, str], float] | None = None

    def __call__(self, project: Project, refined: Mapping[str, Project]) -> dict[str, Scores]:
        coarse = bake_coarse(project)
        if not coarse.shapes:
            raise InputError("There is nothing to evaluate: the drawing shows no shapes.")
        still = coarse.at(np.zeros(coarse.frames))
        versions = {"still": still, "coarse": coarse}
        for name, result in refined.items():
            assert result.refinement is not None
            base, tracks = coarse_with_tracks(result)
            versions[name] = displaced(base, result.refinement.fields, tracks)
        to_sketch = self.sketch_consistency
        to_text = self.text_alignment if project.prompt.strip() else None
        return {
            name: {
                "clip": to_sketch(animation, still) if to_sketch else None,
                "xclip": to_text(animation, project.prompt) if to_text else None,
                **asdict(measure_motion(animation, coarse)),
            }
            for name, animation in versions.items()
        }
