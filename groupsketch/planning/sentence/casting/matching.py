"""Giving each noun its regions of the drawing, and making objects of what is left.

Every group, and every region in the tree of the loose shapes, is a candidate. An integer program
picks candidates that do not overlap, by how much each looks like a noun and like a whole object.
"""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from functools import partial

import numpy as np
from scipy.optimize import Bounds, LinearConstraint, milp
from scipy.special import log_softmax, logsumexp

from groupsketch.core.curves.geometry import Floats
from groupsketch.core.document.groups import Group
from groupsketch.core.document.project import Project
from groupsketch.core.document.sketch import Shape
from groupsketch.planning.segmentation.grouping import find_objects, is_backdrop, loose_shapes
from groupsketch.planning.segmentation.merging import Region, Regions
from groupsketch.planning.sentence.casting.nouns import Wanted, usual_word
from groupsketch.planning.sentence.english import lexicon
from groupsketch.planning.sentence.english.lexicon import OBJECT_NAMES

Answers = Mapping[str, Sequence[str]]

# Evidence is a mean of log-probabilities. Below these, a noun is:
_WORTHLESS = -7.0  # worth no rearranging of the drawing
_ABSENT = -4.8  # not in the drawing
_UNSTATED = -2.5  # not there once more than the sentence says, or at all if it is unlisted
_SCENERY = -3.0  # not the name of further patches of scenery
_DOUBTFUL = -3.8  # asked about, if it is a subject
_MOST_CLOSE_UPS = 4
_CLICK = 40.0  # the evidence of a click
_TEMPERATURE = 1.5
_WHOLENESS = 2.0  # its weight against evidence
_SIZE = 0.6  # the weight of a small region's log area
_SMALL_AREA = 0.03  # of the drawing's square
_NOT_A_SUBJECT, _MORE = 0.5, 0.1  # the worth of finding these, against a subject
_FRAGMENT = 1.0  # log-odds for joining a scrap, or more of the same noun
_HALF_A_BODY = 2.0  # likewise
_SCRAP = 4  # shapes
_FRAGMENT_SHARE = 0.15  # of the area of what it would join
_NAMEABLE = 0.4  # the probability that a name needs, or failing that a kind
_KINDS = np.array([*OBJECT_NAMES.values()])
_KIND_NAMES = {"person": "person", "animal": "animal", "bird": "bird", "vehicle": "vehicle"}


@dataclass(frozen=True, eq=False)
class Thing:
    shapes: tuple[Shape, ...]
    group: Group | None = None  # if it is one already
    region: Region | None = None
    logits: Floats | None = None  # for the usual names, and then the sentence's nouns
    wholeness: float = 0  # the sum of the log-odds of the merges that made it
    noun: str = ""  # of the sentence
    is_doubtful: bool = False

    @property
    def looks_like(self) -> tuple[str, str]:
        """A name and a kind, either of which may be empty."""
        if self.logits is None:
            return "", ""
        shares = np.exp(log_softmax(self.logits[: len(_KINDS)]))
        kind = max(sorted({*_KINDS}), key=lambda kind: shares[kind == _KINDS].sum())
        best = int((shares * (kind == _KINDS)).argmax())
        if shares[best] > _NAMEABLE:
            return [*OBJECT_NAMES][best], str(kind)
        is_likely = shares[kind == _KINDS].sum() > _NAMEABLE
        return (_KIND_NAMES.get(kind, ""), str(kind)) if is_likely else ("", "")


def match_by_clicks(
    project: Project, wanted: Sequence[Wanted], answers: Answers, taken: Sequence[Group] = ()
) -> list[Thing]:
    """With no naming model. The last noun goes to the last object."""
    things = [Thing(project.shapes_of(group), group) for group in visible_groups(project)]
    things += [Thing(tuple(shapes)) for shapes in find_objects(project)]
    for noun in wanted:
        clicks = _clicks(things, answers.get(noun.noun, ()))
        things = [
            replace(t, noun=noun.noun) if c else t for t, c in zip(things, clicks, strict=True)
        ]
    left = [thing for thing in things if not thing.noun and thing.group not in taken]
    nouns = [noun.noun for noun in wanted if noun.kind and noun.noun not in answers]
    if len(left) == len(nouns) == 1 and (answers or taken):
        return [replace(thing, noun=nouns[0]) if thing in left else thing for thing in things]
    return things


