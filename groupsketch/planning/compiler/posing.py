"""The curves of the pose verbs: rotation, size, facing and opacity."""

from collections.abc import Callable

import numpy as np

from groupsketch.core.easing import smoothstep
from groupsketch.core.geometry import Floats
from groupsketch.core.values import Ease
from groupsketch.planning.compiler.places import SIDES, Place
from groupsketch.planning.compiler.state import SolverState
from groupsketch.planning.compiler.steps import Step

_COLUMNS = {"scale": [1, 2], "widen": [1], "stretch": [2], "fade": [3]}
_SWING_DECAY = 0.72  # from one side to the other
_SMALLEST_SCALE = 0.01


class Posture:
    """One group's pose. `faces` is the side to which it is drawn looking."""

    def __init__(self, steps: list[Step], faces: str) -> None:
        self.steps = steps
        self.front = SIDES.get(faces, SIDES["right"])
        self._aims = {step: 0.0 for step in steps if step.verb == "aim"}

    def curves(self, world: SolverState, natural_ease: Callable[[Step], Ease]) -> Floats:
        """[F, 4]: rotation, scale_x, scale_y and opacity."""
        curves = np.tile([0.0, 1, 1, 1], (world.frames, 1))
        mirror = np.ones(world.frames)
        for step in self.steps:
            progress, amount = step.progress(world.frames, natural_ease(step)), step.action.amount
            if step.verb == "face":
                side = 1 if self._look(step, world) * self.front[0] >= 0 else -1
                mirror += (side - mirror[step.start]) * smoothstep(step.legs(world.frames)[1])
            elif step.verb == "swing":
                curves[:, 0] += (amount or 20) * _pendulum(step, world.frames)
            elif step.verb in ("turn", "aim"):
                curves[:, 0] += self._aims.get(step, amount) * progress
            else:
                columns = _COLUMNS[step.verb]
                goal = amount if amount or step.verb == "fade" else _SMALLEST_SCALE
                curves[:, columns] += np.outer(progress, goal - curves[step.start, columns])
        curves[:, 1] *= mirror
        curves[:, 3] = curves[:, 3].clip(0, 1)
        return curves

    def improve(self, world: SolverState) -> None:
        turned = 0.0
        for step in self._aims:
            assert step.target is not None
            track, part = world.tracks[step.group], step.part
            if part.is_whole or part.side:
                # The side as drawn, which turns with the group.
                part = Place.point(
                    part.group, Place(None, part.points, part.side or self.front).drawn
                )
            pointing, wanted = (
                complex(*(world.path(place)[step.end] - track.path[step.end]))
                for place in (part, step.target)
            )
            change = float(np.angle(wanted * pointing.conjugate() * np.exp(-1j * turned)))
            self._aims[step] += np.degrees(change)
            turned += change

    def _look(self, step: Step, world: SolverState) -> float:
        if step.target is None:
            return float(step.offset[0])
        return float(
            (world.path(step.target)[step.start] - world.tracks[step.group].path[step.start])[0]
        )


def _pendulum(step: Step, frames: int) -> Floats:
    peaks = np.array([0, *(-_SWING_DECAY) ** np.arange(len(step.knots) - 2), 0])
    leg, through = step.legs(frames)
    # It sets off at full speed, as if struck.
    eased = np.where(leg, smoothstep(through), through * (2 - through))
    return peaks[leg] + np.diff(peaks)[leg] * eased
