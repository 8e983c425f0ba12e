"""Limb keys that put a tip where a story wants it, with the lean that a short limb needs."""

import numpy as np

from groupsketch.core.curves.geometry import Floats
from groupsketch.core.document.skeleton import Limb, LimbKey
from groupsketch.planning.compiler.state import SolverState
from groupsketch.planning.compiler.steps import Step
from groupsketch.rig.plane import to_complex

# Beyond these, a limb looks crumpled or rubbery.
_SHORTEST, _LONGEST_FREE_CHAIN = 0.5, 1.4  # times the drawn distance from root to tip
_MOST_REACH = 2  # that a limb key can hold
_FURTHEST_LEAN = 0.4  # of the body's size


class Reaches:
    """One limb's steps. `_tips` holds where each wants the tip, in the group's own drawing."""

    def __init__(self, limb: Limb, steps: list[Step], may_lean: bool) -> None:
        self.limb, self.steps, self._may_lean = limb, steps, may_lean
        self._root = complex(*limb.root)
        self._span = complex(*limb.tip) - self._root or 1e-9
        bones = abs(np.diff(to_complex([limb.root, *limb.joints, limb.tip]))).sum()
        is_free = limb.attachment == "free"
        self._longest = (
            _LONGEST_FREE_CHAIN if is_free else min(bones / abs(self._span), _MOST_REACH)
        )
        self._tips = dict.fromkeys(steps, complex(*limb.tip))

    def keys(self) -> list[LimbKey]:
        keys: dict[int, LimbKey] = {}
        held = LimbKey(frame=1)
        for step in self.steps:
            pose = self._within_reach(self._tips[step])
            angle, reach = round(float(np.angle(pose, deg=True)), 2), round(abs(pose), 4)
            there = held.changed(angle=angle, reach=reach, ease=step.ease())
            if step.start > 0:
                keys.setdefault(step.start, held.changed(frame=step.start))
            for leg, frame in enumerate(step.knots[1:].tolist()):
                keys[frame] = (held if leg % 2 else there).changed(frame=frame)
            held = held if step.returns else there.changed(ease="in-out")
        return list(keys.values())

    def lean(self, state: SolverState) -> Floats:
        """[F, 2] for the body's keys. It lasts until the limb's next reach."""
        lean = np.zeros((state.frames, 2))
        for step in self.steps:
            lack = self._lack(self._tips[step])
            shift = _linear(step, state) @ [lack.real, lack.imag]
            wanted = state.into_keys(step.group, step.arrival, shift)
            lean += np.outer(step.progress(state.frames), wanted - lean[step.start])
        return lean

    def improve(self, state: SolverState, shared: set[Step]) -> None:
        for step in self.steps:
            to_drawing = np.linalg.pinv(_linear(step, state))
            if step.target is None:
                # On a mirrored group, dx still means the stage's right.
                mirrored = np.linalg.det(to_drawing) < 0
                tip = complex(*self.limb.tip) + complex(*step.offset * [-1 if mirrored else 1, 1])
            else:
                miss = state.miss(step) * (0.5 if step in shared else 1)
                tip = self._tips[step] + complex(*to_drawing @ miss)
            leans = self._may_lean and step.target is not None and step.target.group != step.group
            allowed = _FURTHEST_LEAN * state.cast[step.group].size if leans else 0
            lack = self._lack(tip)
            self._tips[step] = tip - lack * max(1 - allowed / (abs(lack) or 1), 0)

    def _within_reach(self, tip: complex) -> complex:
        """As a multiple of the limb as drawn."""
        pose = (tip - self._root) / self._span or 1e-9
        return pose / abs(pose) * min(max(abs(pose), _SHORTEST), self._longest)

    def _lack(self, tip: complex) -> complex:
        return tip - self._root - self._within_reach(tip) * self._span


def _linear(step: Step, state: SolverState) -> Floats:
    return state.tracks[step.group].matrix[step.arrival, :2, :2]
