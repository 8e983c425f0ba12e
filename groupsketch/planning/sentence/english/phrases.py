"""Noun phrases: where one ends, and what it says about the thing that it means."""

from dataclasses import dataclass, replace

from groupsketch.planning.sentence.english import lexicon
from groupsketch.planning.sentence.english.lexicon import NOUNS, VERBS, kind_of
from groupsketch.planning.sentence.english.words import Word

SEVERAL = 0  # the count of a plural with no number
SIDES = ("left", "right", "top", "bottom", "middle")
_END = Word(".")
_SIDE_NOUNS = {"summit": "top", "base": "bottom", "foot": "bottom", "peak": "top", "roof": "top"}
_ALL = ("each", "every", "all", "both")


@dataclass(frozen=True)
class Mention:
    noun: str = ""  # singular. Empty for a pronoun, and for "the one".
    pronoun: str = ""
    modifiers: tuple[str, ...] = ()
    count: int = 1
    owner: "Mention | None" = None  # "the dog's tail", "its tail"
    side: str = ""  # "the top of the hill"
    setting: tuple[tuple[str, "Mention"], ...] = ()  # "the man on the horse"
    is_name: bool = False  # of a group, and so a thing, though the word is listed as none

    @property
    def selectors(self) -> tuple[str, ...]:
        return tuple(lexicon.SELECTORS[w] for w in self.modifiers if w in lexicon.SELECTORS)

    @property
    def kind(self) -> str:
        kinds = [noun.kind for noun in NOUNS.get(self.noun, ())]
        # "Its back" and "its side" are parts, whatever else the words can mean.
        return kinds[-1 if self.owner else 0] if kinds and not self.is_name else ""


