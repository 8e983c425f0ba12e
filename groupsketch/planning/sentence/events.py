"""Clauses become events once their nouns are figures. What cannot become one is noted or asked."""

from collections.abc import Iterable

from groupsketch.planning.draft import Question
from groupsketch.planning.sentence.casting.nouns import may_be_drawn, usual_word
from groupsketch.planning.sentence.casting.references import UNNAMED, References
from groupsketch.planning.sentence.english import lexicon
from groupsketch.planning.sentence.english.clauses import Clause
from groupsketch.planning.sentence.english.phrases import Mention
from groupsketch.planning.sentence.staging.director import Event
from groupsketch.planning.sentence.staging.script import Where
from groupsketch.planning.sentence.staging.senses import FOR_THINGS

# The direction in which a place lies, when nothing in the drawing is that place.
_PLACES = {
    **{side: side for side in ("left", "right")},
    **dict.fromkeys(("top", "sky", "air", "space", "cloud", "orbit", "star"), "up"),
    **dict.fromkeys(("bottom", "ground", "water"), "down"),
    **dict.fromkeys(("middle", "centre", "center"), "middle"),
    **dict.fromkeys(("distance", "horizon", "background", "sunset"), "far"),
    **dict.fromkeys(("camera", "viewer", "foreground", "front"), "closer"),
    **dict.fromkeys(("start", "place", "position", "spot"), "back"),
    **dict.fromkeys(("side", "edge", "end", "corner"), "forward"),
}
_GOALS = ("to", "toward", "into", "onto")
# What a preposition says by itself, as in "runs around the garden".
_PATHS = {"up": "up", "down": "down", "around": "around", "over": "over"}
_PATHS |= dict.fromkeys(("across", "along", "through", "past"), "forward")
_STAGE = ("screen", "page", "picture", "scene", "canvas", "frame", "view", "sight", "room", "shot")


class EventReader:
    def __init__(self, references: References) -> None:
        self.references, self.company = references, references.company
        self.notes: list[str] = []
        self.questions: list[Question] = []

    def events(self, clauses: Iterable[Clause]) -> list[Event]:
        events: list[Event] = []
        link = ""
        for clause in clauses:
            # A clause that is left out hands its "then" on.
            clause.link = "then" if link == "then" else clause.link
            event = self._event(clause)
            link = "" if event else clause.link
            events += [event] if event else []
        return events

    def _event(self, clause: Clause) -> Event | None:
        subjects = self.references.subjects(clause.subjects, clause.sense in FOR_THINGS)
        for mention in clause.subjects or [Mention()]:
            self._check(mention, clause, is_found=bool(subjects), is_subject=True)
        if not subjects:
            return None
        event = Event(clause, subjects, directions=[*clause.directions])
        parts = [
            m.kind for m in (*clause.objects, *clause.subjects) if m.kind in lexicon.LIMB_KINDS
        ]
        event.limb = parts[0] if parts else ""
        for mention in clause.objects:
            event.things += (found := self.references.others(mention, subjects))
            self._check(mention, clause, bool(found))
            event.oncoming += found if lexicon.APPROACHING & {*mention.modifiers} else []
        for link, mention in clause.places:
            whole = mention.owner if mention.owner and not may_be_drawn(mention) else mention
            found = self.references.others(whole, subjects)
            event.places += [Where(link, whole.noun, figure, whole.side) for figure in found]
            event.oncoming += found if lexicon.APPROACHING & {*mention.modifiers} else []
            if not found and not (directions := _directions(link, mention)):
                self._check(mention, clause, is_found=link not in (*_GOALS, "after", "source"))
            elif not found:
                self._check(mention, clause, is_found=link not in ("over", "around"))
                event.directions += directions
        return event

    def _check(
        self, mention: Mention, clause: Clause, is_found: bool, is_subject: bool = False
    ) -> None:
        """Ask about a subject that is missing or in doubt, and own up to a missing object."""
        noun, word, company = mention.noun, usual_word(mention.noun), self.company
        is_missing = may_be_drawn(mention) and not company.by_noun.get(word)
        if clause.is_aside or (is_found and not (is_subject and word in company.doubtful)):
            if not (is_subject and is_missing and mention.kind != "person" and not clause.is_aside):
                return
        if is_subject and not may_be_drawn(mention):
            self.questions.append(Question(UNNAMED, "Which one do you mean? Click it."))
        elif not may_be_drawn(mention) or (not is_subject and mention.kind in ("", "scenery")):
            return
        elif company.trouble or word in company.doubtful:
            text = f"Which one is the {noun}? Click it. {company.trouble}"
            self.questions.append(Question(noun, text.strip()))
        elif is_subject:
            text = f"No {noun} was found in the drawing. If there is one, click it."
            self.questions.append(Question(noun, text))
        elif is_missing:
            self.notes.append(f"No {noun} was found in the drawing, so the story goes without.")


def _directions(link: str, mention: Mention) -> list[str]:
    noun = usual_word(mention.noun) if mention.kind != "place" else mention.noun
    if link == "source":
        return ["away"] if noun in _STAGE or noun == "platform" else []
    if noun == "circle":
        return ["around"]
    if link in _GOALS and noun in _PLACES:
        sides = [lexicon.SELECTORS.get(word, word) for word in mention.modifiers]
        return [_PLACES[word] for word in (*sides, noun) if word in _PLACES]
    return [_PATHS[link]] if link in _PATHS else []
