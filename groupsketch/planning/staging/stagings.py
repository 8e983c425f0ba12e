"""Which function acts out each verb, and the pass that calls them in the story's order."""

from collections.abc import Callable, Sequence
from dataclasses import replace

import numpy as np

from groupsketch.core.document.story import SIDES, Action, read_spot
from groupsketch.core.document.verbs import VERBS
from groupsketch.planning.compiler.cast import StagingError
from groupsketch.planning.compiler.checks import Problem
from groupsketch.planning.compiler.places import Place
from groupsketch.planning.compiler.state import SolverState
from groupsketch.planning.compiler.steps import Step
from groupsketch.planning.staging import acting, going, handling, presenting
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
PRESENTINGS: dict[str, presenting.Presenting] = {
    "draw": presenting.entering("draw"),
    "appear": presenting.entering("cut"),
    "fade_in": presenting.entering("fade"),
    "pop": presenting.entering("pop"),
    "slide_in": presenting.entering("slide"),
    "vanish": presenting.exiting("fade"),
    "pop_out": presenting.exiting("pop"),
    "slide_out": presenting.exiting("slide"),
    "track": presenting.track,
    "zoom_in": presenting.zoom_in,
    "zoom_out": presenting.zoom_out,
    "pan": presenting.pan,
}
# These take no time, and so may end when they start.
_INSTANT = ("face", "release", "appear")
# These look at where their target goes, so its rows are staged first.
_RESPONSES = ("follow", "chase", "catch", "over", "ride")


def stage_actions(
    actions: Sequence[Action], state: SolverState
) -> tuple[list[Step], list[Problem]]:
    """An action that cannot be acted out gives a problem and no steps."""
    cues, problems = [], []
    for row, action in enumerate(actions):
        if action.groups.issubset(state.cast) and not VERBS[action.do].is_showing:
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


def present_actions(
    actions: Sequence[Action], state: SolverState
) -> tuple[presenting.Showing, list[Problem]]:
    showing, problems = presenting.Showing(state), []
    # What the camera follows comes first, since its other moves count from that.
    for row, action in sorted(enumerate(actions), key=lambda e: (e[1].do != "track", e[1].start)):
        if action.groups.issubset(state.cast) and VERBS[action.do].is_showing:
            try:
                _check(action)
                PRESENTINGS[action.do](action, showing)
            except StagingError as error:
                problems.append(Problem(row, str(error)))
    return showing, problems


def _check(action: Action) -> None:
    verb = VERBS[action.do]
    if action.end <= action.start and action.do not in _INSTANT:
        raise StagingError("must end after it starts.")
    if not verb.amounts[0] <= action.amount <= verb.amounts[1]:
        raise StagingError(f"needs an amount from {verb.amounts[0]:g} to {verb.amounts[1]:g}.")
    if not action.who and verb.family not in ("Come", "Camera"):
        raise StagingError("needs an object to do it.")
    if verb.item == "object" and not action.item:
        raise StagingError("needs another object to act on.")
    if verb.item != "none" and action.item and action.item in (action.who, action.target):
        raise StagingError("names the same thing twice.")
    if verb.target == "object" and action.target in ("", action.who):
        raise StagingError("needs another object as its target.")
    is_direction = action.at in SIDES and action.do not in ("face", "pan")
    if verb.target == "place" and not action.target and (not action.at or is_direction):
        raise StagingError("needs a target.")


def _turn(cue: Cue, cues: list[Cue]) -> tuple[int, int]:
    if cue.action.do in ("follow", "chase", "catch") and cue.other:
        leads = [c.start for c in cues if cue.other in (c.who, c.item) and c.start < cue.end]
        return max([cue.start, *leads]), 1
    return cue.start, {"carry": -1, "face": -1}.get(cue.action.do, cue.action.do in _RESPONSES)


def _cue(row: int, action: Action, state: SolverState) -> Cue:
    _check(action)
    verb, who = VERBS[action.do], state.cast[action.who]
    start, end = state.frames_between(action.start, action.end)
    # A move may name several limbs.
    first_part = action.part if read_spot(action.part) else action.part.split(",")[0].strip()
    offset = np.array([action.dx, action.dy]) * state.unit
    cue = Cue(row, action, who, start, end, who.part(first_part), offset)
    if verb.item != "none" and action.item:
        cue = replace(cue, item=state.cast[action.item])
    return cue if verb.target == "none" else _aimed(cue, state)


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
