"""The verbs in which one thing moves another."""

from typing import Any

import numpy as np

from groupsketch.core.curves.geometry import Floats
from groupsketch.planning.compiler.places import ink_of
from groupsketch.planning.sentence.casting.figures import Figure
from groupsketch.planning.sentence.casting.nouns import usual_word
from groupsketch.planning.sentence.staging import encounters, leaps, travel
from groupsketch.planning.sentence.staging.poses import perform, pose_of_limb
from groupsketch.planning.sentence.staging.script import (
    DOWN,
    MARGIN,
    UP,
    Beat,
    gap_between,
    side_of,
)

_AIMS = ("to", "into", "toward", "through", "onto", "over", "on", "within")
_TOSS = 22.0  # grid units
_POUR_DEGREES = 40
_RECOIL = 3.0  # grid units


def aim_of(beat: Beat) -> dict[str, Any]:
    """The fields of a row that say where the clause sends its object."""
    place = beat.place(*_AIMS)
    if place and place.figure and place.figure is not beat.thing:
        if place.link != "over":
            return {
                "target": _opening(beat, place.figure),
                "at": place.side or "top" * (place.link == "onto"),
            }
        start, theirs = (beat.thing or beat.who).box, beat.box_of(place.figure)
        beyond = 2 * (theirs - start)[:, 0].mean()
        return {"by": np.array([beyond, 0]), "amount": max(start[1, 1] - theirs[0, 1], 0) + 6}
    way = travel.heading(beat)
    return {} if way is None else {"at": side_of(way * (1, 0) if way[0] else way)}


def _opening(beat: Beat, target: Figure) -> Figure:
    """A hoop that is drawn in parts is entered at its rim, and not at the middle of its post."""
    parts = (f for f in beat.script.figures if gap_between(f.box, target.box) < MARGIN)
    rims = [part for part in parts if usual_word(part.noun) == usual_word(target.noun) == "hoop"]
    return min(rims, key=lambda figure: figure.size, default=target)


def _missile(beat: Beat) -> Figure | None:
    """The clause's object, or else the ball or whatever small thing is at hand."""
    if beat.thing:
        return beat.thing
    near = beat.nearest("ball") or beat.nearest("prop", "", "sky")
    return near if near and near.size < beat.who.size / 2 else None


def fly_off(beat: Beat) -> None:
    """A thing that is thrown by nobody."""
    aim = aim_of(beat) or {"at": side_of(beat.ahead())}
    beat.meanwhile("turn", 1.4, amount=360, ease="linear")
    beat.act("arc", 1.4, **aim)


def throw(beat: Beat) -> None:
    thing = _missile(beat) if beat.who.is_alive or beat.thing else None
    if beat.clause.verb == "pass" and (not thing or thing.size > beat.who.size / 2):
        travel.by_way_of(beat, "past")
    elif thing is None and beat.who.is_alive:
        beat.act("punch", 1.2)
    elif thing is None:
        fly_off(beat)
    else:
        aim = aim_of(beat)
        partner = beat.nearest(beat.who.kind) if beat.says("to_and_fro") else None
        if not aim and (partner := next(iter(beat.fellows), partner)):
            rally(beat, thing, partner)
            return
        if aim == {"at": "top"}:
            flight = beat.of(thing)
            flight.make_room(UP)
            room = min(flight.room(UP), beat.room(UP))
            height = np.clip(room, _TOSS / 2, _TOSS * beat.clause.size * 1.5)
            aim = {"target": beat.who, "amount": height}
        elif beat.clause.size > 1:
            aim.setdefault("amount", _TOSS * beat.clause.size)
        beat.act("throw", 2.4, item=thing, **aim)


def rally(beat: Beat, ball: Figure, partner: Figure) -> None:
    """There and back between two. It is played once, by the one who is nearer to the ball."""
    gaps = [gap_between(each.box, ball.box) for each in (beat.who, partner)]
    if partner in beat.fellows and (gaps[0], beat.who.id) > (gaps[1], partner.id):
        return
    for turn in range(min(beat.clause.times or 2, 6)):
        thrower, catcher = (beat.who, partner)[:: -1 if turn % 2 else 1]
        beat.act("throw", 1.8, who=thrower, item=ball, target=catcher)


