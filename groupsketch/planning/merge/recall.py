"""The last plan, brought up to date with what the user has renamed, moved or deleted since."""

from collections.abc import Mapping
from contextlib import suppress

import numpy as np

from groupsketch.core.project import Project
from groupsketch.planning.compiler.places import COORDINATES, grid_unit
from groupsketch.planning.merge.ownership import edited_aspects, record_of
from groupsketch.rig.rest_geometry import RestGeometry
from llm_priors.errors import InvalidReplyError
from llm_priors.reply import read_plan
from llm_priors.schema import Action, Plan, Thing


def split_place(text: str, names: Mapping[str, object]) -> tuple[str | None, str]:
    """The longest of the case-folded `names` that begins a place, and what follows it."""
    folded = text.casefold()
    cuts = [len(folded), *(i for i in reversed(range(len(folded))) if folded[i] in ".@")]
    cut = next((cut for cut in cuts if folded[:cut].strip() in names), None)
    return (None, folded) if cut is None else (folded[:cut].strip(), folded[cut:])


def recall_plan(project: Project, names: Mapping[str, str]) -> Plan | None:
    """`names` gives each group's id the name that the model will see."""
    plan = None
    # The record only helps: a damaged one must not make the project unplannable.
    with suppress(InvalidReplyError):
        plan = read_plan(project.plan.plan) if project.plan else None
    if plan is None or not all(map(_is_in_coordinates, plan.objects)):
        return None
    groups = {
        entry.name.casefold(): group
        for group in project.groups
        if group.id in names and (entry := record_of(project, group))
    }
    before = {thing.name.casefold(): thing for thing in plan.objects}

    def moved(owner: str, text: str) -> str:
        group, match = groups[owner], COORDINATES.fullmatch(text)
        entry = record_of(project, group)
        if not match or not entry or "shapes" in edited_aspects(project, group):
            return text
        body, unit = RestGeometry.of(project.shapes_of(group)), grid_unit(project.stage)
        then = np.array(entry.bounds)
        scale = body.size / max(np.ptp(then, axis=0).max(), 1e-3)
        point = np.array(match.groups(), dtype=float) * unit
        return as_coordinates((body.centre + (point - then.mean(axis=0)) * scale) / unit)

    def renamed(place: str) -> str | None:
        owner, rest = split_place(place, before)
        if owner is None:
            return place
        if owner not in groups:
            return None
        return names[groups[owner].id] + (f"@{moved(owner, rest[1:])}" if rest[:1] == "@" else rest)

    def updated(action: Action) -> Action | None:
        who, target = renamed(action.who), renamed(action.target)
        if who is None or target is None or (owner := action.who.casefold()) not in groups:
            return None
        part = moved(owner, action.part)
        return action.model_copy(update={"who": who, "target": target, "part": part})

    def current(owner: str, thing: Thing) -> Thing:
        points = (p.model_copy(update={"at": moved(owner, p.at)}) for p in thing.points)
        limbs = (
            limb.model_copy(update={"root": moved(owner, limb.root), "tip": moved(owner, limb.tip)})
            for limb in thing.limbs
        )
        places = {"pivot": moved(owner, thing.pivot), "points": (*points,), "limbs": (*limbs,)}
        return thing.model_copy(update={"name": names[groups[owner].id], **places})

    things = [current(owner, thing) for owner, thing in before.items() if owner in groups]
    actions = filter(None, map(updated, plan.actions))
    return plan.model_copy(update={"objects": tuple(things), "actions": tuple(actions)})


def as_coordinates(point: np.ndarray) -> str:
    return ",".join(f"{round(float(value), 1) + 0.0:.1f}".removesuffix(".0") for value in point)


def _is_in_coordinates(thing: Thing) -> bool:
    ends = (end for limb in thing.limbs for end in (limb.root, limb.tip))
    places = [thing.pivot, *(point.at for point in thing.points), *ends]
    return all(COORDINATES.fullmatch(place) for place in places if place)
