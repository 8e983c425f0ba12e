"""The steps so far, with a rough idea of where they leave everything.

That is enough to choose a side, a gait or a distance. The solver then makes each contact exact.
"""

from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from groupsketch.core.curves.geometry import Floats
from groupsketch.core.document.behaviour import Behaviour, BehaviourKind
from groupsketch.core.document.story import Action
from groupsketch.planning.compiler.cast import Actor
from groupsketch.planning.compiler.places import Place, centre_of
from groupsketch.planning.compiler.state import SolverState
from groupsketch.planning.compiler.steps import Kind, Step
from groupsketch.planning.compiler.travel import CLEARANCE

_TURNING_FRAMES = 3  # odd, so that no frame shows the drawing edge-on


@dataclass(frozen=True, eq=False)
class Cue:
    """An action in frames and stage units, with its names looked up."""

    row: int | None
    action: Action
    who: Actor
    start: int
    end: int
    part: Place
    offset: Floats  # [2]
    item: Actor | None = None
    other: Actor | None = None  # the group that the target belongs to
    target: Place | None = None
    direction: tuple[int, int] | None = None  # toward a side of the stage

    @property
    def has_goal(self) -> bool:
        return bool(self.target or self.direction or self.offset.any())

    def at(self, share: float) -> int:
        return round(self.start + share * (self.end - self.start))

    def during(self, start: int, end: int) -> "Cue":
        return replace(self, start=start, end=max(end, start + 1))

    def aside(self, who: Actor, **fields: Any) -> "Cue":
        """For something that this row brings about, with none of its own numbers."""
        action = Action(who=who.id, do=self.action.do)
        blank = Cue(self.row, action, who, self.start, self.end, who.whole, np.zeros(2))
        return replace(blank, **fields)


