"""Sampling clips for one figure, and mixing them. Feet stay places until every move is mixed."""

from collections import defaultdict
from dataclasses import dataclass, field

import numpy as np

from groupsketch.core.curves.geometry import Floats
from groupsketch.core.document.behaviour import JUMP_LANDING, JUMP_TAKE_OFF, MOVES, Behaviour
from groupsketch.motion.moves.clip import Clip, Curve
from groupsketch.motion.moves.figure import Figure, drawn_bend
from groupsketch.motion.moves.gaits import Footsteps
from groupsketch.motion.moves.timing import Timing
from groupsketch.rig.bones import HIPS, Chain
from groupsketch.rig.plane import Complexes, wrapped

# Channels that change sign with the way that the figure acts.
SIDED = ("x", "lean", "bend", "head", "tilt", "curve", "slide")
# Overlapping action: outer parts arrive later than what carries them.
LAG_SECONDS = {"bend": 0.03, "head": 0.06, "curve": 0.04, "elbow": 0.045}
# Who gets a limb that two moves want. A gait keeps its feet from all but a shot.
BACKGROUND, HOLD, GAIT, CYCLE, STEPPING, SHOT = range(6)
RANKS = {"hold": HOLD, "cycle": CYCLE, "shot": SHOT}
# An amount above 1 counts for this much, since joints have only so far to go.
EXAGGERATION = 0.5
STRIDING_SWAY = 0.35  # how much of their sway hips keep over legs that are drawn far apart
WING_RANGE = 0.75  # of an arm's
# A hand that holds something turns up by about this much, or to this far from hanging down,
# which keeps the thing off the face.
HOLDING_RADIANS, HOLDING_HIGHEST = np.radians(42), np.radians(135)
BREATH_HERTZ, BREATH_DEPTH = 0.45, 0.018


@dataclass(frozen=True, eq=False)
class Claim:
    """One move's wish for one limb, as differences from the drawing.

    For a leg: x, y, how loosely it hangs from the body, the change of its knee's side, and 1.
    For an arm: radians at the shoulder and at the elbow, and its stretch.
    """

    rank: int
    weight: Floats  # [F]
    eased: Floats  # [F, 5] or [F, 3], already weighted


@dataclass(eq=False)
class Controls:
    """The trunk's channels add up. Limbs go to the moves of the highest rank."""

    ticks: int
    channels: dict[str, Floats] = field(default_factory=dict)
    claims: dict[str, list[Claim]] = field(default_factory=lambda: defaultdict(list))

    def __getitem__(self, channel: str) -> Floats:
        return self.channels.get(channel, np.zeros(self.ticks))

    def add(self, channel: str, values: Floats) -> None:
        self.channels[channel] = self[channel] + values

    def of_limb(self, limb: Chain, columns: int) -> Floats:
        mixed, left = np.zeros((self.ticks, columns)), np.ones(self.ticks)
        # Among equals, the move that was added last comes first.
        for claim in sorted(self.claims[limb.id], key=lambda claim: claim.rank)[::-1]:
            share = np.where(claim.weight > left, left / np.maximum(claim.weight, 1e-9), 1)
            mixed += share[:, None] * claim.eased
            left = left - share * claim.weight
        return mixed.T


