"""Entrances, exits and the camera. Their doer may be the whole picture, which is no figure."""

from typing import cast

from groupsketch.core.document.story import Action
from groupsketch.core.document.verbs import VERBS
from groupsketch.core.errors import InputError
from groupsketch.importers.text.lettering import Role, add_text
from groupsketch.planning.sentence.english.clauses import Clause
from groupsketch.planning.sentence.staging.script import Event, Script

_SIDES = {"left": "left", "right": "right", "up": "top", "down": "bottom"}
_OPPOSITES = {"left": "right", "right": "left", "top": "bottom", "bottom": "top"}
_SECONDS = {"draw": 2.5, "slide_in": 1.6, "slide_out": 1.2, "pop": 0.6, "track": 3.0}
_USUAL_SECONDS = 1.2
_STAGGER = 0.35  # seconds between the entrances of several
_GAITS = ("walk", "run", "gallop", "fly", "swim", "roll", "bounce")
# The row for each sense.
_COMINGS = {"draw": "draw", "appear": "fade_in", "pop_in": "pop", "enter": "slide_in"}
_GOINGS = {"vanish": "vanish", "pop_out": "pop_out", "slide_out": "slide_out"}
_CAMERA = {"zoom_in": "zoom_in", "zoom_out": "zoom_out", "pan": "pan"}
_OF_A_CAMERA = {"follow": "track", "chase": "track", "go": "pan", "look": "zoom_in"}
_OF_A_CAMERA |= {"approach": "zoom_in", "reverse": "zoom_out", "pull": "zoom_out", "rise": "pan"}
_PICTURES = ("picture", "drawing", "sketch", "image", "scene", "everything", "canvas")


def showing_verb(clause: Clause) -> str:
    """The row that a clause asks for, if it is about what is shown and not what moves."""
    if clause.sense == "letter":
        return "fade_in"
    if any(subject.noun in ("camera", "view", "we") for subject in clause.subjects):
        is_closer = clause.sense == "go" and {"inward", "closer"} & {*clause.directions}
        return "zoom_in" if is_closer else (_CAMERA | _OF_A_CAMERA).get(clause.sense, "")
    is_from_side = any(link == "source" and m.noun in _OPPOSITES for link, m in clause.places)
    is_travel = clause.sense in ("go", *_GAITS)
    if is_travel and ("inward" in clause.directions or (is_from_side and clause.verb == "come")):
        return "slide_in"
    if clause.sense == "enter" and any(each.kind != "place" for each in clause.objects):
        return ""  # "enters the house"
    return (_COMINGS | _GOINGS | _CAMERA).get(clause.sense, "")


def is_of_picture(clause: Clause) -> bool:
    """Whether it needs no figure to do it."""
    do, named = showing_verb(clause), [m for m in (*clause.subjects, *clause.objects) if m.noun]
    if not do or VERBS[do].family == "Vanish":
        return False
    is_whole = any(mention.noun in _PICTURES for mention in named) or (do == "draw" and not named)
    return VERBS[do].family == "Camera" or is_whole or clause.sense == "letter"


def letter(script: Script, event: Event, kind: str) -> str:
    """Add the clause's quotation to the drawing. It returns the new group's id."""
    if not event.clause.quote.strip():
        raise InputError(f'Put the words in quotation marks: the {kind} "Hello".')
    near = next((figure.id for figure in event.figures), None)
    project = add_text(script.project, event.clause.quote, cast(Role, kind), near=near)
    script.project = project.with_group(project.groups[-1].changed(name=kind))
    return project.groups[-1].id


def show(script: Script, event: Event, start: float) -> float:
    """It returns the time at which the story goes on."""
    clause, do = event.clause, showing_verb(event.clause)
    verb = VERBS[do]
    length = clause.seconds or _SECONDS.get(do, _USUAL_SECONDS) / clause.speed
    side = next((_SIDES[word] for word in event.directions if word in _SIDES), "")
    if do == "slide_in":
        sources = (mention.noun for link, mention in clause.places if link == "source")
        side = next((noun for noun in sources if noun in _OPPOSITES), _OPPOSITES.get(side, ""))
    fields = {"do": do, "at": side * (verb.target != "none")}
    doers = [figure.id for figure in event.things or event.subjects] or [""]
    if clause.sense == "letter":
        doers = [letter(script, event, clause.verb)]
    if verb.family == "Camera":
        doers, aims = [""], event.figures
        fields |= {"target": aims[0].id} if aims else {}
        if do == "track" and not aims:
            return start
    for who in doers:
        times = {"start": round(start, 2), "end": round(start + length, 2)}
        script.rows.append(Action.model_validate({"who": who, **fields, **times}))
        if do == "slide_in" and who and clause.sense in _GAITS:
            script.rows.append(Action.model_validate({"who": who, "do": clause.sense, **times}))
        start += _STAGGER
    return script.rows[-1].end
