"""From a story to keys and moves: the passes, in order. None of them needs a model."""

import math
from collections.abc import Collection, Iterable, Mapping
from dataclasses import dataclass

import numpy as np

from groupsketch.core.document.authorship import Aspect, aspect_digest, digest
from groupsketch.core.document.behaviour import Behaviour
from groupsketch.core.document.groups import Group, Parent
from groupsketch.core.document.project import Project
from groupsketch.core.document.story import Action, Role
from groupsketch.core.limits import MAX_BAKED_POINTS, MAX_BEHAVIOURS, MAX_FRAMES, check_limit
from groupsketch.planning.compiler.cast import Actor, Cast, cast_of
from groupsketch.planning.compiler.checks import Problem, motion_problems
from groupsketch.planning.compiler.places import grid_unit
from groupsketch.planning.compiler.solidity import crossing_groups
from groupsketch.planning.compiler.solver import solve_steps, steers_by_keys
from groupsketch.planning.compiler.state import SolverState
from groupsketch.planning.compiler.steps import Step
from groupsketch.planning.draft import Draft
from groupsketch.planning.merge.edits import Edits
from groupsketch.planning.merge.ownership import is_users
from groupsketch.planning.merge.showing import ShowingMerge
from groupsketch.planning.merge.spots import Spots, up_to_date
from groupsketch.planning.staging.stagings import present_actions, stage_actions

_FEELS: dict[str, dict[str, float]] = {
    "rigid": {"follow_through": 0, "squash": 0},
    "alive": {"follow_through": 0.6, "squash": 0.3},
    "bouncy": {"follow_through": 0, "squash": 1},
}
_MOST_LEGS = 1000  # of all steps: it bounds the work, and the keys that the user is left with
_TRAVELS = 3  # grid units: what moves less than this crosses nothing


@dataclass(frozen=True)
class Compiled:
    project: Project
    problems: tuple[Problem, ...] = ()
    replaced: tuple[str, ...] = ()  # ids of groups that lost work of the user's. "": the camera
    misses: tuple[float, ...] = ()  # of each contact, in grid units


def compile_draft(draft: Draft, keep: Collection[str] = ()) -> Compiled:
    """The groups to `keep`, like those that are locked, play on exactly as they are."""
    actions = Spots(draft.project).actions(draft.actions)
    project = _with_traits(up_to_date(draft.project), draft.roles)
    cast = cast_of(project)
    changed = {row for row, action in enumerate(actions) if action not in project.story.actions}
    edits = {
        name: Edits.of(actor.group, actor.role.written)
        for name, actor in cast.items()
        if name not in keep and not actor.group.locked
    }
    frames = _length(project, actions, draft.seconds, edits)
    project = project.model_copy(update={"frames": frames, "loop": draft.loop or project.loop})

    bare = _without_story(project, cast, edits)
    steps, problems = stage_actions(actions, bare)
    new_steps = [step for step in steps if step.row in changed]
    yielded = {name: own.yielding_to(new_steps) for name, own in edits.items()}
    replaced = tuple(name for name in edits if yielded[name] != edits[name])
    if replaced:
        edits = yielded
        steps, problems = stage_actions(actions, _without_story(project, cast, edits))
    check_limit(sum(len(step.knots) - 1 for step in steps), _MOST_LEGS, "moves and repeats")
    problems += [
        Problem(step.row, f"cannot move {cast[step.owner].group.name}, which is locked.")
        for step in new_steps
        if step.row is not None and cast[step.owner].group.locked
    ]

    project = project.changed(
        groups=[
            _directed(cast[group.id], steps, edits[group.id], frames)
            if group.id in edits
            else group
            for group in project.groups
        ]
    )
    state, written = solve_steps(SolverState(project, cast, bare.tracks), steps, edits)
    solved = [step for step in steps if step.owner in edits]
    pinned = {name for name, own in edits.items() if own.keys["place"]}
    problems += motion_problems(state, solved, pinned)
    showing, unshown = present_actions(actions, state)
    merge = ShowingMerge(_with_solids(state, edits), showing, (actions[row] for row in changed))
    result = merge.merged(edits)
    roles = _roles(result, cast, edits, steps, written)
    story = result.story.with_roles(roles).changed(actions=actions)
    misses = (
        np.linalg.norm(state.miss(step)) for step in solved if step.makes_contact and not step.level
    )
    return Compiled(
        result.changed(story=story, prompt=draft.caption or project.prompt),
        tuple(dict.fromkeys((*problems, *unshown))),
        tuple(dict.fromkeys((*replaced, *merge.replaced))),
        tuple(float(miss) / state.unit for miss in misses),
    )


