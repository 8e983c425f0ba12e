"""What a project cannot hold of an SVG, in the words that the user reads."""

from collections import Counter
from enum import Enum


class Loss(Enum):
    GRADIENT = "Gradients that repeat very finely are painted in their average colour"
    PATTERN = "Fine patterns are painted as a flat tint"
    SOFT_MASK = "Soft masks have a hard edge or an even strength"
    INTRICATE_CLIP = "Clips and masks that are too intricate are not applied"
    FILTER = "Filters other than blur, shadows and changes of colour are left out"
    BLEND = "Blend modes are left out"
    GROUP_OPACITY = "In see-through groups of many parts, overlaps show"
    STRETCHED_STROKE = "Stretched strokes have an even width"
    PICTURE = "Embedded pictures are traced"
    UNREADABLE_PICTURE = "Embedded pictures that cannot be read are left out"
    OUTSIDE_FILE = "References to other files are not followed"
    BROKEN_REFERENCE = "References to missing elements, or that go in a circle, are left out"
    TEXT = "Text is drawn as outlines in the font that the file embeds"
    SUBSTITUTE_FONT = "Text is drawn as outlines in the nearest of our fonts"
    MISSING_GLYPH = "Characters that the font lacks are drawn as boxes"
    TEXT_LAYOUT = "Underlined, vertical or stretched text is set plainly"
    FLOWED_TEXT = "Flowed text, and HTML other than text, are left out"
    ANIMATION = "The file's own animation is left out"
    SELECTOR = "CSS rules whose selector cannot be read are ignored"
    NEWER_CSS = "calc(), 3D transforms, transform-box and clips by CSS shapes are not worked out"
    COLOUR = "Colours that cannot be read are painted black"
    BROKEN_PATH = "Paths with faulty data stop at the fault"
    OFF_PAGE = "Shapes that lie outside the page are kept, out of sight"
    EXTRA_LAYER = "The smallest layers, past the limit on groups, stay in the background"


class Losses(Counter[Loss]):
    def add(self, loss: Loss) -> None:
        self[loss] += 1

    def notes(self) -> tuple[str, ...]:
        return tuple(f"{loss.value} ({self[loss]:,})." for loss in Loss if self[loss])
