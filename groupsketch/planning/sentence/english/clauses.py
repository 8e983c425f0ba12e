"""From words to clauses, in one pass from left to right: who does what, to what, how and when."""

from collections.abc import Collection
from dataclasses import dataclass, field, replace

from groupsketch.planning.sentence.english import lexicon
from groupsketch.planning.sentence.english.lexicon import NOUNS, VERBS
from groupsketch.planning.sentence.english.phrases import Mention, PhraseReader
from groupsketch.planning.sentence.english.words import Word, words_of

_STOPS = frozenset(".;!?:")
_LONGEST_VERB = 3  # words
_EMPHASIS = 1.5  # the power to which "very" raises a manner
# A sentence that opens with one of these gives the link to its second clause.
_OPENERS = {"while": "meanwhile", "as": "meanwhile", "whilst": "meanwhile", "before": "earlier"}
_OPENERS |= dict.fromkeys(("after", "when", "once", "if"), "then")
_CAUSATIVES = ("make", "let", "have", "help", "watch", "see", "show")
# Verbs whose object may be the real action: "does a flip", "throws a punch".
_SUPPORTS = ("take", "give", "throw", "perform", "go", "land", "play", "strike")


@dataclass
class Clause:
    verb: str = ""  # an infinitive, with its particle. Empty in "higher" and "to the left".
    subjects: list[Mention] = field(default_factory=list)
    objects: list[Mention] = field(default_factory=list)
    places: list[tuple[str, Mention]] = field(default_factory=list)  # each after its preposition
    directions: list[str] = field(default_factory=list)
    adverbs: list[str] = field(default_factory=list)
    speed: float = 1
    size: float = 1
    times: int = 0
    seconds: float = 0
    degrees: float = 0
    quote: str = ""
    link: str = ""  # to the clause before: "then", "meanwhile", "also" or "instead"
    is_negated: bool = False
    is_comparative: bool = False
    is_aside: bool = False  # a participle or a relative clause, which the story can do without

    @property
    def sense(self) -> str:
        return VERBS[self.verb][0] if self.verb in VERBS else ""

    @property
    def mentions(self) -> list[Mention]:
        named = [*self.subjects, *self.objects, *(mention for _, mention in self.places)]
        return named + [other for mention in named for _, other in mention.setting]

    def add_adverb(self, word: str, power: float = 1) -> None:
        if word in lexicon.DIRECTIONS:
            self.directions.append(lexicon.DIRECTIONS[word])
        elif word in lexicon.MANNERS:
            self.adverbs.append(word)
            speed, size = lexicon.MANNERS[word]
            self.speed, self.size = self.speed * speed**power, self.size * size**power


def read_clauses(text: str, names: Collection[str] = ()) -> list[Clause]:
    """In the order in which they happen."""
    ordered: list[Clause] = []
    for clause in _ClauseReader(words_of(text, names)).read():
        _find_real_verb(clause)
        if clause.quote and clause.sense != "speak":
            _find_lettering(clause)
        if clause.link == "earlier" and ordered:
            clause.link, ordered[-1].link = ordered[-1].link, "then"
            ordered.insert(-1, clause)
        else:
            ordered.append(clause)
    return ordered


def _find_lettering(clause: Clause) -> None:
    """Its verb becomes the kind of text, and its object the thing that a label names."""
    words = [clause.verb, *(mention.noun for mention in clause.mentions)]
    kinds = [word for word in words if word in VERBS and VERBS[word][0] == "letter"]
    named = [mention for mention in clause.mentions if mention.kind in lexicon.OBJECT_KINDS]
    clause.verb, clause.subjects, clause.places = [*kinds, "title"][0], [], []
    clause.objects = named[:1] if clause.verb == "label" else []


def _find_real_verb(clause: Clause) -> None:
    if clause.sense not in ("light", "") and clause.verb not in _SUPPORTS:
        return
    if clause.verb and not clause.sense:
        return
    nouns = clause.objects or [m for link, m in clause.places if link == "toward"]
    for event in nouns[:1] if clause.verb else clause.subjects[:1]:
        if event.noun in VERBS and event.kind in ("", "scenery", "place"):
            clause.verb, clause.times = event.noun, clause.times or event.count * (event.count > 1)
            clause.places = [place for place in clause.places if place[1] is not event]
            clause.objects = clause.objects[1:]
            if event in clause.subjects or (event.owner and event.owner.noun):
                clause.subjects = [event.owner] if event.owner else []
            for word in event.modifiers:
                clause.add_adverb(word)


