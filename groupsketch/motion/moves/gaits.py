"""Walking and running, on any number of legs."""

from dataclasses import dataclass

import numpy as np

from groupsketch.core.geometry import Floats, linear_map
from groupsketch.core.skeleton import Limb
from groupsketch.motion.moves.additive import AdditiveLayer, KeyedMotion, span_of
from groupsketch.motion.moves.cycle import Cycle


@dataclass(frozen=True)
class Gait:
    stride: float  # radians each way at the hip
    knee: float  # radians
    hop: float  # of the body's height

    def __call__(
        self, gesture: AdditiveLayer, actor: KeyedMotion, cycle: Cycle, legs: list[Limb]
    ) -> None:
        legs = sorted(legs, key=lambda leg: leg.tip[0])
        for pair, first in enumerate(range(0, len(legs), 2)):
            self._step(gesture, actor, cycle, legs[first : first + 2], pair)
        others = [limb for limb in actor.group.limbs if limb not in legs]
        for index, limb in enumerate(others):
            if limb.kind == "arm":
                swing: Floats = cycle.wave(np.pi * index + np.array([0, 0.6, 1.2])) * [
                    0.7,
                    0.4,
                    0.1,
                ]
            else:
                swing = cycle.wave([0.8, 1.6, 2.4]) * (0.3 if limb.kind == "tail" else 0.07)
            gesture.swing(limb, self.stride * swing)
        # With no legs to show the steps, it waddles.
        rock, hop = (1.2, self.hop) if legs else (6, 0.03 + self.hop)
        gesture.reshape(linear_map(rock * cycle.wave()), about=actor.body.base)
        gesture.raise_by(hop * actor.body.height * cycle.shaped(np.sin(cycle.phase) ** 2))
        if legs:
            # The lowest foot stays on the ground, so the body rises as the legs pass each other.
            lowest = np.max([_foot_height(leg, gesture.swings[leg.id]) for leg in legs], axis=0)
            gesture.raise_by((lowest - lowest[0]) * np.linalg.norm(actor.linear[:, :, 1], axis=1))

    def _step(
        self, gesture: AdditiveLayer, actor: KeyedMotion, cycle: Cycle, legs: list[Limb], pair: int
    ) -> None:
        """Swing two neighbouring legs, the left one first, against each other."""
        leans = [np.arctan2(leg.root[0] - leg.tip[0], leg.tip[1] - leg.root[1]) for leg in legs]
        # Legs drawn in mid-stride start from that point of the cycle, and so close up, not splay.
        spread = np.clip((leans[0] - leans[-1]) / 2, 0, 0.95 * self.stride)
        start = np.arcsin(spread / self.stride)
        if pair % 2:
            start = np.pi - start
        for side, leg in zip((1, -1), legs, strict=False):
            phase = cycle.phase + start
            hip = side * (self.stride * np.sin(phase) - spread)
            # The knee folds while the leg swings forward, which lifts the foot.
            fold = np.maximum(-actor.facing * side * np.cos(phase), 0) ** 2
            knee = actor.facing * self.knee * fold
            gesture.swing(
                leg, cycle.shaped(np.stack([hip - 0.35 * knee, knee, 0.2 * knee], axis=1))
            )


def _foot_height(leg: Limb, swing: Floats) -> Floats:
    """Roughly: of a straight thigh and shin of equal length."""
    bones = span_of(leg) / 2 * np.exp(1j * np.cumsum(swing[:, :2], axis=1))
    return leg.root[1] + bones.imag.sum(axis=1)


walk = Gait(stride=0.36, knee=0.55, hop=0.008)
run = Gait(stride=0.46, knee=0.85, hop=0.045)
