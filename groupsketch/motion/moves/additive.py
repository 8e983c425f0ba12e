"""What moves and follow-through add to a group's keyed motion."""

from collections.abc import Callable
from dataclasses import dataclass, field
from functools import cached_property

import numpy as np

from groupsketch.core.curves.geometry import Floats, affine, linear_map
from groupsketch.core.document.groups import Group
from groupsketch.core.document.sketch import Stage
from groupsketch.motion.clock import Clock
from groupsketch.rig.bones import Bones, Chain
from groupsketch.rig.plane import Complexes, to_complex, unit
from groupsketch.rig.pose import Pose
from groupsketch.rig.rest_geometry import RestGeometry

# From points of the drawing [N] to their offsets at each frame [F, N].
Warp = Callable[[Complexes], Complexes]
# Of its size: the travel that shows which way a group goes.
SETTING_OFF = 0.15


@dataclass(frozen=True, eq=False)
class KeyedMotion:
    """A group on its keyed way."""

    group: Group
    body: RestGeometry
    clock: Clock
    stage: Stage
    pivot: Floats  # [2] in the drawing
    path: Floats  # [F, 2] the pivot on the stage
    linear: Floats  # [F, 2, 2] from the drawing to the stage
    bones: Bones
    pose: Pose  # what the keys of its limbs say

    def in_drawing(self, vectors: Floats) -> Floats:
        """Stage directions [F, 2], as the turned or mirrored drawing meets them."""
        axes = self.linear / np.maximum(np.linalg.norm(self.linear, axis=1, keepdims=True), 1e-9)
        return np.einsum("fji,fj->fi", axes, vectors)

    @cached_property
    def steps(self) -> Complexes:
        """[F]: how far it has gone since the tick before, in the drawing's axes and units."""
        steps = self.in_drawing(np.diff(self.path, axis=0, prepend=self.path[:1]))
        scales = np.linalg.norm(self.linear, axis=1)
        # A figure that is edge-on in a keyed turn has not shrunk.
        return to_complex(steps / np.maximum(scales, scales.max(axis=1, keepdims=True) / 2 + 1e-9))

    @property
    def travel(self) -> complex:
        """The direction in the drawing in which it first sets off, or 0 if it stays."""
        gone = np.cumsum(self.steps)
        far = np.flatnonzero(abs(gone) > SETTING_OFF * self.body.size)
        return complex(unit(gone[far[0]])) if len(far) else 0

    @cached_property
    def facing(self) -> int:
        """1 if it is drawn facing right, -1 if left. From the front, the way that it sets off."""
        bones = self.bones
        if bones.facing:
            return bones.facing
        if abs(self.travel.real) > 0.2:
            return 1 if self.travel.real > 0 else -1
        if bones.plan in ("biped", "bird"):
            return 1
        fronts = sum(limb.tip.real - self.body.centre[0] for limb in bones.of_kind("head", "arm"))
        tails = sum(limb.tip.real - self.body.centre[0] for limb in bones.of_kind("tail"))
        # With nothing else to go by, the front is the side with more ink.
        return 1 if (fronts - tails or self.body.ink.real.mean()) >= 0 else -1

    def arcs(self, start: int, end: int) -> list[tuple[int, int]]:
        """The first and last frames of the keyed free flights that begin between these frames."""
        frames = [0, *(key.frame for key in self.group.keys)]
        return [
            (first, key.frame)
            for first, key in zip(frames, self.group.keys, strict=False)
            if key.path == "arc" and start <= first < end
        ]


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

    @classmethod
    def none(cls, clock: Clock, bones: Bones) -> "AdditiveLayer":
        ticks = len(clock.ticks)
        identity = np.tile(np.eye(3), (ticks, 1, 1))
        pose = Pose.rest(bones, ticks)
        return cls(np.zeros(ticks), identity, identity, bones, pose, np.ones(ticks))

    def swing(self, limb: Chain, angles: Floats) -> None:
        """Turn the limb's first joints by [F, 3] radians."""
        own = self.pose.angles[:, limb.bones][:, :3]
        own += angles[:, : own.shape[1]]

    def reshape(self, linear: Floats, about: Floats) -> None:
        self.shape = affine(linear, about, about) @ self.shape

    def raise_by(self, height: Floats) -> None:
        self.lift = affine(linear_map(0 * height), (0, 0), np.outer(height, (0, -1))) @ self.lift
