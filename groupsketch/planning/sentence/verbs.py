"""Giving every clause a verb that can be acted out, or leaving it out and saying so."""

from collections.abc import Generator

from groupsketch.core.errors import UnavailableError
from groupsketch.perception.downloads import WORD_MODEL
from groupsketch.planning.sentence.english.clauses import Clause
from groupsketch.planning.sentence.english.lexicon import VERBS
from groupsketch.planning.sentence.english.words import is_english, looked_up

_NEAR_ENOUGH = 0.55  # a cosine
_ACTIONS = tuple(verb for verb, (sense, *_) in VERBS.items() if sense not in ("light", "describe"))
_PHRASE = "to {}"
_SIZES = {"bigger": "grow", "larger": "grow", "big": "grow", "huge": "grow"}
_SIZES |= {"smaller": "shrink", "small": "shrink", "tiny": "shrink"}


def with_known_verbs(
    clauses: list[Clause], is_amendment: bool
) -> Generator[str, None, tuple[list[Clause], list[str]]]:
    """The clauses that say something happens, and notes on the rest."""
    kept, notes, link = [], [], ""
    for clause in clauses:
        clause.link, link = link or clause.link, ""
        _fill_in(clause, is_amendment)
        if clause.verb and not clause.sense and not clause.is_aside:
            word = clause.verb
            clause.verb, note = yield from _nearest(word)
            notes.append(note)
            if not clause.verb:
                continue
        for adverb in VERBS.get(clause.verb, ())[1:]:
            clause.add_adverb(adverb)
        is_action = clause.sense not in ("", "light", "describe") and not clause.is_negated
        if is_action or (is_amendment and clause.sense != "describe"):
            kept.append(clause)
        elif clause.link == "then":
            link = clause.link
    return kept, notes


def _fill_in(clause: Clause, is_amendment: bool) -> None:
    """Where the verb says little or is not there: "the sun gets bigger", "ball into the hoop"."""
    is_vague = clause.sense == "light" or clause.verb in ("", "get", "become")
    sizes = [_SIZES[adverb] for adverb in clause.adverbs if adverb in _SIZES]
    names = [mention for mention in (*clause.subjects, *clause.objects) if mention.noun]
    if is_vague and sizes and (names or not is_amendment):
        clause.verb, clause.size = sizes[0], 1
        clause.subjects, clause.objects = clause.objects or clause.subjects, []
    elif not clause.verb and not is_amendment:
        has_goal = any(link in ("to", "into", "toward", "over") for link, _ in clause.places)
        modifiers = (word for mention in clause.subjects for word in mention.modifiers)
        stems = [verb for word in modifiers if (verb := _infinitive(word))]
        clause.verb = stems[0] if stems else "go" * bool(has_goal or clause.directions)
    elif clause.sense == "leave" and clause.objects and clause.is_aside:
        clause.verb = "create"  # "leaving a trail"


def _infinitive(participle: str) -> str:
    word = looked_up(participle)
    return word.verb if word.form == "ing" and word.verb in VERBS else ""


def _nearest(verb: str) -> Generator[str, None, tuple[str, str]]:
    """A listed verb of like meaning, if there is one, and what to tell the user."""
    unknown = f'The verb "{verb}" was not understood.'
    if not is_english(verb):
        return "", unknown
    try:
        yield from WORD_MODEL.download()
        # It imports torch.
        from groupsketch.perception.meanings import similarities

        likeness = similarities(_PHRASE.format(verb), tuple(map(_PHRASE.format, _ACTIONS)))
    except UnavailableError as error:
        return "", f"{unknown} {error}".strip()
    if likeness.max() < _NEAR_ENOUGH:
        return "", unknown
    nearest = _ACTIONS[likeness.argmax()]
    return nearest, f'"{verb.capitalize()}" was read as "{nearest}".'
