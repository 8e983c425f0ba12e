"""A skeleton as a performer: which limb plays which role, and how it stands."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
from numpy.typing import ArrayLike

from groupsketch.core.curves.geometry import Floats
from groupsketch.core.document.skeleton import BodyPlan
from groupsketch.motion.moves.additive import KeyedMotion
from groupsketch.rig.bones import CLEAR_BEND_RADIANS, HIPS, Chain
from groupsketch.rig.plane import Complexes, nearest_on_segments, unit, wrapped
from groupsketch.rig.pose import Pose, forward_kinematics

# In leg lengths. A foot is drawn standing if it is this near the ground and to under its hip.
STANDING_HEIGHT, STANDING_WIDTH = 0.22, 0.42
# The height of standing hips, as a share of the straightened leg, and how much less still stands.
BIPED_STRAIGHTNESS, ANIMAL_STRAIGHTNESS, STANDING_SLACK = 0.985, 0.96, 0.08
LEG_FITTING = 1.2  # the most that a leg is lengthened or shortened to stand
HELD_GAP = 0.24  # of an arm's length: ink that is further from the forearm is no part of it
ARMS_OUT_SLOPE = 0.4
MOST_INK_POINTS = 800
UPRIGHT_RADIANS = np.radians(10)
# Seen from the front a knee bends mostly toward the viewer, and so shows only a part of its bend.
FRONT_KNEES = {"natural": 0.62, "at viewer": 0.15}


@dataclass(frozen=True)
class Cast:
    """The roles of each limb in one move, the most particular first, and the way that it acts."""

    roles: dict[str, tuple[str, ...]]
    way: int


class Figure:
    def __init__(self, motion: KeyedMotion) -> None:
        self.motion, self.bones, self.body = motion, motion.bones, motion.body
        self.forward = motion.facing
        gaits = [move for move in motion.group.behaviours if move.kind in ("walk", "run")]
        steppers = [self.bones.chains[name] for move in gaits for name in move.limbs]
        self.legs = list(dict.fromkeys([*self.bones.of_kind("leg"), *steppers]))
        self.plan = self._plan()
        self.is_frontal = self.plan != "quadruped" and not self.bones.facing
        arms = self.bones.of_kind("wing", "arm") if self.plan in ("biped", "bird") else []
        arms = [arm for arm in arms if arm not in self.legs]
        self.arms = sorted(arms, key=lambda arm: -self.forward * arm.joints.real.mean())
        self.heads, self.tails = self.bones.of_kind("head"), self.bones.of_kind("tail")
        self.legs.sort(key=lambda leg: -self.forward * (leg.root + leg.span / 4).real)
        self.fore = self._forelegs() if self.plan == "quadruped" else []
        self.hind = [leg for leg in self.legs if leg not in self.fore]
        lengths = [leg.length for leg in self.legs]
        self.leg_length = float(np.mean(lengths)) if lengths else 0.35 * self.body.height

    def _plan(self) -> BodyPlan:
        """Free limbs with no skeleton are read as the body that has such limbs."""
        if self.bones.plan not in ("none", "quadruped"):
            return self.bones.plan
        if len(self.legs) > 2 or (self.bones.plan == "quadruped" and len(self.legs) == 2):
            return "quadruped"
        return "biped" if self.legs or self.bones.of_kind("arm") else "none"

    def _forelegs(self) -> list[Chain]:
        fore = [leg for leg in self.legs if leg.attachment == "chest"]
        return fore if 0 < len(fore) < len(self.legs) else self.legs[: len(self.legs) // 2]

    @property
    def is_aloft(self) -> bool:
        """Whether it is a bird that is drawn in flight, with no legs to land on."""
        return self.plan == "bird" and bool(self.arms) and not self.legs

    @property
    def libraries(self) -> tuple[str, ...]:
        """The files of clips that suit it, the best first."""
        if self.is_aloft:
            return ("whole",)
        person = ("biped",) if self.is_frontal else ("side", "biped")
        own = {"biped": person, "bird": ("bird", *person), "quadruped": ("quadruped",)}
        return own.get(self.plan, ("whole",))

    def cast(self, named: tuple[str, ...]) -> Cast:
        """Named limbs lead. Seen from the front, it then acts toward their side."""
        roles: dict[str, tuple[str, ...]] = {}
        pairs = [(self.arms, "arm", "arms"), (self.hind, "foot", "feet")]
        if self.plan == "quadruped":
            pairs = [(self.fore, "fore", "fores"), (self.hind, "hind", "hinds")]
        turned = self.is_frontal and any(
            limbs[-1].id in named and limbs[0].id not in named for limbs, *_ in pairs if limbs
        )
        for limbs, one, both in pairs:
            ordered = limbs[::-1] if turned else limbs
            if not self.is_frontal:
                ordered = sorted(limbs, key=lambda limb: (limb.id not in named, limb.far))
            for index, limb in enumerate(ordered):
                roles[limb.id] = (f"{one}2" if index % 2 else one, both)
        return Cast(roles, -self.forward if turned else self.forward)

    def knee_side(self, leg: Chain, knees: str, way: int) -> float:
        """The way that a leg folds, as inverse kinematics takes it."""
        forward = knees == "forward"
        if self.plan == "quadruped" and forward:
            return self.forward * (-1 if leg in self.fore else 1)
        if self.plan == "quadruped":
            is_clear = abs(drawn_bend(leg)) > CLEAR_BEND_RADIANS
            return leg.side if is_clear else self.forward * (1 if leg in self.fore else -1)
        if not self.is_frontal:
            return leg.side if self.plan == "bird" else self.forward
        outward = self.forward * (1 if leg is self.legs[0] else -1)
        return way if forward else outward * FRONT_KNEES[knees]

    @cached_property
    def ground(self) -> float:
        return max(leg.tip.imag for leg in self.legs)

    def floor(self, leg: Chain) -> float:
        """A foot that is drawn a little above the others stands further away."""
        is_down = self.ground - leg.tip.imag < STANDING_HEIGHT * leg.length
        return leg.tip.imag if is_down else self.ground

    def sink(self, pose: Pose, hind: ArrayLike, fore: ArrayLike) -> None:
        """Lower the hips and the shoulders by these distances [F]. Only four legs can pitch."""
        pose.shift += 1j * np.asarray(hind)
        if not self.fore:
            return
        turned = np.exp(1j * pose.angles[:, HIPS])
        rear, front = (np.mean([leg.root for leg in legs]) for legs in (self.hind, self.fore))
        spine = (front - rear) * turned
        slope = (spine.imag + fore - hind) / np.maximum(abs(spine), 1e-9)
        level = np.arcsin((spine.imag / np.maximum(abs(spine), 1e-9)).clip(-1, 1))
        pitch = self.forward * (np.arcsin(slope.clip(-1, 1)) - level).clip(-0.9, 0.9)
        pose.angles[:, HIPS] += pitch
        pose.shift += (rear - self.bones.hips) * turned * (1 - np.exp(1j * pitch))

    @cached_property
    def stance(self) -> Pose:
        """One frame: its trunk as it stands. For a figure drawn standing, that is the drawing."""
        pose = Pose.rest(self.bones, 1)
        spine = self.bones.chest - self.bones.hips
        if self.plan == "biped" and spine and self.legs:
            lean = np.angle(spine * 1j)
            pose.angles[:, HIPS] = np.clip(lean, -UPRIGHT_RADIANS, UPRIGHT_RADIANS) - lean
        if not self.legs:
            return pose
        self.sink(pose, self._slack(self.hind, pose), self._slack(self.fore, pose))
        for leg in self.legs:
            # Legs that are drawn in mid-stride seldom have quite the same length.
            if not self._is_drawn_standing(leg):
                fit = self._height(leg, pose) / (self._straightness * leg.length)
                pose.stretch[:, leg.bones] = np.log(np.clip(fit, 1 / LEG_FITTING, LEG_FITTING))
        return pose

    @property
    def _straightness(self) -> float:
        return BIPED_STRAIGHTNESS if self.plan == "biped" else ANIMAL_STRAIGHTNESS

    def _height(self, leg: Chain, pose: Pose) -> float:
        return self.floor(leg) - forward_kinematics(self.bones, pose).starts[0, leg.first].imag

    def _is_drawn_standing(self, leg: Chain) -> bool:
        is_upright = leg.span.imag > (self._straightness - STANDING_SLACK) * leg.length
        return is_upright and self.floor(leg) == leg.tip.imag

    def _slack(self, legs: list[Chain], pose: Pose) -> float:
        """How far a pair of legs must be lowered to stand, or raised if it is negative."""
        if not legs or any(map(self._is_drawn_standing, legs)):
            return 0
        wanted = self._straightness * np.mean([leg.length for leg in legs])
        return float(np.mean([self._height(leg, pose) for leg in legs]) - wanted)

    @cached_property
    def ink(self) -> Complexes:
        """[N] points of its drawing, enough to tell its outline."""
        ink = self.body.ink.ravel()
        return ink[:: 1 + len(ink) // MOST_INK_POINTS] + complex(*self.body.centre)

    @cached_property
    def ink_gaps(self) -> Floats:
        """[N, B] the distance of each from each bone."""
        ink = self.ink[:, None]
        return abs(nearest_on_segments(ink, self.bones.starts, self.bones.ends) - ink)

    @cached_property
    def holding(self) -> list[Chain]:
        """The arms with something drawn in their hands."""
        gaps, arms = self.ink_gaps, [arm for arm in self.arms if arm.kind == "arm"]
        return [
            arm
            for arm in arms
            if (gaps[gaps.argmin(axis=1) == arm.last, arm.last] > HELD_GAP * arm.length).sum() > 2
        ]

    @property
    def is_standing(self) -> bool:
        return all(map(self._is_drawn_standing, self.legs))

    @property
    def has_arms_out(self) -> bool:
        """As children draw them, which is no pose to wait in."""
        slopes = [abs(arm.span.imag / arm.length) for arm in self.arms if arm.kind == "arm"]
        return self.is_frontal and len(slopes) == 2 and max(slopes) < ARMS_OUT_SLOPE

    def wing_side(self, wing: Chain) -> int:
        """1 if it spreads to the right of the picture, -1 if to the left."""
        if abs(wing.span.real) > 0.3 * abs(wing.span):
            return 1 if wing.span.real > 0 else -1
        others = [other.root.real for other in self.bones.of_kind(wing.kind) if other is not wing]
        apart = wing.root.real - np.mean(others or [wing.root.real])
        return int(np.sign(apart)) if abs(apart) > 0.3 * wing.length else -self.forward

    def under_hip(self, leg: Chain) -> complex:
        return complex(self._standing_roots[leg.first].real, self.floor(leg))

    @cached_property
    def _standing_roots(self) -> Complexes:
        return forward_kinematics(self.bones, self.stance).starts[0]

    def foothold(self, leg: Chain) -> complex:
        """Where its foot is as it stands."""
        under = self.under_hip(leg)
        aside = (leg.tip - under).real / leg.length
        if leg.copy_of:
            return under + 0.2 * self.forward * leg.length
        if under.imag == leg.tip.imag and abs(aside) < STANDING_WIDTH:
            return leg.tip
        return under + np.clip(aside, -0.15, 0.15) * leg.length

    def hanging_angle(self, arm: Chain) -> float:
        """The upper arm as drawn: radians clockwise from hanging down, by way of its own side."""
        side = self.forward * (1 if arm is self.arms[0] else -1)
        middle = -side * np.radians(70 if self.is_frontal else 20)
        upper = unit(arm.joints[1] - arm.root) / 1j * np.exp(1j * self.stance.angles[0, HIPS])
        return float(middle + wrapped(np.angle(upper) - middle))


def drawn_bend(chain: Chain) -> float:
    """Radians clockwise at its middle joint."""
    middle = chain.joints[len(chain.joints) // 2]
    return float(np.angle((chain.tip - middle) * np.conj(middle - chain.root)))
