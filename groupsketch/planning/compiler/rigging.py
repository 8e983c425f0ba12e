"""All that a plan sets directly: pivots, limbs, behaviours, hand-overs and the feel of a body."""

import math
from functools import reduce

import numpy as np

from groupsketch.core.behaviour import Behaviour
from groupsketch.core.groups import Group, Parent
from groupsketch.core.limits import MAX_BAKED_POINTS, MAX_FRAMES
from groupsketch.core.plan_record import Aspect
from groupsketch.core.project import Project
from groupsketch.core.skeleton import Limb
from groupsketch.core.values import Point
from groupsketch.planning.compiler.cast import Cast
from groupsketch.planning.compiler.steps import Step
from groupsketch.planning.merge.script import POSE_CHANNELS, Channel, Script
from groupsketch.rig.limb_finder import find_limbs, limb_at
from groupsketch.rig.subdivision import subdivided
from llm_priors.errors import InvalidReplyError
from llm_priors.schema import CYCLE_VERBS, Plan, PlannedLimb, Thing

_FEELS: dict[str, dict[str, float]] = {
    "rigid": {"follow_through": 0, "squash": 0},
    "alive": {"follow_through": 0.6, "squash": 0.3},
    "bouncy": {"follow_through": 0, "squash": 1},
}
_NEED_LIMBS = ("walk", "run", "flap")
_SHORTEST_LIMB = 0.5  # grid units
# A wave moves the named limbs alone, where a sway leans the whole body too.
_WAVE_FOR_SWAY = {"amount": 0.5, "speed": 0.45}


