"""The drawing's objects as named groups, and which of them each noun of a sentence means."""

from collections.abc import Generator, Sequence
from dataclasses import dataclass, field
from functools import cached_property

import numpy as np

from groupsketch.core.curves.geometry import Floats
from groupsketch.core.document.groups import Group
from groupsketch.core.document.project import Project
from groupsketch.core.document.sketch import Shape
from groupsketch.core.errors import UnavailableError
from groupsketch.core.limits import MAX_GROUPS
from groupsketch.core.values import unused_id
from groupsketch.perception.downloads import NAMING_MODEL
from groupsketch.planning.compiler.places import grid_unit, ink_of
from groupsketch.planning.merge.ownership import is_users
from groupsketch.planning.segmentation.grouping import (
    MAX_OBJECTS,
    is_backdrop,
    is_one_figure,
    is_speck,
    loose_shapes,
)
from groupsketch.planning.sentence.casting.matching import (
    Answers,
    Thing,
    match_by_clicks,
    match_by_looks,
    visible_groups,
    with_closer_looks,
)
from groupsketch.planning.sentence.casting.nouns import (
    FEMALE,
    MALE,
    Wanted,
    groups_called,
    is_nameless,
    noun_in_name,
    usual_word,
)
from groupsketch.planning.sentence.english import lexicon
from groupsketch.planning.sentence.english.lexicon import kind_of

_FEW_SHAPES = 32  # a lone figure of so few is all gaps, which would pass for borders
_SPECK = 0.1  # of the largest thing's size
_KINDS_OF_PLANS = {"biped": "person", "quadruped": "animal", "bird": "bird", "fish": "fish"}


def kind_as_drawn(kind: str, group: Group) -> str:
    """A bird or a fish that stands like a person gets about on foot."""
    plan = group.skeleton.plan if group.skeleton else ""
    if plan == "biped" and kind in ("bird", "fish", "crawler"):
        return "animal"
    return kind or _KINDS_OF_PLANS.get(plan, "")


@dataclass(eq=False)
class Figure:
    id: str  # its group's
    noun: str  # empty if nothing says what it is
    kind: str
    shapes: tuple[Shape, ...]
    unit: float

    @cached_property
    def box(self) -> Floats:
        """[2, 2] as drawn, in grid units: its lowest and highest corner."""
        ink = ink_of(self.shapes) / self.unit
        return np.array([ink.min(axis=0), ink.max(axis=0)])

    @property
    def extent(self) -> Floats:
        return self.box[1] - self.box[0]

    @property
    def size(self) -> float:
        return float(self.extent.max())

    @property
    def is_alive(self) -> bool:
        return self.kind in lexicon.CREATURE_KINDS

    @property
    def is_scenery(self) -> bool:
        return self.kind in lexicon.STILL_KINDS


@dataclass
class Company:
    """Everything that can act."""

    project: Project  # with a group for each figure
    figures: list[Figure] = field(default_factory=list)
    by_noun: dict[str, list[Figure]] = field(default_factory=dict)  # by usual word, surest first
    doubtful: set[str] = field(default_factory=set)
    trouble: str = ""  # why the naming model was not used, where it was needed


def find_company(
    project: Project,
    wanted: Sequence[Wanted],
    answers: Answers,
    hints: Sequence[Wanted] = (),
    is_introduction: bool = False,
) -> Generator[str, None, Company]:
    """Names count first, then the user's clicks, and then what the naming model sees."""
    groups = visible_groups(project)
    named = [*groups, *_texts(project)]
    called = {w.noun: groups_called(w.noun, named) for w in wanted if w.noun not in answers}
    missing = [noun for noun in wanted if not called.get(noun.noun)]
    taken = [group for group in groups if any(group in each for each in called.values())]
    lone = _lone_figure(project) if len(missing) <= 1 and not taken else None
    is_single = all(noun.least == 1 for noun in missing)
    # A lone figure is worth a look, to see that it is not something else, but not a download.
    has_names = bool(groups) and not any(map(is_nameless, groups))
    is_unknown = bool(missing) or not groups or (is_introduction and not has_names)
    is_curious = is_unknown and NAMING_MODEL.is_on_disk
    if lone and is_single and not is_curious:
        noun = missing[0].noun if missing else ""
        return _company(project, [Thing(lone.shapes, lone.group, noun=noun)], called)
    if is_introduction and not is_curious and not groups:
        return _company(project, match_by_clicks(project, (), {}), called)
    # Hints help to cut the drawing up. Once it is cut, they only tell "she" from "he".
    is_told = any(usual_word(noun_in_name(group)) in (*FEMALE, *MALE) for group in groups)
    hints = hints if not groups or (hints[1:] and not is_told) else ()
    is_needed = bool(hints) or any(noun.kind or noun.is_subject for noun in missing)
    if groups and not is_needed and not (is_introduction and is_curious):
        return _company(project, [Thing(project.shapes_of(g), g) for g in groups], called)
    try:
        yield from NAMING_MODEL.download()
        yield "Finding what is in the drawing"
        nouns = [*missing, *hints]
        is_sparse = lone and len(lone.shapes) <= _FEW_SHAPES
        is_whole = bool(is_sparse) and sum(noun.least for noun in nouns) <= 1
        things = match_by_looks(project, nouns, answers, taken, is_whole)
        if is_introduction:
            things = with_closer_looks(things, project.stage.paper)
        return _company(project, things, called)
    except UnavailableError as error:
        company = _company(project, match_by_clicks(project, missing, answers, taken), called)
        company.trouble = str(error).strip()
        return company


