"""What a person may choose about an export, and how large one may be."""

from dataclasses import dataclass
from numbers import Integral, Real

from groupsketch.core.colours import Rgba, parse_colour
from groupsketch.core.errors import InputError, LimitError
from groupsketch.core.limits import MAX_FPS

DEFAULT_SIZE = 720
DEFAULT_SPRITE_SIZE = 256
MIN_SIZE = 16
MAX_SIZE = 4096
MAX_EXPORT_FRAMES = 7_200
# Over all frames.
MAX_PAINTED_PIXELS = 4_000_000_000
MAX_PAINTED_POINTS = 100_000_000
_LONGEST_WORD = 200


@dataclass(frozen=True)
class ExportOptions:
    size: int | None = None  # pixels on the long side of a frame
    fps: float | None = None  # None: the project's. Another rate keeps the duration.
    loop: bool = True  # False: the file plays once
    background: str | None = None  # a CSS colour or "transparent". None: the stage's paper.
    frame: int | None = None  # for the formats of one frame, counted from 0
    format: str | None = None  # a key of FORMATS. None: the extension decides.

    def __post_init__(self) -> None:
        if self.size is not None:
            if not isinstance(self.size, Integral) or self.size < MIN_SIZE:
                raise InputError(f"The size must be a whole number of pixels, {MIN_SIZE} or more.")
            if self.size > MAX_SIZE:
                raise LimitError(
                    f"The size is {self.size:,} pixels, and the limit is {MAX_SIZE:,}."
                )
        if self.fps is not None and not (isinstance(self.fps, Real) and 1 <= self.fps <= MAX_FPS):
            raise InputError(f"The frame rate must be from 1 to {MAX_FPS}.")
        if self.frame is not None and not (isinstance(self.frame, Integral) and self.frame >= 0):
            raise InputError("The frame must be a whole number, counted from 0.")
        if self.loop not in (True, False):
            raise InputError("Loop must be true or false.")
        for name, words in (("background", self.background), ("format", self.format)):
            if words is not None and not (isinstance(words, str) and len(words) <= _LONGEST_WORD):
                raise InputError(f"The {name} must be a short piece of text.")
        if self.background is not None:
            parse_background(self.background)

    @property
    def translucent(self) -> bool:
        return self.background is not None and parse_background(self.background)[3] < 255


def parse_background(text: str) -> Rgba:
    """Any CSS colour, "transparent" among them."""
    if (shares := parse_colour(text)) is None:
        raise InputError(
            f"The background {text[:40]!r} is not a CSS colour such as white, #ffe9c7 or "
            "transparent."
        )
    red, green, blue, alpha = (round(255 * share) for share in shares)
    return red, green, blue, alpha
