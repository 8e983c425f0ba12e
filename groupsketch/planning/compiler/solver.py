"""From steps to keys.

A target may itself be moving, carried or bent, so no formula gives a contact. Instead the keys are
written, the rig is solved as the bake solves it, each step corrects itself by what it missed, and
that repeats until nothing changes.
"""

from collections.abc import Mapping

import numpy as np

from groupsketch.core.curves.geometry import Floats
from groupsketch.core.document.authorship import digest, key_digest
from groupsketch.core.document.groups import Group
from groupsketch.core.values import Ease
from groupsketch.planning.compiler.cast import Actor
from groupsketch.planning.compiler.keying import keys_for
from groupsketch.planning.compiler.posing import Posture
from groupsketch.planning.compiler.reaching import Reaches
from groupsketch.planning.compiler.state import SolverState
from groupsketch.planning.compiler.steering import steering_degrees
from groupsketch.planning.compiler.steps import Step
from groupsketch.planning.compiler.travel import SETTLED, TranslationSolver
from groupsketch.planning.merge.edits import COLUMNS, Edits
from groupsketch.rig.rest_geometry import RestGeometry

_MAX_ROUNDS = 16


def solve_steps(
    state: SolverState, steps: list[Step], edits: Mapping[str, Edits]
) -> tuple[SolverState, dict[str, list[str]]]:
    """The groups in `edits` are keyed. Also gives the digests of what each got from the story."""
    acting = dict.fromkeys(step.group for step in steps if step.channel or step.kind == "reach")
    shared, project = _mutual(steps), state.project
    solvers = [_GroupSolver(state, edits[name], steps, shared) for name in acting if name in edits]
    for attempt in range(_MAX_ROUNDS if solvers else 0):
        keyed = {solver.group.id: solver.keyed(state) for solver in solvers}
        groups = tuple(keyed.get(group.id, group) for group in project.groups)
        if attempt and groups == state.project.groups:
            break
        last, state = state, state.with_groups(groups)
        if attempt and all(_has_settled(name, last, state) for name in keyed):
            break
        for solver in solvers:
            solver.improve(state)
    return state, {solver.group.id: solver.written for solver in solvers}


def steers_by_keys(actor: Actor, steps: list[Step]) -> bool:
    """`orient` takes a thing to be drawn facing the way that it sets off, which a leap is not."""
    leaps = any(step.group == actor.id and step.kind in ("hop", "over") for step in steps)
    return actor.role.steers and (leaps or actor.facing != 0)


class _GroupSolver:
    def __init__(
        self, state: SolverState, edits: Edits, steps: list[Step], shared: set[Step]
    ) -> None:
        name, self.shared = edits.group.id, shared
        self.group, self.actor, self.edits = state.project.group(name), state.cast[name], edits
        own = [step for step in steps if step.group == name]
        self.steps = [step for step in own if step.channel]
        self.travel = TranslationSolver([step for step in own if step.channel == "place"], shared)
        self.posture = Posture([s for s in self.steps if s.channel != "place"], self.actor.facing)
        self.steers = steers_by_keys(self.actor, own)
        self.limbs = {
            limb.id: Reaches(limb, reaches, may_lean=not edits.keys["place"])
            for limb in self.group.limbs
            if (reaches := [s for s in own if s.kind == "reach" and s.part.limb == limb.id])
        }
        self.written: list[str] = []

    def improve(self, state: SolverState) -> None:
        self.travel.improve(state, {key.frame for key in self.edits.keys["place"]})
        self.posture.improve(state)
        for reaches in self.limbs.values():
            reaches.improve(state, self.shared)

    def keyed(self, state: SolverState) -> Group:
        self.written = []
        limbs = {limb.id: limb for limb in self.group.limbs}
        place = self.travel.offsets(state)
        exact = {int(frame) for step in self.steps for frame in step.knots}
        for name, reaches in self.limbs.items():
            storys = reaches.keys()
            self.written += [digest(name, key) for key in storys]
            by_frame = {key.frame: key for key in (*storys, *limbs[name].keys)}
            limbs[name] = limbs[name].changed(keys=[*by_frame.values()])
            lean = reaches.lean(state)
            place += lean
            if abs(lean).max() > SETTLED * state.unit:
                exact.update(*(step.knots.tolist() for step in reaches.steps))
        if not exact:
            return self.group.changed(limbs=[*limbs.values()])

        poses = np.hstack([place, self.posture.curves(state, self._natural_ease)])
        if self.steers:
            poses[:, 2] += self._steering(poses, state)
        poses, is_users = self.edits.joined_poses(poses, self.steps)
        pins = {key.frame for keys in self.edits.keys.values() for key in keys}
        keys = keys_for(poses, exact, self.actor.size / 2, state.unit, pins)
        self.written += [
            key_digest(key, channel)
            for key in keys
            for channel, columns in COLUMNS.items()
            if not is_users[key.frame, columns[0]]
        ]
        return self.group.changed(keys=keys, limbs=[*limbs.values()])

    def _steering(self, poses: Floats, state: SolverState) -> Floats:
        drawn = self.actor.facing or (1 if poses[-1, 0] >= 0 else -1)
        body = RestGeometry.of(state.project.shapes_of(self.group))
        facing = drawn * np.where(poses[:, 3] < 0, -1.0, 1.0)
        return steering_degrees(poses[:, :2], facing, body, state.project.fps)

    def _natural_ease(self, step: Step) -> Ease:
        """A pose that changes during a trip keeps pace with it, and so shares its keys."""
        for trip in self.travel.steps:
            if (trip.start, trip.end) == (step.start, step.end) and not step.returns:
                return trip.ease(self.travel.natural_ease(trip))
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


def _has_settled(group: str, last: SolverState, state: SolverState) -> bool:
    changes = [state.box(group) - last.box(group)]
    for limb in state.project.group(group).limbs:
        if limb.keys:
            tips = (each.tracks[group].limbs[limb.id].tip for each in (state, last))
            changes.append(np.subtract(*tips))
    return all(abs(change).max() < SETTLED * state.unit for change in changes)
