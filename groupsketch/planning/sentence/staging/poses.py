"""The verbs that a thing performs where it stands."""

from typing import Any

import numpy as np

from groupsketch.core.curves.geometry import Floats
from groupsketch.core.document.behaviour import MOVES
from groupsketch.core.document.verbs import VERBS
from groupsketch.planning.sentence.staging import leaps, travel
from groupsketch.planning.sentence.staging.script import (
    DOWN,
    LEFT,
    MARGIN,
    RIGHT,
    UP,
    Beat,
    gap_between,
    side_of,
)

_CYCLE_SECONDS = {"dance": 4.0, "disco": 4.0, "jig": 4.0, "sway": 4.0, "idle": 2.4, "look": 2.6}
_USUAL_CYCLE_SECONDS = 2.4
_TILT_DEGREES, _SWING_DEGREES, _TREMBLE_DEGREES = 30, 25, 4
_GROWN, _SHRUNK = 1.7, 0.4  # times the drawn size
_LIMB_MOVES = {"arm": "wave", "wing": "flap", "tail": "wag", "head": "shake", "leg": "jig"}


def perform(beat: Beat, do: str) -> None:
    """One of the body's moves. It may travel meanwhile: "dances to the left"."""
    clause, verb = beat.clause, VERBS[do]
    assert verb.move
    facts = MOVES[verb.move]
    target = beat.figure_at("to", "toward") or beat.thing if verb.target != "none" else None
    if do == "eat":
        target = beat.thing or beat.figure_at("on", "source")
    seconds = _CYCLE_SECONDS.get(do, _USUAL_CYCLE_SECONDS) if facts.timing == "cycle" else 0
    if clause.times and facts.timing == "cycle":
        seconds = min(clause.times, 12) * facts.seconds
    speed = clause.speed if facts.timing == "cycle" and clause.speed != 1 else 0
    seconds *= speed if speed and not clause.times else 1
    part = beat.limb if do in ("sway", "wave") else ""
    fields: dict[str, Any] = {
        "target": target,
        "part": part,
        "speed": speed,
        "amount": clause.size * (clause.size != 1),
    }
    if (partner := beat.figure_at("beside")) and partner.is_alive:
        beat.of(partner).meanwhile(do, seconds)
    seat = beat.place("on", "onto", "within", "toward") if facts.timing == "hold" else None
    if seat and seat.figure and gap_between(beat.box, beat.box_of(seat.figure)) > MARGIN:
        beat.act("move" if seat.link == "toward" else "jump", target=seat.figure)
    elif seat and do == "sit":
        do = "idle"  # it is drawn sitting there
    goes = beat.says("left", "right", "across", "away", "forward", "around")
    if goes and do in ("dance", "disco", "jig", "spin", "flap"):
        start, beat.thing = beat.time, None
        travel.go(beat)
        beat.meanwhile(do, start=round(start, 2), end=beat.time, **fields)
        return
    for _ in range(min(clause.times, 6) if facts.timing == "shot" and clause.times else 1):
        row = beat.act(do, seconds, **fields)
    if facts.timing != "shot" and not (clause.times or clause.seconds):
        beat.script.elastic.add(row)


def pose_of_limb(beat: Beat, limb: str, way: Floats) -> None:
    if beat.script.actors[beat.who.id].limb(limb) and limb != "head":
        beat.act("reach", 1.0, part=limb, at=side_of(way))
        beat.time += 0.6
    else:
        perform(beat, {"wing": "flap", "arm": "cheer", "tail": "wag"}.get(limb.split()[-1], "nod"))


def wiggle(beat: Beat, do: str) -> None:
    """ "Shakes", "waves" and "moves" mean whatever suits the limb or the thing."""
    if beat.limb:
        perform(beat, _LIMB_MOVES[beat.limb.split()[-1]])
    elif do == "tremble":
        seconds, times = 2.0, 10
        beat.act("turn", seconds, amount=_TREMBLE_DEGREES * beat.clause.size, repeat=times)
    elif do == "sway" and beat.who.kind == "crawler":
        beat.meanwhile("swim", _CYCLE_SECONDS["sway"])
        beat.clause.size *= 2
        perform(beat, do)
    else:
        perform(beat, do if beat.who.is_alive or not beat.who.kind else "sway")


def _turning_way(beat: Beat) -> int:
    """1 is clockwise."""
    if other := beat.figure_at("over", "toward", "to", "into", "onto"):
        return int(beat.way_to(other)[0])
    if beat.says("left", "right", "clockwise", "anticlockwise"):
        return -1 if beat.says("left", "anticlockwise") else 1
    facing = beat.script.actors[beat.who.id].facing or 1
    is_back = beat.says("back", "backward", "up") or beat.clause.verb in (
        "rear",
        "rear up",
        "wheelie",
    )
    return -facing if is_back else facing


def _stand_on_foot(beat: Beat) -> None:
    box = beat.who.box
    beat.script.set_traits(beat.who, pivot=(round(box[:, 0].mean(), 2), round(box[1, 1], 2)))