def _lone_figure(project: Project) -> Thing | None:
    groups = visible_groups(project)
    loose = loose_shapes(project)
    if groups:
        is_lone = len(groups) == 1 and len(loose) <= len(groups[0].shapes) / 4
        return Thing(project.shapes_of(groups[0]), groups[0]) if is_lone else None
    shapes = [shape for shape in loose if not is_backdrop(shape, project.stage)] or loose
    return Thing(tuple(shapes)) if shapes and is_one_figure(shapes) else None


def _texts(project: Project) -> list[Group]:
    return [group for group in project.groups if group.text and not group.hidden]


def _company(project: Project, things: list[Thing], called: dict[str, list[Group]]) -> Company:
    groups, company = {group.id: group for group in project.groups}, Company(project)
    said = {group.id: noun for noun, each in called.items() for group in each}
    texts = [Thing(project.shapes_of(text), text) for text in _texts(project)]
    for thing in (*_worth_a_group(project, things), *texts):
        group, (seen, seen_kind) = thing.group, thing.looks_like
        own = noun_in_name(group) if group else ""
        name = thing.noun or seen
        if group is None:
            shapes = tuple(shape.id for shape in thing.shapes)
            group = Group(id=unused_id("g", groups), name="", shapes=shapes)
        is_ours = not thing.group or (thing.noun and not is_users(project, group, "name"))
        if not group.locked and (is_ours or (name and is_nameless(group))):
            group = group.changed(name=_unused_name(name, group, [*groups.values()]))
        groups[group.id] = group
        noun = thing.noun or own or said.get(group.id) or seen
        kind = kind_as_drawn(kind_of(noun), group) or seen_kind
        figure = Figure(group.id, noun, kind, thing.shapes, grid_unit(project.stage))
        company.figures.append(figure)
        for word in {thing.noun, *(noun for noun in called if thing.group in called[noun])} - {""}:
            if thing.is_doubtful and usual_word(word) not in company.by_noun:
                company.doubtful.add(usual_word(word))
            company.by_noun.setdefault(usual_word(word), []).append(figure)
    company.project = project.changed(groups=[*groups.values()])
    return company


def _worth_a_group(project: Project, things: list[Thing]) -> list[Thing]:
    """The rest stays in the background."""
    known = [thing for thing in things if thing.group or thing.noun]
    new = [thing for thing in things if thing not in known]
    sizeable = [thing for thing in new if not is_speck(thing.shapes, project.stage)]
    sizes = {thing: np.ptp(ink_of(thing.shapes), axis=0).max() for thing in things}
    sizeable = [thing for thing in sizeable if sizes[thing] >= _SPECK * max(sizes.values())]
    new = sorted(sizeable if sizeable or known else new, key=lambda thing: -len(thing.shapes))
    room = min(MAX_OBJECTS - len(known), MAX_GROUPS - len(known) - len(project.groups))
    return known + new[: max(room, 0)]


def _unused_name(name: str, group: Group, groups: Sequence[Group]) -> str:
    names = {other.name for other in groups if other.id != group.id}
    if not name:
        return unused_id("object ", names)
    return unused_id(f"{name} ", {*names, f"{name} 1"}) if name in names else name
