"""What a refinement is asked to do. Nothing here imports torch, and all of it can be pickled."""

from dataclasses import replace
from typing import Self

from pydantic import Field, model_validator

from groupsketch.guidance.clip.source import ClipOptions, ClipSource
from groupsketch.guidance.recipe import Recipe
from groupsketch.guidance.source import Source
from groupsketch.guidance.text.source import TextOptions, TextSource
from groupsketch.perception.model_files import CONTEXT_MODEL


class RefineOptions(TextOptions, ClipOptions):
    """With a `clip` the drawing follows it. Without one, a video model reads the prompt."""

    context_model: str = Field(
        CONTEXT_MODEL, description="The DINOv2 of Motion Context Learning: a hub id or a folder."
    )

    @model_validator(mode="after")
    def _has_one_guidance(self) -> Self:
        if self.clip is not None and self.model is not None:
            raise ValueError("give a clip or a video model, not both")
        return self

    @property
    def guidance(self) -> Source:
        return TextSource(self) if self.clip is None else ClipSource(self.clip, self)

    @property
    def recipe(self) -> Recipe:
        recipe = self.guidance.recipe
        return replace(
            recipe,
            frames=self.frames or recipe.frames,
            steps=recipe.steps if self.steps is None else self.steps,
            affine=self.affine or recipe.affine,
            max_offset=recipe.max_offset * self.strength**2,
            strength=self.strength,
        )