def strike(beat: Beat, do: str) -> None:
    thing, who = beat.thing, beat.who
    goal = beat.figure_at("toward", "on")
    if thing is None and goal and (goal.kind == "ball" or not beat.nearest("ball")):
        thing, beat.places = goal, []
    elif thing is None or (thing.is_scenery and beat.clause.verb == "score"):
        thing, beat.thing = beat.nearest("ball") if who.kind != "ball" else None, None
        hoop = beat.nearest("fixture")
        if thing and hoop and beat.clause.verb == "score":
            beat.act(do, 2.6, item=thing, target=hoop)
            return
    if who.kind and not who.is_alive:
        encounters.crash(beat) if thing or goal else fly_off(beat)
    elif thing and thing.kind == "ball" and beat.fellows:
        rally(beat, thing, beat.fellows[0])
    elif thing is None or thing in beat.fellows:
        for _ in range(min(beat.clause.times or 2, 6)):
            beat.act(do, 1.0)
    else:
        beat.thing = thing
        aim = aim_of(beat)
        blows = 1 if aim or thing.size < who.size / 2 else min(beat.clause.times or 2, 6)
        for _ in range(blows):
            beat.act(do, 2.4 if blows == 1 else 1.4, item=thing, **aim)


def shoot(beat: Beat) -> None:
    who, thing = beat.who, beat.thing
    if who.kind in ("ball", "sky") and not thing:  # "the shell bursts from the cannon"
        gun = beat.figure_at("source")
        _fire(beat.of(gun), who, None) if gun else fly_off(beat)
        beat.time = beat.script.end
        return
    target = beat.figure_at(*_AIMS)
    if thing and (thing.is_scenery or thing.size > who.size / 2):
        beat.thing, target = None, thing
    missile = _missile(beat)
    if missile and missile.kind == "ball" and who.is_alive:
        beat.act("throw", 2.4, item=missile, target=target or beat.nearest("fixture"))
    else:
        _fire(beat, missile, target)


def _fire(beat: Beat, missile: Figure | None, target: Figure | None) -> None:
    mark = missile or target
    way = beat.way_to(mark) if mark else beat.ahead()
    beat.time += 0.4
    beat.meanwhile("move", 0.6, by=-way * _RECOIL, repeat=1, ease="out")
    beat.meanwhile("turn", 0.6, amount=-way[0] * 7, repeat=1, ease="out")
    if missile and target:
        beat.act("arc", 1.0, who=missile, target=target, amount=3)
    elif missile:
        flight = beat.of(missile)
        beat.act("arc", 1.6, who=missile, by=way * flight.room(way) + DOWN * beat.who.extent[1])
    else:
        beat.time += 0.3
    if target:
        beat.act("swing", 1.2, who=target, amount=-way[0] * 14)


def catch(beat: Beat) -> None:
    thing = beat.thing or (beat.nearest("ball") if beat.clause.sense == "catch" else None)
    last = next((row for row in beat.script.rows[::-1] if thing and row.item == thing.id), None)
    if last and (last.do, last.target) == ("throw", beat.who.id):
        return  # a throw to the doer has its catch
    if other := beat.figure_at("to", "beside", "toward"):  # "catches up to"
        beat.act("chase" if other.is_alive else "catch", target=other)
    elif thing and thing.is_alive and thing.size > beat.who.size / 2:
        beat.act("chase", target=thing) if beat.clause.sense == "catch" else travel.meet(beat)
    elif thing and not thing.is_scenery:
        beat.act("catch", 2.0, target=thing)
    elif not beat.clause.is_aside:
        pose_of_limb(beat, beat.limb or "arm", beat.ahead())


def carry(beat: Beat) -> None:
    thing, beat.thing = beat.thing, None
    if thing is None:
        travel.go(beat)
        return
    if gap_between(beat.box, beat.box_of(thing)) > beat.who.size / 4:
        beat.act("catch", target=thing)
    start = beat.time
    travel.go(beat)
    beat.meanwhile("carry", target=thing, start=round(start, 2), end=beat.time)


def give(beat: Beat) -> None:
    taker = beat.figure_at("to", "toward") or beat.nearest("person", "animal")
    if beat.thing and taker and taker is not beat.thing:
        beat.act("give", 3.0, item=beat.thing, target=taker)
    else:
        pose_of_limb(beat, "arm", beat.ahead())