class PhraseReader:
    """A cursor over words. English leaves it to the neighbours whether "flies" is a noun."""

    def __init__(self, words: list[Word]) -> None:
        self.words, self.at = words, 0

    def peek(self, ahead: int = 0) -> Word:
        return self.words[self.at + ahead] if 0 <= self.at + ahead < len(self.words) else _END

    def take(self) -> Word:
        self.at += 1
        return self.peek(-1)

    def skip(self, *texts: str) -> bool:
        found = self.peek().text in texts
        self.at += found
        return found

    def number(self, ahead: int = 0) -> float | None:
        text = self.peek(ahead).text
        return float(text) if text[0].isdigit() else lexicon.NUMBERS.get(text)

    def starts_phrase(self, ahead: int = 0) -> bool:
        word = self.peek(ahead)
        if word.text in (*lexicon.DETERMINERS, *lexicon.POSSESSIVES, *lexicon.PRONOUNS):
            return True
        if self.number(ahead) is not None:
            return self.peek(ahead + 1).noun not in ("time", "second", "degree")
        if word.is_closed:
            return word.text in SIDES and self.peek(ahead + 1).noun in NOUNS and not self.at + ahead
        if word.is_adjective or word.form in ("ing", "past"):
            following = self.peek(ahead + 1)
            if following.text == "one" or (
                not following.is_closed and self.starts_phrase(ahead + 1)
            ):
                return True
        return bool(word.noun) and (word.noun in NOUNS or not word.is_adverb)

    def is_finite(self, ahead: int = 0) -> bool:
        """Whether a clause's main verb is plainly here, perhaps after adverbs."""
        while self.peek(ahead).text.endswith("ly") and self.peek(ahead).is_adverb:
            ahead += 1
        word = self.peek(ahead)
        if word.text in lexicon.AUXILIARIES or word.text == "not":
            return True
        is_verb = word.verb in VERBS or (word.form in ("s", "past") and word.noun not in NOUNS)
        return is_verb and not word.is_closed and word.form != "ing"

    def phrases(self, is_subject: bool) -> list[Mention]:
        """One, or several joined by commas and "and"."""
        found = [self.phrase(is_subject)]
        while self.peek().text in ("and", ",") and (is_subject or self.peek().text == "and"):
            before = self.at
            self.skip(",")
            self.skip("and")
            if self.starts_phrase() and not (self.is_finite() and self._is_verb_alone()):
                found.append(self.phrase(is_subject=True))
                if is_subject or not (self.is_finite() or self.peek().form == "ing"):
                    continue
                found.pop()
            self.at = before
            break
        return found

    def phrase(self, is_subject: bool) -> Mention:
        mention = self._pronoun() or self._simple_phrase(is_subject)
        while self.skip("'s"):
            mention = replace(self._simple_phrase(is_subject), owner=mention)
        if self.peek().text == "of" and self.starts_phrase(1):
            self.take()
            mention = _joined_by_of(mention, self.phrase(is_subject))
        while self._side_follows():
            self.at += 2
            mention = replace(mention, modifiers=(*mention.modifiers, self.take().text))
            self.skip("side")
        return mention

    def _is_verb_alone(self) -> bool:
        """After "and": "waves" is a verb, but not in "waves crash"."""
        return self.peek().noun not in NOUNS or not self.is_finite(1)

    def _side_follows(self) -> bool:
        is_side = lexicon.SELECTORS.get(self.peek(2).text) in SIDES and self.peek(3).text != "of"
        is_named = self.peek(3).noun in NOUNS and self.peek(3).verb not in VERBS
        opens = self.peek().text in ("on", "in", "at") and self.peek(1).text == "the"
        return opens and is_side and (not is_named or self.peek(3).text == "side")

    def _pronoun(self) -> Mention | None:
        word, following = self.peek(), self.peek(1)
        has_noun = self.starts_phrase(1) and (not following.is_closed or following.text == "one")
        if word.text in ("her", "this", "that") and has_noun and following.form != "s":
            return None
        if word.text not in lexicon.PRONOUNS:
            return None
        pronoun = lexicon.PRONOUNS[self.take().text]
        self.skip("all", "both")
        return Mention(pronoun=pronoun, count=SEVERAL if pronoun == "they" else 1)

    def _simple_phrase(self, is_subject: bool) -> Mention:
        owner, count, modifiers, first = None, None, [], self.at
        while True:
            text = self.peek().text
            if text in lexicon.POSSESSIVES:
                owner = Mention(pronoun="self")
            elif text in _ALL and self.starts_phrase(1) and not self.is_finite(1):
                count = SEVERAL
            elif (number := self.number()) is not None:
                count = int(number)
            elif text == "another":
                modifiers.append(text)
            elif text not in (*lexicon.DETERMINERS, "very", "that"):
                break
            self.take()
        run: list[Word] = []
        while self._continues(run, is_subject, stands_alone=count is not None or bool(modifiers)):
            run.append(self.take())
        while len(run) > 1 and not run[-1].noun and run[-1].text != "one":
            run.pop()
            self.at -= 1
        if self.at == first:
            run.append(self.take())
        if run and run[-1].text in ("one", "ones", "thing", "object", "other", "second", "third"):
            head, modifiers = Word(""), [*modifiers, *(word.text for word in run)]
            count = SEVERAL if run[-1].text == "ones" else count
        else:
            head = run[-1] if run else Word("")
            modifiers += [word.text for word in run[:-1]]
        if count is None:
            count = SEVERAL if head.is_plural or kind_of(head.noun) == "crowd" else 1
        noun = "person" if head.text == "people" else head.noun or head.text
        if self.peek().text[0].isdigit() and self.starts_phrase():
            modifiers.append(self.take().text)  # "object 2"
        return Mention(noun, "", tuple(modifiers), count, owner)

    def _continues(self, run: list[Word], is_subject: bool, stands_alone: bool) -> bool:
        word, last = self.peek(), run[-1] if run else None
        has_head = last is not None and (
            last.text == "one"
            or (last.noun in NOUNS and last.text not in lexicon.SELECTORS)
            or bool(last.noun and not last.is_adjective and last.form not in ("ing", "past"))
        )
        if word.is_closed:
            is_named = last is not None and last.text in SIDES and word.text != "one"
            return not (has_head or is_named) and word.text in ("one", "left", "right", "back")
        if last is None and stands_alone and word.verb in VERBS and word.noun not in NOUNS:
            # "one jumps", "another running", but "two running dogs"
            return word.form != "s" and self.peek(1).noun in NOUNS
        if last is not None and last.text in ("other", "second", "third", *SIDES):
            return bool(word.noun) and not (word.verb in VERBS and word.noun not in NOUNS)
        if not has_head:
            is_modifier = word.is_adjective or word.form in ("ing", "past")
            if last is not None and last.noun and word.form == "s" and word.noun not in NOUNS:
                return not (is_subject and word.verb in VERBS)
            return bool(word.noun) or is_modifier or (word.is_adverb and self.starts_phrase(1))
        assert last is not None
        if not word.noun or word.text in lexicon.MANNERS or last.text == "one" or last.is_plural:
            return False
        if not word.verb:
            return not word.is_adverb
        if word.form in ("ing", "past"):
            return False
        if is_subject:
            following = self.peek(1)
            verb_follows = self.is_finite(1) and following.noun not in NOUNS
            verb_follows &= following.form != "base" or word.form == "base"
            if word.verb in VERBS:
                is_light = VERBS[word.verb][0] == "light"
                return verb_follows and not is_light and (word.form == "base" or word.noun in NOUNS)
            return verb_follows or (word.form == "base" and word.noun in NOUNS)
        return word.form == "base" or word.noun in NOUNS


def _joined_by_of(outer: Mention, inner: Mention) -> Mention:
    """ "A glass of wine" is a glass, "a trail of smoke" is smoke, and "the top of it" a side."""
    if side := _SIDE_NOUNS.get(outer.noun, outer.noun * (outer.noun in SIDES)):
        return replace(inner, side=side)
    if outer.kind in lexicon.LIMB_KINDS:
        return replace(outer, owner=inner)
    if outer.kind in lexicon.OBJECT_KINDS:
        return outer
    if not outer.noun:  # "one of the cats"
        return replace(inner, count=outer.count, modifiers=inner.modifiers + outer.modifiers)
    return inner
