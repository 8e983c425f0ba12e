"""Which figures a phrase means: "it", "the small fish", "the one on the left", "the other"."""

from collections.abc import Sequence

import numpy as np
from PIL import ImageColor

from groupsketch.planning.compiler.places import ink_of
from groupsketch.planning.sentence.casting.figures import Company, Figure
from groupsketch.planning.sentence.casting.matching import Answers
from groupsketch.planning.sentence.casting.nouns import (
    FEMALE,
    MALE,
    may_be_drawn,
    usual_word,
    words_in_name,
)
from groupsketch.planning.sentence.english import lexicon
from groupsketch.planning.sentence.english.phrases import SEVERAL, Mention

UNNAMED = "it"  # the noun of the question about a sentence that names nothing
_PLAINLY_LARGEST = 2  # times the size of any other


class References:
    """It remembers what has been spoken of, so clauses must come to it in order."""

    def __init__(self, company: Company, answers: Answers, earlier: Sequence[str] = ()) -> None:
        self.company, self.answers = company, answers
        figures = {figure.id: figure for figure in company.figures}
        self.topic = [figures[group] for group in earlier if group in figures]  # the last subject
        self.recent = [*self.topic]  # the latest first
        self._last_noun = ""
        self._called: dict[Figure, str] = {}  # "he" or "she"
        self._chosen: dict[tuple[str, tuple[str, ...]], list[Figure]] = {}
        self._introduced: dict[int, list[Figure]] = {}  # by the id of a mention

    def subjects(self, mentions: Sequence[Mention], is_for_things: bool = False) -> list[Figure]:
        """`is_for_things`: the verb suits a ball better than its thrower, as "rolls" does."""
        found: list[Figure] = []
        for mention in mentions or [Mention(pronoun="self")]:
            if id(mention) not in self._introduced or not mentions:
                self._introduced[id(mention)] = self._subject(mention, found, is_for_things)
            found += [figure for figure in self._introduced[id(mention)] if figure not in found]
        self.topic = found or self.topic
        self.recent = [*dict.fromkeys([*found, *self.recent])]
        return found

    def others(self, mention: Mention, subjects: Sequence[Figure]) -> list[Figure]:
        """For an object, or the noun after a preposition."""
        rest = [figure for figure in self.recent if figure not in subjects]
        if mention.pronoun == "mutual":
            return [*subjects]
        if mention.pronoun in ("he", "she") and (people := self._people(mention.pronoun, subjects)):
            found = people[:1]
        elif mention.pronoun in ("it", "he", "she", "they"):
            rest = rest or [f for f in self._movers() if f not in subjects]
            found = rest if mention.count == SEVERAL else _by_gender(mention.pronoun, rest)[:1]
        elif mention.pronoun or (mention.noun and not may_be_drawn(mention)):
            return self._crowd(subjects) if mention.kind == "crowd" else []
        else:
            found = self._named(mention, subjects)
        if id(mention) not in self._introduced:
            self._introduced[id(mention)] = found  # it may be the next clause's subject
        self.recent = [*dict.fromkeys([*subjects, *found, *self.recent])]
        return found

    def _subject(self, mention: Mention, found: list[Figure], is_for_things: bool) -> list[Figure]:
        if mention.owner and not self.company.by_noun.get(usual_word(mention.noun)):
            return self._subject(mention.owner, found, False)
        if mention.kind == "crowd":
            return self._crowd(self.topic if mention.noun == "other" else (), mention.noun)
        if mention.noun and not may_be_drawn(mention):
            return self._subject(Mention(pronoun="it"), found, False)  # "the drawing spins"
        if not mention.pronoun:
            return self._named(mention, found)
        if mention.pronoun == "they":
            alive = [figure for figure in self.recent if not figure.is_scenery]
            return self.topic if len(self.topic) > 1 else alive if alive[1:] else self._crowd(())
        if mention.pronoun == "self":
            return self.topic or self._clicked() or self._stars(many=True)
        if mention.pronoun in ("he", "she") and (people := self._people(mention.pronoun, found)):
            if people[1:] or not self.recent:
                people = [f for f in self._clicked() if f not in self._called] or people
            if people[1:]:
                return []
            self._called[people[0]] = mention.pronoun
            return people
        if not self.recent:
            return self._clicked() or self._stars(many=False)
        things = [f for f in self.recent if not f.is_alive and not f.is_scenery]
        if mention.pronoun == "it" and is_for_things and things:
            return things[:1]
        return _by_gender(mention.pronoun, self.recent)[:1]

    def _people(self, pronoun: str, but: Sequence[Figure]) -> list[Figure]:
        """Who "he" or "she" may be: a creature that was spoken of, or else those that fit best."""
        living = [
            figure
            for figure in self.company.figures
            if figure.is_alive and figure not in but and not _is_other_sex(pronoun, figure)
            if self._called.get(figure, pronoun) == pronoun
        ]
        if spoken_of := [figure for figure in self.recent if figure in living]:
            return _by_gender(pronoun, spoken_of)[:1]
        named = [f for f in living if usual_word(f.noun) in (*FEMALE, *MALE)]
        return _largest(named or [f for f in living if f.kind == "person"] or living)

    def _clicked(self) -> list[Figure]:
        clicked = set(self.answers.get(UNNAMED, ()))
        return [f for f in self.company.figures if any(s.id in clicked for s in f.shapes)]

    def _movers(self) -> list[Figure]:
        project = self.company.project
        figures = [f for f in self.company.figures if not project.group(f.id).text]
        return [figure for figure in figures if not figure.is_scenery] or figures

    def _crowd(self, but: Sequence[Figure], noun: str = "") -> list[Figure]:
        alive = [figure for figure in self.company.figures if figure.is_alive]
        crowd = alive if alive[1:] and noun != "everything" else self._movers()
        return [figure for figure in crowd if figure not in but]

    def _stars(self, many: bool) -> list[Figure]:
        """What a sentence that names nothing is about. None, if that is not plain."""
        stars = _largest([f for f in self.company.figures if f.is_alive] or self._movers())
        return stars if many or len(stars) == 1 else []

    def _named(self, mention: Mention, but: Sequence[Figure]) -> list[Figure]:
        noun = usual_word(mention.noun) or self._last_noun
        pool = self.company.by_noun.get(noun, []) if noun else self._crowd(())
        if not mention.noun and len(pool) < 2:
            pool = self._crowd(())
        if not pool and noun in (*MALE, *FEMALE, "person", "child", "athlete"):  # a second word
            pool = [figure for figure in self.recent if figure.kind == "person"][:1]
        if mention.noun and len(pool) > 1:
            self._last_noun = noun
        pool = [figure for figure in pool if figure not in but]
        key = (noun, mention.modifiers)
        if mention.count == SEVERAL and not mention.selectors:
            return pool
        if mention.noun and key in self._chosen and set(self._chosen[key]) <= set(pool):
            return self._chosen[key]
        if "other" in mention.selectors or not (mention.noun or mention.selectors):
            pool = sorted(pool, key=lambda figure: (figure in self.topic, figure in self.recent))
            if self.recent and len(self.topic) > 1:
                pool = sorted(pool, key=lambda figure: figure in self._used_alone())
        chosen = sorted(pool, key=lambda figure: self._unlikeness(figure, mention, pool))
        self._chosen[key] = chosen[: mention.count or max(len(pool) - 1, 1)]
        return self._chosen[key]

    def _used_alone(self) -> list[Figure]:
        return [each[0] for each in self._chosen.values() if len(each) == 1]

    def _unlikeness(self, figure: Figure, mention: Mention, pool: list[Figure]) -> list[float]:
        """Smallest for the one that the mention's words describe best."""
        group = self.company.project.group(figure.id)
        words = {*words_in_name(group), *group.name.replace("_", " ").split()}
        x, y = figure.box.mean(axis=0)
        middle = np.mean([each.box.mean(axis=0)[0] for each in pool])
        area = float(figure.extent.prod())
        measures = {"left": x, "right": -x, "top": y, "bottom": -y, "middle": abs(x - middle)}
        measures |= {"big": -area, "small": area}
        colours = (lexicon.COLOURS[word] for word in mention.modifiers if word in lexicon.COLOURS)
        return [
            -len(words.intersection(mention.modifiers)),
            *(-_share_in(colour, figure) for colour in colours),
            *(measures[word] for word in mention.selectors if word in measures),
        ]


