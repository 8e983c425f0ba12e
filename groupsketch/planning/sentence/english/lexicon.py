"""The words that the reader knows: its verbs and nouns, and English's small closed classes."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path


def _words(text: str) -> frozenset[str]:
    return frozenset(text.split())


def _by_word(**classes: str) -> dict[str, str]:
    """From each comma-separated phrase to the name of its class."""
    return {word.strip(): name for name, words in classes.items() for word in words.split(",")}


def _entries(file: str) -> Iterator[tuple[str, list[str]]]:
    text = Path(__file__).with_name(file).read_text(encoding="utf-8")
    for line in re.sub(r"\n +", " ", text).splitlines():
        if line and not line.startswith("#"):
            head, entries = line.split(":")
            yield head, [entry.strip() for entry in entries.split(",")]


@dataclass(frozen=True)
class Noun:
    kind: str
    usual: str  # the commonest word for the same thing


# For each verb, its sense and any adverb that it implies.
VERBS = {verb: head.split(" ", 1) for head, verbs in _entries("verbs.txt") for verb in verbs}
NOUNS: dict[str, list[Noun]] = {}
for _kind, _sets in _entries("nouns.txt"):
    for _synonyms in (entry.split("/") for entry in _sets):
        for _word in _synonyms:
            NOUNS.setdefault(_word.strip(), []).append(Noun(_kind, _synonyms[0]))

CREATURE_KINDS = _words("person animal hopper crawler bird fish")
VEHICLE_KINDS = _words("vehicle boat aircraft")
STILL_KINDS = _words("fixture scenery plant")
LIMB_KINDS = _words("arm leg head wing tail")
OBJECT_KINDS = CREATURE_KINDS | VEHICLE_KINDS | STILL_KINDS | _words("ball sky prop")
# Nouns that stand for any thing of some kinds.
GENERAL_NOUNS = {
    "person": {"person"},
    "animal": CREATURE_KINDS - {"person"},
    "bird": {"bird"},
    "fish": {"fish"},
    "vehicle": VEHICLE_KINDS,
}
# The names that the naming model chooses from.
OBJECT_NAMES = {
    noun.usual: noun.kind
    for nouns in NOUNS.values()
    for noun in nouns
    if noun.kind in OBJECT_KINDS and noun.usual not in ("animal", "vehicle")
}

DETERMINERS = _words("the a an this these those some another each every either any several many")
POSSESSIVES = _words("its his her their my your our")
PRONOUNS = _by_word(
    it="it, this, that",
    he="he, him",
    she="she, her",
    they="they, them",
    self="itself, himself, herself, themselves",
    mutual="each other, one another",
)
NUMBERS = {"one": 1, "two": 2, "three": 3, "four": 4, "five": 5, "six": 6, "seven": 7, "eight": 8}
NUMBERS |= {"nine": 9, "ten": 10, "twelve": 12, "twenty": 20}
BE = _words("is are was were be been being am")
AUXILIARIES = BE | _words("will would shall should can could may might must gonna")
NEGATIONS = _words("not never no without nobody nothing neither nor")
RELATIVES = _words("who which that")
LINKS = _by_word(
    then="then, next, afterward, afterwards, after that, later, finally, before, until, till, so,"
    "eventually, at the end, in the end, at last, followed by",
    meanwhile="while, as, meanwhile, whilst, at the same time, simultaneously, whereas, because",
    earlier="when, once, if",
    also="and, but, or, also, plus, yet",
    instead="instead, rather",
)
PREPOSITIONS = _by_word(
    to="to, up to, over to, next to, beside, near, close to, alongside, as far as",
    toward="toward, towards, at, for, against",
    into="into, in to, inside",
    onto="onto, on to, on top of, upon, atop, aboard",
    on="on",
    within="in, during, among, amid, within, of, like, about, throughout",
    over="over, above",
    under="under, below, beneath, underneath",
    around="around, round",
    through="through, thru, between",
    past="past, beyond",
    along="along",
    across="across",
    behind="behind, in front of",
    after="after",
    source="from, away from, out of, off, off of, out from",
    up="up",
    down="down",
    by="by",
    beside="with, together with, along with",
)
DIRECTIONS = _by_word(
    left="left, leftward, leftwards, west, right to left",
    right="right, rightward, rightwards, east, left to right",
    up="up, upward, upwards, skyward, overhead, uphill, upstairs, aloft, north",
    down="down, downward, downwards, downhill, downstairs, south",
    forward="forward, forwards, ahead, onward, along, on",
    backward="backward, backwards, in reverse",
    back="back, home",
    away="away, off, out, offscreen, off screen, offstage, out of sight, out of view",
    across="across, by, past, sideways, through",
    around="around, round, about, in circles, in a circle, round and round, around and around",
    over="over, upside down",
    inward="in",
    to_and_fro="back and forth, to and fro, side to side, from side to side, left and right,"
    "right and left, backwards and forwards, forward and back",
    up_and_down="up and down",
    here="in place, on the spot, still",
    closer="closer, nearer",
    together="together",
    apart="apart",
    anticlockwise="anticlockwise, counterclockwise, counter clockwise, anti clockwise",
    clockwise="clockwise",
)
# What an adverb or an adjective multiplies: the speed, and the size of the motion.
MANNERS = {
    word: manner
    for manner, words in {
        (1.5, 1.0): "fast quick quickly rapidly swiftly speedily briskly hastily hurriedly",
        (1.6, 1.0): "faster quicker",
        (0.65, 1.0): "slow slowly lazily leisurely carefully gradually sadly",
        (0.6, 1.0): "slower longer",
        (0.8, 0.75): "gently softly calmly peacefully quietly lightly gentle",
        (1.0, 0.5): "slightly little bit barely small tiny low",
        (1.0, 0.6): "lower smaller less shorter softer gentler weaker",
        (1.0, 1.5): "high far big huge hard strongly powerfully powerful lot giant wide deep",
        (1.0, 1.6): "higher farther further bigger more harder stronger larger wider",
        (1.3, 1.4): "wildly crazily madly furiously excitedly energetically frantically "
        "enthusiastically violently vigorously crazy wilder",
    }.items()
    for word in words.split()
}
REPEATS = {"once": 1, "twice": 2, "thrice": 3, "repeatedly": 3, "again and again": 3}
REPEATS |= {"over and over": 3, "forever": 3, "continuously": 3}
INTENSIFIERS = _words("very really super so much extremely way too even")
FILLERS = _words("just now there here first already soon suddenly again ok okay well quite almost")
# Words that tell like things apart.
SELECTORS = _by_word(
    left="left, leftmost, first",
    right="right, rightmost, last, third",
    top="top, upper, higher, highest, topmost, above",
    bottom="bottom, lower, lowest, below",
    middle="middle, centre, center, central",
    big="big, bigger, biggest, large, larger, largest, huge, giant, tall, taller, tallest",
    small="small, smaller, smallest, little, tiny, short, shorter, baby, young",
    other="other, another, second",
)
COLOURS = {
    "red": "#d02020", "orange": "#f08020", "yellow": "#f0d820", "green": "#30a040",
    "blue": "#2860d0", "purple": "#8040b0", "pink": "#f090b0", "brown": "#805030",
    "black": "#101010", "white": "#ffffff", "grey": "#909090", "gray": "#909090",
}  # fmt: skip
APPROACHING = _words("oncoming approaching incoming")

CLOSED_PHRASES = frozenset(
    {*DETERMINERS, *POSSESSIVES, *PRONOUNS, *NUMBERS, *AUXILIARIES, *NEGATIONS, *RELATIVES}
    | {*LINKS, *PREPOSITIONS, *DIRECTIONS, *REPEATS, *INTENSIFIERS, *FILLERS}
)


def kind_of(noun: str) -> str:
    """Empty for a noun that is not listed."""
    return NOUNS[noun][0].kind if noun in NOUNS else ""
