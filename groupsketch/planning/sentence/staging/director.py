"""From clauses to rows: when each begins, and what goes along that the sentence leaves unsaid."""

from collections.abc import Iterator, Sequence
from itertools import pairwise

from groupsketch.core.document.story import Action
from groupsketch.core.document.verbs import VERBS
from groupsketch.planning.idle import IDLE_SPEEDS
from groupsketch.planning.merge.ownership import has_users_motion
from groupsketch.planning.sentence.casting.figures import Figure
from groupsketch.planning.sentence.english.clauses import Clause
from groupsketch.planning.sentence.staging import poses, showing
from groupsketch.planning.sentence.staging.script import (
    MARGIN,
    Beat,
    Event,
    Script,
    Where,
    gap_between,
)
from groupsketch.planning.sentence.staging.senses import ERGATIVE, STAGINGS

_SHORTEST_STORY, _TAIL, _SHORTEST_IDLE = 2.0, 0.5, 1.0  # seconds
_POP = 0.4  # seconds in which spoken words appear
_MOST_IDLING = 8
_MOUNTS = ("animal", "vehicle", "boat", "aircraft", "fish", "bird")
_RUN_UPS = ("go", "walk", "run", "gallop", "fly", "swim")
_CARRIED_ALONG = (*_RUN_UPS, "rise", "leave", "reverse", "chase")
_STOOPS = ("bow", "collapse")  # these need room in front
_SHORT_TRIP = 0.4  # of the way to the edge
_PURSUITS = ("chase", "flee", "follow", "push", "pull")
_GOING = {name for name, verb in VERBS.items() if verb.family in ("Go", "With another")}


def direct(script: Script, events: Sequence[Event]) -> None:
    """Add the events' rows to those that the script has."""
    free = {figure.id: 0.0 for figure in script.figures}  # when each has done all so far
    for row in script.rows:
        free |= {group: max(free.get(group, 0), row.end) for group in row.groups}
    start = 0.0
    first = before = len(script.rows)
    if events[0].clause.link == "also":
        start = max((row.start for row in script.rows), default=0)
    _look_ahead(events)
    for event in events:
        link = event.clause.link
        if (link == "meanwhile" or event.clause.is_aside) and not _make_way(script, event, first):
            continue
        before = len(script.rows)
        if link == "then":
            _stretch(script, first, script.end)
            start, first = script.end, before
        elif link != "meanwhile":
            is_pursuit = event.clause.sense in ("chase", "follow")  # it begins with the flight
            doers = [
                *event.subjects,
                *(t for t in event.things if not (t.is_scenery or is_pursuit)),
            ]
            start = max([start, *(free[figure.id] for figure in doers)])
        if do := showing.showing_verb(event.clause):
            ends = [showing.show(script, event, start)]
            if VERBS[do].family == "Come" and not (event.subjects or event.clause.quote):
                free = dict.fromkeys(free, ends[0])
        else:
            ends = [_play(script, event, who, start) for who in _doers(script, event)]
            if event.clause.quote:
                words = showing.letter(script, event, "label")
                script.rows.append(Action(who=words, do="pop", start=start, end=start + _POP))
        _meet_oncoming(script, event, start, max(ends, default=start))
        for row in script.rows[before:]:
            ends.append(row.end)
            free |= {group: max(free.get(group, 0), row.end) for group in _moved_by(row)}
        free |= {who.id: max([free[who.id], *ends]) for who in event.subjects}
    _stretch(script, first, script.end)
    # "A, then B, while C dances": C dances throughout.
    accompaniment = script.rows[before:]
    is_new = all(row.who != other.who for row in accompaniment for other in script.rows[:before])
    if link == "meanwhile" and is_new and script.elastic.issuperset(accompaniment):
        script.rows[before:] = [row.changed(start=0) for row in accompaniment]
        script.elastic.update(script.rows[before:])


