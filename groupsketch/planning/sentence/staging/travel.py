"""The verbs of going somewhere. Each turns a beat's places and directions into rows."""

from typing import Any

import numpy as np

from groupsketch.core.curves.geometry import Floats
from groupsketch.planning.sentence.casting.figures import Figure
from groupsketch.planning.sentence.casting.nouns import usual_word
from groupsketch.planning.sentence.english.lexicon import APPROACHING, kind_of
from groupsketch.planning.sentence.staging.script import (
    DOWN,
    LEFT,
    MARGIN,
    RIGHT,
    UP,
    Beat,
    Where,
    side_of,
)

# In grid units:
WORTH_A_TRIP = 10.0  # with less room than this, what must go that way leaves the stage
# In seconds:
_TRIP_SECONDS = {"walk": 3.2, "climb": 3.2, "run": 2.0, "gallop": 2.0}
_USUAL_TRIP_SECONDS = 2.6
LONG_TRIP = 45.0  # grid units, which take that long. Shorter trips are quicker, but not in step.
_FAR_SIZE, _NEAR_SIZE = 0.35, 1.8  # times the drawn size
_STRIDE = 0.4  # of a runner's height: how much wider it gets
_WAYS = {"left": LEFT, "right": RIGHT, "up": UP, "down": DOWN}
GAITS = {"bird": "fly", "fish": "swim", "hopper": "bounce", "crawler": "swim", "ball": "roll"}
AIRBORNE = ("bird", "fish", "aircraft", "sky")
GOALS = ("to", "toward", "into", "onto", "by")


def go(beat: Beat, gait: str = "move") -> None:
    """Any verb of travel. A transitive one moves its object, or is a ride on it."""
    thing, who = beat.thing, beat.who
    if thing and thing.is_scenery:
        beat.places.append(Where("up" if gait == "climb" else "along", thing.noun, thing))
    elif thing and who.is_alive and beat.clause.verb in ("race", "get"):
        go(beat.of(thing), gait) if beat.clause.verb == "race" else beat.act("catch", target=thing)
    elif thing and gait == "climb":
        beat.places.append(Where("onto", thing.noun, thing))
    elif thing and gait in ("walk", "run"):  # "walks the dog"
        go(beat.of(thing), gait)
    elif thing:
        is_mount = thing.kind in ("vehicle", "boat", "aircraft", "animal", "bird", "fish")
        if is_mount and who.is_alive and thing.size > who.size / 2:
            beat.act("ride", 1.0, target=thing)
        carried = beat.of(thing)
        go(carried, gait)
        beat.time = carried.time
        return
    if gait in ("walk", "run", "gallop") and not who.is_alive and who.kind:
        gait = "move"
    if gait == "move" and who.kind in ("crawler", "hopper", "ball"):
        gait = GAITS[who.kind] if not beat.says("up", "down") else gait
    route = beat.figure_at("along")
    if (
        route
        and who.kind == "person"
        and route.extent[1] > route.extent[0]
        and heading(beat) is None
    ):
        beat.places, gait = [Where("up", route.noun, route)], "climb"
    if not (_by_landmark(beat, gait) or _by_pattern(beat, gait)):
        _by_direction(beat, gait)


def heading(beat: Beat) -> Floats | None:
    """The direction that the clause states. It may be diagonal."""
    way = sum((_WAYS[word] for word in set(beat.directions) if word in _WAYS), np.zeros(2, int))
    if not way[0] and beat.says("forward", "across", "backward"):
        way = way + beat.ahead() * (-1 if beat.says("backward") else 1)
    return way if way.any() else None


def _trip(beat: Beat, gait: str, distance: float, **fields: Any) -> None:
    seconds = _TRIP_SECONDS.get(gait, _USUAL_TRIP_SECONDS)
    beat.act(gait, seconds * float(np.clip(distance / LONG_TRIP, 0.4, 1.4)) ** 0.5, **fields)