def match_by_looks(
    project: Project,
    wanted: Sequence[Wanted],
    answers: Answers,
    taken: Sequence[Group] = (),
    is_whole: bool = False,
) -> list[Thing]:
    """Every object of the drawing. No noun is given to the groups that are `taken`.

    `is_whole` says that the loose shapes are one object.
    """
    # It imports torch.
    from groupsketch.planning.segmentation.appearance import Appearance

    groups = visible_groups(project)
    loose = [shape for shape in loose_shapes(project) if not is_backdrop(shape, project.stage)]
    if not loose and not groups:
        loose = loose_shapes(project)
    shown = {shape.id for shape in loose}.union(*(group.shapes for group in groups))
    shapes = [shape for shape in project.shapes if shape.id in shown]
    if not shapes:
        return []
    names = [*OBJECT_NAMES, *(noun.noun for noun in wanted)]
    appearance = Appearance(shapes, project.stage.paper, names)
    grouped = [
        Thing(own := project.shapes_of(group), group, logits=appearance.logits([own])[0])
        for group in groups
    ]
    if loose and is_whole:
        grouped.append(Thing(tuple(loose), logits=appearance.logits([loose])[0]))
    regions = Regions(loose, appearance, len(wanted)) if loose and not is_whole else None
    roots = regions.trees() if regions else []
    candidates = [thing for thing in grouped if thing.group not in taken]
    candidates += [thing for root in roots for thing in _subtree(root)]
    things = _choose(candidates, wanted, answers) + [t for t in grouped if t.group in taken]
    return _with_fragments(things, wanted, regions) if regions else things


def with_closer_looks(things: Sequence[Thing], paper: str) -> list[Thing]:
    """In the whole picture, a thing takes on some of its neighbours' meaning: a player by a goal
    looks like a goal. So the largest are each seen alone too, which takes a pass each."""
    from groupsketch.planning.segmentation.appearance import Appearance

    def seen_alone(thing: Thing) -> Thing:
        assert thing.logits is not None
        alone = Appearance(thing.shapes, paper, [*OBJECT_NAMES]).logits([thing.shapes])[0]
        return replace(thing, logits=(thing.logits + 2 * alone) / 3)

    largest = sorted(things, key=lambda thing: -len(thing.shapes))[:_MOST_CLOSE_UPS]
    return [seen_alone(t) if t in largest and len(things) > 1 else t for t in things]


def visible_groups(project: Project) -> list[Group]:
    """Text is left out: it is never what a noun looks like."""
    return [group for group in project.groups if group.shapes and not (group.hidden or group.text)]


def _subtree(region: Region) -> list[Thing]:
    """The region itself is first."""
    parts = [_subtree(part) for part in region.parts]
    wholeness = region.cohesion + sum(part[0].wholeness for part in parts) if parts else 0
    whole = Thing(region.shapes, None, region, region.logits, wholeness)
    return [whole, *(thing for part in parts for thing in part)]


def _evidence(things: Sequence[Thing], wanted: Sequence[Wanted]) -> Floats:
    """[things, nouns]. A noun's kind counts as much as itself: a seal may pass for a dog."""
    logits = np.array([thing.logits for thing in things]) / _TEMPERATURE
    logits -= logsumexp(logits, axis=1, keepdims=True)
    usual, columns = logits[:, : len(_KINDS)], []
    for noun, own in zip(wanted, logits[:, len(_KINDS) :].T, strict=True):
        word = usual_word(noun.noun)
        kin = np.isin(_KINDS, [*lexicon.GENERAL_NOUNS.get(word, {noun.kind})])
        family = np.logaddexp(own, logsumexp(usual[:, kin], axis=1)) if kin.any() else own
        columns.append((own + family) / 2)
    return np.reshape(columns, (-1, len(things))).T


def _clicks(things: Sequence[Thing], clicked: Sequence[str]) -> Floats:
    """The share of the clicked shapes that each thing has."""
    ids = set(clicked)
    return np.array([sum(s.id in ids for s in t.shapes) for t in things]) / max(len(ids), 1)