def _look_ahead(events: Sequence[Event]) -> None:
    """In "runs and jumps over the fence", the run ends before the fence. And what goes "away"
    stays on the stage if the story comes back to it."""
    for index, (first, second) in enumerate(pairwise(events)):
        is_bare = first.clause.sense in _RUN_UPS and not (first.places or first.things)
        aims = [*second.things, *(place.figure for place in second.places)]
        if is_bare and aims and first.subjects == second.subjects and not first.directions:
            first.places.append(Where("short of", "", aims[0]))
        sequel = next((e for e in events[index + 1 :] if e.clause.sense != "stop"), second)
        stoops = sequel.subjects == first.subjects and sequel.clause.sense in _STOOPS
        if is_bare and stoops and not (first.places or first.directions):
            first.clause.size = min(first.clause.size, _SHORT_TRIP)
        is_caught = (first.clause.sense, second.clause.sense) == ("throw", "catch")
        if is_caught and not first.places and {*first.directions} <= {"up"}:
            if first.subjects == second.subjects:
                first.directions = ["up"]
            elif second.things == first.things:
                first.places.append(Where("to", "", second.subjects[0]))
        later = [event for event in events[index + 1 :] if event.subjects != first.subjects]
        if any(who in event.figures for who in first.subjects for event in later if event.subjects):
            first.directions = ["forward" if way == "away" else way for way in first.directions]


def finish(script: Script) -> float:
    """Riders ride and bystanders idle. It returns the story's length."""
    seconds = script.end if script.repeats else max(script.end + _TAIL, _SHORTEST_STORY)
    _stretch(script, 0, seconds)
    travellers = {group for row in script.rows if _travels(row) for group in _moved_by(row)}
    linked = {frozenset(row.groups) for row in script.rows if row.do in ("ride", "carry")}
    for figure in script.figures:
        carrier = carrier_of(script, figure, travellers)
        is_free = figure.id not in travellers and not script.actors[figure.id].group.locked
        if carrier and is_free and {figure.id, carrier.id} not in linked:
            who, target = (figure, carrier) if figure.is_alive else (carrier, figure)
            do = "ride" if figure.is_alive else "carry"
            script.rows.append(Action(who=who.id, do=do, target=target.id, end=seconds))
    for index, row in enumerate(script.rows):
        if row.do in ("ride", "track") and not any(
            r.who == row.who and r.start > row.start for r in script.rows
        ):
            script.rows[index] = row.changed(end=seconds)
    living = sorted((f for f in script.figures if f.is_alive), key=lambda figure: -figure.size)
    for figure in living[:_MOST_IDLING]:
        script.rows += _idling(script, figure, seconds)
    for figure in script.figures:
        if any(figure.id in row.groups for row in script.rows):
            body = "alive" if figure.is_alive else "bouncy" if figure.kind == "ball" else "rigid"
            script.set_traits(figure, body=body)
    return round(seconds, 2)


def carrier_of(script: Script, figure: Figure, among: set[str] | None = None) -> Figure | None:
    """What it is drawn sitting on, or coupled to."""
    for other in sorted(script.figures, key=lambda other: other.size):
        if other is figure or (among is not None and other.id not in among):
            continue
        (left, top), (right, foot) = other.box
        x, y = figure.box.mean(axis=0)
        is_touching = gap_between(figure.box, other.box) < MARGIN
        is_on = is_touching and left < x < right and figure.box[1, 1] < foot - other.extent[1] / 8
        is_seated = is_on and y < (top + foot) / 2 and other.size > 0.7 * figure.size
        is_rider = is_seated and other.kind in _MOUNTS and figure.kind in ("person", "", "prop")
        is_coupled = is_touching and figure.kind == other.kind == "vehicle"
        is_detail = (
            not figure.noun and figure.size < other.size / 2 and left < x < right and top < y < foot
        )
        is_hanging = is_touching and other.kind == "aircraft" and figure.is_alive
        if is_rider or (among and (is_coupled or is_hanging or is_detail)):
            return other
    return None


def _doers(script: Script, event: Event) -> list[Figure]:
    """A rider goes by its mount, and a thing that is spun does the spinning."""
    sense = event.clause.sense
    if sense in ERGATIVE and event.things and event.clause.verb != "face":
        is_route = sense in ("rise", "sink") and event.things[0].is_scenery
        if not is_route and not (sense == "wave" and event.things[0].is_alive):
            event.subjects, event.things = event.things, []
    if sense in _CARRIED_ALONG and not event.things:
        mounts = (carrier_of(script, who) if who.is_alive else None for who in event.subjects)
        keeps_seat = sense == "go" or len(event.subjects) > 1
        event.subjects = [
            *dict.fromkeys(
                mount if mount and keeps_seat else who
                for who, mount in zip(event.subjects, mounts, strict=True)
            )
        ]
    return event.subjects