def _shift(beat: Beat, gait: str, by: Floats, **fields: Any) -> None:
    _trip(beat, gait, float(np.hypot(*by)), by=on_stage(beat, by), **fields)


def on_stage(beat: Beat, shift: Floats) -> Floats:
    """As much of a shift as keeps the doer on the stage."""
    return np.clip(shift, [-beat.room(LEFT), -beat.room(UP)], [beat.room(RIGHT), beat.room(DOWN)])


def _by_landmark(beat: Beat, gait: str) -> bool:
    """Travel that another figure sets the course of."""
    who, flies = beat.who, gait in ("fly", "swim") or beat.who.kind in AIRBORNE
    between = [place.figure for place in beat.places if place.link == "through" and place.figure]
    if other := beat.figure_at("short of"):
        way = beat.way_to(other)
        run_up = (beat.box_of(other) @ way).min() - (beat.box @ way).max() - who.size / 3
        _shift(beat, gait, way * run_up) if run_up > MARGIN else beat.act(gait, 1.0)
    elif between[1:] and (who.kind == "ball" or beat.says("to_and_fro")):
        for other in [*between[::-1]] * min(beat.clause.times or 2, 4):
            beat.act(
                "arc" if who.kind == "ball" else gait, target=other, at="top" * (who.kind == "ball")
            )
    elif other := beat.figure_at("around"):
        turns = max(beat.clause.times, 1)
        degrees = 360 * min(turns, 8) * (-1 if beat.says("anticlockwise") else 1)
        beat.act("orbit", 3 * turns, target=other, amount=degrees)
    elif other := beat.figure_at("after"):
        beat.act("chase", target=other)
    elif (other := beat.figure_at("over")) and not flies and other.kind != "scenery":
        leap_over(beat, other)
    elif other := beat.figure_at("over", "under", "past", "through", "behind"):
        _pass(beat, gait, other, flies)
    elif (place := beat.place(*GOALS, *["on"] * (gait in ("climb", "fly")))) and (
        place.side != "bottom" or place.link != "toward"
    ):
        _arrive(beat, gait, place)
    elif other := beat.figure_at("up", "down"):
        _slope(beat, gait, other, UP if beat.place("up") else DOWN)
    elif (other := beat.figure_at("source")) and heading(beat) is None and not other.is_scenery:
        beat.act("flee", _TRIP_SECONDS["run"], target=other)
    elif (other := beat.figure_at("along", "on")) and heading(beat) is None:
        return _along_road(beat, gait, other)
    else:
        return False
    return True


def _arrive(beat: Beat, gait: str, place: Where) -> None:
    assert place.figure
    road = next((f for f in beat.script.figures if usual_word(f.noun) == "road"), None)
    is_distant = place.figure.is_scenery and place.figure.box[1, 1] < beat.box[0, 1]
    if is_distant and road and _along_road(beat, gait, road):
        return
    side = place.side or "top" * (place.link in ("onto", "on"))
    distance = float(np.hypot(*(beat.box_of(place.figure) - beat.box).mean(axis=0)))
    gait = "move" if place.link == "into" and gait in ("roll", "bounce") else gait
    part = "bottom" if side == "top" and gait == "move" else ""
    has_room = beat.who.size < place.figure.size and not place.figure.is_alive
    if place.link != "into" or side not in ("", "middle") or not has_room:
        _trip(beat, gait, distance, target=place.figure, at=side * (side != "middle"), part=part)
    elif gait in ("fly", "swim") or beat.who.kind in (*AIRBORNE, "ball", "prop", ""):
        _trip(beat, gait, distance, target=place.figure, at="middle")
    else:  # it keeps to the ground, as far as that takes it inside
        gaps = beat.box_of(place.figure) - beat.box
        _shift(beat, gait, np.array([gaps[:, 0].mean(), np.clip(0, *sorted(gaps[:, 1]))]))


