"""How a group bends within its own drawing: its bones, then the warps of its whole body."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from groupsketch.core.geometry import Floats
from groupsketch.motion.moves.additive import Warp
from groupsketch.rig.bones import Bones
from groupsketch.rig.plane import Complexes, nearest_on_segments, to_complex, to_pairs
from groupsketch.rig.pose import Pose, PosedBones, forward_kinematics


@dataclass(frozen=True, eq=False)
class Deformation:
    bones: Bones
    pose: Pose
    warps: list[Warp]

    @cached_property
    def posed(self) -> PosedBones:
        return forward_kinematics(self.bones, self.pose)

    @property
    def is_rigid(self) -> bool:
        return self.pose.is_rest and not self.warps

    def carry(self, bone: int, points: Complexes) -> Floats:
        """[F, N, 2]: where points [N] of the drawing go if they are fixed to this bone."""
        return to_pairs(self.posed.carry(bone, points) + sum(warp(points) for warp in self.warps))

    def apply(self, points: Floats) -> Floats:
        """[F, N, 2]: where points [N, 2] of the drawing go."""
        rest = to_complex(points)[:, None]
        nearest = abs(nearest_on_segments(rest, self.bones.starts, self.bones.ends) - rest).argmin(
            1
        )
        moved = np.empty((len(self.pose), len(rest), 2))
        for bone in np.unique(nearest):
            moved[:, nearest == bone] = self.carry(bone, rest[nearest == bone, 0])
        return moved
