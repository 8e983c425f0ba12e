"""What behaviours and follow-through add to a group's keyed motion."""

from collections.abc import Callable
from dataclasses import dataclass, field
from functools import cached_property

import numpy as np

from groupsketch.core.geometry import Floats, affine, linear_map
from groupsketch.core.groups import Group
from groupsketch.core.skeleton import Limb, LimbKind
from groupsketch.motion.clock import Clock
from groupsketch.rig.bones import Bones
from groupsketch.rig.plane import Complexes
from groupsketch.rig.pose import Pose
from groupsketch.rig.rest_geometry import RestGeometry

# From points of the drawing [N] to their offsets at each frame [F, N].
Warp = Callable[[Complexes], Complexes]


def span_of(limb: Limb) -> complex:
    return complex(*limb.tip) - complex(*limb.root)


@dataclass(frozen=True, eq=False)
class KeyedMotion:
    """A group on its keyed way."""

    group: Group
    body: RestGeometry
    clock: Clock
    pivot: Floats  # [2] in the drawing
    path: Floats  # [F, 2] the pivot on the stage
    linear: Floats  # [F, 2, 2] from the drawing to the stage
    bones: Bones
    pose: Pose  # what the keys of its limbs say

    def limbs(self, *kinds: LimbKind) -> list[Limb]:
        return [limb for limb in self.group.limbs if limb.kind in kinds]

    def in_drawing(self, vectors: Floats) -> Floats:
        """Stage directions [F, 2], as the turned or mirrored drawing meets them."""
        axes = self.linear / np.maximum(np.linalg.norm(self.linear, axis=1, keepdims=True), 1e-9)
        return np.einsum("fji,fj->fi", axes, vectors)

    @property
    def travel(self) -> complex:
        """The direction in the drawing in which it first sets off, or 0 if it stays."""
        steps = self.in_drawing(np.diff(self.path, axis=0, prepend=self.path[:1]))
        gone = np.cumsum(steps, axis=0) @ [1, 1j]
        far = np.flatnonzero(abs(gone) > 0.3 * self.body.size)
        return complex(gone[far[0]] / abs(gone[far[0]])) if len(far) else 0

    @cached_property
    def facing(self) -> int:
        """1 if it is drawn facing right, -1 if left."""
        if abs(self.travel.real) > 0.2:
            return 1 if self.travel.real > 0 else -1
        fronts = sum(limb.tip[0] - self.body.centre[0] for limb in self.limbs("head", "arm"))
        tails = sum(limb.tip[0] - self.body.centre[0] for limb in self.limbs("tail"))
        # With nothing else to go by, the front is the side with more ink.
        return 1 if (fronts - tails or self.body.ink.real.mean()) >= 0 else -1


@dataclass(eq=False)
class AdditiveLayer:
    """Each part has a value for every tick, and is nothing at frame 0."""

    spin: Floats  # [F] degrees about the pivot
    shape: Floats  # [F, 3, 3] in the drawing, before the keyed pose
    lift: Floats  # [F, 3, 3] on the stage about the pivot's place, after the keyed pose
    bones: Bones
    pose: Pose  # the keys of the skeleton and its limbs are added to this
    mirror: Floats  # [F] from 1 to -1 as it turns round about its pivot, with all that rides it
    warps: list[Warp] = field(default_factory=list)
    swings: dict[str, Floats] = field(default_factory=dict)

    @classmethod
    def none(cls, clock: Clock, bones: Bones) -> "AdditiveLayer":
        ticks = len(clock.ticks)
        identity = np.tile(np.eye(3), (ticks, 1, 1))
        pose = Pose.rest(bones, ticks)
        return cls(np.zeros(ticks), identity, identity, bones, pose, np.ones(ticks))

    def swing(self, limb: Limb, angles: Floats) -> None:
        """Turn the limb's first joints by [F, 3] radians."""
        self.swings[limb.id] = self.swings.get(limb.id, 0) + angles
        own = self.pose.angles[:, self.bones.chains[limb.id].bones][:, :3]
        own += angles[:, : own.shape[1]]

    def shrink(self, limb: Limb, share: Floats) -> None:
        self.pose.stretch[:, self.bones.chains[limb.id].bones] -= share[:, None]

    def reshape(self, linear: Floats, about: Floats) -> None:
        self.shape = affine(linear, about, about) @ self.shape

    def raise_by(self, height: Floats) -> None:
        self.lift = affine(linear_map(0 * height), (0, 0), np.outer(height, (0, -1))) @ self.lift
