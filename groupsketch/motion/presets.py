"""Giving a group a behaviour in one step."""

from groupsketch.core.groups import Behaviour, Limb
from groupsketch.core.project import Project
from groupsketch.motion.behaviours import RECIPES
from groupsketch.motion.supple import made_supple


def with_behaviour(project: Project, group_id: str, behaviour: Behaviour) -> Project:
    """Add it, first finding limbs if it can use some and the group has none."""
    # SciPy is slow to import, and only limbs need it.
    from groupsketch.motion.limb_finder import find_limbs

    group = project.group(group_id)
    limbs = group.limbs
    if RECIPES[behaviour.kind].suited:
        project = made_supple(project, group.id)
        shapes, flies = project.shapes_of(group), behaviour.kind == "flap"
        if not limbs:
            limbs = find_limbs(shapes, flies)
        elif flies and _untouched(limbs) == find_limbs(shapes):
            # Their kinds were only guessed, and flapping tells more.
            guesses = find_limbs(shapes, flies)
            limbs = tuple(a.changed(kind=b.kind) for a, b in zip(limbs, guesses, strict=True))
    return project.with_group(group.changed(limbs=limbs, behaviours=(*group.behaviours, behaviour)))


def _untouched(limbs: tuple[Limb, ...]) -> tuple[Limb, ...]:
    return tuple(limb.changed(keys=()) for limb in limbs)
