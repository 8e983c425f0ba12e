"""The curves of the pose steps: rotation, size, facing and opacity."""

from collections.abc import Callable

import numpy as np

from groupsketch.core.curves.easing import smoothstep
from groupsketch.core.curves.geometry import Floats
from groupsketch.core.document.verbs import VERBS
from groupsketch.core.values import Ease
from groupsketch.planning.compiler.places import Place
from groupsketch.planning.compiler.state import SolverState
from groupsketch.planning.compiler.steps import Step

_COLUMNS = {"scale": [1, 2], "widen": [1], "stretch": [2], "fade": [3]}
_SWING_DECAY = 0.72  # from one side to the other
_SMALLEST_SCALE = 0.01


class Posture:
    """One group's pose. `facing` is the way that it is drawn looking: 1 right, -1 left."""

    def __init__(self, steps: list[Step], facing: int) -> None:
        self.steps = steps
        self.front = (facing or 1, 0)
        self._aims = {step: 0.0 for step in steps if step.kind == "aim"}

    def curves(self, state: SolverState, natural_ease: Callable[[Step], Ease]) -> Floats:
        """[F, 4]: rotation, scale_x, scale_y and opacity."""
        curves = np.tile([0.0, 1, 1, 1], (state.frames, 1))
        mirror = np.ones(state.frames)
        for step in self.steps:
            progress, amount = step.progress(state.frames, natural_ease(step)), step.amount
            if step.kind == "face":
                side = 1 if self._look(step, state) * self.front[0] >= 0 else -1
                mirror += (side - mirror[step.start]) * smoothstep(step.legs(state.frames)[1])
            elif step.kind == "swing":
                curves[:, 0] += (amount or VERBS["swing"].usual) * _pendulum(step, state.frames)
            elif step.kind in ("turn", "aim"):
                curves[:, 0] += self._aims.get(step, amount) * progress
            else:
                columns = _COLUMNS[step.kind]
                goal = amount if amount or step.kind == "fade" else _SMALLEST_SCALE
                curves[:, columns] += np.outer(progress, goal - curves[step.start, columns])
        curves[:, 1] *= mirror
        curves[:, 3] = curves[:, 3].clip(0, 1)
        return curves

    def improve(self, state: SolverState) -> None:
        turned = 0.0
        for step in self._aims:
            assert step.target is not None
            track, part = state.tracks[step.group], step.part
            if part.is_whole or part.side:
                # The side as drawn, which turns with the group.
                part = Place.point(
                    part.group, Place(None, part.points, part.side or self.front).drawn
                )
            pointing, wanted = (
                complex(*(state.path(place)[step.end] - track.path[step.end]))
                for place in (part, step.target)
            )
            change = float(np.angle(wanted * pointing.conjugate() * np.exp(-1j * turned)))
            self._aims[step] += np.degrees(change)
            turned += change

    def _look(self, step: Step, state: SolverState) -> float:
        if step.target is None:
            return float(step.offset[0])
        return float(
            (state.path(step.target)[step.start] - state.tracks[step.group].path[step.start])[0]
        )


def _pendulum(step: Step, frames: int) -> Floats:
    peaks = np.array([0, *(-_SWING_DECAY) ** np.arange(len(step.knots) - 2), 0])
    leg, through = step.legs(frames)
    # It sets off at full speed, as if struck.
    eased = np.where(leg, smoothstep(through), through * (2 - through))
    return peaks[leg] + np.diff(peaks)[leg] * eased
