"""How a part's ink follows its bones: rigidly, with a short blend at each joint.

Across a joint the ink turns about it by more and more of the joint's angle, which keeps its
distance from the joint and so rounds the outside of the bend. On the inside it also slides back
along its bone to a mitre, so that it creases and does not fold over.

It is linear blend skinning over a few in-between bones. So a point is a fixed, sparse blend of
*controls*, vectors that depend on the pose alone, and a player needs nothing but that blend.
"""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from groupsketch.core.curves.easing import smoothstep
from groupsketch.core.curves.geometry import Floats
from groupsketch.rig.bones import CHEST, HIPS, Bones, Chain
from groupsketch.rig.plane import Complexes, along_chain, nearest_on_segments, unit, wrapped
from groupsketch.rig.pose import PosedBones

STEPS = 6  # in-between bones at each joint
# The tangent of half the sharpest bend that is mitred in full.
SHARPEST_MITRE = 1.6
# As multiples of a point's distance from the bone: half the blend's length, and the slide's.
BLEND_LENGTH, SLIDE_LENGTH = 0.7, 3.5
# As shares of the shorter bone at a joint: half the blend's length, at least and at most.
CRISP_BLEND, SUPPLE_BLEND, LONGEST_BLEND = 0.08, 0.4, 0.45
LONGEST_SLIDE = 0.8
SUPPLE_KINDS = ("tail", "limb", "wing", "head")
# As shares of a leg's length: its foot, and the heights between which the foot stops lying flat.
FOOT, FLAT_LIFT, FREE_LIFT = 0.17, 0.04, 0.3
# As shares of a leg's length: half the width over which a gown goes from following one foot to
# following the other, and how far a foot can draw it.
NARROWEST_HEM, FURTHEST_HEM = 0.3, 0.3
FURTHEST_ANKLE_RADIANS = np.radians(50)


