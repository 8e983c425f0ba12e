"""The verbs that take the doer somewhere, with the gait and the turn that go with that."""

from dataclasses import replace

import numpy as np

from groupsketch.core.curves.geometry import Floats
from groupsketch.core.document.behaviour import JUMP_LANDING, JUMP_TAKE_OFF, MOVES, BehaviourKind
from groupsketch.core.document.verbs import VERBS
from groupsketch.planning.compiler.cast import Actor
from groupsketch.planning.compiler.places import Place
from groupsketch.planning.compiler.steps import Kind, Step
from groupsketch.planning.staging.acting import perform
from groupsketch.planning.staging.blocking import Blocking, Cue

# As shares of the doer's size:
_A_TRIP = 0.25  # less than this is a shuffle or a recoil, with no gait and no turn
_SAME_GROUND = 0.6  # a thing whose foot is no higher than this above the doer's stands with it
_RUN_UP = 0.35  # the gap from which it leaps an obstacle
SMALL = 0.6  # a thing below this share of another's size can be held by it, or go into it
_STEEPEST = 0.3  # rise over distance, of ground that is drawn in perspective
_RUNNING_PACE = 0.85  # sizes a second
_RUN_UP_SHARE = 0.4  # of the row
_DODGE_SHARE = 0.4  # of a chase, in which a cornered quarry leaps its chaser
_CORNERED = 12  # grid units of room
_AIRBORNE_GAITS = ("fly", "swim", "climb")


def go(cue: Cue, blocking: Blocking) -> None:
    """ "move", and every gait."""
    gait = VERBS[cue.action.do].move
    if gait is None:
        travel(cue if cue.has_goal else heading_ahead(cue, blocking), blocking)
        return
    if cue.has_goal:
        trip = replace(cue, action=cue.action.changed(amount=0, repeat=0))
        travel(replace(trip, part=cue.who.whole) if cue.part.limb else trip, blocking, gait)
    perform(replace(cue, other=None), blocking)


def travel(cue: Cue, blocking: Blocking, gait: BehaviourKind | None = None) -> Step:
    """Go to the cue's goal. With no `gait`, one that suits the body is performed on the way."""
    who = cue.who
    flies = gait in _AIRBORNE_GAITS or (gait is None and who.plan in ("bird", "fish"))
    other, target = cue.other, cue.target
    if other and target and cue.part.is_whole and not cue.offset.any():
        goes_in = not (gait or who.is_creature) and who.size < SMALL * other.size
        side = target.side if gait else None
        if side and side[1]:
            cue = replace(cue, part=who.side(0, -side[1]))
        elif side or (target.is_whole and not goes_in):
            return approach(cue, blocking, other, -side[0] if side else 0, gait, flies)
    is_free = not any(map(travels, blocking.meanwhile(cue, who))) and not cue.action.repeat
    if cue.direction and cue.direction[0] and not cue.offset.any() and is_free:
        # As a place to get to, it holds even if the estimates of earlier steps were off.
        goal = blocking.centre(who, cue.start) + with_offset(cue, blocking).offset
        step = blocking.add(cue, "move", part=who.whole, target=Place.point(None, goal), level=True)
    else:
        step = blocking.add(with_offset(cue, blocking), "move")
    carry_along(cue, blocking, step, gait)
    return step


def approach(
    cue: Cue,
    blocking: Blocking,
    other: Actor,
    way: int = 0,
    gait: BehaviourKind | None = None,
    flies: bool = False,
) -> Step:
    """Go and stop beside `other`, looking at it. With a `way`, that is how it then looks."""
    who = cue.who
    way = way or blocking.way(who, blocking.centre(other, cue.end), cue.start)
    own, theirs = blocking.box(who, cue.start), blocking.box(other, cue.end)
    rise = (theirs - own)[:, 1].mean() if flies else footing(cue, blocking, other)
    beside = replace(cue, part=who.side(way), target=other.side(-way))
    gap = float(way * (theirs[:, 0] - own[::-1, 0])[0 if way > 0 else 1])
    if -_A_TRIP * who.size < gap < blocking.gap or blocking.carrier(other.id, cue.start) == who.id:
        beside = replace(beside, target=None)  # it is there already, and would only back away
    across = -way * blocking.gap / 2 if beside.target else 0
    step = blocking.add(beside, "move", offset=np.array([across, rise]), level=True)
    carry_along(cue, blocking, step, gait)
    is_passing = step.estimate[0] * way < -_A_TRIP * who.size
    blocking.face(cue.during(cue.end, cue.end) if is_passing else cue, way)
    return step