def _with_traits(project: Project, roles: Iterable[Role]) -> Project:
    """What a planner leaves out of a role stays as it was."""
    story = project.story
    stated = (
        story.role(role.group).changed(
            **role.model_dump(exclude_unset=True, exclude={"bounds", "written"})
        )
        for role in roles
    )
    return project.changed(story=story.with_roles(stated))


def _length(
    project: Project, actions: Iterable[Action], seconds: float, edits: Mapping[str, Edits]
) -> int:
    """In frames. It never cuts off an action, or keys that are not the story's."""
    wanted = round(max(seconds, 1) * project.fps) if seconds else project.frames
    needed = max((math.floor(action.end * project.fps + 1e-6) for action in actions), default=0)
    longest = min(MAX_FRAMES, MAX_BAKED_POINTS // max(project.point_count, 1))
    kept = (edits.get(group.id, group).last_frame + 1 for group in project.groups)
    return max(min(max(wanted, needed), longest), 2, *kept)


def _without_story(project: Project, cast: Cast, edits: Mapping[str, Edits]) -> SolverState:
    groups = tuple(edits[g.id].alone() if g.id in edits else g for g in project.groups)
    return SolverState(project.model_copy(update={"groups": groups}), cast)


def _directed(actor: Actor, steps: list[Step], edits: Edits, frames: int) -> Group:
    """The group with all that needs no solving: its moves, hand-overs, pivot and feel."""
    project, role, group = actor.project, actor.role, edits.alone()
    behaviours = edits.joined_behaviours(_behaviours(actor.id, steps))
    check_limit(len(behaviours), MAX_BEHAVIOURS, f"moves for {group.name!r}")
    group = group.changed(
        behaviours=behaviours, parents=edits.joined_parents(_parents(actor.id, steps, frames))
    )
    # The user's keys turn it about the pivot that it has.
    if not is_users(project, actor.group, "pivot") and not any(edits.keys.values()):
        pivot = role.pivot and np.multiply(role.pivot, grid_unit(project.stage)).round(4).tolist()
        turns = {s.kind for s in steps if s.group == actor.id and s.channel in ("rotation", "size")}
        if pivot is None and turns == {"swing"}:
            pivot = actor.side(0, -1).drawn.round(4).tolist()  # it hangs from its top
        group = group.changed(pivot=pivot)
    if not is_users(project, actor.group, "feel"):
        orient = role.steers and not steers_by_keys(actor, steps)
        group = group.changed(solid=False, orient=orient, **_FEELS[role.body])
    return group


def _behaviours(group: str, steps: list[Step]) -> list[Behaviour]:
    return [step.behaviour for step in steps if step.group == group and step.behaviour]


def _parents(group: str, steps: list[Step], frames: int) -> list[Parent]:
    parents: dict[int, Parent] = {}
    for step in steps:
        if step.kind == "carry" and step.owner == group:
            parents[step.start] = Parent(frame=step.start, group=step.group, limb=step.part.limb)
            if step.end < frames - 1:
                parents[step.end] = Parent(frame=step.end, group=None)
    return list(parents.values())


def _with_solids(state: SolverState, edits: Mapping[str, Edits]) -> Project:
    travellers = [
        name
        for name, actor in state.cast.items()
        if name in edits
        and not is_users(actor.project, actor.group, "feel")
        and np.ptp(state.centre(name), axis=0).max() > _TRAVELS * state.unit
    ]
    solid = crossing_groups(state, travellers) if travellers else []
    groups = [g.changed(solid=True) if g.id in solid else g for g in state.project.groups]
    return state.project.model_copy(update={"groups": tuple(groups)})


def _roles(
    project: Project,
    cast: Cast,
    edits: Mapping[str, Edits],
    steps: list[Step],
    keys: Mapping[str, list[str]],
) -> Iterable[Role]:
    """With the digests of what the story has now written into each group."""
    spots = Spots(project)
    used = {s.group for s in steps} | {s.target.group for s in steps if s.target}
    for name in edits:
        actor, group = cast[name], project.group(name)
        if name not in used and not actor.role.written:
            continue
        aspects: tuple[Aspect, ...] = ("shapes", "name", "rig", "pivot", "feel")
        written = [
            spots.mark(name),
            *(
                aspect_digest(group, a)
                for a in aspects
                if not is_users(actor.project, actor.group, a)
            ),
            *map(digest, (*_behaviours(name, steps), *_parents(name, steps, project.frames))),
            *keys.get(name, ()),
        ]
        yield actor.role.changed(bounds=spots.bounds(name), written=sorted(set(written)))
