"""The plan: what a model says happens, in words whose geometry the compiler works out.

A *place* is text: "hoop", "hoop.top", "player.hand", "hoop@80,31", "7.left" (of piece 7),
or "41,62". Lengths are grid units, hundredths of the stage's long side.
Times run from 0 to 1.
"""

import re
from typing import Annotated, Any, Literal

from pydantic import (
    BaseModel,
    BeforeValidator,
    ConfigDict,
    Field,
    StringConstraints,
    model_validator,
)

from groupsketch.core.document.skeleton import BodyPlan, LimbKind
from groupsketch.core.document.story import (
    MAX_ACTIONS,
    Distance,
    Faces,
    Feel,
    Pacing,
    Quantity,
    Repeats,
    Speed,
)
from groupsketch.core.document.verbs import VERBS

RESET = "reset"  # not a verb of the story: it clears an object's motion, the user's too
VERB_NAMES = (*VERBS, RESET)
MAX_OBJECTS = 200
MAX_PARTS = 24
MAX_TEXTS = 24
MAX_NAME_LENGTH = 60

# Anthropic does not promise the letter case of an enum's value.
_AnyCase = BeforeValidator(lambda word: word.lower() if isinstance(word, str) else word)
Text = Annotated[str, StringConstraints(max_length=120)]
Name = Annotated[str, StringConstraints(min_length=1, max_length=MAX_NAME_LENGTH)]
Time = Annotated[float, Field(ge=0, le=1)]
Pieces = Annotated[tuple[int, ...], Field(max_length=400)]


def one_line(text: str) -> str:
    """Names end up in terminals and XML, which control characters would upset."""
    return re.sub(r"[\s\x00-\x1f\x7f-\x9f]+", " ", text).strip()


class _Part(BaseModel):
    model_config = ConfigDict(
        frozen=True, extra="forbid", allow_inf_nan=False, coerce_numbers_to_str=True
    )

    @model_validator(mode="before")
    @classmethod
    def _tidied(cls, data: Any) -> Any:
        """A null counts as left out."""
        if not isinstance(data, dict):
            return data
        return {
            name: one_line(value) if isinstance(value, str) else value
            for name, value in data.items()
            if value is not None
        }


class NamedPoint(_Part):
    name: Name
    at: Name


class PlannedLimb(_Part):
    name: Name
    kind: Annotated[LimbKind, _AnyCase] = "limb"
    root: Text = ""
    tip: Name


class Thing(_Part):
    name: Name
    pieces: Pieces = ()
    figure: Annotated[Literal["", BodyPlan], _AnyCase] = ""
    faces: Annotated[Faces, _AnyCase] = "neither"
    body: Annotated[Feel, _AnyCase] = "rigid"
    steers: bool = False
    pivot: Text = ""
    points: Annotated[tuple[NamedPoint, ...], Field(max_length=MAX_PARTS)] = ()
    limbs: Annotated[tuple[PlannedLimb, ...], Field(max_length=MAX_PARTS)] = ()


class PlannedText(_Part):
    name: Name
    words: Annotated[str, StringConstraints(min_length=1, max_length=200)]
    kind: Annotated[Literal["title", "label", "caption"], _AnyCase] = "label"
    near: Text = ""  # the object that a label names


class PlannedAction(_Part):
    who: Text = ""
    do: Annotated[Literal[VERB_NAMES], _AnyCase]  # type: ignore[valid-type]
    start: Time = 0
    end: Time = 1
    part: Text = ""
    item: Text = ""
    target: Text = ""
    dx: Distance = 0
    dy: Distance = 0
    amount: Quantity = 0
    speed: Speed = 0
    repeat: Repeats = 0
    ease: Annotated[Pacing, _AnyCase] = "auto"


class Plan(_Part):
    drawing: Text = ""  # the code of the request that it answers
    story: Annotated[str, StringConstraints(max_length=1000)] = ""
    seconds: Annotated[float, Field(ge=0, le=60)] = 0
    loop: Annotated[Literal["keep", "once", "seamless", "ping-pong"], _AnyCase] = "keep"
    regroup: bool = False
    objects: Annotated[tuple[Thing, ...], Field(max_length=MAX_OBJECTS)] = ()
    background: Pieces = ()
    texts: Annotated[tuple[PlannedText, ...], Field(max_length=MAX_TEXTS)] = ()
    actions: Annotated[tuple[PlannedAction, ...], Field(max_length=MAX_ACTIONS)]


def plan_schema() -> dict[str, Any]:
    """The form that every provider accepts: all fields required, no references and no bounds."""
    schema = Plan.model_json_schema()

    def plain(node: dict[str, Any]) -> dict[str, Any]:
        if "$ref" in node:
            return plain(schema["$defs"][node["$ref"].rpartition("/")[2]])
        kept: dict[str, Any] = {name: node[name] for name in ("type", "enum") if name in node}
        if "items" in node:
            kept["items"] = plain(node["items"])
        if "properties" in node:
            fields = {name: plain(field) for name, field in node["properties"].items()}
            kept |= {"properties": fields, "required": [*fields], "additionalProperties": False}
        return kept

    return plain(schema)
