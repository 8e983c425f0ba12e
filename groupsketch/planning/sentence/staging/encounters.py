"""The verbs in which one figure goes at, after or ahead of another."""

from groupsketch.planning.sentence.staging.leaps import fall
from groupsketch.planning.sentence.staging.script import (
    DOWN,
    Beat,
)
from groupsketch.planning.sentence.staging.travel import GAITS, GOALS, go, heading, on_stage


def crash(beat: Beat) -> None:
    other = beat.thing or beat.figure_at("into", "toward", "beside", "onto", "on", "to")
    if other is None and not beat.fellows:
        fall(beat)
        return
    other = other or beat.fellows[0]
    way = beat.way_to(other)
    if beat.who.kind == "ball":
        beat.act("bounce_off", 1.8, target=other)
        return
    if other in beat.fellows:
        gap = float((other.box @ way).min() - (beat.box @ way).max())
        beat.act("move", 1.2, by=way * gap / 2, ease="in")
    else:
        beat.act("move", 1.2, target=other, ease="in")
        struck = beat.of(other)
        if not other.is_scenery:
            struck.meanwhile("move", 0.7, by=on_stage(struck, way * 12), ease="out")
        struck.meanwhile("turn", 0.7, amount=way[0] * 12, repeat=1, ease="out")
    beat.act("move", 0.7, by=-way * min(beat.who.size / 5, 6), ease="out")


def chase(beat: Beat, do: str = "chase") -> None:
    other = beat.thing or beat.figure_at("after", "behind", "source", "toward")
    if other in beat.fellows and beat.script.figures.index(other) < beat.script.figures.index(
        beat.who
    ):
        return  # they chase each other, and the other has begun
    if other is None or other.is_scenery:
        beat.thing = other if do != "flee" else None
        beat.directions = [*beat.directions, *["away"] * (do == "flee")]
        go(beat, GAITS.get(beat.who.kind, "run" if do != "follow" else "move"))
    else:
        way = beat.way_to(other) * (-1 if do == "flee" else 1)
        (beat if do == "flee" else beat.of(other)).make_room(way)
        is_moving = any(row.who == other.id and row.end > beat.time for row in beat.script.rows)
        if other.kind == "ball" and do == "chase" and not is_moving:
            ball = beat.of(other)
            drop = DOWN * max(beat.box[1, 1] - ball.box[1, 1], 0)
            ball.act("bounce", 3.0, by=way * ball.room(way) + drop)
        beat.act(do, 3.0, target=other)


def lead(beat: Beat) -> None:
    led, beat.thing = beat.thing, None
    if led and heading(beat) is None and not beat.place(*GOALS):
        beat.directions = [*beat.directions, "left" if beat.way_to(led)[0] > 0 else "right"]
    start = beat.time
    go(beat)
    if led:
        beat.of(led).meanwhile("follow", target=beat.who, start=start, end=beat.time)


def scare(beat: Beat) -> None:
    beat.act("speak", 1.0, target=beat.thing, amount=1.5)
    if beat.thing:
        beat.of(beat.thing).act("flee", target=beat.who)


def swap(beat: Beat) -> None:
    other = beat.figure_at("beside") or next(iter(beat.fellows), None)
    if other is None:
        go(beat)
        return
    shift = (beat.box_of(other) - beat.box).mean(axis=0)
    if other not in beat.fellows:
        beat.of(other).act("move", 2.2, by=-shift)
    beat.act("move", 2.2, by=shift)
