"""The base of every immutable value in a project, and the scalar types that they share."""

from collections.abc import Iterable
from typing import Annotated, Any, Literal, Protocol, Self, TypeVar

from pydantic import BaseModel, ConfigDict, Field, StringConstraints, ValidationError

from groupsketch.core.errors import InputError
from groupsketch.core.faults import first_fault
from groupsketch.core.limits import MAX_COORDINATE, MAX_FRAMES, MAX_NAME_LENGTH

Coordinate = Annotated[float, Field(ge=-MAX_COORDINATE, le=MAX_COORDINATE)]
Point = tuple[Coordinate, Coordinate]
Fraction = Annotated[float, Field(ge=0, le=1)]
Frame = Annotated[int, Field(ge=0, lt=MAX_FRAMES)]
# Frame 0 is the drawing, so it takes no key.
KeyFrame = Annotated[int, Field(ge=1, lt=MAX_FRAMES)]
Amount = Annotated[float, Field(ge=0, le=4)]
Ease = Literal["linear", "in", "out", "in-out", "overshoot", "anticipate", "bounce", "hold"]
Colour = Annotated[str, StringConstraints(pattern=r"^#[0-9a-fA-F]{6}$", to_lower=True)]
Name = Annotated[str, StringConstraints(max_length=MAX_NAME_LENGTH)]
Id = Annotated[str, StringConstraints(min_length=1, max_length=MAX_NAME_LENGTH)]


class Value(BaseModel):
    model_config = ConfigDict(
        frozen=True, extra="forbid", allow_inf_nan=False, coerce_numbers_to_str=True
    )

    @classmethod
    def checked(cls, data: Any, subject: str) -> Self:
        """Validate data from outside, and report its first fault as one line about `subject`."""
        try:
            return cls.model_validate(data)
        except ValidationError as error:
            raise InputError(f"{subject}: {first_fault(error)}.") from None

    def changed(self, **fields: Any) -> Self:
        """A copy with other field values. Unlike `model_copy`, it is validated."""
        kept = {name: getattr(self, name) for name in type(self).model_fields}
        return self.checked(kept | fields, f"Invalid {type(self).__name__.lower()}")


def require_unique(values: Iterable[object], what: str) -> None:
    seen = set()
    for value in values:
        if value in seen:
            raise ValueError(f"{what} {value!r} appears twice")
        seen.add(value)


class _HasFrame(Protocol):
    @property
    def frame(self) -> int: ...


Timed = TypeVar("Timed", bound=_HasFrame)


def in_frame_order(entries: tuple[Timed, ...]) -> tuple[Timed, ...]:
    require_unique((entry.frame for entry in entries), "frame")
    return tuple(sorted(entries, key=lambda entry: entry.frame))


def unused_id(prefix: str, taken: Iterable[str]) -> str:
    """The first of prefix1, prefix2, ... that is free."""
    used = set(taken)
    return next(name for n in range(1, len(used) + 2) if (name := f"{prefix}{n}") not in used)
