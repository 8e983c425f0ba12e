"""A move that a group performs on top of its keys."""

from typing import Annotated, Literal, Self

from pydantic import Field, model_validator

from groupsketch.core.values import Amount, Frame, Id, Value

BehaviourKind = Literal[
    "walk", "run", "flap", "swim", "wave", "sway", "bounce", "spin", "roll", "breathe"
]


class Behaviour(Value):
    """A cycle from frame `start` to `end` (None: to the last frame and on).

    It moves the named `limbs`, or else those that suit it. A negative speed spins backwards.
    """

    kind: BehaviourKind
    amount: Amount = 1
    speed: Annotated[float, Field(ge=-8, le=8)] = 1
    start: Frame = 0
    end: Frame | None = None
    limbs: tuple[Id, ...] = ()

    @model_validator(mode="after")
    def _ends_after_it_starts(self) -> Self:
        if self.end is not None and self.end <= self.start:
            raise ValueError("a behaviour must end after it starts")
        return self
