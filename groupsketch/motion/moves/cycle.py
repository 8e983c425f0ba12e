"""The beat of one behaviour."""

import numpy as np
from numpy.typing import ArrayLike

from groupsketch.core.behaviour import Behaviour
from groupsketch.core.easing import smoothstep
from groupsketch.core.geometry import Floats
from groupsketch.motion.clock import Clock

FADE_SECONDS = 0.25


class Cycle:
    def __init__(self, behaviour: Behaviour, clock: Clock, hertz: float) -> None:
        self.amount = behaviour.amount
        start = behaviour.start
        end = clock.frames if behaviour.end is None else min(behaviour.end, clock.frames)
        length = max(end - start, 1)
        stops = behaviour.end is not None or clock.cyclic
        beats = hertz * behaviour.speed * length / clock.fps
        if stops and beats:
            # Whole beats end as they began, so that a loop closes and a hop lands.
            beats = np.sign(beats) * max(round(abs(beats)), 1)
        self.phase: Floats = 2 * np.pi * beats * np.clip((clock.ticks - start) / length, 0, 1)
        self.active = (clock.ticks > start) & (clock.ticks <= end)
        fade = min(FADE_SECONDS * clock.fps, length / 2)
        self._presence = smoothstep((clock.ticks - start) / fade)
        if stops:
            self._presence *= smoothstep((end - clock.ticks) / fade)
        self._endless = clock.cyclic and start == 0 and behaviour.end is None

    def shaped(self, values: np.ndarray) -> np.ndarray:
        """Periodic values [F, ...] at the behaviour's amount, eased out of the drawn pose."""
        presence = self._presence.reshape(-1, *[1] * (values.ndim - 1))
        if self._endless:
            # Fading would make each loop pause, so only the offset at frame 0 is taken away.
            return self.amount * (values - values[0] * (1 - presence))
        return self.amount * values * presence

    def wave(self, lag: ArrayLike = 0) -> Floats:
        """[F, ...]: a sine that trails the beat by each `lag`, in radians."""
        return self.shaped(np.sin(np.subtract.outer(self.phase, lag)))