def _choose(things: list[Thing], wanted: Sequence[Wanted], answers: Answers) -> list[Thing]:
    """Things that share no shape and leave none out. The surest of those with a noun is first."""
    if not things:
        return []
    evidence = _evidence(things, wanted)
    wholeness = _WHOLENESS * np.array([thing.wholeness for thing in things])
    areas = np.array([thing.region.hull.area if thing.region else 1 for thing in things])
    smallness = _SIZE * np.log(areas / _SMALL_AREA).clip(max=0)
    # A row for things with no noun. Then two for each noun: as many as are stated, and any more.
    gains, limits = [0 * wholeness], [len(things)]
    for noun, column in zip(wanted, evidence.T, strict=True):
        if clicked := answers.get(noun.noun):
            clicks = _clicks(things, clicked)
            column += _CLICK * np.where(clicks, clicks, -1)
        stated = (column + smallness - _WORTHLESS) * (1 if noun.is_subject else _NOT_A_SUBJECT)
        stated[column < (_ABSENT if noun.kind or noun.is_subject else _UNSTATED)] = -1
        gains += [stated, _MORE * (column + smallness - _UNSTATED)]
        limits += [noun.least, noun.most - noun.least]
    # One shape stands for each piece and each group.
    atoms = sorted(t.shapes[0].id for t in things if not (t.region and t.region.parts))
    holds = [{shape.id for shape in thing.shapes} for thing in things]
    overlaps = np.array([[atom in shapes for shapes in holds] for atom in atoms])
    rows = np.repeat(np.eye(len(gains)), len(things), axis=1)
    result = milp(
        -np.ravel(gains + wholeness),
        integrality=1,
        bounds=Bounds(0, 1),
        constraints=[
            LinearConstraint(np.tile(overlaps, len(gains)), 1, 1),
            LinearConstraint(rows, ub=limits),
        ],
    )
    picks = np.argwhere(result.x.reshape(len(gains), -1) > 0.5).tolist()
    chosen = []
    for row, index in sorted(picks, key=lambda pick: -gains[pick[0]][pick[1]]):
        thing, column = things[index], (row - 1) // 2
        if row:
            is_doubtful = bool(evidence[index, column] < _DOUBTFUL) and len(picks) > 1
            thing = replace(thing, noun=wanted[column].noun, is_doubtful=is_doubtful)
        chosen.append(thing)
    return chosen


def _is_half_of(part: Thing, whole: Thing) -> bool:
    """People stand side by side, so one above another is a trunk above its legs."""
    assert part.region and whole.region
    kinds = {lexicon.kind_of(thing.noun) or thing.looks_like[1] for thing in (part, whole)}
    lefts, rights = np.array([part.region.hull.bounds[::2], whole.region.hull.bounds[::2]]).T
    return kinds == {"person"} and rights.min() - lefts.max() > (rights - lefts).min() / 2


def _with_fragments(things: list[Thing], wanted: Sequence[Wanted], regions: Regions) -> list[Thing]:
    """What no noun needs joins a larger thing that it lies by, if it may well be part of that."""
    stated = {noun.noun: noun.least for noun in wanted}
    needed = [t for noun in stated for t in [t for t in things if t.noun == noun][: stated[noun]]]
    best_nouns = dict.fromkeys(things, "")
    for thing, evidence in zip(things, _evidence(things, wanted), strict=True):
        if len(evidence) and evidence.max() > _SCENERY:
            best_nouns[thing] = wanted[evidence.argmax()].noun

    def odds(part: Thing, whole: Thing) -> float:
        if not (part.region and whole.region) or part is whole:
            return -np.inf
        if whole.noun == best_nouns[part] and lexicon.kind_of(whole.noun) == "scenery":
            return 0
        is_smaller = len(part.shapes) <= len(whole.shapes) or whole in needed
        if not (is_smaller and regions.are_near(part.region, whole.region)):
            return -np.inf
        if part.looks_like[0] and part.looks_like[1] in lexicon.STILL_KINDS and whole in needed:
            is_landmark = part.region.hull.area > whole.region.hull.area / 2
            if is_landmark and part.looks_like[1] != lexicon.kind_of(whole.noun):
                return -np.inf
        is_tiny = part.region.hull.area < _FRAGMENT_SHARE * whole.region.hull.area
        is_scrap = len(part.shapes) <= _SCRAP or (is_tiny and not part.looks_like[0])
        is_double = bool(part.noun) and part.noun == whole.noun
        bonus = _FRAGMENT * (is_scrap or is_double) + _HALF_A_BODY * _is_half_of(part, whole)
        # The half of a horse that is sat on looks like a rider, and so draws apart from the rest.
        is_mount = lexicon.kind_of(whole.noun) == "animal" and not part.noun
        if is_mount and part.looks_like[0] == "rider":
            return 0
        return regions.odds(part.region, whole.region) + bonus

    shapes = {thing: thing.shapes for thing in things}
    for part in sorted(things, key=lambda thing: len(thing.shapes)):
        whole = max(shapes, key=partial(odds, part))
        if part not in needed and odds(part, whole) >= 0:
            shapes[whole] += shapes.pop(part)
    return [replace(thing, shapes=own) for thing, own in shapes.items()]