def footing(cue: Cue, blocking: Blocking, other: Actor) -> float:
    """How far down a walker goes to stand by `other`: not at all, if that is up in the air."""
    (_, top), (_, foot) = blocking.box(cue.who, cue.start)
    (_, their_top), (_, their_foot) = blocking.box(other, cue.end)
    if their_foot >= foot:
        # What reaches from above its feet to below them, like a road, is not a place further down.
        return float(their_foot - foot) if their_top > top else 0
    is_standing = other.is_creature or their_foot - their_top > SMALL * (foot - top)
    limit = _SAME_GROUND * (foot - top) * (1 if is_standing else 0.5)
    distance = abs(blocking.centre(other, cue.end) - blocking.centre(cue.who, cue.start))[0]
    is_walkable = foot - their_foot < min(limit, _STEEPEST * distance)
    is_chased = cue.action.do == "chase" and other.plan in ("biped", "quadruped")
    return float(their_foot - foot) if is_walkable or is_chased else 0


def carry_along(
    cue: Cue, blocking: Blocking, step: Step, gait: BehaviourKind | None = None
) -> None:
    """Turn to face a trip, and perform a gait on it unless another row says how the body moves."""
    who, shift = cue.who, step.estimate
    if step.returns or np.linalg.norm(shift) < _A_TRIP * who.size * (0.2 if gait else 1):
        return
    rows = blocking.meanwhile(cue, who)
    if abs(shift[0]) > _A_TRIP * abs(shift[1]) and all(row.action.do != "face" for row in rows):
        blocking.face(cue, shift[0])
    is_told = any(VERBS[row.action.do].family == "Go" and VERBS[row.action.do].move for row in rows)
    if gait is None and not is_told and not blocking.carrier(who.id, cue.start):
        seconds = (step.end - step.start) / blocking.state.project.fps
        if natural := _natural_gait(who, shift / seconds):
            blocking.perform(cue, natural)


def _natural_gait(who: Actor, velocity: Floats) -> BehaviourKind | None:
    is_level = abs(velocity[0]) > abs(velocity[1])
    if who.plan == "fish":
        return "swim"
    if who.plan == "bird" and (not who.limbs_of("leg") or abs(velocity[1]) > abs(velocity[0]) / 5):
        return "fly"
    if who.plan == "none" or not is_level:
        return None
    return "run" if np.linalg.norm(velocity) > _RUNNING_PACE * who.size else "walk"


def with_offset(cue: Cue, blocking: Blocking) -> Cue:
    """A direction means as far as the stage allows, or as far as the doer's gait takes it."""
    if cue.direction is None or cue.offset.any():
        return cue
    offset = blocking.room(cue.who, cue.start, cue.direction)
    if move := VERBS[cue.action.do].move:
        seconds = (cue.end - cue.start) / blocking.state.project.fps
        most = 2 * MOVES[move].pace * cue.who.size * seconds or np.inf
        offset = offset.clip(-most, most)
    return replace(cue, offset=offset, direction=None)


def heading_ahead(cue: Cue, blocking: Blocking) -> Cue:
    return replace(cue, direction=blocking.ahead(cue.who, cue.start))


def jump(cue: Cue, blocking: Blocking) -> None:
    is_onto = cue.target and (cue.target.is_whole or cue.target.side == (0, -1))
    if cue.other and is_onto and cue.part.is_whole and cue.who.is_creature:
        cue = replace(cue, part=cue.who.side(0, 1), target=cue.other.side(0, -1))
    leap(with_offset(cue, blocking), blocking, "hop")


