"""From steps to keys.

A target may itself be moving, carried or bent, so no formula gives a contact. Instead the keys are
written, the rig is solved as the bake solves it, each step corrects itself by what it missed, and
that repeats until nothing changes.
"""

from collections.abc import Iterator

import numpy as np

from groupsketch.core.groups import Group
from groupsketch.core.project import Project
from groupsketch.core.values import Ease
from groupsketch.motion.keys.interpolation import interpolate_poses
from groupsketch.planning.compiler.keying import keys_for
from groupsketch.planning.compiler.posing import Posture
from groupsketch.planning.compiler.reaching import Reaches
from groupsketch.planning.compiler.rigging import limb_named
from groupsketch.planning.compiler.state import SolverState
from groupsketch.planning.compiler.steps import Step
from groupsketch.planning.compiler.travel import TranslationSolver
from groupsketch.planning.merge.membership import reject
from groupsketch.planning.merge.script import POSE_CHANNELS, Channel, Script
from llm_priors.schema import POSE_VERBS

_MAX_ROUNDS = 24
_SETTLED = 0.01  # grid units
_COLUMNS = {"place": [0, 1], "rotation": [2], "size": [3, 4], "opacity": [5]}


def compile_steps(script: Script, steps: list[Step], project: Project) -> SolverState:
    reject(_limb_problems(steps, project))
    acting = dict.fromkeys(step.group for step in steps)
    performers = [_Performer(script, project.group(name), steps) for name in acting]
    shared = _mutual(steps)
    world = SolverState(project, script.cast.outlines)
    for _ in range(_MAX_ROUNDS):
        keyed = {performer.group.id: performer.keyed(world) for performer in performers}
        groups = tuple(keyed.get(group.id, group) for group in project.groups)
        # Validating thousands of shapes in every round would take longer than the rest.
        last, world = (
            world,
            SolverState(project.model_copy(update={"groups": groups}), world.outlines),
        )
        if last.project is not project and _has_settled(last, world):
            break
        for performer in performers:
            performer.improve(world, shared)
    return world


class _Performer:
    def __init__(self, script: Script, group: Group, steps: list[Step]) -> None:
        self.group = group
        self.steps = [step for step in steps if step.group == group.id]
        self.channels = [c for c in _COLUMNS if script.writes(Channel(group.id, "keys", c))]
        # Both halves of a bounce carry its action.
        travel = [step for step in self.steps if POSE_CHANNELS.get(step.action.do) == "place"]
        self.journey = TranslationSolver(travel)
        self.posture = Posture(
            [step for step in self.steps if step.verb in POSE_VERBS],
            script.cast.things[group.id].faces,
        )
        reaches = [step for step in self.steps if step.verb == "reach"]
        self.limbs = {
            limb.id: Reaches(limb, own, may_lean="place" in self.channels)
            for limb in group.limbs
            if (own := [step for step in reaches if limb_named(group, step.action.part) is limb])
        }

    def improve(self, world: SolverState, shared: set[Step]) -> None:
        self.journey.improve(world, shared)
        self.posture.improve(world)
        for reaches in self.limbs.values():
            reaches.improve(world, shared)

    def keyed(self, world: SolverState) -> Group:
        limbs = [
            limb.changed(keys=self.limbs[limb.id].keys()) if limb.id in self.limbs else limb
            for limb in self.group.limbs
        ]
        if not self.channels:
            return self.group.changed(limbs=limbs)
        place = self.journey.offsets(world)
        exact = {key.frame for key in self.group.keys}
        for reaches in self.limbs.values():
            lean = reaches.lean(world)
            place += lean
            if abs(lean).max() > _SETTLED * world.unit:
                exact.update(*(step.knots.tolist() for step in reaches.steps))
        exact.update(*(step.knots.tolist() for step in (*self.journey.steps, *self.posture.steps)))
        planned = np.hstack([place, self.posture.curves(world, self._natural_ease)])
        # The channels that the plan leaves alone play on as the user keyed them.
        poses = interpolate_poses(self.group.keys, np.arange(world.frames, dtype=float))
        for channel in self.channels:
            poses[:, _COLUMNS[channel]] = planned[:, _COLUMNS[channel]]
        radius = world.tracks[self.group.id].actor.body.size / 2
        return self.group.changed(keys=keys_for(poses, exact, radius, world.unit), limbs=limbs)

    def _natural_ease(self, step: Step) -> Ease:
        """A pose that changes during a trip keeps pace with it, and so shares its keys."""
        for trip in self.journey.steps:
            if (trip.start, trip.end) == (step.start, step.end) and not step.returns:
                return trip.ease(self.journey.natural_ease(trip))
        return "in-out"


def _mutual(steps: list[Step]) -> set[Step]:
    """Contacts in which each of two groups is the other's target at the same moment."""
    meetings = {
        step: (step.group, step.target.group, step.arrival)
        for step in steps
        if step.makes_contact and step.target and step.target.group != step.group
    }
    wanted = set(meetings.values())
    return {step for step, (own, other, frame) in meetings.items() if (other, own, frame) in wanted}


def _has_settled(last: SolverState, world: SolverState) -> bool:
    return all(
        abs(world.box(group.id) - last.box(group.id)).max() < _SETTLED * world.unit
        and all(
            abs(limb.tip - last.tracks[group.id].limbs[name].tip).max() < _SETTLED * world.unit
            for name, limb in world.tracks[group.id].limbs.items()
        )
        for group, before in zip(world.project.groups, last.project.groups, strict=True)
        if group != before
    )


def _limb_problems(steps: list[Step], project: Project) -> Iterator[str]:
    for step in steps:
        group = project.group(step.group)
        if step.verb == "reach" and not limb_named(group, step.action.part):
            known = ", ".join(limb.id for limb in group.limbs) or "none"
            yield f"{step.label} needs one of its limbs as its part. It has: {known}."
