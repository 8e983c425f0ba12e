"""The plan that needs no model: automatic groups, with gentle motion in their limbs."""

from functools import reduce

import numpy as np
from numpy.typing import ArrayLike
from scipy.spatial import KDTree

from groupsketch.core.behaviour import Behaviour
from groupsketch.core.geometry import Floats
from groupsketch.core.groups import Group
from groupsketch.core.limits import MAX_GROUPS
from groupsketch.core.plan_record import PlanRecord
from groupsketch.core.project import Project
from groupsketch.core.values import unused_id
from groupsketch.planning.compiler.places import grid_unit, ink_of
from groupsketch.planning.merge.ownership import edited_aspects, recorded
from groupsketch.planning.proposal import Proposal
from groupsketch.planning.segmentation.grouping import find_objects
from groupsketch.rig.limb_finder import find_limbs
from groupsketch.rig.rest_geometry import RestGeometry
from groupsketch.rig.skin import skins_of
from groupsketch.rig.subdivision import subdivided

_MOST_RIGGED = 24  # finding limbs takes time, and a crowd needs no more
_TOUCHING = 1.5  # grid units
_LIMB_BASE = 0.3  # the share of a limb that barely moves
# The kinds of limb, and the amount and speed of their wave.
_FIDGETS = ((("arm", "wing", "tail"), 0.4, 0.4), (("limb",), 0.3, 0.3), (("head",), 0.15, 0.25))


def propose_without_a_model(project: Project, request: str) -> Proposal:
    """Groups that exist are kept, and so is any motion that they have."""
    groups = list(project.groups)
    # What an earlier plan left loose is its background.
    has_plan = project.plan is not None and project.plan.plan
    found = [] if has_plan else find_objects(project)[: MAX_GROUPS - len(groups)]
    for shapes in found:
        groups.append(
            Group(
                id=unused_id("g", (group.id for group in groups)),
                name=unused_id("object ", (group.name for group in groups)),
                shapes=tuple(shape.id for shape in shapes),
            )
        )
    still = sorted(filter(_is_still, groups), key=lambda group: -len(group.shapes))
    inks = {group.id: ink_of(project.shapes_of(group)) for group in groups if group.shapes}
    idling = {
        group.id: _idling(project, group, inks, speed=1 + 0.15 * (index % 3))
        for index, group in enumerate(still[:_MOST_RIGGED])
    }
    users = {group.id: edited_aspects(project, group) for group in project.groups}
    record = project.plan or PlanRecord()
    entries = {entry.id: entry for entry in record.groups if entry.id in users}
    for group in (idling.get(group.id, group) for group in groups):
        if group.id in idling or group.id not in users:
            name = entries[group.id].name if group.id in entries else group.name
            entries[group.id] = recorded(project, group, users.get(group.id, ())).changed(name=name)
    result = project.changed(
        groups=[idling.get(group.id, group) for group in groups],
        plan=record.changed(groups=tuple(entries.values())),
        prompt=request,
    )
    result = reduce(subdivided, idling, result)
    return Proposal(result, _summary(len(found), len(project.groups), len(idling), request))


def _is_still(group: Group) -> bool:
    moves = group.last_frame or group.behaviours or group.parents
    return bool(group.shapes) and not (moves or group.locked or group.hidden)


def _idling(project: Project, group: Group, inks: dict[str, Floats], speed: float) -> Group:
    """Legs stay planted, and what touches another group barely moves, so that nothing parts."""
    others = [ink for name, ink in inks.items() if name != group.id]
    neighbours = KDTree(np.concatenate([np.empty((0, 2)), *others]))

    def is_free(points: ArrayLike) -> bool:
        reach = _TOUCHING * grid_unit(project.stage)
        return bool(np.isinf(neighbours.query(points, distance_upper_bound=reach)[0]).all())

    limbs = group.limbs or find_limbs(project.shapes_of(group))
    ink, ends = inks[group.id], tuple((limb.root, limb.tip) for limb in limbs)
    skins = skins_of(RestGeometry.of(project.shapes_of(group)), ends) if limbs else ()
    free = [
        limb
        for limb, skin in zip(limbs, skins, strict=True)
        if is_free(ink[skin.along(ink) > _LIMB_BASE])
    ]
    cycles = [Behaviour(kind="breathe", amount=0.6 if is_free(ink) else 0.2, speed=speed)]
    for kinds, amount, pace in _FIDGETS:
        if loose := tuple(limb.id for limb in free if limb.kind in kinds):
            cycles.append(
                Behaviour(kind="wave", amount=amount, speed=round(pace * speed, 2), limbs=loose)
            )
    return group.changed(limbs=limbs, behaviours=cycles)


def _summary(found: int, kept: int, idling: int, request: str) -> tuple[str, ...]:
    def groups(count: int) -> str:
        return f"{count} group{'s' * (count != 1)}"

    lines = [
        found and f"Found {groups(found)} from the shapes' places, order and style.",
        kept and f"Kept the {groups(kept)} that the project had.",
        f"Gave gentle idle motion to {groups(idling)}." if idling else "No motion was added.",
        "The prompt was not used, because no language model was chosen."
        if request
        else "With a language model, a prompt can direct the motion.",
    ]
    return tuple(line for line in lines if isinstance(line, str))