class Take:
    """One clip, as one figure performs it."""

    def __init__(self, figure: Figure, behaviour: Behaviour, clip: Clip, steps: Complexes) -> None:
        self.figure, self.behaviour, self.clip = figure, behaviour, clip
        self.timing = timing = Timing(behaviour, figure.motion, clip.rate)
        leading = behaviour.limbs
        if behaviour.kind == "wave" and not leading and figure.holding:
            leading = tuple(arm.id for arm in figure.arms if arm not in figure.holding)
        self.cast = figure.cast(leading)
        self.kind = MOVES[behaviour.kind].timing
        self.rank = BACKGROUND if behaviour.kind == "idle" else RANKS[self.kind]
        extra = EXAGGERATION * (self.kind != "hold") * max(behaviour.amount - 1, 0)
        self.amount = min(behaviour.amount, 1) + extra
        self.arcs = figure.motion.arcs(timing.start, timing.end) if clip.leap else []
        if self.arcs:
            timing.follow_arcs(self.arcs)
        self.phase = timing.phase
        self.effort: Floats = np.ones(len(steps))
        self.footsteps = None
        if clip.gait and figure.legs:
            self.footsteps = Footsteps(figure, self.cast, clip, clip.gait, timing, steps)
            self.phase, self.effort, self.rank = self.footsteps.phase, self.footsteps.effort, GAIT

    def add_to(self, controls: Controls) -> None:
        timing, clip = self.timing, self.clip
        for name, curve in clip.curves.items():
            if "." not in name:
                values = self._sample(curve, name) * self.amount * self.effort
                if name in ("x", "y") and not (clip.stand or self.figure.is_standing):
                    values *= STRIDING_SWAY
                controls.add(name, self._eased(values * (self.cast.way if name in SIDED else 1)))
        controls.add("presence", timing.weight)
        controls.add("stand", clip.stand * timing.weight)
        if self.footsteps and self.figure.is_frontal and clip.knees == "forward":
            controls.add("toes", self.cast.way * timing.weight)
        if self.kind == "hold":
            seconds = (timing.clock.ticks - timing.start) / timing.clock.fps
            breath = np.sin(2 * np.pi * BREATH_HERTZ * seconds)
            controls.add("squash", BREATH_DEPTH * breath * timing.weight)
        if clip.leap and not self.arcs:
            flight = self.flight
            controls.add("air", clip.leap * timing.amount * 4 * flight * (1 - flight))
        for leg in self.figure.legs:
            controls.claims[leg.id].append(self._leg(leg))
        for arm in self.figure.arms:
            if clip.moves(self.cast.roles[arm.id]):
                claim = Claim(self.rank, timing.weight, self._eased(self._arm(arm)))
                controls.claims[arm.id].append(claim)

    @property
    def flight(self) -> Floats:
        """[F]: how far through the air a jump is, from 0 to 1."""
        return ((self.phase - JUMP_TAKE_OFF) / (JUMP_LANDING - JUMP_TAKE_OFF)).clip(0, 1)

    def _eased(self, values: Floats) -> Floats:
        if self.kind == "cycle" and not (self.footsteps and self.footsteps.travels):
            return self.timing.eased(values)
        return (values.T * self.timing.weight).T

    def _sample(self, curve: Curve | None, channel: str = "") -> Floats:
        if curve is None:
            return np.zeros(len(self.phase))
        return curve(self.phase - LAG_SECONDS.get(channel, 0) * self.timing.beats_a_second)

    def _of(self, limb: Chain, channel: str) -> Floats:
        return self._sample(self.clip.of_limb(self.cast.roles[limb.id], channel), channel)

    def _leg(self, leg: Chain) -> Claim:
        figure, timing, named = self.figure, self.timing, self.behaviour.limbs
        side = figure.knee_side(leg, self.clip.knees, self.cast.way)
        offset = (self.cast.way * self._of(leg, "x") - 1j * self._of(leg, "y")) * leg.length
        place = (figure.foothold(leg) if self.clip.stand else leg.tip) + self.amount * offset
        rank = self.rank if self.clip.stand else BACKGROUND
        weight, is_pinned = timing.weight, False
        if self.footsteps and (leg.id in named or not named):
            place, rank, is_pinned = self.footsteps.foot(leg), STEPPING, self.footsteps.travels
        moved = place - leg.tip
        knee = np.full(len(moved), side - np.copysign(1, drawn_bend(leg)))
        taken = np.ones(len(moved))
        values = np.column_stack([moved.real, moved.imag, self._of(leg, "loose"), knee, taken])
        eased = self._eased(values)
        if is_pinned:
            # Its own steps lead from the drawing and back. Fading them would drag the feet.
            ticks = timing.clock.ticks
            weight = np.where(timing.follows, timing.rising, ticks > timing.start)
            weight = weight * (timing.falling if timing.is_followed else timing.falling > 0)
            eased[:, :2] = values[:, :2] * weight[:, None]
        return Claim(rank, weight, eased)

    def _arm(self, arm: Chain) -> Floats:
        figure, roles = self.figure, self.cast.roles[arm.id]
        # Raising an arm on the right of the picture turns it anticlockwise.
        outward = -self.cast.way * (1 if roles[0] == "arm" else -1)
        if arm.kind == "wing":
            outward = -figure.wing_side(arm)
        swing = outward * np.radians(self._of(arm, "swing")) * self.amount
        if self.clip.of_limb(roles, "raise") is None:
            lowering = outward * np.radians(self._of(arm, "relax")) * figure.has_arms_out
            return np.column_stack([swing - lowering, swing / 2 - lowering / 4, 0 * swing])
        angles: Floats = outward * np.radians([self._of(arm, "raise"), self._of(arm, "elbow")])
        middle = angles[:, self.timing.active].mean(axis=1, keepdims=True)
        angles = middle + (angles - middle) * self.effort * max(self.amount, 1)
        for landmark in ("mouth", "meet"):
            if self.clip.of_limb(roles, landmark):
                touching = self._touching(arm, landmark, outward)
                angles += self._of(arm, landmark) * (touching[:, None] - angles)
        drawn = figure.hanging_angle(arm) - figure.stance.angles[0, HIPS], drawn_bend(arm)
        if arm.kind == "wing":
            drawn = float(wrapped(np.angle(arm.span / 1j) - outward) + outward), 0
            angles = np.array([angles[0] + angles[1] / 3, angles[1] / 4])
        turns = (angles.T - drawn) * min(self.amount, 1)
        if arm.kind == "wing":
            turns *= WING_RANGE
        elif arm in figure.holding and self.kind != "shot" and self.behaviour.kind != "eat":
            raised = np.maximum(outward * turns.sum(axis=1), 0)
            most = max(HOLDING_RADIANS, HOLDING_HIGHEST - outward * sum(drawn))
            excess = raised - most * np.tanh(raised / most)
            turns -= outward * np.outer(excess, [0.4, 0.6])
        return np.column_stack([turns, self._of(arm, "stretch")])

    def _touching(self, arm: Chain, landmark: str, outward: float) -> Floats:
        """The shoulder's and the elbow's angles that bring the hand to the mouth, or its fellow."""
        figure = self.figure
        chest = complex(np.mean([other.root for other in figure.arms]))
        ahead = figure.forward * arm.length * (not figure.is_frontal)
        target = chest + 0.7 * ahead + 0.25j * arm.length
        if landmark == "mouth":
            heads = [head.root + 0.3 * head.span for head in figure.heads]
            target = (heads[0] if heads else chest - 0.3j * arm.length) + 0.2 * ahead
        upper, lower = abs(arm.joints[1] - arm.root), abs(arm.tip - arm.joints[1])
        cosine = (abs(target - arm.root) ** 2 - upper**2 - lower**2) / (2 * upper * lower)
        side = -figure.forward if ahead else -outward if landmark == "meet" else outward
        elbow = side * np.arccos(np.clip(cosine, -0.9, 1))
        shoulder = np.angle((target - arm.root) / 1j / (upper + lower * np.exp(1j * elbow)))
        return np.array([shoulder, elbow])
