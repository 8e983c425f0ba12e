"""What a new drawing comes with: names for its objects, and a few sentences that suit them."""

from collections import Counter
from collections.abc import Generator, Iterator
from dataclasses import dataclass

from groupsketch.core.document.project import Project
from groupsketch.planning.sentence.casting.figures import Figure, find_company
from groupsketch.planning.sentence.casting.nouns import usual_word
from groupsketch.planning.sentence.english.lexicon import VEHICLE_KINDS

_SENTENCES = 3
_SMALL = 0.15  # of the largest figure's size
# What each kind of thing does well by itself.
_SOLOS = {
    "person": ("dances", "waves, then jumps for joy", "walks to the right"),
    "animal": ("runs", "jumps twice, then sits", "dances"),
    "hopper": ("hops forward", "does a flip", "dances"),
    "crawler": ("sways", "slithers away", "dances"),
    "bird": ("flies in a circle", "flaps its wings and flies away", "dances"),
    "fish": ("swims back and forth", "does a flip", "dances"),
    "vehicle": ("drives away", "bounces up and down", "goes back and forth"),
    "boat": ("rocks", "sails away", "sinks"),
    "aircraft": ("takes off", "flies in a circle", "hovers"),
    "ball": ("bounces", "rolls away", "spins"),
    "sky": ("spins slowly", "rises", "pulses"),
    "plant": ("sways", "grows", "dances"),
}
_ANYTHING = ("dances", "jumps three times, then spins", "grows, then pops")


@dataclass(frozen=True)
class Introduction:
    project: Project
    sentences: tuple[str, ...]


def introduce(project: Project) -> Generator[str, None, Introduction]:
    """It downloads nothing: until the naming model is here, objects are only numbered."""
    company = yield from find_company(project, (), {}, is_introduction=True)
    figures = [f for f in company.figures if not company.project.group(f.id).locked]
    figures.sort(key=lambda figure: (not figure.is_alive, figure.is_scenery, -figure.size))
    sentences = dict.fromkeys(text[0].upper() + text[1:] + "." for text in _ideas(figures))
    return Introduction(company.project, (*sentences,)[:_SENTENCES])


def _ideas(figures: list[Figure]) -> Iterator[str]:
    """The best first."""
    largest = max((figure.size for figure in figures), default=0)
    named = [f for f in figures if f.noun and (f.size > _SMALL * largest or f.kind == "ball")]
    the = _phrases(named)
    movers = [f for f in the if f.is_alive or f.kind in VEHICLE_KINDS]
    ball = next((figure for figure in the if figure.kind == "ball"), None)
    goal = next((f for f in the if usual_word(f.noun) in ("goal", "hoop")), None)
    if movers and ball and movers[0].is_alive:
        verb = "kicks" if goal and usual_word(goal.noun) == "goal" else "throws"
        aim = goal or next((figure for figure in movers[1:] if figure.is_alive), None)
        where = f"{'into' if aim is goal else 'to'} {the[aim]}" if aim else "high into the air"
        yield f"{the[movers[0]]} {verb} {the[ball]} {where}"
    if len(movers) > 1:
        first, second = movers[:2]
        if first.kind in ("animal", "bird", "fish") and second.is_alive:
            yield f"{the[first]} chases {the[second]}"
        if first.kind == second.kind == "person":
            yield "everyone dances"
        elif second.kind in ("animal", "vehicle", "hopper") and first.kind != "person":
            yield f"{the[second]} jumps over {the[first]}"
    stars = [f for f in the if f.kind in _SOLOS] or [f for f in the if not f.is_scenery]
    for turn in range(_SENTENCES):
        if stars:
            star = stars[turn % len(stars)]
            deeds = _SOLOS.get(star.kind, _ANYTHING)
            yield f"{the[star]} {deeds[turn // len(stars)]}"
    if figures and not stars:
        subject = "it" if len(figures) == 1 else "everything"
        yield from (f"{subject} {deed}" for deed in _ANYTHING[:2])
    yield "the picture draws itself"


def _phrases(figures: list[Figure]) -> dict[Figure, str]:
    """Only for those that a few words pick out."""
    counts, phrases = Counter(usual_word(figure.noun) for figure in figures), {}
    for figure in figures:
        alike = [each for each in figures if usual_word(each.noun) == usual_word(figure.noun)]
        alike.sort(key=lambda each: each.box[:, 0].mean())
        if counts[usual_word(figure.noun)] == 1:
            phrases[figure] = f"the {figure.noun}"
        elif figure in (alike[0], alike[-1]):
            phrases[figure] = (
                f"the {figure.noun} on the {'left' if figure is alike[0] else 'right'}"
            )
    return phrases
