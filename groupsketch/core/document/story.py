"""The story: who does what, to what, and when. A model, the built-in reader and the user all write
it, and `planning.compiler` turns it into keys and moves.

Lengths are grid units, hundredths of the stage's long side. A *part* of a group is "" (all of it),
a side such as "top", a limb's id, one of its role's points, or "x,y" (the spot drawn there).
"""

import re
from collections.abc import Container, Iterable
from typing import Annotated, Literal

from pydantic import AfterValidator, Field, StringConstraints

from groupsketch.core.document.verbs import VERBS
from groupsketch.core.limits import MAX_FRAMES, MAX_GROUPS, MAX_PROMPT_LENGTH
from groupsketch.core.values import Id, Name, Point, Value

MAX_ACTIONS = 200
MAX_POINTS = 24
MAX_REQUESTS = 6
MAX_DIGESTS = 20_000
GRID = 100  # units on the stage's long side
SIDES = {"top": (0, -1), "bottom": (0, 1), "left": (-1, 0), "right": (1, 0)}
_NUMBER = r"\s*(-?[0-9]{1,9}(?:\.[0-9]+)?)\s*"
_SPOT = re.compile(rf"[(\[]?{_NUMBER},{_NUMBER}[)\]]?")


def _known_verb(verb: str) -> str:
    if verb not in VERBS:
        raise ValueError(f"there is no verb {verb[:40]!r}")
    return verb


Seconds = Annotated[float, Field(ge=0, le=MAX_FRAMES)]
Distance = Annotated[float, Field(ge=-300, le=300)]
Quantity = Annotated[float, Field(ge=-3600, le=3600)]
Speed = Annotated[float, Field(ge=-8, le=8)]
Repeats = Annotated[int, Field(ge=0, le=24)]
Pacing = Literal["auto", "linear", "in", "out", "in-out", "overshoot", "anticipate", "bounce"]
Faces = Literal["neither", "left", "right"]
Feel = Literal["rigid", "alive", "bouncy"]
Request = Annotated[str, StringConstraints(max_length=MAX_PROMPT_LENGTH)]
Digest = Annotated[str, StringConstraints(max_length=16)]


class Action(Value):
    """One row. `who`, `item` and `target` are groups' ids, and its verb says which it needs."""

    who: Name  # "" for the camera, or the whole picture
    do: Annotated[str, AfterValidator(_known_verb)]
    start: Seconds = 0
    end: Seconds = 1
    part: Name = ""  # of `who`
    item: Name = ""
    target: Name = ""
    # A part of the target. With no target: "x,y" on the stage, or a side of the stage to head for.
    at: Name = ""
    dx: Distance = 0
    dy: Distance = 0
    amount: Quantity = 0
    speed: Speed = 0
    repeat: Repeats = 0
    ease: Pacing = "auto"

    @property
    def groups(self) -> set[str]:
        return {self.who, self.item, self.target} - {""}


class Role(Value):
    """What the story knows of one group."""

    group: Id
    faces: Faces = "neither"  # as drawn. "neither" leaves it to the skeleton.
    body: Feel = "rigid"
    steers: bool = False  # it tilts to follow its path
    pivot: Point | None = None
    points: dict[Id, Point] = Field(default_factory=dict, max_length=MAX_POINTS)
    # The compiler keeps the rest. Spots refer to these bounds, and so move with the drawing.
    bounds: tuple[Point, Point] | None = None
    # One for each key, move and so on that the planner wrote. Whatever else is there is the user's.
    written: Annotated[tuple[Digest, ...], Field(max_length=MAX_DIGESTS)] = ()


class Story(Value):
    actions: Annotated[tuple[Action, ...], Field(max_length=MAX_ACTIONS)] = ()
    roles: Annotated[tuple[Role, ...], Field(max_length=MAX_GROUPS)] = ()
    requests: Annotated[tuple[Request, ...], Field(max_length=MAX_REQUESTS)] = ()  # oldest first
    # As in a role, for the entrances, exits and camera keys that the story wrote.
    written: Annotated[tuple[Digest, ...], Field(max_length=MAX_DIGESTS)] = ()

    def role(self, group: str) -> Role:
        return next((role for role in self.roles if role.group == group), Role(group=group))

    def with_roles(self, roles: Iterable[Role]) -> "Story":
        by_group = {role.group: role for role in (*self.roles, *roles)}
        return self.changed(roles=tuple(by_group.values()))


def read_spot(text: str) -> tuple[float, float] | None:
    match = _SPOT.fullmatch(text)
    return (float(match[1]), float(match[2])) if match else None


def write_spot(point: Iterable[float]) -> str:
    return ",".join(f"{round(float(value), 1) + 0.0:.1f}".removesuffix(".0") for value in point)


def split_place(text: str, names: Container[str]) -> tuple[str | None, str]:
    """A place as a model writes it, "hoop.top" or "hoop@80,31", as its owner and its part.

    The owner is the longest of the case-folded `names` that fits.
    """
    folded = text.casefold()
    cuts = [len(folded), *(i for i in reversed(range(len(folded))) if folded[i] in ".@")]
    for cut in cuts:
        if folded[:cut].strip() in names:
            return folded[:cut].strip(), folded[cut + 1 :].strip()
    return None, folded
