"""The verbs of leaving the ground, and of coming down to it."""

import numpy as np

from groupsketch.core.curves.geometry import Floats
from groupsketch.planning.sentence.staging.script import (
    DOWN,
    MARGIN,
    RIGHT,
    UP,
    Beat,
    Where,
)
from groupsketch.planning.sentence.staging.travel import (
    AIRBORNE,
    LONG_TRIP,
    WORTH_A_TRIP,
    go,
    heading,
    leap_over,
    on_stage,
    toward,
)

_LEAST_HOP = 12.0  # grid units
_HOPS = 3
_SLIP_SECONDS, _DROP_SECONDS = 0.4, 0.9


def jump(beat: Beat, hops: int = 1) -> None:
    who, times = beat.who, beat.clause.times
    if other := beat.figure_at("over", "across", "past", "through") or beat.thing:
        leap_over(beat, other)
        return
    height = _hop_height(beat)
    if place := beat.place("onto", "on", "into", "to", "toward"):
        assert place.figure
        is_onto = place.link in ("onto", "on", "into")
        aim = beat.box_of(place.figure)
        if is_onto and abs(aim[0, 1] - beat.box[1, 1]) > MARGIN:
            beat.act("jump", 1.5, target=place.figure, at="middle" * (place.link == "into"))
            return
        if not is_onto:
            side = beat.way_to(place.figure)
            across = max((aim @ side).min() - (beat.box @ side).max(), 0) * side
            lift = min(beat.box[0, 1] - aim[1, 1], beat.room(UP) + who.extent[1] / 4)
            beat.act("jump", 1.5, by=across, amount=max(height, lift))
            return
    way = heading(beat)
    if beat.says("up_and_down") or (way is None and not times and beat.fellows):
        hops = _HOPS
    hops = times or hops
    if who.kind == "fish":  # it cannot hop on the spot
        beat.script.set_traits(who, steers=True)
        height = max(height, min(beat.room(UP), 2 * height))
    is_onward = beat.says("away", "over", "around") or who.kind == "fish"
    if way is None and (is_onward or beat.figure_at("source")):
        way = beat.ahead()
    shift: Floats = np.zeros(2)
    if way is not None and way[0]:
        across = RIGHT * way[0]
        beat.make_room(across)
        shift = across * min(beat.room(across), hops * max(who.size, 2 * _LEAST_HOP))
    if source := beat.figure_at("source"):
        shift = shift + DOWN * max(source.box[1, 1] - beat.box[1, 1], 0)
    beat.act("jump", 1.3 if hops == 1 else 0.95 * hops, by=shift, amount=height, repeat=hops)


def _hop_height(beat: Beat) -> float:
    natural = min(max(0.45 * beat.who.extent[1], _LEAST_HOP), max(beat.room(UP), _LEAST_HOP * 0.7))
    return natural * beat.clause.size


def fall(beat: Beat) -> None:
    who = beat.who
    if place := beat.place("onto", "on", "into", "to", "toward", "through"):
        is_onto = place.link in ("onto", "on")
        fields = {"at": "top", "part": "bottom"} if is_onto else {}
        beat.act("fall", 1.2, target=place.figure, **fields)
        return
    if seat := beat.figure_at("source"):
        way, drop = -beat.ahead(), DOWN * max(seat.box[1, 1] - beat.box[1, 1], 0)
        beat.meanwhile("turn", 1.0, amount=way[0] * 90)
        beat.act("arc", 1.0, by=on_stage(beat, way * seat.extent[0] * 0.6 + drop))
        return
    floors = [f.box[1, 1] for f in beat.script.figures if f is not who]
    is_aloft = max(floors, default=0) > beat.box[1, 1] + WORTH_A_TRIP or who.kind in AIRBORNE
    slips = [row for row in beat.script.rows[-1:] if (row.who, row.do) == (who.id, "topple")]
    if slips:  # "trips and falls" is one fall
        if is_aloft and (beat.says("down") or beat.clause.verb.endswith("down")):
            start = slips[0].start + _SLIP_SECONDS
            beat.meanwhile("fall", start=round(start, 2), end=round(start + _DROP_SECONDS, 2))
    elif (who.is_alive or who.is_scenery) and who.noun != "leaf" and not is_aloft:
        beat.script.elastic.add(beat.act("topple"))
    elif beat.room(DOWN) < WORTH_A_TRIP:
        beat.act("leave", by=DOWN * LONG_TRIP)
    else:
        if who.kind in ("person", "animal"):
            beat.script.elastic.add(beat.meanwhile("topple"))
        ease = "bounce" if who.kind == "ball" else "auto"
        beat.act("fall", 1.6, at="" if is_aloft and floors else "bottom", ease=ease)


def land(beat: Beat) -> None:
    if other := beat.figure_at("onto", "on", "within", "into"):
        beat.places.insert(0, Where("onto", other.noun, other))
        go(beat)
    else:
        toward(beat, "down")


def dive(beat: Beat) -> None:
    other = beat.figure_at("on", "onto", "toward", "to", "into", "after") or beat.thing
    if other and not other.is_scenery:
        way, shift = beat.way_to(other), (beat.box_of(other) - beat.box).mean(axis=0)
        beat.act("through", 1.2, by=on_stage(beat, shift * (1, 0.7)))
        beat.act("move", 1.2, by=on_stage(beat, way * abs(shift[0]) - DOWN * abs(shift[1]) / 2))
    elif other:
        beat.act("jump", 1.5, target=other, at="middle")
    else:
        beat.directions = [*beat.directions, "forward", "down"]
        go(beat)
