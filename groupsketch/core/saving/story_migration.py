"""Format 1's `plan`, which was a model's reply kept as text, as a story."""

import hashlib
import json
from typing import Any

from groupsketch.core.document.authorship import (
    aspect_digest,
    digest,
    key_digests,
    limb_key_digests,
)
from groupsketch.core.document.groups import Group
from groupsketch.core.document.project import Project
from groupsketch.core.document.story import GRID, Action, Role, Story, read_spot, split_place
from groupsketch.core.errors import InputError

# Format 1 kept one digest for each of these sets of fields.
_FIELDS = {
    "shapes": ("shapes",),
    "keys": ("keys", "pivot"),
    "limbs": ("limbs",),
    "behaviours": ("behaviours",),
    "parents": ("parents",),
    "feel": ("follow_through", "orient", "solid", "squash"),
}


def with_story_from_plan(project: Project, old: dict[str, Any]) -> Project:
    """`old` is the format 1 data from which the rest of the project was read."""
    if not old.get("plan"):
        return project
    try:
        return project.changed(story=_story(project, old))
    except (InputError, ValueError, TypeError, LookupError, AttributeError, RecursionError):
        # Format 1 opened with a damaged plan too. The motion is whole, and counts as the user's.
        return project


def _story(project: Project, old: dict[str, Any]) -> Story:
    record, groups = old["plan"], {group.id: group for group in project.groups}
    plan = json.loads(record.get("plan") or "{}")
    entries = {e["name"].casefold(): e for e in record.get("groups", ()) if e["id"] in groups}
    things = {thing["name"].casefold(): thing for thing in plan.get("objects", ())}
    before = {group.id: group for group in map(Group.model_validate, old.get("groups", ()))}
    unit = project.stage.long_side / GRID

    def role(name: str, entry: dict[str, Any]) -> Role:
        thing = things.get(name, {})
        points = {point["name"]: point["at"] for point in thing.get("points", ())}
        return Role(
            group=entry["id"],
            **{trait: thing[trait] for trait in ("faces", "body", "steers") if trait in thing},
            pivot=read_spot(thing.get("pivot", "")),
            points={name.casefold(): read_spot(at) for name, at in points.items()},
            bounds=[[round(value / unit, 3) for value in corner] for corner in entry["bounds"]],
            written=_written(groups[entry["id"]], before[entry["id"]], entry),
        )

    def action(fields: dict[str, Any]) -> Action | None:
        owner, at = split_place(fields.get("target", ""), things)
        if fields["who"].casefold() not in entries or (owner and owner not in entries):
            return None
        times = {"start": fields.get("start", 0), "end": fields.get("end", 1)}
        return Action.model_validate(
            fields
            | {name: round(t * (project.frames - 1)) / project.fps for name, t in times.items()}
            | {
                "who": entries[fields["who"].casefold()]["id"],
                "do": "arc" if fields["do"] == "throw" else fields["do"],
                "target": entries[owner]["id"] if owner else "",
                "at": at,
            }
        )

    return Story(
        actions=tuple(filter(None, map(action, plan.get("actions", ())))),
        roles=tuple(role(name, entry) for name, entry in entries.items()),
        requests=record.get("requests", ()),
    )


def _written(group: Group, before: Group, entry: dict[str, Any]) -> tuple[str, ...]:
    digests = {
        "shapes": [aspect_digest(group, "shapes")],
        "keys": [*key_digests(group.keys), aspect_digest(group, "pivot")],
        "limbs": [*limb_key_digests(group), aspect_digest(group, "rig")],
        "behaviours": [digest(behaviour) for behaviour in group.behaviours],
        "parents": [digest(parent) for parent in group.parents],
        "feel": [aspect_digest(group, "feel")],
    }
    text = before.model_dump_json(exclude_defaults=True)
    data = json.loads(text, parse_float=lambda number: float(number) + 0.0)
    data["shapes"].sort()
    written = [aspect_digest(group, "name")] if entry["name"] == group.name else []
    for aspect, names in _FIELDS.items():
        code = hashlib.sha256(json.dumps([data.get(name) for name in names]).encode())
        if entry["written"].get(aspect) == code.hexdigest()[:8]:
            written += digests[aspect]
    return tuple(written)
