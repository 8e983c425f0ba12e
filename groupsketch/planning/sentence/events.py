"""Clauses become events once their nouns are figures. What cannot become one is noted or asked."""

from collections.abc import Iterable

from groupsketch.planning.draft import Question
from groupsketch.planning.sentence.casting.nouns import may_be_drawn, usual_word
from groupsketch.planning.sentence.casting.references import UNNAMED, References
from groupsketch.planning.sentence.english import lexicon
from groupsketch.planning.sentence.english.clauses import Clause
from groupsketch.planning.sentence.english.phrases import Mention
from groupsketch.planning.sentence.staging.script import Event, Where
from groupsketch.planning.sentence.staging.senses import FOR_THINGS
from groupsketch.planning.sentence.staging.showing import is_of_picture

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
_INWARD = ("go", "roll", "fly", "bounce", "jump", "fall", "dive")
_GOALS = ("to", "toward", "into", "onto")
# What a preposition says by itself, as in "runs around the garden".
_PATHS = {"up": "up", "down": "down", "around": "around", "over": "over"}
_PATHS |= dict.fromkeys(("across", "along", "through", "past"), "forward")
_STAGE = ("screen", "page", "picture", "scene", "canvas", "frame", "view", "sight", "room", "shot")


class EventReader:
    def __init__(self, references: References) -> None:
        self.references, self.company = references, references.company
        self._doubts: list[Question] = []
        self._absent: list[str] = []  # subjects
        self._missed: list[str] = []  # other nouns

    @property
    def notes(self) -> list[str]:
        nouns = (*self._absent, *self._missed)
        return [f"No {noun} was found in the drawing, so it was left out." for noun in nouns]

    def question(self, has_events: bool) -> Question | None:
        if self._doubts or has_events or not self._absent:
            return next(iter(self._doubts), None)
        noun = self._absent[0]
        return Question(noun, f"No {noun} was found in the drawing. If there is one, click it.")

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
        subjects = []
        if any(mention.kind == "part" and mention.owner for mention in clause.subjects):
            return None  # a gown or a rotor has no limb to move it
        if not is_of_picture(clause):
            if clause.sense == "draw" and any(mention.noun for mention in clause.objects):
                clause.subjects, clause.objects = clause.objects, []
            subjects = self.references.subjects(clause.subjects, clause.sense in FOR_THINGS)
            for mention in () if clause.is_aside else clause.subjects or [Mention()]:
                self._check_subject(mention, bool(subjects))
            if not subjects:
                return None
        elif clause.sense != "follow":
            clause.objects = [mention for mention in clause.objects if may_be_drawn(mention)]
        event = Event(clause, subjects, directions=[*clause.directions])
        for mention in (*clause.subjects, *clause.objects):
            is_anothers = mention in clause.objects and mention.owner and mention.owner.noun
            if mention.kind in lexicon.LIMB_KINDS and not is_anothers:
                sides = [word for word in mention.selectors if word in ("left", "right")]
                event.limb = " ".join([*sides[:1], mention.kind])
        for mention in clause.objects:
            event.things += (found := self.references.others(_whole(mention), subjects))
            if not found:
                self._check_object(mention, clause)
            event.oncoming += found if lexicon.APPROACHING & {*mention.modifiers} else []
        for link, mention in clause.places:
            whole = _whole(mention)
            found = self.references.others(whole, subjects)
            if link == "within" and clause.sense in _INWARD and whole.kind in ("fixture", "prop"):
                link = "into"  # "goes in the goal"
            if link == "within" and clause.sense == "throw" and whole.noun in ("air", "sky"):
                link = "into"
            event.places += [Where(link, whole.noun, figure, whole.side) for figure in found]
            event.oncoming += found if lexicon.APPROACHING & {*mention.modifiers} else []
            if not found:
                event.directions += (directions := _directions(link, mention))
                is_aim = link in ("over", "around", "after") or not subjects
                if is_aim or (link in _GOALS and not directions):
                    self._check_object(mention, clause)
        # In passing, a verb without its object is a figure of speech: "closing the distance".
        is_empty = clause.objects and not (event.figures[len(subjects) :] or event.limb)
        return None if is_empty and clause.is_aside else event

    def _check_subject(self, mention: Mention, is_found: bool) -> None:
        noun, word = mention.noun, usual_word(mention.noun)
        if not may_be_drawn(mention):
            if not is_found:
                self._doubts.append(Question(UNNAMED, "Which one do you mean? Click it."))
        elif word in self.company.doubtful or (self.company.trouble and not self._has(mention)):
            self._ask(noun)
        elif not self._has(mention) and not (is_found and mention.kind == "person"):
            self._absent.append(noun)

    def _check_object(self, mention: Mention, clause: Clause) -> None:
        # Ideas, and scenery such as the ground, are often spoken of and not drawn.
        is_needed = may_be_drawn(mention) and mention.kind not in ("", "scenery")
        if clause.is_aside or not is_needed or self._has(mention):
            return
        if self.company.trouble:
            self._ask(mention.noun)
        else:
            self._missed.append(mention.noun)

    def _has(self, mention: Mention) -> bool:
        return usual_word(mention.noun) in self.company.by_noun

    def _ask(self, noun: str) -> None:
        text = f"Which one is the {noun}? Click it. {self.company.trouble}"
        self._doubts.append(Question(noun, text.strip()))


def _whole(mention: Mention) -> Mention:
    """The dog, for "the dog's nose"."""
    return mention.owner if mention.owner and not may_be_drawn(mention) else mention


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
