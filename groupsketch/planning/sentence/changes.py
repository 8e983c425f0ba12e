"""Changes in words to the present story: "higher", "slower", "the cat does not move"."""

from collections.abc import Sequence

import numpy as np

from groupsketch.core.document.story import Action
from groupsketch.core.document.verbs import VERBS
from groupsketch.core.errors import InputError
from groupsketch.planning.sentence.english.clauses import Clause
from groupsketch.planning.sentence.staging.director import direct
from groupsketch.planning.sentence.staging.script import UP, Event, Script

_LIFT = 15.0  # grid units by which "higher" raises travel that has no height
_LEAST_HEIGHT = 6.0  # grid units
_VERTICAL = ("higher", "high", "lower", "low")
_SIDES = {"left": "left", "right": "right", "up": "top", "down": "bottom"}
# The rows that a verb of the sentence may have become, besides those of its own name.
_ROWS = {"jump": ("over",), "hop": ("jump",), "throw": ("arc",), "spin": ("turn", "widen")}


def is_change(clause: Clause) -> bool:
    """Whether it only alters an action, and tells of no new one."""
    has_verb = clause.sense not in ("", "light") or (clause.verb and not clause.sense)
    return not has_verb or clause.is_comparative or clause.is_negated or clause.link == "instead"


def change(script: Script, event: Event) -> None:
    clause, before = event.clause, [*script.rows]
    is_named = any(mention.noun for mention in (*clause.subjects, *clause.objects))
    figures = event.things if clause.sense == "light" and event.things else event.subjects
    groups = {figure.id for figure in figures}
    rows = [row for row in before if not is_named or groups & {row.who, row.item}]
    if clause.sense not in ("", "light", "go"):
        verbs = (clause.sense, *_ROWS.get(clause.sense, ()))
        same = [row for row in rows if row.do in verbs]
        if not same and not clause.is_negated:
            if clause.link == "instead":
                script.rows[:] = [row for row in before if row.who not in groups]
            clause.link = "then" if any(row.who in groups for row in script.rows) else "meanwhile"
            direct(script, [event])
            return
        rows = same if clause.sense != "stop" else rows
    if clause.is_negated or clause.sense == "stop":
        script.rows[:] = [row for row in before if row not in rows]
    else:
        script.rows[:] = [_altered(script, row, event) if row in rows else row for row in before]
        _retime(script, [index for index, row in enumerate(before) if row in rows], clause)
    if script.rows == before:
        raise InputError(
            "Nothing in the story can be changed that way. Say what should happen, such as "
            '"jump higher", "slower" or "then it sits".'
        )


def _altered(script: Script, row: Action, event: Event) -> Action:
    clause, verb = event.clause, VERBS[row.do]
    if verb.target in ("place", "optional place") and (row.target or row.at or row.dx or row.dy):
        if goal := next((place.figure for place in event.places if place.figure), None):
            row = row.changed(target=goal.id, at="", dx=0, dy=0) if goal.id != row.who else row
        elif sides := [_SIDES[word] for word in event.directions if word in _SIDES]:
            row = row.changed(target="", at=sides[0], dx=0, dy=0)
    if clause.times and row.do in ("jump", "swing", "widen", "stretch"):
        row = row.changed(repeat=min(clause.times, 12))
    if clause.speed != 1 and (row.speed or verb.family in ("Body", "In place")) and verb.move:
        row = row.changed(speed=float(np.clip((row.speed or 1) * clause.speed, -8, 8).round(2)))
    return _resized(script, row, clause) if clause.size != 1 else row


def _resized(script: Script, row: Action, clause: Clause) -> Action:
    verb, factor = VERBS[row.do], clause.size
    is_vertical = any(word in _VERTICAL for word in clause.adverbs)
    is_along = any(word in ("further", "farther", "far", "wider") for word in clause.adverbs)
    amount = row.amount
    if verb.measure == "Height" and verb.family != "Fine" and not is_along:
        amount = max(amount, _peak(script, row), _LEAST_HEIGHT) * factor
    elif is_vertical and verb.family == "Go" and row.do in ("fly", "swim", "climb", "move"):
        shift = _shift(script, row)
        if row.target or (row.do == "move" and abs(shift[1]) < 1):
            return row
        dx, dy = (shift + UP * _LIFT * np.sign(factor - 1)).round(1).tolist()
        return row.changed(at="", dx=dx, dy=dy)
    elif verb.family == "Go" and not row.target and not is_vertical and _shift(script, row).any():
        dx, dy = (_shift(script, row) * factor).clip(-200, 200).round(1).tolist()
        return row.changed(at="", dx=dx, dy=dy)
    elif verb.measure == "Strength" and row.do != "idle":
        amount = (amount or 1) * factor
    elif verb.measure == "Degrees" and abs(amount) < 180 and not is_vertical:
        amount *= factor
    elif verb.measure == "Size":
        amount *= factor**0.5
    return row.changed(amount=round(float(np.clip(amount, *verb.amounts)), 2))


def _feet(script: Script, row: Action) -> np.ndarray:
    """[F, 2]: the path of what the row moves, while it lasts."""
    figure = next(each for each in script.figures if each.id == (row.item or row.who))
    track, fps = script.track(figure), script.project.fps
    first = min(round(row.start * fps), len(track) - 1)
    return track[first : round(row.end * fps) + 1].mean(axis=1)


def _peak(script: Script, row: Action) -> float:
    """How far it now rises above the higher of its two ends."""
    heights = -_feet(script, row)[:, 1]
    return float(heights.max() - max(heights[0], heights[-1]))


def _shift(script: Script, row: Action) -> np.ndarray:
    path = _feet(script, row)
    return (path[-1] - path[0]).round(1)


def _retime(script: Script, indices: Sequence[int], clause: Clause) -> None:
    """The time that these rows span is squeezed or stretched, and all else keeps in step."""
    rows = script.rows
    if not indices:
        return
    start, end = min(rows[i].start for i in indices), max(rows[i].end for i in indices)
    length = clause.seconds or (end - start) / clause.speed
    if hops := [rows[i].repeat for i in indices if rows[i].do == "jump" and clause.times]:
        length = max(length, 0.95 * max(hops))
    length = float(np.clip(length, 0.3, 20))
    times = [0, start, end, end + 1e3], [0, start, start + length, start + length + 1e3]
    for index, row in enumerate(rows):
        begins, ends = np.interp([row.start, row.end], *times).round(2).tolist()
        rows[index] = row.changed(start=begins, end=ends)
