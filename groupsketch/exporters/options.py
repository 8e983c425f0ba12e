"""What a person may choose about an export, and how large one may be."""

import re
from dataclasses import dataclass
from numbers import Integral, Real
from typing import Annotated

from pydantic import Field
from pydantic.fields import FieldInfo

from groupsketch.core.colours import Rgba, parse_colour
from groupsketch.core.errors import InputError, LimitError
from groupsketch.core.limits import MAX_FPS
from groupsketch.exporters.destinations import DESTINATIONS, Destination, destination_named
from groupsketch.exporters.formats import FORMATS, Format, format_named

DEFAULT_SIZE = 720
DEFAULT_SPRITE_SIZE = 256
MIN_SIZE = 16
MAX_SIZE = 4096
MAX_EXPORT_FRAMES = 7_200
# Over all frames.
MAX_PAINTED_PIXELS = 4_000_000_000
MAX_PAINTED_POINTS = 100_000_000
_LONGEST_WORD = 200
_SIZE = re.compile(r"([0-9]{1,12})(?:\s*[xX\u00d7]\s*([0-9]{1,12}))?")
_NO_SIZE = (
    f"The size must be a whole number of pixels, {MIN_SIZE} or more, or two such as 1080x1920."
)


def _option(meaning: str) -> FieldInfo:
    return Field(description=meaning)


@dataclass(frozen=True)
class ExportOptions:
    size: Annotated[
        int | str | None,
        _option(f"Pixels on the long side ({DEFAULT_SIZE}), or a whole frame such as 1080x1920."),
    ] = None
    fps: Annotated[
        float | None, _option("Frames a second, if not the project's. The duration stays.")
    ] = None
    loop: Annotated[bool, _option("Whether the file repeats.")] = True
    background: Annotated[
        str | None, _option("A CSS colour or transparent, in place of the paper.")
    ] = None
    frame: Annotated[int | None, _option("The one frame for .png or .svg, counted from 0.")] = None
    format: Annotated[
        str | None, _option(f"If the extension does not settle it: {', '.join(FORMATS)}.")
    ] = None
    destination: Annotated[
        str | None, _option(f"Meet the limits of a place: {', '.join(DESTINATIONS)}.")
    ] = None

    def __post_init__(self) -> None:
        for side in self.sides:
            if side < MIN_SIZE:
                raise InputError(_NO_SIZE)
            if side > MAX_SIZE:
                raise LimitError(f"The size is {side:,} pixels, and the limit is {MAX_SIZE:,}.")
        if self.fps is not None and not (isinstance(self.fps, Real) and 1 <= self.fps <= MAX_FPS):
            raise InputError(f"The frame rate must be from 1 to {MAX_FPS}.")
        if self.frame is not None and not (isinstance(self.frame, Integral) and self.frame >= 0):
            raise InputError("The frame must be a whole number, counted from 0.")
        if self.loop not in (True, False):
            raise InputError("Loop must be true or false.")
        for name in ("background", "format", "destination"):
            words = getattr(self, name)
            if words is not None and not (isinstance(words, str) and len(words) <= _LONGEST_WORD):
                raise InputError(f"The {name} must be a short piece of text.")
        if self.background is not None:
            parse_background(self.background)
        if self.place and self.size is not None:
            width, height = self.place.size
            raise InputError(f"A {self.place.label} is {width}x{height}, so it takes no size.")

    @property
    def sides(self) -> tuple[int, ...]:
        """Nothing, the long side, or the width and the height."""
        if self.size is None:
            return ()
        if not (found := _SIZE.fullmatch(str(self.size).strip())):
            raise InputError(_NO_SIZE)
        return tuple(int(side) for side in found.groups() if side)

    @property
    def place(self) -> Destination | None:
        return None if self.destination is None else destination_named(self.destination)

    @property
    def usual_format(self) -> Format:
        """Where no file name decides: the one asked for, or the destination's, or else MP4."""
        return format_named(self.format or (self.place.formats[0] if self.place else "mp4"))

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