def _pass(beat: Beat, gait: str, other: Figure, flies: bool) -> None:
    """Past another figure, by way of its top, its underside or its middle."""
    own, theirs, way = beat.box, beat.box_of(other), beat.way_to(other)
    beyond = float((theirs @ way).max() - (own @ way).min() + MARGIN)
    middle = (theirs - own).mean(axis=0) * (1, flies or beat.who.kind == "ball")
    if beat.place("over"):
        middle[1] = min(theirs[0, 1] - own[1, 1] - MARGIN, 0)
    elif beat.place("under") and flies:
        middle[1] = max(theirs[1, 1] - own[0, 1] + MARGIN, 0)
    elif beat.place("behind"):
        beyond = abs(middle[0])
    if abs(middle[1]) < MARGIN or beat.place("past", "behind"):
        _shift(beat, gait, way * beyond)
        return
    first, whole = on_stage(beat, middle), on_stage(beat, way * 2 * abs(middle[0]))
    if gait != "move":
        beat.meanwhile(gait, _USUAL_TRIP_SECONDS)
    beat.act("through", _USUAL_TRIP_SECONDS / 2, by=first)
    beat.act("move", _USUAL_TRIP_SECONDS / 2, by=(whole - first) * (1, 0.5))


def _slope(beat: Beat, gait: str, other: Figure, way: Floats) -> None:
    """Up or down a hill, a tree or a rope: toward its top or its foot."""
    if _along_road(beat, gait, other):
        return
    own, theirs = beat.box, beat.box_of(other)
    rise = float(((theirs @ way).max() - (own @ way).max()) + (way[1] < 0) * beat.who.extent[1] / 3)
    aside = max(theirs[0, 0] - own[1, 0], 0) + min(theirs[1, 0] - own[0, 0], 0)
    if other.extent[0] > other.extent[1]:
        aside = (theirs - own)[:, 0].mean() if way[1] < 0 else beat.ahead()[0] * other.extent[0] / 2
    _shift(beat, gait, np.array([aside, way[1] * max(rise, 2 * WORTH_A_TRIP)]))


def _along_road(beat: Beat, gait: str, road: Figure) -> bool:
    """A road that runs up the picture leads into the distance."""
    if usual_word(road.noun) != "road" or road.extent[1] < 1.5 * beat.who.extent[1]:
        return False
    _change_depth(beat, gait, _FAR_SIZE, (road.box[0, 1] - beat.box[:, 1].mean()) * 0.85)
    return True


def _change_depth(beat: Beat, gait: str, size: float, down: float) -> None:
    across = (beat.script.stage[0] / 2 - beat.box[:, 0].mean()) / 2
    beat.meanwhile("scale", _TRIP_SECONDS["walk"], amount=size)
    beat.act(gait, _TRIP_SECONDS["walk"], by=np.array([across, down]))