def frames_for(script: Script, plan: Plan) -> int:
    """The plan's length, unless that would cut off keys that are not the planner's to move."""
    project = script.cast.briefing.project
    kept = (_cleared(script, g) if g.id in script.cast.groups else g for g in project.groups)
    wanted = round(max(plan.seconds, 1) * project.fps) if plan.seconds else project.frames
    longest = min(MAX_FRAMES, MAX_BAKED_POINTS // project.point_count)
    return max(min(wanted, longest), 2, *(group.last_frame + 1 for group in kept))


def rigged(script: Script, steps: list[Step], plan: Plan, frames: int) -> Project:
    """The project without the keys that the steps will give it."""
    cast, project = script.cast, script.cast.briefing.project
    groups = {group.id: group for group in project.groups if group.id not in cast.briefing.names}
    for name, group in cast.groups.items():
        groups[name] = group if group.locked else _rigged(script, steps, group, frames)
    order = [*dict.fromkeys([*(group.id for group in project.groups), *groups])]
    project = project.changed(
        frames=frames,
        loop=project.loop if plan.loop == "keep" else plan.loop,
        groups=[_riding_on_known(groups[name], groups) for name in order if name in groups],
    )
    bending = {step.group for step in steps if step.verb in ("reach", *CYCLE_VERBS)}
    return reduce(subdivided, (name for name in order if name in bending), project)


def limb_named(group: Group, name: str) -> Limb | None:
    return next((limb for limb in group.limbs if limb.id.casefold() == name), None)


def _cleared(script: Script, group: Group) -> Group:
    def writes(aspect: Aspect, detail: str = "") -> bool:
        return script.writes(Channel(group.id, aspect, detail))

    keeps_keys = not all(writes("keys", channel) for channel in POSE_CHANNELS.values())
    return group.changed(
        keys=group.keys if keeps_keys else (),
        limbs=[
            limb.changed(keys=()) if writes("limbs", limb.id.casefold()) else limb
            for limb in group.limbs
        ],
        behaviours=[cycle for cycle in group.behaviours if not writes("behaviours", cycle.kind)],
        parents=() if writes("parents") else group.parents,
    )


def _rigged(script: Script, steps: list[Step], group: Group, frames: int) -> Group:
    cast, thing = script.cast, script.cast.things[group.id]
    own = [step for step in steps if step.group == group.id]
    group = _cleared(script, group)
    group = group.changed(limbs=_limbs(script, group, own))
    if not script.is_users(group.id, "keys"):
        group = group.changed(pivot=_point(cast.point_at(thing.pivot)) if thing.pivot else None)
    was = cast.earlier_things.get(group.id, Thing(name=thing.name))
    if not script.is_users(group.id, "feel"):
        group = group.changed(solid=False, orient=thing.steers, **_FEELS[thing.body])
    elif thing.steers != was.steers:
        group = group.changed(orient=thing.steers)
    cycles = [_behaviour(group, step, frames) for step in own if step.verb in CYCLE_VERBS]
    rides = [
        step
        for step in steps
        if step.verb in ("carry", "release") and step.target and step.target.group == group.id
    ]
    return group.changed(
        behaviours=(*group.behaviours, *cycles), parents=group.parents or _parents(rides, frames)
    )


def _limbs(script: Script, group: Group, steps: list[Step]) -> tuple[Limb, ...]:
    cast = script.cast
    was = cast.earlier_things.get(group.id)
    used = {name for step in steps for name in step.action.part.split(",")}
    limbs = {limb.id.casefold(): limb for limb in group.limbs}
    declared = cast.things[group.id].limbs
    if declared and not script.is_users(group.id, "limbs"):
        # Limbs that were only guessed would double the declared ones.
        wanted = used | {limb.name.casefold() for limb in declared}
        limbs = {name: limb for name, limb in limbs.items() if name in wanted}
    for planned in declared:
        name, is_new = planned.name.casefold(), not was or planned not in was.limbs
        # The user's version of a limb stands, and one that they removed returns only if needed.
        if name in limbs and (not is_new or script.is_users(group.id, "limbs")):
            continue
        if is_new or name in used:
            limbs[name] = _limb(cast, group.id, planned, limbs[name].id if name in limbs else name)
    verbs = {step.verb for step in steps}
    if not limbs and verbs.intersection(_NEED_LIMBS):
        return find_limbs(cast.shapes[group.id], flies="flap" in verbs)
    return tuple(limbs.values())


def _limb(cast: Cast, group: str, planned: PlannedLimb, name: str) -> Limb:
    shapes, tip = cast.shapes[group], _point(cast.point_at(planned.tip))
    root = _point(cast.point_at(planned.root)) if planned.root else limb_at(shapes, tip).root
    if math.dist(root, tip) < _SHORTEST_LIMB * cast.briefing.unit:
        raise InvalidReplyError(
            f"The limb {planned.name!r} of {cast.names[group]!r} has no length: its tip must be "
            "on that object's own pieces, away from its root."
        )
    fields = {"id": name, "kind": planned.kind, "root": root, "tip": tip}
    return Limb.checked(fields, f"The limb {planned.name!r}")


def _behaviour(group: Group, step: Step, frames: int) -> Behaviour:
    named = (limb_named(group, name) for name in step.action.part.split(","))
    limbs = [limb.id for limb in named if limb]
    kind, amount, speed = step.verb, step.action.amount or 1, step.action.speed or 1
    if kind == "sway" and limbs:
        kind = "wave"
        amount, speed = amount * _WAVE_FOR_SWAY["amount"], speed * _WAVE_FOR_SWAY["speed"]
    end = None if step.end == frames - 1 else step.end
    fields = {"amount": amount, "speed": speed, "start": step.start, "end": end, "limbs": limbs}
    return Behaviour.checked({"kind": kind, **fields}, step.label)


def _parents(rides: list[Step], frames: int) -> list[Parent]:
    """Each carry lasts until its end, a release, or the next carrier takes over."""
    carries = [step for step in rides if step.verb == "carry"]
    parents: dict[int, Parent] = {}
    for step in carries:
        releases = [s.start for s in rides if s.verb == "release" and s.group == step.group]
        end = min([step.end, *(frame for frame in releases if frame > step.start)])
        parents = {frame: parent for frame, parent in parents.items() if frame < step.start}
        parents[step.start] = Parent(
            frame=step.start, group=step.group, limb=step.action.part or None
        )
        if end < frames - 1:
            parents[end] = Parent(frame=end, group=None)
    return list(parents.values())


def _riding_on_known(group: Group, groups: dict[str, Group]) -> Group:
    """A carrier may be dissolved, and a part that carries may be a point instead of a limb."""

    def known(parent: Parent) -> Parent:
        if parent.group not in groups:
            return parent.changed(group=None, limb=None)
        carrier = groups[parent.group]
        if any(limb.id == parent.limb for limb in carrier.limbs):
            return parent
        limb = limb_named(carrier, parent.limb or "")
        return parent.changed(limb=limb and limb.id)

    return group.changed(parents=[known(parent) for parent in group.parents])


def _point(place: np.ndarray) -> Point:
    return round(float(place[0]), 4), round(float(place[1]), 4)