class _ClauseReader(PhraseReader):
    def __init__(self, words: list[Word]) -> None:
        super().__init__(words)
        self.clauses: list[Clause] = []
        self.clause = Clause()  # the one being read
        self.topic: list[Mention] = []  # the subject of a verb that has none of its own
        self.waiting: list[Mention] = []  # a subject whose main verb may follow an aside
        self.last: list[Mention] = []  # the latest noun phrases
        self.last_end = -1  # where they ended
        self.next_link = ""
        self.after_be = self.is_passive = False

    def read(self) -> list[Clause]:
        while self.at < len(self.words):
            if not (self._joint() or self._measure() or self._verb() or self._place()):
                self._other()
        self._close("")
        return self.clauses

    def _close(self, link: str) -> None:
        """A subject with no verb yet stays open, as in "the dog then sits"."""
        clause = self.clause
        tells_how = clause.directions or clause.times or clause.seconds or clause.places
        if (
            clause.verb
            or clause.quote
            or tells_how
            or (clause.speed, clause.size) != (1, 1)
            or not link
        ):
            if clause != Clause(link=clause.link):
                self._keep(clause)
            self.clause = Clause(link=self.next_link or link)
            self.next_link, self.after_be, self.is_passive = "", False, False
        elif link != "also" or not (clause.link or clause.subjects):
            clause.link = link

    def _keep(self, clause: Clause) -> None:
        if self.is_passive:
            doers = [mention for link, mention in clause.places if link == "by"]
            clause.places = [place for place in clause.places if place[0] != "by"]
            if doers:
                clause.subjects, clause.objects = doers, clause.subjects
            elif clause.is_aside:
                return  # "a ball suspended in the air" tells how things are
        self.clauses.append(clause)

    def _joint(self) -> bool:
        """Punctuation, and the words that join clauses."""
        text, clause = self.peek().text, self.clause
        opens = self.peek(-1).text in _STOPS
        if text in (":", ",") and (self.peek(1).quote or (text == ":" and not clause.verb)):
            pass
        elif text in _STOPS:
            self._close("also" if clause.verb else "")
            self.waiting = []
        elif text == ",":
            if clause.verb and not self._goes_on():
                self._close("also")
        elif opens and text in _OPENERS:
            self.next_link = _OPENERS[text]
        elif text == "after" and self._clause_follows():
            self._close("earlier")
        elif text == "instead":
            clause.link = text
        elif text in lexicon.LINKS and (text != "once" or self._clause_follows()):
            if text != "and" or not clause.verb or not self._goes_on():
                self._close(lexicon.LINKS[text])
        elif text in lexicon.RELATIVES and self.last and self.is_finite(1):
            self._open_aside(self.last)
        else:
            return False
        self.take()
        return True

    def _goes_on(self) -> bool:
        """Whether the next words say more about the same action: "high and fast"."""
        following = self.peek(1).text
        is_manner = following in lexicon.MANNERS and not self.starts_phrase(1)
        is_diagonal = self.peek().text == "and" and {*self.clause.directions} in ({"up"}, {"down"})
        is_diagonal &= following in ("left", "right", "away", "to")
        return (is_manner or is_diagonal) and not self.is_finite(2)

    def _clause_follows(self) -> bool:
        if self.peek(1).form == "ing":
            return True
        if not self.starts_phrase(1):
            return False
        before, self.at = self.at, self.at + 1
        self.phrase(is_subject=True)
        follows, self.at = self.is_finite() and not self.waiting, before
        return follows

    def _open_aside(self, subjects: list[Mention]) -> None:
        if self.clause.verb:
            self._close("meanwhile")
        else:
            self.waiting = self.clause.subjects
        self.clause.subjects, self.clause.is_aside = subjects, True

    def _measure(self) -> bool:
        """ "Three times", "for 2 seconds", "90 degrees"."""
        ahead = int(self.peek().text in ("for", "by", "in"))
        number, unit = self.number(ahead), self.peek(ahead + 1).noun
        if self.peek().text in ("several", "many", "few") and unit == "time":
            number = lexicon.REPEATS["repeatedly"]
        if self.peek(ahead).text == "a" and self.peek(ahead + 1).text in ("few", "while", "moment"):
            self.at += ahead + 1 + (self.peek(ahead + 1).text != "few")
            return True
        if number is not None and unit in ("time", "second", "degree"):
            setattr(self.clause, unit + "s", int(number) if unit == "time" else number)
            self.at += ahead + 2
        elif self.peek().text in lexicon.REPEATS:
            self.clause.times = lexicon.REPEATS[self.take().text]
        else:
            return False
        return True

    def _verb(self) -> bool:
        clause, word = self.clause, self.peek()
        follows_phrase = self.at == self.last_end
        if word.text == "to" and self._is_infinitive():
            self.take()
            if clause.sense == "light":
                clause.subjects = clause.objects or clause.subjects
                clause.verb, clause.objects = "", []
            elif clause.verb:
                self._close("also")
                self.clause.is_aside = True
        elif word.text in lexicon.AUXILIARIES:
            if clause.verb:
                self._begin_another(follows_phrase)
            self.after_be |= self.take().text in lexicon.BE
            return True
        elif not word.verb or word.is_closed:
            if word.text != "back" or clause.verb or not clause.subjects:
                return False
        elif not clause.verb:
            if not self._can_open(word):
                return False
            if word.form == "ing" and not self.after_be:
                if clause.subjects and not clause.is_aside:
                    self.waiting = clause.subjects
                if self.clauses and clause.link == "also":
                    clause.link, clause.is_aside = "meanwhile", True
        elif not self._second_verb(word, follows_phrase):
            return False
        self._take_verb()
        return True

    def _is_infinitive(self) -> bool:
        ahead = 2 if self.peek(1).text.endswith("ly") and self.peek(1).is_adverb else 1
        word = self.peek(ahead)
        is_thing = lexicon.kind_of(word.noun) in lexicon.OBJECT_KINDS and word.verb not in VERBS
        if word.form != "base" or word.is_closed or is_thing or word.text == "sleep":
            return word.text == "sleep" and self.clause.verb != "go"
        if word.noun in NOUNS and self.clause.sense != "light" and word.verb not in VERBS:
            return False
        self.at += ahead - 1
        return True

    def _can_open(self, word: Word) -> bool:
        """Whether this is the verb of a clause that has none yet."""
        if self.clause.subjects or self.after_be:
            return word.text not in lexicon.MANNERS or not self.after_be
        following = self.peek(1)
        if word.text in lexicon.MANNERS and not self.starts_phrase(1):
            return following.text == "down"
        if word.form in ("ing", "past") and not following.is_closed and not self.topic:
            return following.noun not in NOUNS
        if word.noun in NOUNS or word.verb not in VERBS:
            is_subject = self.is_finite(1) or following.form == "ing" or following.text == "'s"
            if is_subject or (following.text == "and" and not self.topic and word.noun in NOUNS):
                return False
        if word.verb in VERBS:
            return True
        if following.text[0].isdigit():
            return False
        return word.noun not in NOUNS and (following.is_closed or not word.is_adjective)

    def _second_verb(self, word: Word, follows_phrase: bool) -> bool:
        """Whether this verb, met in a clause that has one, takes over or starts another."""
        clause = self.clause
        is_helper = clause.sense in ("light", "stop") or clause.verb in ("get", "go", "come")
        if is_helper and not clause.objects and not clause.places and word.verb in VERBS:
            if word.form == "s" or (
                word.noun in NOUNS and word.form == "base" and clause.verb == "go"
            ):
                return False
            self.after_be |= clause.verb == "get"
            clause.is_negated |= clause.sense == "stop"
        elif clause.verb in _CAUSATIVES and follows_phrase and clause.objects:
            clause.subjects, clause.objects = clause.objects, []
        elif word.form in ("ing", "past") and not (self.waiting and word.form == "past"):
            if not follows_phrase and (self.starts_phrase() and word.verb not in VERBS):
                return False
            if not follows_phrase and self.peek(1).noun in NOUNS and not self.peek(1).is_closed:
                return False
            can_act = follows_phrase and self.peek(1).text not in lexicon.POSSESSIVES
            is_mover = self.last and self.last[-1].kind not in lexicon.STILL_KINDS
            is_theirs = can_act and (is_mover or word.form == "past")
            self._open_aside(self.last if is_theirs else clause.subjects)
        elif (follows_phrase or self.waiting) and self.is_finite():
            self._begin_another(follows_phrase)
        else:
            return False
        return True

    def _begin_another(self, follows_phrase: bool) -> None:
        """A main verb with nothing to join it: it ends an aside, or the sentence runs on."""
        subjects, self.waiting = self.waiting, []
        if not subjects and follows_phrase:
            subjects = self.last
            if self.clause.objects == subjects:
                self.clause.objects = []
        self._close("also")
        self.clause.subjects = subjects

    def _take_verb(self) -> None:
        clause, word = self.clause, self.take()
        clause.verb = word.verb
        if not clause.subjects:
            clause.subjects, self.waiting = self.waiting or self.topic, []
        if not clause.is_aside:
            self.topic = clause.subjects
        is_participle = word.form == "past" or (word.form == "base" and self.after_be)
        self.is_passive = is_participle and (self.after_be or self.peek().text == "by")
        self.is_passive |= is_participle and clause.is_aside
        if self.is_passive and not self.after_be and not self.clauses:
            self.waiting = clause.subjects
        phrase, first = word.verb, self.at
        for ahead in range(_LONGEST_VERB):
            part = self.peek(first + ahead - self.at)
            if (
                part.text in (*lexicon.POSSESSIVES, "a")
                or lexicon.PRONOUNS.get(part.text) == "self"
            ):
                continue
            longer = [f"{phrase} {form}" for form in (part.text, part.noun)]
            phrase = next((each for each in longer if each in VERBS), longer[0])
            # "Rolls over the hill" is no somersault.
            leads_on = part.text in ("over", "on") and self.starts_phrase(
                first + ahead + 1 - self.at
            )
            if phrase in VERBS and (not leads_on or VERBS[phrase][0] == "crash"):
                clause.verb, self.at = phrase, first + ahead + 1

    def _place(self) -> bool:
        text, clause = self.peek().text, self.clause
        if text not in lexicon.PREPOSITIONS or not self.starts_phrase(1):
            return False
        if self.peek(1).form == "ing" and self.peek(2).noun not in NOUNS:
            return False
        if text in ("up", "down") and f"{clause.verb} {text}" in VERBS:
            return False
        self.take()
        link = lexicon.PREPOSITIONS[text]
        before_verb = bool(clause.subjects) and not clause.verb and not self.after_be
        mentions = self._remembered(self.phrases(False) if clause.verb else [self.phrase(True)])
        if before_verb and self.is_finite():
            subject = clause.subjects[-1]
            setting = (*subject.setting, (link, mentions[0]))
            clause.subjects = [*clause.subjects[:-1], replace(subject, setting=setting)]
        else:
            clause.places += [(link, mention) for mention in mentions]
        return True

    def _other(self) -> None:
        clause, text = self.clause, self.peek().text
        if self.starts_phrase():
            if clause.subjects and not clause.verb and not self.after_be:
                self._close("")
                self.clause.link = "also"
            clause = self.clause
            if clause.verb or self.after_be:
                mentions = self._remembered(self.phrases(clause.verb in _CAUSATIVES))
                if clause.objects and clause.sense in ("give", "throw"):  # "throws him the ball"
                    clause.places.append(("to", clause.objects.pop()))
                clause.objects += mentions
            else:
                clause.subjects = self._remembered(self.phrases(is_subject=True))
            return
        before = self.peek(-1).text
        clause.quote = self.take().quote or clause.quote
        if text in lexicon.NEGATIONS:
            if text == "without":
                self._close("also")
            if self.peek().text not in ("so", "as", "that", "too"):
                self.clause.is_negated = True
            else:
                self.words[self.at] = Word("too")
        elif f"{clause.verb} {text}" in VERBS and clause.objects:  # "picks it up"
            clause.verb = f"{clause.verb} {text}"
        elif text in ("more", "less") and self.peek().text in lexicon.MANNERS:
            clause.is_comparative = True
        elif text in lexicon.MANNERS:
            is_reversed = before in ("too", "less")
            power = -1 if is_reversed else _EMPHASIS if before in lexicon.INTENSIFIERS else 1
            is_comparative = text.endswith("er") or text in ("more", "less") or is_reversed
            if text in ("little", "bit", "slightly", "lot") and self.peek().text in lexicon.MANNERS:
                return
            clause.add_adverb(text, power)
            clause.is_comparative |= is_comparative
        elif text == "too" and self.peek().text in _STOPS and not self.clauses:
            clause.link = "meanwhile"
        elif text in lexicon.DIRECTIONS and (before != "from" or " to " in text):
            clause.add_adverb(text)

    def _remembered(self, mentions: list[Mention]) -> list[Mention]:
        self.last, self.last_end = mentions, self.at
        return mentions