def _play(script: Script, event: Event, who: Figure, start: float) -> float:
    fellows = [figure for figure in event.subjects if figure is not who]
    things = [figure for figure in event.things if figure is not who]
    nearest = min(things, key=lambda figure: gap_between(figure.box, who.box), default=None)
    places = [place for place in event.places if place.figure is not who]
    places.sort(key=lambda place: gap_between(place.figure.box, who.box) if place.figure else 0)
    beat = Beat(script, event.clause, who, start, fellows, nearest, event.limb, places)
    beat.directions = [*event.directions]
    first = len(script.rows)
    if event.clause.sense == "sit" and carrier_of(script, who):
        return start
    if event.limb and event.clause.sense in ("go", "swing", "turn", "tilt", "spin", "wag", "flap"):
        poses.wiggle(beat, "sway")
    else:
        STAGINGS[event.clause.sense](beat)
    companion = beat.figure_at("beside")
    goes = any(row.who == who.id and _travels(row) for row in script.rows[first:])
    is_unused = companion and all(companion.id not in row.groups for row in script.rows[first:])
    if companion and goes and is_unused and not companion.is_scenery:
        span = {"start": round(start, 2), "end": beat.time}
        if not companion.is_alive:
            beat.meanwhile("carry", target=companion, **span)
        elif carrier_of(script, companion) is not who:
            beat.of(companion).meanwhile("follow", target=who, **span)
    return beat.time


def _meet_oncoming(script: Script, event: Event, start: float, end: float) -> None:
    for figure in event.oncoming:
        others = [each for each in event.figures if each is not figure]
        if others and figure not in event.subjects and end > start:
            beat = Beat(script, Clause(), figure, start)
            way = beat.way_to(others[0])
            beyond = (others[0].box @ way).max() - (figure.box @ way).max()
            shift = way * min(beat.room(way), beyond + 4 * MARGIN)
            beat.act("move", end - start, by=shift, ease="linear")


def _travels(row: Action) -> bool:
    has_goal = row.target or row.at or row.dx or row.dy
    is_going = VERBS[row.do].family == "Go" and (has_goal or row.do in ("jump", "fall", "leave"))
    return bool(is_going) or row.do in _PURSUITS


def _moved_by(row: Action) -> set[str]:
    return {row.who, row.item, row.target * (row.do in ("chase", "follow"))} - {""}


def _make_way(script: Script, event: Event, first: int) -> bool:
    """Whether to play a clause that may retell a trip among the rows from `first` on.

    Nothing goes two ways at once. In "runs, chasing the cat", the version with an aim stands.
    """
    clause, doers = event.clause, {figure.id for figure in (*event.subjects, *event.things)}
    if clause.sense in ERGATIVE and clause.sense not in ("rise", "sink"):
        return True
    if showing.showing_verb(clause) or clause.sense in VERBS.keys() - _GOING:
        return True
    rows = script.rows
    trips = [r for r in rows[first:] if (_travels(r) or r.item) and doers & _moved_by(r)]
    if not trips or clause.link != "meanwhile":
        return True
    aim = next((figure for figure in event.figures if figure not in event.subjects), None)
    if aim is None or aim.id in _moved_by(trips[-1]) or trips[-1].target:
        return False
    if trips[-1].item:  # "kicks the ball, sending it to the goal"
        rows[rows.index(trips[-1])] = trips[-1].changed(target=aim.id, at="", dx=0, dy=0)
        return False
    rows.remove(trips[-1])
    return True


def _stretch(script: Script, first: int, end: float) -> None:
    """A figure's last dance or pose goes on while others finish."""
    for index, row in enumerate(script.rows[first:], first):
        is_last = not any(r.who == row.who and r.start >= row.end for r in script.rows)
        if row in script.elastic and is_last and row.end < end:
            script.rows[index] = row.changed(end=round(end, 2))
            script.elastic.add(script.rows[index])


def _idling(script: Script, figure: Figure, seconds: float) -> Iterator[Action]:
    """Wherever it has nothing to do for long."""
    group = script.actors[figure.id].group
    busy = [
        (row.start, row.end)
        for row in script.rows
        if figure.id in _moved_by(row) and row.do not in ("ride", "carry")
    ]
    if group.locked or (not busy and has_users_motion(script.project, group)):
        return
    time = 0.0
    for start, end in [*sorted(busy), (seconds, seconds)]:
        if start - time >= _SHORTEST_IDLE:
            speed = IDLE_SPEEDS[script.figures.index(figure) % len(IDLE_SPEEDS)]
            yield Action(who=figure.id, do="idle", start=time, end=round(start, 2), speed=speed)
        time = max(time, end)