def _largest(figures: Sequence[Figure]) -> list[Figure]:
    figures = sorted(figures, key=lambda figure: -figure.size)
    return [figure for figure in figures if figure.size > figures[0].size / _PLAINLY_LARGEST]


def _by_gender(pronoun: str, figures: Sequence[Figure]) -> list[Figure]:
    return sorted(figures, key=lambda figure: _misfit(pronoun, figure))


def _misfit(pronoun: str, figure: Figure) -> int:
    if pronoun == "it":
        return 2 * figure.is_scenery + (figure.kind == "person")
    return 3 * (not figure.is_alive) + (figure.kind != "person") + _is_other_sex(pronoun, figure)


def _is_other_sex(pronoun: str, figure: Figure) -> bool:
    return usual_word(figure.noun) in (FEMALE if pronoun == "he" else MALE)


def _share_in(colour: str, figure: Figure) -> float:
    """How much of it has paint that is nearer to this colour than to any other with a name."""
    named = np.array([ImageColor.getrgb(each) for each in lexicon.COLOURS.values()])
    total = matching = 0.0
    for shape in figure.shapes:
        paint = shape.fill or shape.stroke
        assert paint
        nearest = np.linalg.norm(named - ImageColor.getrgb(paint.colour), axis=1).argmin()
        area = float((np.ptp(ink_of([shape]), axis=0) + figure.unit).prod())
        total += area
        matching += area * ([*lexicon.COLOURS.values()][nearest] == colour)
    return matching / total
