"""A group of shapes and everything that says how it moves."""

from collections.abc import Sequence
from typing import Annotated, Any, Literal, Self

from pydantic import AfterValidator, Field, model_validator

from groupsketch.core.document.behaviour import Behaviour
from groupsketch.core.document.presentation import Transition
from groupsketch.core.document.skeleton import Limb, LimbKey, Skeleton, TrunkKey
from groupsketch.core.document.text import Text
from groupsketch.core.limits import MAX_BEHAVIOURS, MAX_LIMBS
from groupsketch.core.values import (
    Amount,
    Colour,
    Coordinate,
    Ease,
    Fraction,
    Frame,
    Id,
    KeyFrame,
    Name,
    Point,
    Value,
    in_frame_order,
    require_unique,
)

PathKind = Literal["line", "smooth", "arc"]
Degrees = Annotated[float, Field(ge=-360_000, le=360_000)]
Scale = Annotated[float, Field(ge=-100, le=100)]


class Key(Value):
    """A pose, relative to the drawing. `ease`, `path` and `bend` say how the group arrives at it.

    A "line" is straight, a "smooth" path rounds the corners at its keys, and `bend` moves the
    middle of either. An "arc" is free flight: it keeps only the vertical bend and takes no easing.
    """

    frame: KeyFrame
    x: Coordinate = 0
    y: Coordinate = 0
    rotation: Degrees = 0
    scale_x: Scale = 1
    scale_y: Scale = 1
    opacity: Fraction = 1
    ease: Ease = "linear"
    path: PathKind = "line"
    bend: Point = (0, 0)


class Parent(Value):
    """From `frame` on, ride on `group` (on the tip of its `limb`, if named), or on nothing."""

    frame: Frame = 0
    group: Id | None
    limb: Id | None = None


class Group(Value):
    id: Id
    name: Name
    shapes: tuple[Id, ...]
    colour: Colour | None = None  # marks the group in the editor, never in the picture
    pivot: Point | None = None  # None: the centre of its bounds
    keys: Annotated[tuple[Key, ...], AfterValidator(in_frame_order)] = ()
    parents: Annotated[tuple[Parent, ...], AfterValidator(in_frame_order)] = ()
    skeleton: Skeleton | None = None  # None: nothing has looked for one yet
    limbs: Annotated[tuple[Limb, ...], Field(max_length=MAX_LIMBS)] = ()
    behaviours: Annotated[tuple[Behaviour, ...], Field(max_length=MAX_BEHAVIOURS)] = ()
    entrance: Transition | None = None  # it is hidden until then
    exit: Transition | None = None
    text: Text | None = None  # what its shapes spell, if they were set from words
    orient: bool = False  # turn along the path
    follow_through: Amount = 0
    squash: Amount = 0
    solid: bool = False  # hide what passes behind
    locked: bool = False  # the editor, the planner and refinement leave it as it is
    hidden: bool = False

    @model_validator(mode="before")
    @classmethod
    def _name_stands_for_id(cls, data: Any) -> Any:
        """A file written by a script needs only a name and shapes."""
        if isinstance(data, dict) and "id" not in data and "name" in data:
            return {**data, "id": data["name"]}
        return data

    @model_validator(mode="after")
    def _limbs_are_known(self) -> Self:
        limbs = [limb.id for limb in self.limbs]
        require_unique(limbs, "limb")
        for behaviour in self.behaviours:
            if unknown := set(behaviour.limbs).difference(limbs):
                raise ValueError(f"group {self.name!r} has no limb {min(unknown)!r}")
        return self

    def stilled(self) -> Self:
        """The same group with nothing that moves it."""
        return self.changed(
            keys=(),
            parents=(),
            behaviours=(),
            orient=False,
            follow_through=0,
            squash=0,
            skeleton=self.skeleton and self.skeleton.changed(keys=()),
            limbs=[limb.changed(keys=()) for limb in self.limbs],
        )

    @property
    def last_frame(self) -> int:
        """The latest frame that one of its keys or hand-overs names."""
        tracks: list[Sequence[Key | LimbKey | TrunkKey | Parent]] = [
            self.keys,
            self.parents,
            self.skeleton.keys if self.skeleton else (),
            *(limb.keys for limb in self.limbs),
        ]
        return max((track[-1].frame for track in tracks if track), default=0)