@dataclass(frozen=True, eq=False)
class Skin:
    """One part's n bones, each with the joint that it starts at."""

    bones: Bones
    chain: Chain | None  # None: the trunk
    # Turned much further than this many radians, it slips round in its socket. Held fast, it would
    # be wrung thin.
    grip: float = np.inf
    is_stubby: bool = False  # thicker than its bones are long, so that all its joints bend as one
    toe_side: int = 0  # the way that its foot is drawn pointing, if it can be turned: -1 or 1

    @property
    def has_foot(self) -> bool:
        return self.chain is not None and self.chain.kind == "leg" and self.bones.plan != "none"

    @cached_property
    def joints(self) -> Complexes:
        """[n + 1]. A leg gets an ankle."""
        if self.chain is None:
            return np.array([self.bones.hips, self.bones.starts[CHEST], self.bones.chest])
        joints = self.chain.joints
        if not self.has_foot:
            return joints
        shin = joints[-1] - joints[-2]
        foot = unit(shin) * min(FOOT * self.chain.length, abs(shin) / 2)
        return np.insert(joints, -1, joints[-1] - foot)

    def blends(self, points: Complexes, freedom: Floats) -> tuple[Floats, Floats]:
        """[N, n] the share of each joint's turn, and [N, n - 1] the signed length of each slide.

        `freedom` [N] is the share of the root's turn.
        """
        joints, steps = self.joints, np.diff(self.joints)
        lengths, directions = abs(steps), unit(steps)
        shorter = np.minimum(lengths[:-1], lengths[1:]) + 1e-12
        local = (points[:, None] - joints[1:-1]) / unit(directions[:-1] + directions[1:])
        ahead, aside = local.real, abs(local.imag)
        is_supple = self.chain is None or self.chain.kind in SUPPLE_KINDS
        least = SUPPLE_BLEND if is_supple else CRISP_BLEND
        half = (BLEND_LENGTH * aside).clip(least * shorter, LONGEST_BLEND * shorter)
        if self.chain is not None:
            # A joint's dividing line runs on for ever, and must not cut through a curl.
            past = along_chain(points, joints)[0][:, None] - lengths.cumsum()[:-1]
            ahead = ahead.clip(past - shorter / 2, past + shorter / 2)
            if self.chain.kind == "head":
                # All that is as near to the skull as to the neck is rigid, ears and jaw too.
                gaps = abs(
                    nearest_on_segments(points[:, None], joints[:-1], joints[1:]) - points[:, None]
                )
                ahead[:, -1] = gaps[:, -2] - gaps[:, -1] + half[:, -1]
        shares = np.column_stack([freedom, smoothstep((ahead / half + 1) / 2)])
        if self.is_stubby:
            shares[:] = freedom[:, None]
        extent = np.minimum(SLIDE_LENGTH * aside, LONGEST_SLIDE * shorter) + 1e-12
        # Any steeper, and ink would overtake the ink beside it.
        slides = (
            np.minimum(aside, extent / (1.5 * SHARPEST_MITRE))
            * (1 - abs(ahead) / extent).clip(0) ** 1.5
        )
        return np.minimum.accumulate(shares, axis=1), slides * np.sign(local.imag) * (not is_supple)

    def weights(self, points: Complexes, shares: Floats, slides: Floats) -> Floats:
        """[N, controls], for points with these blends."""
        count = shares.shape[1]
        between = np.zeros((len(points), STEPS * count + 1))
        for joint, share in enumerate(shares.T):
            tents = (1 - abs(share[:, None] * STEPS - np.arange(STEPS + 1))).clip(0)
            between[:, STEPS * joint : STEPS * (joint + 1) + 1] += tents
            between[:, STEPS * joint] -= joint > 0
        local = points - self.joints[0]
        homogeneous = np.column_stack([local.real, local.imag, np.ones(len(points))])
        affine = between[..., None] * homogeneous[:, None]
        side = 2 * shares[:, 1:] - 1  # from -1 before the joint to 1 after it
        mitres = [
            (slides * hand).clip(0) * (side * end).clip(0) for hand in (1, -1) for end in (-1, 1)
        ]
        return np.column_stack([affine.reshape(len(points), 3 * between.shape[1]), *mitres])

    def controls(self, posed: PosedBones) -> Complexes:
        """[F, controls]."""
        rest = self.joints
        places, turns, scales = self._posed_bones(posed)
        directions = unit(np.diff(rest))
        parent = HIPS if self.chain is None else self.chain.parent
        turns = np.column_stack([posed.turns[:, parent], turns])
        bends = wrapped(np.diff(turns))
        # What a bone's stretch adds to each of the two unit vectors and to the root: [F, n + 1, 3]
        basis = np.array([1, 1j, 0]) + np.outer(rest[0] - rest[:-1], [0, 0, 1])
        share = np.linspace(0, 1, STEPS + 1)[:, None]
        # A foot is turned by mirroring its whole leg, which would otherwise twist at the ankle.
        mirrored = (-self.toe_side * posed.toes).clip(0, 1)
        widths, columns = 1 - 2 * mirrored, []
        for joint, bend in enumerate(bends.T):
            earlier = max(joint - 1, 0)
            after = _scaled(basis[joint], directions[joint], scales[:, joint], widths)
            before = _scaled(basis[joint], directions[earlier], scales[:, earlier], widths)
            if not joint:
                before = _scaled(basis[0], directions[0], np.ones_like(widths), widths)
            held = bend if joint else bend * np.exp(-((bend / self.grip) ** 4)) * (1 - mirrored)
            angles = (turns[:, joint] + bend)[:, None, None] - held[:, None, None] * (1 - share)
            bones = (before[:, None] + share * (after - before)[:, None]) * np.exp(1j * angles)
            bones[..., 2] += places[:, joint, None]
            columns.append(bones[:, joint > 0 :].reshape(len(bones), -1))
        drawn = np.angle(directions[1:] / directions[:-1])
        pointing = directions * np.exp(1j * turns[:, 1:])
        for hand in (1, -1):
            inward = np.where(widths < 0, -hand, hand)[:, None] * (drawn + bends[:, 1:])
            slide = (_mitre(inward) - _mitre(hand * drawn)) * np.cos(drawn / 2)
            columns += [-slide * pointing[:, :-1], slide * pointing[:, 1:]]
        return np.column_stack(columns)

    def _posed_bones(self, posed: PosedBones) -> tuple[Complexes, Floats, Floats]:
        """[F, n] each: where each bone starts, its turn and its stretch."""
        own = slice(HIPS, CHEST + 1) if self.chain is None else self.chain.bones
        places, turns, scales = posed.starts[:, own], posed.turns[:, own], posed.scales[:, own]
        if self.chain is None or not self.has_foot:
            return places, turns, scales
        knee, ankle, toe = self.joints[-3:]
        tip, shin_turn = posed.tip(self.chain), wrapped(turns[:, -1])
        lift = abs(tip.imag - toe.imag) / self.chain.length
        flatness = 1 - smoothstep((lift - FLAT_LIFT) / (FREE_LIFT - FLAT_LIFT))
        foot_turn = shin_turn - flatness * shin_turn.clip(
            -FURTHEST_ANKLE_RADIANS, FURTHEST_ANKLE_RADIANS
        )
        posed_ankle = tip + (ankle - toe) * np.exp(1j * foot_turn) * scales[:, -1].clip(max=1)
        shin = (posed_ankle - places[:, -1]) / (ankle - knee)
        return (
            np.column_stack([places, posed_ankle]),
            np.column_stack([turns[:, :-1], np.angle(shin), foot_turn]),
            np.column_stack([scales[:, :-1], abs(shin), scales[:, -1].clip(max=1)]),
        )


@dataclass(frozen=True, eq=False)
class Gown:
    """Cloth over both legs, which is part of the trunk. Its hem is drawn along by the feet."""

    bones: Bones

    def weights(self, points: Complexes) -> Floats:
        """[N, 2], for each leg."""
        first, second = self.bones.of_kind("leg")
        hips, feet = (first.root + second.root) / 2, (first.tip + second.tip) / 2
        local = (points - hips) / (feet - hips or 1)
        half_stance = ((second.tip - feet) / (feet - hips or 1)).imag
        half_stance = np.copysign(max(abs(half_stance), NARROWEST_HEM), half_stance)
        share = smoothstep((local.imag / half_stance + 1) / 2)
        return local.real.clip(0, 1)[:, None] * np.column_stack([1 - share, share])

    def controls(self, posed: PosedBones) -> Complexes:
        columns = []
        for leg in self.bones.of_kind("leg"):
            step, furthest = posed.tip(leg) - posed.carry(HIPS, leg.tip), FURTHEST_HEM * leg.length
            columns.append(unit(step) * furthest * np.tanh(abs(step) / furthest))
        return np.column_stack(columns)


def _scaled(vectors: Complexes, direction: complex, along: Floats, across: Floats) -> Complexes:
    """[F, V]: the vectors, scaled along a direction and across it."""
    local = vectors / direction
    return direction * (np.outer(along, local.real) + 1j * np.outer(across, local.imag))


def _mitre(radians: Floats) -> Floats:
    """How far the inside of a bend gives way, as a multiple of its distance from the bone."""
    return np.tan(radians.clip(0, 2 * np.arctan(SHARPEST_MITRE)) / 2)
