"""The one policy for giving a group a skeleton."""

from collections.abc import Iterable, Mapping

from groupsketch.core.document.groups import Group
from groupsketch.core.document.project import Project
from groupsketch.core.document.skeleton import BodyPlan, Limb, Skeleton
from groupsketch.core.limits import MAX_LIMBS

_SAME_TIP = 0.35  # of a limb's length: a tip this near to its own is that limb again


def with_skeletons(
    project: Project, group_ids: Iterable[str], plans: Mapping[str, BodyPlan | None] | None = None
) -> Project:
    """Give each of these groups a skeleton, unless it has one.

    `plans` holds the body plans that are expected, by group id, as from a group's name. An animal
    that is plainly drawn upright and from the front becomes a biped all the same.
    """
    for group in map(project.group, group_ids):
        if group.skeleton is None and group.shapes:
            # Torch is slow to import, and a server's own process never does.
            from groupsketch.perception.skeletons import find_body

            plan = (plans or {}).get(group.id)
            body = find_body(project.shapes_of(group), project.stage.paper, plan)
            project = project.with_group(_with_body(group, *body))
    return project


def _with_body(group: Group, skeleton: Skeleton, limbs: Iterable[Limb]) -> Group:
    """The group's own limbs stay as they are, each in place of the found limb that it matches."""
    own, added = list(group.limbs), []
    for found in limbs:
        same = [index for index, limb in enumerate(own) if _is_same(limb, found)]
        if same:
            own[same[0]] = own[same[0]].changed(
                kind=found.kind, attachment=found.attachment, far=found.far
            )
        elif all(limb.id != found.id for limb in own):
            added.append(found)
    return group.changed(skeleton=skeleton, limbs=[*own, *added][:MAX_LIMBS])


def _is_same(own: Limb, found: Limb) -> bool:
    root, tip = complex(*found.root), complex(*found.tip)
    return own.attachment == "free" and abs(complex(*own.tip) - tip) < _SAME_TIP * abs(tip - root)
