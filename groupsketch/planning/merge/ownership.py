"""Telling the user's work from the planner's, by digests of what the planner last wrote."""

import hashlib
import json
from collections.abc import Collection
from typing import Any

from groupsketch.core.groups import Group
from groupsketch.core.plan_record import Aspect, PlannedGroup
from groupsketch.core.project import Project
from groupsketch.rig.rest_geometry import RestGeometry

_FIELDS: dict[Aspect, set[str]] = {
    "shapes": {"shapes"},
    "keys": {"keys", "pivot"},
    "limbs": {"limbs"},
    "behaviours": {"behaviours"},
    "parents": {"parents"},
    "feel": {"orient", "follow_through", "squash", "solid"},
}
_BLANK = Group(id="blank", name="", shapes=())


def record_of(project: Project, group: Group) -> PlannedGroup | None:
    entries = project.plan.groups if project.plan else ()
    return next((entry for entry in entries if entry.id == group.id), None)


def edited_aspects(project: Project, group: Group) -> frozenset[Aspect]:
    """What the user made or changed. Imported groups and motion count as the user's."""
    entry = record_of(project, group)
    written = entry.written if entry else _digests(_BLANK)
    return frozenset(
        aspect for aspect, digest in _digests(group).items() if written.get(aspect) != digest
    )


def recorded(project: Project, group: Group, users: Collection[Aspect] = ()) -> PlannedGroup:
    """The aspects that are the `users` get no digest, and so stay theirs."""
    body = RestGeometry.of(project.shapes_of(group))
    return PlannedGroup(
        id=group.id,
        name=group.name,
        written={aspect: code for aspect, code in _digests(group).items() if aspect not in users},
        bounds=(tuple(body.low.round(3)), tuple(body.high.round(3))),
    )


def without_guesses(project: Project) -> Project:
    """Automatic groups that nobody has touched are only a guess, and make way for a new one."""
    if project.plan is None or project.plan.plan:
        return project
    carriers = {parent.group for group in project.groups for parent in group.parents}

    def is_guess(group: Group) -> bool:
        entry = record_of(project, group)
        if entry is None or entry.name != group.name or group.locked or group.hidden:
            return False
        return group.id not in carriers and not edited_aspects(project, group)

    return project.changed(groups=tuple(group for group in project.groups if not is_guess(group)))


def _digests(group: Group) -> dict[Aspect, str]:
    # A browser sends -0.0 back as 0, and may list a group's shapes in another order.
    data: dict[str, Any] = json.loads(
        group.model_dump_json(exclude_defaults=True), parse_float=lambda text: float(text) + 0.0
    )
    data["shapes"].sort()
    return {
        aspect: hashlib.sha256(
            json.dumps([data.get(name) for name in sorted(names)]).encode()
        ).hexdigest()[:8]
        for aspect, names in _FIELDS.items()
    }