def _by_pattern(beat: Beat, gait: str) -> bool:
    """Travel that is not one straight trip."""
    if beat.says("to_and_fro", "around"):
        beat.make_room(RIGHT if beat.room(RIGHT) > beat.room(LEFT) else LEFT)
    way, times = beat.ahead(), beat.clause.times or 2
    if beat.says("to_and_fro", "up_and_down") and gait != "bounce":
        ways = (way, -way) if beat.says("to_and_fro") else (UP, DOWN)
        there, back = (min(beat.room(each), 25) * each for each in ways)
        legs = [there, *[back - there, there - back] * min(times, 4)][:-1]
        for leg in (*legs, -back):
            beat.act(gait, 0.5 + np.abs(leg).sum() / 40, by=leg)
    elif beat.says("around") and (gait in ("fly", "swim") or beat.who.kind in AIRBORNE):
        hub = beat.box.mean(axis=0) + _loop_radius(beat)
        beat.act("orbit", 3.5, at="{:.0f},{:.0f}".format(*hub))
    elif beat.says("around"):
        there = min(beat.room(way), 35) * way
        back = -there - min(beat.room(-way), 20) * way
        _trip(beat, gait, abs(there[0]), by=there)
        _trip(beat, gait, abs(back[0]), by=back)
    elif beat.says("back") and np.abs(beat.who.box - beat.box).max() > MARGIN:
        _shift(beat, gait, (beat.who.box - beat.box).mean(axis=0))
    elif beat.says("middle"):
        middle = beat.script.stage / 2 - beat.box.mean(axis=0)
        _shift(beat, gait, middle * (1, not beat.who.is_alive or beat.who.kind in AIRBORNE))
    elif beat.says("far", "closer"):
        is_far = beat.says("far")
        down = -beat.who.extent[1] / 2 if is_far else 0
        _change_depth(beat, gait, _FAR_SIZE if is_far else _NEAR_SIZE, down)
    elif beat.says("together", "apart") and beat.fellows and heading(beat) is None:
        other = min(beat.fellows, key=lambda f: abs(f.box[0, 0] - beat.who.box[0, 0]))
        meet(beat, other) if beat.says("together") else beat.act("flee", target=other)
    elif beat.says("here") or (
        gait == "bounce" and heading(beat) is None and not beat.says("away")
    ):
        beat.script.elastic.add(beat.act(gait, 3.0, amount=beat.clause.size))
    else:
        return False
    return True


def _loop_radius(beat: Beat) -> Floats:
    """[2] from the doer to the middle of the widest circle that it has room for."""
    rooms = [beat.room(way) for way in (UP, DOWN, LEFT, RIGHT)]
    radii = [min(room / 2, *(rooms[2:] if at < 2 else rooms[:2])) for at, room in enumerate(rooms)]
    return (UP, DOWN, LEFT, RIGHT)[int(np.argmax(radii))] * max(*radii, WORTH_A_TRIP)


def _way_out(beat: Beat) -> Floats:
    """A vehicle goes on as it was going, or else away from the others. It needs no room."""
    others = [f for f in beat.script.figures if f is not beat.who and not f.is_scenery]
    has_moved = abs((beat.box - beat.who.box)[:, 0].mean()) > MARGIN
    if beat.who.kind != "vehicle" or beat.fellows or not (others or has_moved):
        return beat.ahead()
    if has_moved:
        return RIGHT if (beat.box - beat.who.box)[:, 0].mean() > 0 else LEFT
    facing = beat.script.actors[beat.who.id].facing
    return RIGHT * facing if facing else -beat.way_to(max(others, key=lambda other: other.size))


def _by_direction(beat: Beat, gait: str) -> None:
    way, is_free = heading(beat), gait == "fly" or beat.who.kind in ("bird", "aircraft")
    if beat.says("back", "backward"):
        way = -beat.ahead() if way is None else way
        if facing := beat.script.actors[beat.who.id].facing:
            beat.meanwhile("face", at=side_of(RIGHT * facing))
            way = np.array([-facing, way[1]])
    is_stated = way is not None
    if way is None:
        way = UP if gait == "climb" else _way_out(beat) if beat.says("away") else beat.ahead()
        if source := beat.figure_at("source"):
            way = -beat.way_to(source)
    axes = [RIGHT * way[0]] * bool(way[0]) + [DOWN * way[1]] * bool(way[1])
    # On the spot, a runner whose legs would cross the edges has to shrink.
    spare = beat.room(LEFT) + beat.room(RIGHT)
    is_tight = gait in ("run", "gallop") and spare < _STRIDE * beat.who.extent[1]
    needs_room = is_stated or is_tight or gait == "move" or beat.script.figures[1:]
    if needs_room and not beat.says("away"):
        beat.make_room(axes[0])
    shift = np.sum([beat.room(axis) * axis for axis in axes], axis=0) * min(beat.clause.size, 1)
    if len(axes) > 1:  # not into the corner, where all would meet
        shift = shift * min(LONG_TRIP / (np.abs(shift).max() or 1), 0.8)
    distance = float(np.hypot(*shift))
    is_cramped = distance < WORTH_A_TRIP * min(beat.clause.size, 1)
    if beat.says("away") or (is_cramped and (is_stated or gait == "move")):
        climb = UP / 2 * (is_free and not is_stated)
        seconds = _TRIP_SECONDS.get(gait, _USUAL_TRIP_SECONDS)
        if gait != "move":
            beat.meanwhile(gait, seconds)
        beat.act("leave", seconds, by=(way + climb) * LONG_TRIP)
    elif is_cramped:
        beat.script.elastic.add(beat.act(gait, 3.0, speed=beat.clause.speed))
    elif len(axes) == 1 and beat.clause.size >= 1 and (is_stated or not is_free):
        _trip(beat, gait, distance, at=side_of(way))
    else:
        _shift(beat, gait, shift + UP * beat.room(UP) / 3 * (is_free and not is_stated))