def spin(beat: Beat) -> None:
    clause = beat.clause
    if beat.place("around"):
        travel.go(beat)
    elif beat.who.kind == "person" and not clause.degrees and not beat.says("clockwise"):
        twirl(beat)
    elif clause.degrees or clause.times:
        degrees = clause.degrees or 360 * clause.times
        beat.act("turn", 0.8 + degrees / 400, amount=_turning_way(beat) * degrees)
    else:
        speed = clause.speed / 2 * (-1 if beat.says("anticlockwise", "left") else 1)
        beat.script.elastic.add(beat.act("spin", 3.0 * clause.speed, speed=speed))


def twirl(beat: Beat) -> None:
    """About its upright axis."""
    times = beat.clause.times or 3
    beat.meanwhile("cheer" if beat.who.is_alive else "breathe", times, amount=0.6)
    beat.act("widen", times, amount=-1, repeat=times)


def flip(beat: Beat) -> None:
    """It turns over at the top of a jump."""
    way, start, first = _turning_way(beat), beat.time, len(beat.script.rows)
    beat.directions = [each for each in beat.directions if each not in ("backward", "over")]
    leaps.jump(beat)
    hops = max(beat.script.rows[first].repeat, 1)
    for begins in np.linspace(start, beat.time, hops, endpoint=False):
        in_air = (begins + (beat.time - start) / hops * np.array([0.3, 0.75])).round(2).tolist()
        beat.meanwhile("turn", amount=360 * way, start=in_air[0], end=in_air[1], ease="linear")


def turn(beat: Beat) -> None:
    other = beat.figure_at("to", "toward") or beat.thing
    has_front = beat.who.is_alive or beat.who.kind in ("vehicle", "boat", "aircraft")
    if beat.says("over") and not beat.clause.degrees:
        beat.act("turn", 1.4, amount=180)
    elif beat.clause.degrees or not has_front or beat.place("around"):
        spin(beat)
    elif other or beat.says("left", "right"):
        side = None if other else side_of(LEFT if beat.says("left") else RIGHT)
        beat.meanwhile("face", target=other, at=side)
        beat.act("look", 1.2)
    elif facing := beat.script.actors[beat.who.id].facing:
        moved = (beat.box - beat.who.box)[:, 0].mean()
        beat.time += 0.4
        beat.act("face", at=side_of(LEFT * int(np.sign(moved) or facing)))
    else:
        beat.act("widen", 0.8, amount=-1)


def tilt(beat: Beat) -> None:
    degrees = beat.clause.degrees or _TILT_DEGREES * beat.clause.size
    if beat.who.is_alive or beat.who.is_scenery:
        _stand_on_foot(beat)
        degrees = beat.clause.degrees or degrees / 2
    beat.act("turn", 1.6, amount=_turning_way(beat) * degrees, repeat=beat.clause.times)


def swing(beat: Beat) -> None:
    """From its top, or rocking on its foot."""
    box, hangs = beat.who.box, beat.clause.verb == "swing"
    beat.script.set_traits(beat.who, pivot=(box[:, 0].mean(), box[0 if hangs else 1, 1]))
    degrees = _SWING_DEGREES * beat.clause.size * (1 if hangs else 0.6)
    times = beat.clause.times or 3
    beat.act("swing", 1.2 * times, amount=degrees, repeat=times)


def hover(beat: Beat) -> None:
    if travel.heading(beat) is not None or beat.says("away", "around") or beat.place("to", "over"):
        travel.go(beat)
        return
    if beat.who.kind in ("bird", "fish"):
        beat.meanwhile("fly" if beat.who.kind == "bird" else "swim", 4.0)
    beat.act("move", 4.0, by=UP * 6 * beat.clause.size, repeat=2)


def resize(beat: Beat, grows: bool) -> None:
    if beat.who.kind not in ("sky", "ball", "bird", "fish", "aircraft"):
        _stand_on_foot(beat)
    now = float(np.ptp(beat.box, axis=0).max()) / max(beat.who.size, 1e-6)
    beat.act("scale", 2.0, amount=now * (_GROWN if grows else _SHRUNK), ease="overshoot")


def stretch(beat: Beat, factor: float) -> None:
    """Taller or shorter, and back."""
    if beat.limb:
        wiggle(beat, "sway")
        return
    _stand_on_foot(beat)
    times = beat.clause.times or 2
    beat.act("stretch", 1.3 * times, amount=factor**beat.clause.size, repeat=times)


def throb(beat: Beat, do: str, amount: float) -> None:
    times = beat.clause.times or 4
    beat.act(do, 0.8 * times, amount=amount, repeat=times)


def explode(beat: Beat) -> None:
    beat.act("turn", 0.8, amount=_TREMBLE_DEGREES, repeat=4)
    beat.meanwhile("fade", 0.4, amount=0, ease="in")
    beat.act("scale", 0.4, amount=2.2, ease="out")


def dig(beat: Beat) -> None:
    if beat.who.is_alive:
        perform(beat, "eat")
        return
    way, times = beat.ahead(), beat.clause.times or 3
    _stand_on_foot(beat)
    beat.meanwhile("move", 1.2 * times, by=way * 5 + DOWN, repeat=times)
    beat.act("turn", 1.2 * times, amount=way[0] * 14, repeat=times)
