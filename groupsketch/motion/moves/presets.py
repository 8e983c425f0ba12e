"""Giving a group a behaviour in one step."""

from groupsketch.core.behaviour import Behaviour
from groupsketch.core.groups import Group
from groupsketch.core.project import Project
from groupsketch.rig.subdivision import subdivided


def with_behaviour(project: Project, group_id: str, behaviour: Behaviour) -> Project:
    """Add it, first finding limbs if it can use some and the group has none."""
    # SciPy is slow to import, and only limbs need it.
    from groupsketch.rig.limb_finder import find_limbs

    group = project.group(group_id)
    limbs = group.limbs
    if behaviour.kind not in ("bounce", "spin", "roll"):
        project = subdivided(project, group.id)
        shapes, flies = project.shapes_of(group), behaviour.kind == "flap"
        # Limbs that were only guessed give way to a better guess: flapping tells of wings.
        if not limbs or (flies and _are_unused(group, project) and limbs == find_limbs(shapes)):
            limbs = find_limbs(shapes, flies)
    return project.with_group(group.changed(limbs=limbs, behaviours=(*group.behaviours, behaviour)))


def _are_unused(group: Group, project: Project) -> bool:
    rides = (parent for rider in project.groups for parent in rider.parents)
    ridden = any(parent.limb and parent.group == group.id for parent in rides)
    return not ridden and not any(behaviour.limbs for behaviour in group.behaviours)