def over(cue: Cue, blocking: Blocking) -> None:
    assert cue.other
    who, way = cue.who, blocking.way(cue.who, blocking.centre(cue.other, cue.start), cue.start)
    own, theirs = blocking.box(who, cue.start)[:, 0], blocking.box(cue.other, cue.start)[:, 0]
    run_up = (way * theirs).min() - (way * own).max() - _RUN_UP * who.size
    is_alone = not any(map(travels, blocking.meanwhile(cue, cue.other)))
    if (
        run_up > _RUN_UP * who.size
        and is_alone
        and not cue.offset[0]
        and not _runs_up(cue, blocking)
    ):
        take_off = cue.at(_RUN_UP_SHARE)
        trip = cue.aside(who, offset=np.array([way * run_up, 0])).during(cue.start, take_off)
        travel(trip, blocking)
        cue = cue.during(take_off, cue.end)
    leap(cue, blocking, "over")


def leap(cue: Cue, blocking: Blocking, kind: Kind) -> None:
    """A creature crouches before each hop and lands after it, unless it is running at the time."""
    who, before = cue.who, _runs_up(cue, blocking)
    after = any(travels(row) and row.start == cue.end for row in blocking.others(cue, who))
    is_busy = any(row.action.do in ("stretch", "reach") for row in blocking.meanwhile(cue, who))
    is_aimed_thing = cue.target or before or after or who.role.body == "bouncy"
    if is_busy or (not who.is_creature and is_aimed_thing):
        step = blocking.add(cue, kind)
        if who.is_creature or not (before or after):
            blocking.face(cue, step.estimate[0] if _is_far(step, who) else 0)
        return
    hops = max(min(cue.action.repeat, (cue.end - cue.start) // blocking.frames(0.3)), 1)
    whole = replace(cue, action=cue.action.changed(repeat=0))
    shift = blocking.add(whole, kind).estimate
    blocking.steps.pop()
    blocking.face(cue, shift[0] if abs(shift[0]) > _A_TRIP * who.size else 0)
    for index in range(hops):
        is_first, is_last = index == 0, index == hops - 1
        hop = whole.during(cue.at(index / hops), cue.at((index + 1) / hops))
        if not (is_last and cue.target):
            hop = replace(hop, target=None, offset=shift / hops)
        take_off = hop.start if is_first and before else hop.at(JUMP_TAKE_OFF)
        landing = hop.end if is_last and after else hop.at(JUMP_LANDING)
        blocking.add(hop.during(take_off, landing), kind if is_last else "hop")
        blocking.perform(hop, "jump")


def _is_far(step: Step, who: Actor) -> bool:
    return bool(abs(step.estimate[0]) > _A_TRIP * who.size)


def _runs_up(cue: Cue, blocking: Blocking) -> bool:
    return any(
        step.group == cue.who.id and step.channel == "place" and step.end == cue.start
        for step in blocking.steps
    )


def travels(cue: Cue) -> bool:
    verb = VERBS[cue.action.do]
    is_on_the_spot = verb.move and not cue.has_goal
    return (verb.family == "Go" and not is_on_the_spot) or cue.action.do in (
        "chase",
        "flee",
        "follow",
    )


def arc(cue: Cue, blocking: Blocking) -> None:
    blocking.add(with_offset(cue, blocking), "arc")


def fall(cue: Cue, blocking: Blocking) -> None:
    if not cue.has_goal:
        drop = blocking.ground(cue.who) - blocking.box(cue.who, cue.start)[1, 1]
        cue = replace(cue, offset=np.array([0, max(drop, 0)]))
    blocking.add(with_offset(cue, blocking), "fall")


def through(cue: Cue, blocking: Blocking) -> None:
    cue = cue if cue.has_goal else heading_ahead(cue, blocking)
    carry_along(cue, blocking, blocking.add(with_offset(cue, blocking), "through"))


def bounce_off(cue: Cue, blocking: Blocking) -> None:
    hit = cue.at(0.5)
    if cue.start < hit < cue.end:
        blocking.add(cue.during(cue.start, hit), "bounce_off", offset=np.zeros(2))
        blocking.add(cue.during(hit, cue.end), "rebound")
    else:
        blocking.add(cue, "bounce_off")


def orbit(cue: Cue, blocking: Blocking) -> None:
    blocking.add(cue, "orbit")
    if cue.who.plan in ("bird", "fish") and not blocking.meanwhile(cue, cue.who):
        blocking.perform(cue, "fly" if cue.who.plan == "bird" else "swim")


def leave(cue: Cue, blocking: Blocking) -> None:
    who, heading = cue.who, cue.offset
    if not heading.any() and cue.target:
        heading = blocking.spot(cue.target, cue.start) - blocking.centre(who, cue.start)
    elif not heading.any():
        facing = blocking.facing(who, cue.start)
        heading = np.array(
            cue.direction or ((facing, 0) if facing else blocking.ahead(who, cue.start))
        )
    far = heading / (np.linalg.norm(heading) or 1) * blocking.state.stage_size.max() / 2
    carry_along(cue, blocking, blocking.add(cue, "leave", target=None, offset=far))


def follow(cue: Cue, blocking: Blocking) -> None:
    assert cue.other
    if not any(map(travels, blocking.others(cue, cue.other))) and not cue.other.group.keys:
        away = blocking.way(cue.who, blocking.centre(cue.other, cue.start), cue.start)
        travel(cue.aside(cue.other, direction=(away, 0)), blocking)
    carry_along(cue, blocking, blocking.add(cue, "follow"))


def flee(cue: Cue, blocking: Blocking) -> None:
    assert cue.other
    away = -blocking.way(cue.who, blocking.centre(cue.other, cue.start), cue.start)
    _hurry(replace(cue, other=None, target=None, direction=(away, 0)), blocking)


def chase(cue: Cue, blocking: Blocking) -> None:
    assert cue.other
    quarry, start = cue.other, cue.start
    if not any(map(travels, blocking.meanwhile(cue, quarry))):
        away = blocking.way(cue.who, blocking.centre(quarry, start), start)
        room = abs(blocking.room(quarry, start, (away, 0))[0])
        behind = abs(blocking.room(cue.who, start, (-away, 0))[0])
        width = np.ptp(blocking.box(quarry, start)[:, 0])
        if room < _CORNERED * blocking.state.unit and behind > width + room:
            start, away = cue.at(_DODGE_SHARE), -away
            dodge = cue.aside(quarry, other=cue.who, target=cue.who.whole)
            blocking.face(dodge, away)
            blocking.add(dodge.during(cue.start, start), "over")
        elif room < _CORNERED * blocking.state.unit:
            leave(cue.aside(quarry, direction=(away, 0)), blocking)
            _hurry(cue.aside(cue.who, direction=(away, 0)), blocking)
            return
        escape = cue.aside(quarry, direction=(away, 0)).during(start, cue.end)
        _hurry(escape, blocking)
        drop = (blocking.box(cue.who, start) - blocking.box(quarry, start))[1, 1]
        is_on_foot = cue.who.plan in ("biped", "quadruped")
        if is_on_foot and not quarry.is_creature and quarry.size < min(drop, SMALL * cue.who.size):
            # A ball in the air comes down to where it can be chased.
            blocking.add(escape, "fall", offset=np.array([0, drop]), pacing="bounce")
    _hurry(replace(cue, target=quarry.whole).during(start, cue.end), blocking)


def _hurry(cue: Cue, blocking: Blocking) -> None:
    gaits: dict[str, BehaviourKind] = {"bird": "fly", "fish": "swim"}
    gait = gaits.get(cue.who.plan, "run") if cue.who.is_creature else None
    if cue.other:
        approach(cue, blocking, cue.other, gait=gait, flies=gait in _AIRBORNE_GAITS)
    else:
        travel(cue, blocking, gait)
    if gait:
        blocking.perform(cue, gait)
