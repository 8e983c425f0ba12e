"""From text to words, each with the parts of speech that it can be. Small typos are mended."""

import re
import unicodedata
from collections.abc import Collection, Iterator
from dataclasses import dataclass, replace
from functools import cache
from string import ascii_lowercase

from lemminflect import getAllInflections, getAllLemmas

from groupsketch.core.errors import InputError
from groupsketch.planning.sentence.english.lexicon import (
    CLOSED_PHRASES,
    COLOURS,
    DIRECTIONS,
    MANNERS,
    NOUNS,
    SELECTORS,
    VERBS,
)

MAX_WORDS = 120
_LONGEST_PHRASE = 4  # words
_TYPO_LENGTHS = range(3, 20)  # letters
_TOKEN = re.compile(r"'s\b|\d{1,4}(?:\.\d+)?|[^\W\d_]+|[,.;!?:|]")
_QUOTE = re.compile(r'["\u201c]([^"\u201c\u201d]{1,200})["\u201d]')
_MARK = "|"  # stands where a quotation was
_FEELS = r"\b(is|are|gets?|looks?|feels?) (very |so )?"
_REWRITES = {
    r"\b(can't|cannot|won't|cant|dont|doesnt|isnt)\b|\b\w+n't\b": " not ",
    r"\b(it|he|she|that|there)'s\b": r"\1 is",
    r"'(re|m)\b": " are",
    r"'ll\b|\blet'?s\b|\bi(?:'d| would)? (?:want|like)\b|\b(?:can|could) you\b": " ",
    r"\b(is|are) (going|about) to(?= (?!the|a|an)\b)": "will",
    r"\bin (hot )?pursuit of\b": "chasing",
    r"\bone (by one|after (the |an)other)\b|\bas well\b|\btakes? turns\b": " ",
    r"\bas (\w+) as (possible|\w+ can)\b": r"very \1",
    r"\ba (little bit|little|bit|lot)\b(?= *([,.!]|$|\w+er\b|more|less|to\b|and\b))": r"\1",
    rf"{_FEELS}(happy|excited|glad|proud)\b": "cheers",
    rf"{_FEELS}(scared|afraid|cold|nervous|angry)\b": "trembles",
    rf"{_FEELS}(tired|sleepy|asleep)\b": "sleeps",
    r"\b(do|does|doing) jumping jacks\b": "hops",
    r"\b(do|does|doing) (pull|push|chin)[ -]?ups\b": "bobs a lot",
    r"(?<=\d) ?x\b": " times",
    "°": " degrees",
    "&": " and ",
    r"\n|->|→": " . ",
}
_SURELY_ENGLISH = frozenset({"the", "and", "its", "with", "then", "while", "over", "his", "they"})
_CLOSED = CLOSED_PHRASES | {"'s", _MARK, *",.;!?:"}


@dataclass(frozen=True)
class Word:
    text: str
    noun: str = ""  # its singular, if it can be a noun
    verb: str = ""  # its infinitive, if it can be a verb
    is_adjective: bool = False
    is_adverb: bool = False
    is_known: bool = True
    quote: str = ""  # words in quotation marks, as they were written

    @property
    def is_closed(self) -> bool:
        """It is one of the small words that hold a sentence together."""
        return self.text in _CLOSED or self.text[:1].isdigit()

    @property
    def is_plural(self) -> bool:
        return self.noun not in ("", self.text) or self.text == "people"

    @property
    def form(self) -> str:
        """As a verb: "base", "s", "ing" or "past"."""
        if not self.verb:
            return ""
        if self.text == self.verb:
            return "base"
        return next((end for end in ("ing", "s") if self.text.endswith(end)), "past")


def words_of(text: str, names: Collection[str] = ()) -> list[Word]:
    """`names` are words of the drawing's own, which are nouns however they are spelt."""
    text = unicodedata.normalize("NFKC", text).strip()
    if whole := _QUOTE.fullmatch(text.rstrip(".")):
        text = whole[1]
    quotes = iter(_QUOTE.findall(text))
    text = _QUOTE.sub(f" {_MARK} ", text.replace(_MARK, " ")).casefold().replace("\u2019", "'")
    for pattern, plain in _REWRITES.items():
        text = re.sub(pattern, plain, text)
    tokens = _TOKEN.findall(text)
    spelt = [token for token in tokens if token[0].isalpha()]
    if not spelt:
        raise InputError('Say what should happen, such as "the dog runs to the ball".')
    if len(spelt) > MAX_WORDS:
        raise InputError(
            f"That is {len(spelt)} words, and the built-in planner reads up to {MAX_WORDS}. "
            "Tell the story in a few short sentences."
        )
    strange = [t for t in spelt if t not in names and not looked_up(t).is_known]
    # Mending every word of another language would make English nonsense of it.
    hopeless = [t for t in strange if not _listed_forms().intersection(_swaps(t))]
    fewest = 1 if text.isascii() else 0
    if len(hopeless) > max(len(spelt) / 2, fewest) and _SURELY_ENGLISH.isdisjoint(spelt):
        raise InputError(
            "The built-in planner reads only English, and does not know these words. "
            'Try a sentence such as "the dog runs to the ball", or use a chat assistant.'
        )
    words = [looked_up(_mended(t, names) if t in strange else t) for t in tokens]
    words = [Word(_MARK, quote=next(quotes)) if w.text == _MARK else w for w in words]
    return list(_with_phrases(words))


