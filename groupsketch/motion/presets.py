"""Giving a group a behaviour in one step."""

from groupsketch.core.groups import Behaviour
from groupsketch.core.project import Project
from groupsketch.motion.behaviours import RECIPES
from groupsketch.motion.limb_finder import find_limbs


def with_behaviour(project: Project, group_id: str, behaviour: Behaviour) -> Project:
    """Add it, first finding limbs if it can use some and the group has none."""
    group = project.group(group_id)
    limbs = group.limbs
    if not limbs and RECIPES[behaviour.kind].suited:
        limbs = find_limbs(project.shapes_of(group))
    return project.with_group(group.changed(limbs=limbs, behaviours=(*group.behaviours, behaviour)))