class Blocking:
    def __init__(self, state: SolverState, cues: list[Cue]) -> None:
        self.state, self.cues = state, cues
        self.steps: list[Step] = []
        self.last_frame = state.frames - 1
        self.gap = CLEARANCE * state.unit  # that things keep between them

    def frames(self, seconds: float) -> int:
        return max(round(seconds * self.state.project.fps), 1)

    def add(self, cue: Cue, kind: Kind, **fields: Any) -> Step:
        """A step with the cue's own times, places and numbers, except for `fields`."""
        action, start = cue.action, min(cue.start, self.last_frame - 1)
        end = min(max(cue.end, start + 1), self.last_frame)
        step = Step(cue.row, kind, cue.who.id, start, end, cue.part, cue.target, cue.offset)
        step = replace(step, amount=action.amount, repeat=action.repeat, pacing=action.ease)
        step = replace(step, **fields)
        if step.channel == "place":
            self.let_go(step.group, step.start, loose_only=True)
            step = replace(step, estimate=self._estimate(step))
        self.steps.append(step)
        return step

    def perform(self, cue: Cue, move: BehaviourKind, **fields: Any) -> None:
        start = min(max(cue.start, 0), self.last_frame - 1)
        end = max(min(cue.end, self.last_frame), start + 1)
        behaviour = Behaviour(kind=move, start=start, **{"end": end} | fields)
        self.add(cue.during(start, end), "perform", behaviour=behaviour)

    def face(self, cue: Cue, way: float) -> None:
        """Turn round at the cue's start, if it has a front and looks the other way."""
        if way * self.facing(cue.who, cue.start + _TURNING_FRAMES) < 0:
            self.turn_round(cue.aside(cue.who, offset=np.array([np.sign(way), 0])))

    def turn_round(self, cue: Cue) -> None:
        self.add(cue.during(cue.start, cue.start + _TURNING_FRAMES), "face")

    def hold(self, cue: Cue, thing: Actor, grip: Place, loose: bool = False) -> None:
        self.let_go(thing.id, cue.start)
        self.add(cue, "carry", part=grip, target=thing.whole, loose=loose)

    def let_go(self, thing: str, frame: int, loose_only: bool = False) -> None:
        for step in [*self.steps]:
            ends_later = step.kind == "carry" and step.owner == thing and step.end > frame
            if ends_later and (step.loose or not loose_only):
                index = self.steps.index(step)
                self.steps[index : index + 1] = (
                    [replace(step, end=frame)] if step.start < frame else []
                )

    def carrier(self, group: str, frame: int) -> str | None:
        carries = (s for s in self.steps if s.kind == "carry" and s.owner == group)
        return next((step.group for step in carries if step.start <= frame < step.end), None)

    def others(self, cue: Cue, who: Actor) -> list[Cue]:
        """The other rows in which `who` acts."""
        return [other for other in self.cues if other.row != cue.row and other.who is who]

    def meanwhile(self, cue: Cue, who: Actor) -> list[Cue]:
        return [c for c in self.others(cue, who) if c.start < cue.end and cue.start < c.end]

    def box(self, who: Actor, frame: int) -> Floats:
        """[2, 2]: its lowest and highest corner."""
        frame = min(frame, self.last_frame)
        return self.state.box(who.id)[frame] + self._travelled(who.id, frame)

    def centre(self, who: Actor, frame: int) -> Floats:
        return centre_of(self.box(who, frame))

    def spot(self, place: Place, frame: int) -> Floats:
        frame = min(frame, self.last_frame)
        spot = self.state.path(place)[frame]
        if place.group is None:
            return spot
        who = self.state.cast[place.group]
        if place.side is None and self.facing(who, frame) != who.facing:
            spot = np.array([2 * self.state.centre(who.id)[frame, 0] - spot[0], spot[1]])
        return spot + self._travelled(who.id, frame)

    def facing(self, who: Actor, frame: int) -> int:
        turns = [s for s in self.steps if (s.kind, s.group) == ("face", who.id) and s.start < frame]
        if not turns:
            return who.facing
        turn = max(turns, key=lambda step: step.start)
        if turn.target is None:
            return 1 if turn.offset[0] >= 0 else -1
        return self.way(who, self.state.path(turn.target)[turn.start], turn.start)

    def way(self, who: Actor, point: Floats, frame: int) -> int:
        """1 if the point is to its right, else -1."""
        return 1 if point[0] >= self.centre(who, frame)[0] else -1

    def room(self, who: Actor, frame: int, direction: tuple[int, int]) -> Floats:
        """[2]: as far as it can go that way, with all that it carries, and stay on the stage."""
        party = [
            a for a in self.state.cast.values() if a is who or self.carrier(a.id, frame) == who.id
        ]
        corners = np.concatenate([self.box(each, frame) for each in party])
        if direction[0] * self.facing(who, frame) < 0:
            corners[:, 0] = 2 * self.centre(who, frame)[0] - corners[:, 0]  # it turns round first
        edge = (self.state.view @ direction).max()
        return np.multiply(direction, max(edge - (corners @ direction).max() - self.gap, 0))

    def ahead(self, who: Actor, frame: int) -> tuple[int, int]:
        """The way that it faces, unless there is far more room behind it."""
        left, right = (abs(self.room(who, frame, (way, 0))[0]) for way in (-1, 1))
        facing = self.facing(who, frame)
        is_open = facing and (right if facing > 0 else left) > max(left, right) / 4
        return (facing if is_open else 1 if right >= left else -1), 0

    def ground(self, who: Actor) -> float:
        """The y on which it would land: the foot of the rest of the drawing, or of the stage."""
        others = [self.box(a, 0)[1, 1] for a in self.state.cast.values() if a is not who]
        lowest = max(others, default=0)
        is_above = lowest > self.box(who, 0)[1, 1] - self.gap
        return float(lowest if is_above else self.state.stage_size[1] - self.gap)

    def _travelled(self, group: str, frame: int, carried: tuple[str, ...] = ()) -> Floats:
        total = np.zeros(2)
        for step in self.steps:
            if step.owner != group or step.start >= frame:
                continue
            until = min(frame, step.end)
            if step.channel == "place" and not step.returns:
                total += step.estimate * (until - step.start) / (step.end - step.start)
            elif step.kind == "carry" and step.group not in carried:
                then, now = (
                    self._travelled(step.group, f, (*carried, group))
                    + self.state.centre(step.group)[f]
                    for f in (step.start, until)
                )
                total += now - then
        return total

    def _estimate(self, step: Step) -> Floats:
        if step.target is None:
            return step.offset
        to_target = self.spot(step.target, step.arrival) - self.spot(step.part, step.arrival)
        if step.makes_contact:
            return step.offset + to_target * ((1, 0) if step.level else 1)
        if step.kind == "over" and step.target.group and not step.offset[0]:
            pair = (self.state.cast[name] for name in (step.group, step.target.group))
            widths = sum(np.ptp(self.box(each, step.end)[:, 0]) for each in pair)
            return np.array([to_target[0] + np.sign(to_target[0]) * (widths / 2 + self.gap), 0])
        if step.kind == "follow":
            then, now = (self.spot(step.target, frame) for frame in (step.start, step.end))
            return (
                step.offset + now - then + step.amount * (then - self.spot(step.part, step.start))
            )
        return step.offset