def is_english(word: str) -> bool:
    return looked_up(word).is_known


def singular(noun: str) -> str:
    return looked_up(noun).noun or noun


@cache
def _listed_forms() -> frozenset[str]:
    """Every form of every word in the lexicon."""
    forms = {word for phrase in (*CLOSED_PHRASES, *MANNERS) for word in phrase.split()}
    for lemmas, part in ((NOUNS, "NOUN"), (VERBS, "VERB")):
        for lemma in lemmas:
            forms.update([lemma], *getAllInflections(lemma, part).values())
    return frozenset(forms)


def looked_up(text: str) -> Word:
    lemmas = getAllLemmas(text)
    stems = [text, *_stems(text)]
    # The dictionary lacks some of the lexicon's words, and some uses of others.
    nouns = [n for n in (*lemmas.get("NOUN", ()), text, text.removesuffix("s")) if n in NOUNS]
    verbs = [verb for verb in (*lemmas.get("VERB", ()), *stems) if verb in VERBS]
    if "VERB" in lemmas:
        verbs = [verb for verb in verbs if verb in lemmas["VERB"]] or list(lemmas["VERB"])
    noun, verb = [*nouns, *lemmas.get("NOUN", ()), ""][0], [*verbs, ""][0]
    is_adjective = "ADJ" in lemmas or any(text in each for each in (MANNERS, SELECTORS, COLOURS))
    if lemmas or noun or is_adjective or Word(text).is_closed:
        return Word(text, noun, verb, is_adjective, "ADV" in lemmas or text in MANNERS)
    if verb:
        return Word(text, verb, verb)
    if text in _listed_forms():
        return Word(text)
    if (doer := re.fullmatch(r"(.{4,})(er|ist)s?", text)) and getAllLemmas(doer[1]):
        return Word(text, text.removesuffix("s"))
    if text.endswith("ly"):
        return Word(text, is_adverb=True, is_known=False)
    return Word(text, text.removesuffix("s"), [*_stems(text), text][0], is_known=False)


def _stems(text: str) -> list[str]:
    """What a regular verb's infinitive may be."""
    match = re.fullmatch(r"(.{3,}?)(s|ed|ing)", text)
    if match is None:
        return []
    stem, ending = match.groups()
    if ending == "s":
        return [stem]
    return [stem, stem + "e", *[stem[:-1]] * (stem[-1] == stem[-2])]


def _swaps(text: str) -> list[str]:
    return [text[:at] + text[at + 1] + text[at] + text[at + 2 :] for at in range(len(text) - 1)]


def _mended(text: str, names: Collection[str]) -> str:
    """A listed word one slip away, trying the commonest slips first."""
    if len(text) not in _TYPO_LENGTHS:
        return text
    cuts = [(text[:at], text[at:]) for at in range(1, len(text) + 1)]
    slips = [
        *_swaps(text),
        re.sub(r"(.)\1{2,}", r"\1", text),
        *(head + head[-1] + tail for head, tail in cuts),
        *(head + letter + tail for head, tail in cuts for letter in ascii_lowercase),
        *(head[:-1] + tail for head, tail in cuts),
        *(head + letter + tail[1:] for head, tail in cuts for letter in ascii_lowercase),
    ]
    for known in (names, _listed_forms()):
        if mended := next((slip for slip in slips if slip in known), None):
            return mended
    return text


def _with_phrases(words: list[Word]) -> Iterator[Word]:
    """Set phrases, such as "back and forth" and "sea lion", become one word."""
    at = 0
    while at < len(words):
        word, length = words[at], 1
        for count in range(2, min(_LONGEST_PHRASE, len(words) - at) + 1):
            *first, last = words[at : at + count]
            text, noun = (" ".join([*(w.text for w in first), e]) for e in (last.text, last.noun))
            if text in CLOSED_PHRASES:
                word, length = Word(text), count
            elif noun in NOUNS:
                word, length = Word(text, noun, noun * (noun in VERBS)), count
        if word.text in DIRECTIONS and word.text != "back":
            word = replace(word, verb="")  # "left" is seldom the past of "leave"
        yield word
        at += length
