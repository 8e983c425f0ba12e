"""The few kinds of motion, in frames and stage units, from which every verb is built."""

from dataclasses import dataclass, field
from functools import cached_property
from typing import Literal, get_args

import numpy as np

from groupsketch.core.curves.easing import EASINGS, smoothstep
from groupsketch.core.curves.geometry import Floats, Ints
from groupsketch.core.document.authorship import Channel
from groupsketch.core.document.behaviour import Behaviour
from groupsketch.core.document.story import Pacing
from groupsketch.core.values import Ease
from groupsketch.planning.compiler.places import Place

Flight = Literal["hop", "arc", "fall", "over", "bounce_off", "rebound"]
Travel = Literal[Flight, "move", "through", "follow", "orbit", "leave"]
Pose = Literal["turn", "aim", "swing", "face", "scale", "stretch", "widen", "fade"]
Kind = Literal[Travel, Pose, "reach", "carry", "perform"]
FLIGHTS: tuple[Kind, ...] = get_args(Flight)
CHANNELS: dict[Kind, Channel] = {
    **dict.fromkeys(get_args(Travel), "place"),
    **dict.fromkeys(("turn", "aim", "swing"), "rotation"),
    **dict.fromkeys(("face", "scale", "stretch", "widen"), "size"),
    "fade": "opacity",
}
_THERE_AND_BACK = ("move", "reach", "turn", "scale", "stretch", "widen", "fade")
_AIMED = ("move", "through", "hop", "arc", "fall", "bounce_off", "reach")
_SHORTEST_LEG = 2  # frames


@dataclass(frozen=True, eq=False)
class Step:
    row: int | None  # its action's place in the story. None: the drawing itself implies it.
    kind: Kind
    group: str
    start: int
    end: int
    part: Place
    target: Place | None = None
    offset: Floats = field(default_factory=lambda: np.zeros(2))
    amount: float = 0
    repeat: int = 0
    pacing: Pacing = "auto"
    level: bool = False  # it meets its target's x alone, and moves by its offset's y
    meets: int | None = None  # the frame of its contact, if that is after it has arrived
    loose: bool = False  # a carry that ends when the thing has travel of its own
    behaviour: Behaviour | None = None
    estimate: Floats = field(default_factory=lambda: np.zeros(2))  # of how far it travels

    @property
    def owner(self) -> str:
        """The group in which it is written: a carry is a field of what is carried."""
        return (self.kind == "carry" and self.target and self.target.group) or self.group

    @property
    def channel(self) -> Channel | None:
        return CHANNELS.get(self.kind)

    @property
    def returns(self) -> bool:
        return self.kind in _THERE_AND_BACK and self.repeat > 0 and self.end > self.start + 1

    @property
    def makes_contact(self) -> bool:
        return self.kind in _AIMED and self.target is not None

    @cached_property
    def knots(self) -> Ints:
        """The frames at which it sets off, turns round or lands, and ends."""
        most_legs = (self.end - self.start) // _SHORTEST_LEG
        legs = 1
        if self.returns:
            legs = 2 * min(self.repeat, max(most_legs // 2, 1))
        elif self.kind in ("hop", "arc"):
            legs = max(min(self.repeat, most_legs // 2), 1)
        elif self.kind == "swing":
            legs = max(min(2 * (self.repeat or 2) + 1, most_legs), 1)
        return np.linspace(self.start, self.end, legs + 1).round().astype(int)

    @property
    def arrival(self) -> int:
        return self.meets or (int(self.knots[1]) if self.returns else self.end)

    def spans(self, frame: int) -> bool:
        return self.start < frame <= self.end

    def ease(self, natural: Ease = "in-out") -> Ease:
        return natural if self.pacing == "auto" else self.pacing

    def legs(self, frames: int) -> tuple[Ints, Floats]:
        """For each frame, the stretch between two knots that it is in, and how far through it."""
        along = np.interp(np.arange(frames), self.knots, np.arange(len(self.knots)))
        leg = np.minimum(along.astype(int), len(self.knots) - 2)
        return leg, along - leg

    def progress(self, frames: int, natural: Ease = "in-out") -> Floats:
        """[F]: 0 before it starts, and 1 at its arrival."""
        leg, through = self.legs(frames)
        there = EASINGS[self.ease(natural)](through)
        if self.returns:
            return np.where(leg % 2, 1 - smoothstep(through), there)
        return (leg + there) / (len(self.knots) - 1)