def toward(beat: Beat, direction: str, gait: str = "move") -> None:
    """A verb with a direction of its own, such as "rises"."""
    if thing := beat.thing:
        if thing.is_scenery and direction in ("up", "down"):
            beat.places.append(Where(direction, thing.noun, thing))
            beat.thing = None
        elif direction == "away":
            beat.thing = None
    if direction == "down":  # "sinks into the sea"
        beat.places = [p for p in beat.places if p.link == "down" or kind_of(p.noun) != "scenery"]
    if direction == "up":
        beat.places = [place for place in beat.places if place.link != "source"]
        is_plane = usual_word(beat.who.noun) == "airplane" or beat.who.kind == "bird"
        if is_plane and heading(beat) is None:
            beat.directions = [*beat.directions, "forward"]
    beat.directions = [*beat.directions, direction]
    go(beat, gait)


def approach(beat: Beat) -> None:
    if other := beat.thing:
        beat.places.insert(0, Where("into" if beat.clause.verb == "enter" else "to", "", other))
    beat.thing = None
    go(beat)


def by_way_of(beat: Beat, link: str) -> None:
    """A verb with a preposition in it: "circles" is "goes around"."""
    if other := beat.thing or (link == "around" and beat.figure_at("around", "over", "by")):
        beat.places.insert(0, Where(link, other.noun, other))
    elif link == "around":
        beat.directions = [*beat.directions, "around"]
    beat.thing = None
    go(beat)


def leap_over(beat: Beat, other: Figure) -> None:
    way = beat.way_to(other)
    is_coming = any(APPROACHING.intersection(noun.modifiers) for noun in beat.clause.mentions)
    if beat.of(other).room(way) < beat.who.extent[0] / 2 and not is_coming:
        beat.script.make_room(way)
    if beat.who.kind in ("vehicle", "fish"):
        beat.script.set_traits(beat.who, steers=True)
    lift = beat.box[1, 1] - beat.box_of(other)[0, 1] + MARGIN
    for _ in range(min(beat.clause.times or 1, 4)):
        beat.act("over", 2.2, target=other, amount=lift * beat.clause.size * (beat.clause.size > 1))


def meet(beat: Beat, other: Figure | None = None) -> None:
    """The two come together, and lean in."""
    other = other or beat.thing or beat.figure_at("beside", "to") or next(iter(beat.fellows), None)
    if other is None or (other not in beat.fellows and beat.fellows and not other.is_alive):
        other = next(iter(beat.fellows), None) or beat.nearest("person", "animal")
    if other is None:
        beat.act("wave")
        return
    way = beat.way_to(other)
    gap = float((beat.box_of(other) @ way).min() - (beat.box @ way).max())
    if gap > beat.who.size / 2:
        beat.act("move", by=way * gap / (2 if other in beat.fellows else 1))
    foot = beat.who.box[:, 0].mean(), beat.who.box[1, 1]
    beat.script.set_traits(beat.who, pivot=foot)
    beat.meanwhile("nod", 2.0)
    beat.act("turn", 2.0, amount=way[0] * 9, repeat=1)
