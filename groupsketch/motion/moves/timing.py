"""When a move plays: its phase and its weight at every tick."""

import numpy as np
from numpy.typing import ArrayLike

from groupsketch.core.curves.easing import smoothstep
from groupsketch.core.curves.geometry import Floats
from groupsketch.core.document.behaviour import JUMP_LANDING, JUMP_TAKE_OFF, MOVES, Behaviour
from groupsketch.motion.moves.additive import KeyedMotion

FADE_SECONDS = 0.28
GET_UP_SECONDS = 0.55
# Moves with no more than this between them pass straight from one into the other.
NEIGHBOUR_SECONDS = 0.15


class Timing:
    def __init__(self, behaviour: Behaviour, motion: KeyedMotion, rate: float = 1) -> None:
        clock, facts = motion.clock, MOVES[behaviour.kind]
        self.clock, self.amount = clock, behaviour.amount
        self.start = behaviour.start
        self.end = max(min(behaviour.end or clock.frames, clock.frames), self.start + 1)
        self.stops = clock.cyclic or self.end < clock.frames - 1
        self.endless = clock.cyclic and self.start == 0 and behaviour.end is None
        self.active = (clock.ticks > self.start) & (clock.ticks <= self.end)
        others = [other for other in motion.group.behaviours if other is not behaviour]
        near = NEIGHBOUR_SECONDS * clock.fps
        self.follows = any(o.end and abs(o.end - self.start) <= near for o in others)
        self.is_followed = any(o.start and abs(o.start - self.end) <= near for o in others)

        length = self.end - self.start
        self.hertz = rate * behaviour.speed / facts.seconds
        beats = self.hertz * length / clock.fps
        if facts.timing == "shot" and behaviour.end is not None:
            beats = behaviour.speed
        if facts.timing == "hold":
            beats = max(abs(beats), 1.5)
        elif beats and (self.stops or facts.timing == "shot"):
            # Whole beats end as they began, so that a loop closes and a hop lands.
            beats = np.sign(beats) * max(round(abs(beats)), 1)
        self.phase: Floats = beats * (clock.ticks - self.start) / length
        if facts.timing == "shot":
            self.phase = abs(beats) * ((clock.ticks - self.start) / length).clip(0, 1) % 1
        self.beats_a_second = abs(beats) * clock.fps / length

        self.fade = min(FADE_SECONDS * clock.fps, length / 3)
        leave = min(GET_UP_SECONDS * clock.fps, length / 3) if facts.timing == "hold" else self.fade
        self.rising = smoothstep((clock.ticks - self.start) / self.fade + self.follows / 2)
        self.rising[0] = 0
        overlap = self.is_followed * self.fade / 2
        self.falling = smoothstep(
            (self.end + overlap - clock.ticks) / leave + 1e9 * (not self.stops)
        )
        self.weight = self.rising * self.falling

    def follow_arcs(self, arcs: list[tuple[int, int]]) -> None:
        """Time a jump so that it is in the air from the start to the end of each arc."""
        seconds = MOVES["jump"].seconds * self.clock.fps
        landings = [self.start, *(landing for _, landing in arcs)]
        take_offs = [*(take_off for take_off, _ in arcs), self.end]
        ticks: list[float] = []
        for index, (landing, take_off) in enumerate(zip(landings, take_offs, strict=True)):
            recovery = (1 - JUMP_LANDING) * seconds * (index > 0)
            crouch = JUMP_TAKE_OFF * seconds * (index < len(arcs))
            share = np.clip((take_off - landing) / (recovery + crouch), 0, 1)
            ticks += [landing, landing + share * recovery, take_off - share * crouch, take_off]
        knots = np.add.outer(np.arange(len(arcs) + 1), [JUMP_LANDING - 1, 0, 0, JUMP_TAKE_OFF])
        phases = knots.ravel().clip(0, len(arcs))
        self.phase = np.interp(self.clock.ticks, np.maximum.accumulate(ticks), phases) % 1

    def eased(self, values: np.ndarray) -> np.ndarray:
        """Periodic values [F, ...], eased out of the drawn pose and back."""
        weight = self.weight.reshape(-1, *[1] * (values.ndim - 1))
        if self.endless:
            # Fading would make each loop pause, so only the offset at frame 0 is taken away.
            return values - values[0] * (1 - weight)
        return values * weight

    def wave(self, lag: ArrayLike = 0) -> Floats:
        """[F, ...]: a sine, at the move's amount, that trails the beat by each `lag` in radians."""
        return self.amount * self.eased(np.sin(np.subtract.outer(2 * np.pi * self.phase, lag)))

    def swell(self) -> Floats:
        """[F]: from 0 up to the move's amount and back, once a beat."""
        return self.amount * self.eased(np.sin(np.pi * self.phase) ** 2)
