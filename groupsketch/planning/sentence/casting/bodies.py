"""Skeletons for the figures that will move, with what their nouns say of their bodies."""

from collections.abc import Callable, Generator, Iterable, Mapping, Sequence

from groupsketch.core.document.groups import Group
from groupsketch.core.document.project import Project
from groupsketch.core.document.skeleton import BodyPlan
from groupsketch.core.errors import UnavailableError
from groupsketch.perception.downloads import SKELETON_MODEL
from groupsketch.planning.sentence.casting.figures import Company, Figure, kind_as_drawn
from groupsketch.planning.sentence.casting.nouns import usual_word

# `workflow.rigging.with_skeletons`, which lies above this package.
Rigger = Callable[[Project, Iterable[str], Mapping[str, BodyPlan | None]], Project]

_MOST_DOERS, _MOST_IN_ALL = 8, 4  # skeletons: bystanders get one only while that is quick
_PLANS: dict[str, BodyPlan] = {"person": "biped", "bird": "bird", "fish": "fish"}
_ON_ALL_FOURS = 0.9  # width over height. A taller animal may be drawn standing like a person.
_ODD_BODIES = ("dragon", "fairy", "ghost", "octopus", "seal", "penguin", "chicken", "monster")


def with_bodies(
    company: Company, doers: Sequence[Figure], rig: Rigger
) -> Generator[str, None, tuple[Project, list[str]]]:
    """The project, and a note if the figures must do without."""
    project = company.project
    figures = [f for f in dict.fromkeys(doers) if f.is_alive or not f.kind][:_MOST_DOERS]
    bystanders = [f for f in company.figures if f.is_alive and f not in figures]
    figures += sorted(bystanders, key=lambda f: -f.size)[: max(_MOST_IN_ALL - len(figures), 0)]
    groups = {figure.id: project.group(figure.id) for figure in figures}
    plans = {f.id: _plan(f) for f in figures if not _is_settled(groups[f.id])}
    if not plans:
        return project, []
    try:
        yield from SKELETON_MODEL.download()
        yield "Finding arms and legs"
        project = rig(project, plans, plans)
    except UnavailableError as error:
        return project, [f"The figures move without bending their limbs. {error}".strip()]
    for figure in figures:
        figure.kind = kind_as_drawn(figure.kind, project.group(figure.id))
    return project, []


def _is_settled(group: Group) -> bool:
    return bool(group.skeleton or group.locked or group.text)


def _plan(figure: Figure) -> BodyPlan | None:
    if usual_word(figure.noun) in _ODD_BODIES:
        return None
    if figure.kind == "animal" and figure.extent[0] > _ON_ALL_FOURS * figure.extent[1]:
        return "quadruped"
    return "fish" if figure.kind == "crawler" else _PLANS.get(figure.kind)
