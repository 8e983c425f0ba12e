"""An animation with every choice about its export settled: what each writer is given."""

from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from typing import NamedTuple, Self

import numpy as np

from groupsketch.core.animation import BACKING_PREFIX, Animation
from groupsketch.core.colours import Rgba, hex_of, rgba_of
from groupsketch.core.curves.geometry import Floats
from groupsketch.core.document.sketch import Shape
from groupsketch.core.limits import check_limit
from groupsketch.exporters.options import MAX_EXPORT_FRAMES, parse_background


class Outline(NamedTuple):
    """Round all that is painted on a clear ground."""

    pixels: int
    colour: Rgba


@dataclass(frozen=True, eq=False)
class RenderJob:
    animation: Animation
    times: Floats  # the animation's frame number at each frame of the export
    fps: float
    background: Rgba
    scale: float = 1  # pixels per stage unit
    width: int = 1
    height: int = 1
    loop: bool = True
    quality: int | None = None  # of WebP and WebM, out of 100. None: their best.
    outline: Outline | None = None
    title: str = ""
    description: str = ""
    group_names: Mapping[str, str] = field(default_factory=dict)

    @classmethod
    def of(cls, animation: Animation, size: int, background: str | None = None) -> Self:
        stage = animation.stage
        colour = rgba_of(stage.paper) if background is None else parse_background(background)
        if colour[3] == 255 and hex_of(colour) != stage.paper:
            shapes = tuple(_on_paper(shape, hex_of(colour)) for shape in animation.shapes)
            animation = replace(animation, shapes=shapes)
        times = np.arange(animation.frames, dtype=float)
        return cls(animation, times, animation.fps, colour).resized(size)

    @property
    def frames(self) -> int:
        return len(self.times)

    @property
    def opaque(self) -> bool:
        return self.background[3] == 255

    def resized(self, size: int) -> Self:
        stage = self.animation.stage
        scale = size / stage.long_side
        width, height = (max(1, round(side * scale)) for side in (stage.width, stage.height))
        return replace(self, scale=scale, width=width, height=height)

    def framed(self, width: int, height: int) -> Self:
        """The whole stage in the middle of a frame of exactly this size."""
        page = np.array([self.animation.stage.width, self.animation.stage.height])
        return replace(self, width=width, height=height).showing_box(np.zeros(2), page)

    def showing_box(self, low: Floats, high: Floats, margin: int = 0) -> Self:
        """That part of the stage as large as fits the frame, with a margin in pixels."""
        frame, animation = np.array([self.width, self.height]), self.animation
        scale = float(((frame - 2 * margin) / np.maximum(high - low, 1e-3)).min())
        shift = ((frame / scale - low - high) / 2).astype(np.float32)
        stage = animation.stage.model_copy(
            update={"width": self.width / scale, "height": self.height / scale}
        )
        animation = replace(animation, stage=stage, points=animation.points + shift)
        return replace(self, animation=animation, scale=scale)

    def at_rate(self, fps: float) -> Self:
        """The same duration, to the nearest frame, with the first and the last pose kept."""
        count = max(1, round(self.animation.seconds * fps))
        check_limit(count, MAX_EXPORT_FRAMES, "frames to export")
        return replace(self, times=self.animation.even_times(count), fps=fps)

    def showing(self, *times: float) -> Self:
        return replace(self, times=np.array(times, dtype=float))

    def delays(self, ticks_per_second: int) -> list[int]:
        """Whole ticks for each frame. Their starts are rounded, so the errors do not add up."""
        starts = np.rint(np.arange(self.frames + 1) * ticks_per_second / self.fps)
        return np.diff(starts).astype(int).tolist()


def _on_paper(shape: Shape, paper: str) -> Shape:
    """A solid group's backing stands for the paper, so it follows a change of background."""
    return shape.recoloured(lambda _: paper) if shape.id.startswith(BACKING_PREFIX) else shape
