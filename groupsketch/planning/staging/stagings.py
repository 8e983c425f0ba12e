"""Which function acts out each verb, and the pass that calls them in the story's order."""

from collections.abc import Callable, Sequence
from dataclasses import replace

import numpy as np

from groupsketch.core.story import SIDES, Action, read_spot
from groupsketch.core.verbs import VERBS
from groupsketch.planning.compiler.cast import StagingError
from groupsketch.planning.compiler.checks import Problem
from groupsketch.planning.compiler.places import Place
from groupsketch.planning.compiler.state import SolverState
from groupsketch.planning.compiler.steps import Step
from groupsketch.planning.staging import acting, going, handling
from groupsketch.planning.staging.blocking import Blocking, Cue

Staging = Callable[[Cue, Blocking], None]

STAGINGS: dict[str, Staging] = {
    **{name: acting.perform for name, verb in VERBS.items() if verb.move},
    **dict.fromkeys(
        ("move", "walk", "run", "gallop", "fly", "swim", "climb", "roll", "bounce"), going.go
    ),
    "jump": going.jump,
    "over": going.over,
    "arc": going.arc,
    "fall": going.fall,
    "through": going.through,
    "bounce_off": going.bounce_off,
    "orbit": going.orbit,
    "leave": going.leave,
    "chase": going.chase,
    "flee": going.flee,
    "follow": going.follow,
    "throw": handling.throw,
    "kick": handling.strike,
    "punch": handling.strike,
    "push": handling.shove,
    "pull": handling.shove,
    "give": handling.give,
    "catch": handling.catch,
    "eat": handling.eat,
    "carry": handling.carry,
    "ride": handling.ride,
    "release": handling.release,
    **dict.fromkeys(("swing", "turn", "scale", "fade", "aim", "stretch", "widen"), acting.pose),
    "face": acting.face,
    "reach": acting.reach,
}
# These take no time, and so may end when they start.
_INSTANT = ("face", "release")
# These look at where their target goes, so its rows are staged first.
_RESPONSES = ("follow", "chase", "catch", "over", "ride")


def stage_actions(
    actions: Sequence[Action], state: SolverState
) -> tuple[list[Step], list[Problem]]:
    """An action that cannot be acted out gives a problem and no steps."""
    cues, problems = [], []
    for row, action in enumerate(actions):
        if action.groups.issubset(state.cast):
            try:
                cues.append(_cue(row, action, state))
            except StagingError as error:
                problems.append(Problem(row, str(error)))
    blocking = Blocking(state, cues)
    handling.hold_what_is_drawn_held(blocking)
    for cue in sorted(cues, key=lambda cue: _turn(cue, cues)):
        before = [*blocking.steps]
        try:
            STAGINGS[cue.action.do](cue, blocking)
            _refuse_circles(blocking)
        except StagingError as error:
            blocking.steps = before
            problems.append(Problem(cue.row or 0, str(error)))
    return sorted(blocking.steps, key=lambda step: step.start), problems


def _turn(cue: Cue, cues: list[Cue]) -> tuple[int, int]:
    if cue.action.do in ("follow", "chase", "catch") and cue.other:
        leads = [c.start for c in cues if cue.other in (c.who, c.item) and c.start < cue.end]
        return max([cue.start, *leads]), 1
    return cue.start, {"carry": -1, "face": -1}.get(cue.action.do, cue.action.do in _RESPONSES)


def _cue(row: int, action: Action, state: SolverState) -> Cue:
    verb, who, last = VERBS[action.do], state.cast[action.who], state.frames - 1
    if action.end <= action.start and action.do not in _INSTANT:
        raise StagingError("must end after it starts.")
    if not verb.amounts[0] <= action.amount <= verb.amounts[1]:
        raise StagingError(f"needs an amount from {verb.amounts[0]:g} to {verb.amounts[1]:g}.")
    start = min(round(action.start * state.project.fps), last - 1)
    end = max(min(round(action.end * state.project.fps), last), start + 1)
    # A move may name several limbs.
    first_part = action.part if read_spot(action.part) else action.part.split(",")[0].strip()
    offset = np.array([action.dx, action.dy]) * state.unit
    cue = Cue(row, action, who, start, end, who.part(first_part), offset)
    if verb.item != "none" and action.item:
        cue = replace(cue, item=state.cast[action.item])
    if verb.target != "none":
        cue = _aimed(cue, state)
    if cue.item is who or (cue.item and cue.item is cue.other):
        raise StagingError("names the same thing twice.")
    if verb.item == "object" and not cue.item:
        raise StagingError("needs another object to act on.")
    if verb.target == "object" and not cue.other:
        raise StagingError("needs another object as its target.")
    if verb.target == "place" and not (cue.target or (cue.direction and action.do == "face")):
        raise StagingError("needs a target.")
    return cue


def _aimed(cue: Cue, state: SolverState) -> Cue:
    action = cue.action
    if action.target:
        other = state.cast[action.target]
        target = other.part(action.at)
        if other is not cue.who:
            return replace(cue, other=other, target=target)
        # It cannot catch up with itself, so the place where it was drawn is meant.
        keeps_up = action.do == "reach" or cue.item
        return replace(cue, target=target if keeps_up else replace(target, group=None, limb=None))
    if spot := read_spot(action.at):
        return replace(cue, target=Place.point(None, np.multiply(spot, state.unit)))
    if action.at and action.at not in SIDES:
        raise StagingError(f"is aimed at {action.at!r}, which is not a place.")
    return replace(cue, direction=SIDES.get(action.at))


def _refuse_circles(blocking: Blocking) -> None:
    """A project cannot have two groups that ride on each other, even at different times."""
    rides = {(step.owner, step.group) for step in blocking.steps if step.kind == "carry"}
    rides |= {(g.id, p.group) for g in blocking.state.project.groups for p in g.parents if p.group}
    while rides:
        riders = {rider for rider, _ in rides}
        rest = {(rider, carrier) for rider, carrier in rides if carrier in riders}
        if rest == rides:
            raise StagingError("would make two things ride on each other.")
        rides = rest
