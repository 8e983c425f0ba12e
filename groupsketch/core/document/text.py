"""The words that a group's shapes spell, kept so that they can be set again."""

from typing import Annotated, Literal

from pydantic import Field, StringConstraints

from groupsketch.core.limits import MAX_COORDINATE
from groupsketch.core.values import Colour, Value

MAX_TEXT_LENGTH = 300
FontName = Literal["rounded", "hand", "comic", "sans", "serif"]
Words = Annotated[str, StringConstraints(strip_whitespace=True, max_length=MAX_TEXT_LENGTH)]


class Text(Value):
    """Its lines are centred. Where it stands, and how it is turned, only its shapes say."""

    words: Words
    font: FontName = "rounded"
    size: Annotated[float, Field(ge=1e-4, le=MAX_COORDINATE)] = 48  # of an em, in stage units
    width: Annotated[float, Field(ge=1, le=1000)] = 20  # in ems: longer lines wrap
    colour: Colour = "#000000"
    outline: Colour | None = None  # round the letters, so that they read on any ground
