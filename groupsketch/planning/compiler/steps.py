"""Actions in frames and stage units, checked for sense."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import pairwise

import numpy as np

from groupsketch.core.easing import EASINGS, smoothstep
from groupsketch.core.geometry import Floats, Ints
from groupsketch.core.values import Ease
from groupsketch.planning.compiler.cast import Cast
from groupsketch.planning.compiler.places import SIDES, Place
from groupsketch.planning.merge.membership import reject
from groupsketch.planning.merge.script import Script, label_of
from llm_priors.schema import CYCLE_VERBS, Action

FLIGHTS = ("jump", "throw", "fall", "over", "bounce_off", "rebound")
_THERE_AND_BACK = ("move", "reach", "turn", "scale", "stretch", "widen", "fade")
_AIMED = ("move", "through", "jump", "throw", "fall", "bounce_off", "reach")
_NEED_A_TARGET = ("over", "bounce_off", "follow", "orbit", "aim", "face")
_NEED_AN_OBJECT = ("over", "follow")
_INSTANT = ("face", "release")
_TURNING_FRAMES = 3  # odd, so that no frame shows the drawing edge-on
_MAX_MOVES = 1000  # bounds the compiler's work, and the keys that the user is left with
_AMOUNTS = {
    **dict.fromkeys(CYCLE_VERBS, (0, 4)),
    **dict.fromkeys(("jump", "throw", "over", "bounce_off"), (0, 100)),
    **dict.fromkeys(("stretch", "widen"), (-20, 20)),
    **dict.fromkeys(("fade", "follow"), (0, 1)),
    "move": (-100, 100),
    "scale": (0, 20),
    "swing": (-180, 180),
}


@dataclass(frozen=True, eq=False)
class Step:
    action: Action
    verb: str  # the action's, or "rebound" for the second half of a bounce
    group: str
    start: int
    end: int
    part: Place
    target: Place | None
    offset: Floats  # [2]

    @property
    def label(self) -> str:
        return label_of(self.action)

    @property
    def returns(self) -> bool:
        return self.verb in _THERE_AND_BACK and self.action.repeat > 0 and self.end > self.start + 1

    @property
    def makes_contact(self) -> bool:
        return self.verb in _AIMED and self.target is not None

    @cached_property
    def knots(self) -> Ints:
        """The frames at which it sets off, turns round or lands, and ends."""
        span, times = self.end - self.start, self.action.repeat
        legs = 1
        if self.returns:
            legs = 2 * min(times, max(span // 4, 1))
        elif self.verb in ("jump", "throw"):
            legs = max(min(times, span // 4), 1)
        elif self.verb == "swing":
            legs = max(min(2 * (times or 2) + 1, span // 2), 1)
        return np.linspace(self.start, self.end, legs + 1).round().astype(int)

    @property
    def arrival(self) -> int:
        return int(self.knots[1]) if self.returns else self.end

    def ease(self, natural: Ease = "in-out") -> Ease:
        return natural if self.action.ease == "auto" else self.action.ease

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


def steps_of(script: Script, frames: int) -> list[Step]:
    steps = [_step(script.cast, action, frames) for action in script.written]
    reject(_problems(steps))
    return sorted((half for step in steps for half in _halves(step)), key=lambda step: step.start)


def _step(cast: Cast, action: Action, frames: int) -> Step:
    group, last = cast.id_of(action.who), frames - 1
    start = min(round(action.start * last), last - 1)
    end = max(round(action.end * last), start + 1)
    if action.do in _INSTANT:
        end = min(start + _TURNING_FRAMES, last)
    offset = np.array([action.dx, action.dy]) * cast.briefing.unit
    part = cast.whole(group) if action.do in CYCLE_VERBS else cast.part(group, action.part)[0]
    target = None
    if action.do in ("face", "leave") and action.target in SIDES:
        offset = np.array(SIDES[action.target], dtype=float)
    elif action.target:
        target = cast.place(action.target)[0]
        if target.group == group and action.do != "reach":
            # It cannot catch up with itself, so the place where it was drawn is meant.
            target = replace(target, group=None)
    return Step(action, action.do, group, start, end, part, target, offset)


def _halves(step: Step) -> list[Step]:
    if step.verb != "bounce_off" or step.end - step.start < 2:
        return [step]
    hit = (step.start + step.end) // 2
    return [replace(step, end=hit, offset=np.zeros(2)), replace(step, verb="rebound", start=hit)]


def _problems(steps: list[Step]) -> Iterator[str]:
    if sum(len(step.knots) - 1 for step in steps) > _MAX_MOVES:
        yield f"With its repeats the plan has more than {_MAX_MOVES} moves. Use cycles instead."
    for step in steps:
        action, aimless = step.action, step.target is None and not step.offset.any()
        if action.end <= action.start and step.verb not in _INSTANT:
            yield f"{step.label} must end after it starts."
        low, high = _AMOUNTS.get(step.verb, (-np.inf, np.inf))
        if not low <= action.amount <= high:
            yield f"{step.label} needs an amount from {low} to {high}."
        if step.verb in _NEED_A_TARGET and not action.target:
            yield f"{step.label} needs a target."
        elif step.verb in _NEED_AN_OBJECT and not (step.target and step.target.group):
            yield f"{step.label} needs another object as its target."
        if step.verb == "leave" and aimless:
            yield f"{step.label} needs a direction in dx and dy."
    reaches = sorted(
        (s for s in steps if s.verb == "reach"), key=lambda s: (s.group, s.action.part)
    )
    for first, second in pairwise(reaches):
        same_limb = (first.group, first.action.part) == (second.group, second.action.part)
        if same_limb and second.action.start < first.action.end:
            yield f"{second.label} starts before the last reach of that limb has ended."