def shove(beat: Beat, do: str) -> None:
    if beat.thing:
        beat.act(do, 3.0, item=beat.thing, **aim_of(beat))
    else:
        travel.go(beat)


def hoist(beat: Beat, direction: str) -> None:
    """Lifting, lowering and putting."""
    way, thing, who = UP if direction == "up" else DOWN, beat.thing, beat.who
    if beat.limb or (thing is None and who.is_alive and beat.clause.objects):
        pose_of_limb(beat, beat.limb or "arm", way)
        return
    if thing is None:
        travel.toward(beat, direction)
        return
    load, onto = beat.of(thing), beat.place("onto", "on", "into", "to", "within")
    if who.is_alive and gap_between(beat.box, load.box) > who.size / 4:
        beat.act("catch", target=thing)
        load.time = beat.time
    if who.is_alive:
        beat.meanwhile("cheer" if way is UP else "bow", 2.2)
    ink = ink_of(onto.figure.shapes) / who.unit if onto and onto.figure else np.empty((0, 2))
    below = ink[(abs(ink[:, 0] - load.box[:, 0].mean()) < thing.extent[0] / 2), 1]
    if len(below) and below.min() > load.box[1, 1] and onto and onto.link != "into":
        load.act("move", 2.6, by=DOWN * (below.min() - load.box[1, 1]))
    elif onto:
        fields = {"at": "top", "part": "bottom"} if onto.link != "into" else {}
        load.act("move", 2.6, target=onto.figure, **fields)
    else:
        height = who.extent[1] / 3 * beat.clause.size
        load.act("move", 2.2, by=way * min(load.room(way), height), repeat=beat.clause.times)
    beat.time = load.time


def drop(beat: Beat) -> None:
    falling = beat.of(beat.thing) if beat.thing else beat
    leaps.fall(falling)
    beat.time = falling.time


def juggle(beat: Beat, way: Floats = UP) -> None:
    """A ball goes up from the doer and comes back, or down to the floor."""
    ball = _missile(beat)
    if ball is None:
        perform(beat, "sway")
        return
    times, seconds = beat.clause.times or 3, 0.9
    beat.meanwhile("nod", times * seconds, speed=0.67)
    beat.meanwhile("turn", times * seconds, who=ball, amount=times * 180, ease="linear")
    floor = DOWN * (beat.box[1, 1] - beat.box_of(ball)[1, 1])
    if way is DOWN and floor[1] > ball.size:
        beat.act("move", times * seconds, who=ball, by=floor, repeat=times, ease="in")
    else:
        height = min(_TOSS * beat.clause.size, max(beat.of(ball).room(UP), _TOSS / 2))
        beat.act("jump", times * seconds, who=ball, amount=height, repeat=times)


def bounce(beat: Beat) -> None:
    if beat.thing and beat.who.is_alive:
        is_on_body = any(link == "on" and noun.owner for link, noun in beat.clause.places)
        juggle(beat, DOWN if beat.who.kind == "person" and not is_on_body else UP)
    else:
        travel.go(beat, "bounce")


def play(beat: Beat) -> None:
    thing = beat.thing or beat.figure_at("beside")
    if thing and thing.kind == "ball":
        beat.thing = thing
        rally(beat, thing, beat.fellows[0]) if beat.fellows else juggle(beat)
    elif thing and thing.is_alive:
        beat.act("chase", 3.0, target=thing)
    else:
        perform(beat, "dance")


def pour(beat: Beat) -> None:
    """A vessel tips toward what it fills. A liquid runs into it."""
    vessel = beat.thing if beat.who.is_alive and beat.thing else beat.who
    cup = beat.figure_at("into", "onto", "on", "over", "within") or beat.thing
    way = beat.of(vessel).way_to(cup) if cup and cup is not vessel else beat.ahead()
    beat.meanwhile("turn", 3.2, who=vessel, amount=way[0] * _POUR_DEGREES, repeat=1)
    if beat.thing and beat.thing not in (cup, vessel):
        beat.meanwhile("sway", 3.2, who=beat.thing, speed=2)
    beat.act("move", 3.2, who=vessel, by=UP * vessel.extent[1] / 4, repeat=1)


def mount(beat: Beat) -> None:
    if steed := beat.thing or beat.figure_at("onto", "on", "into"):
        beat.act("ride", target=steed)
    else:
        travel.go(beat)
