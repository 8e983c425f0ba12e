"""The nouns of a sentence that may be drawn, and the groups that are called by them already."""

import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace

from groupsketch.core.document.groups import Group
from groupsketch.planning.sentence.english import lexicon
from groupsketch.planning.sentence.english.clauses import Clause
from groupsketch.planning.sentence.english.lexicon import NOUNS, VERBS, kind_of
from groupsketch.planning.sentence.english.phrases import SEVERAL, Mention
from groupsketch.planning.sentence.english.words import singular

MOST_OF_A_NOUN = 8
# The words listed under these are different people: a drummer is not the guitarist.
TRADES = ("musician", "worker")
FEMALE = ("woman", "girl", "bride", "queen", "dancer")
MALE = ("man", "boy", "groom", "king")
_MOST_NOUNS = 12
_OF_IDEAS = ("describe", "light", "play", "speak", "dance", "cheer", "clap")  # "plays music"
_SHORTEST_STEM = 3  # letters: "bag" is the end of "sandbag"
_NO_NAMES = frozenset({"figure", "group", "object", "layer", "g", "path", "shape"})


@dataclass(frozen=True)
class Wanted:
    noun: str
    least: int = 1  # as many as the sentence says there are
    most: int = 1
    is_subject: bool = False

    @property
    def kind(self) -> str:
        return kind_of(self.noun)


def usual_word(noun: str) -> str:
    usual = NOUNS[noun][0].usual if noun in NOUNS else noun
    return noun if usual in TRADES else usual


def may_be_drawn(mention: Mention) -> bool:
    return bool(mention.noun) and mention.kind in ("", *lexicon.OBJECT_KINDS)


def mark_names(clauses: Iterable[Clause], groups: Iterable[Group]) -> None:
    """ "The wind" is no object, unless a group has just that name."""
    names = {singular(group.name.casefold()) for group in groups if not is_nameless(group)}
    marked: dict[Mention, Mention] = {}  # clauses that share a mention go on sharing it

    def mark(mention: Mention) -> Mention:
        if mention.noun not in names or mention.owner or may_be_drawn(mention):
            return mention
        return marked.setdefault(mention, replace(mention, is_name=True))

    for clause in clauses:
        clause.subjects = [*map(mark, clause.subjects)]
        clause.objects = [*map(mark, clause.objects)]
        clause.places = [(link, mark(mention)) for link, mention in clause.places]


def wanted_nouns(clauses: Iterable[Clause]) -> list[Wanted]:
    """Words for the same thing count as one, under the first of them."""
    found: dict[str, Wanted] = {}
    last = ""
    for clause in clauses:
        for written in clause.mentions:
            mention = written.owner if written.owner and not may_be_drawn(written) else written
            is_subject = written in clause.subjects and clause.sense != "describe"
            if written.owner and ("beside", written) in clause.places:
                continue  # "with its rider" goes along best if it is not cut out
            if may_be_drawn(mention):
                # An unlisted noun in passing is mostly an idea, such as "joy".
                is_main = is_subject or (clause.sense not in _OF_IDEAS and not clause.is_aside)
                is_thing = is_main and (is_subject or mention.noun not in VERBS)
                if not (mention.kind or mention.is_name or is_thing):
                    continue
                word = usual_word(mention.noun)
                last = word if is_subject or not last else last
            elif mention.noun or mention.pronoun or not last:
                continue
            else:
                word = last  # "the small one"
            known = found.get(word, Wanted(mention.noun))
            least = most = min(max(mention.count, 1), MOST_OF_A_NOUN)
            if mention.count == SEVERAL:
                least, most = 2, MOST_OF_A_NOUN
            if {"other", *mention.selectors} != {"other"}:
                most = max(most, 3)
            if "other" in mention.selectors or not mention.noun:
                least = max(least, 2)
            if known.kind in lexicon.STILL_KINDS:
                least = 1
            found[word] = Wanted(
                known.noun,
                max(known.least, least),
                max(known.most, most, least),
                known.is_subject or is_subject,
            )
    return sorted(found.values(), key=lambda wanted: not wanted.is_subject)[:_MOST_NOUNS]


def implied_nouns(clauses: Iterable[Clause]) -> list[Wanted]:
    """Where no noun names a creature, "she" and "they" still help to tell people from the rest."""
    mentions = [mention for clause in clauses for mention in clause.mentions]
    pronouns = {mention.pronoun for mention in mentions} & {"he", "she", "they"}
    if any(mention.noun in ("couple", "pair", "both") for mention in mentions):
        pronouns.add("they")
    if not pronouns or any(mention.kind in lexicon.CREATURE_KINDS for mention in mentions):
        return []
    if pronouns >= {"he", "she"}:
        return [Wanted("woman"), Wanted("man")]
    return [Wanted("person", 2 if "they" in pronouns else 1, MOST_OF_A_NOUN)]


def words_in_name(group: Group) -> list[str]:
    return re.findall(r"[^\W\d_]+", re.sub(r"(?<=[a-z])(?=[A-Z])", " ", group.name).casefold())


def noun_in_name(group: Group) -> str:
    """The listed noun that says what it is, as "bird" does in "Smaller_birds 2". May be empty."""
    words = [] if group.text else [singular(word) for word in words_in_name(group)]
    phrases = (" ".join(words[at:end]) for end in range(len(words), 0, -1) for at in range(end))
    listed = (phrase for phrase in phrases if kind_of(phrase) in lexicon.OBJECT_KINDS)
    # The tracer calls whatever it finds a figure.
    return next((noun for noun in listed if noun != "figure"), "")


def is_nameless(group: Group) -> bool:
    return _NO_NAMES.issuperset(words_in_name(group))


def groups_called(noun: str, groups: Sequence[Group]) -> list[Group]:
    """Those whose names fit best, if any does."""

    is_object = kind_of(noun) in lexicon.OBJECT_KINDS

    def fit(group: Group) -> int:
        words, own = words_in_name(group), noun_in_name(group)
        senses = {sense.usual for sense in NOUNS.get(own, ())}
        tests = (
            kind_of(own) in lexicon.GENERAL_NOUNS.get(usual_word(noun), ()),
            len(noun) >= _SHORTEST_STEM and own.endswith(noun) and noun in NOUNS,
            any(sense.usual in senses for sense in NOUNS.get(noun, ())),
            noun == own or (noun in (*words, *map(singular, words)) and not is_object),
        )
        return max((rank for rank, passes in enumerate(tests, 1) if passes), default=0)

    fits = [fit(group) for group in groups]
    if usual_word(noun) in lexicon.GENERAL_NOUNS and noun != "person":
        return [group for group, own in zip(groups, fits, strict=True) if own]
    return [group for group, own in zip(groups, fits, strict=True) if own == max(fits) > 0]
