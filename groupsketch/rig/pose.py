"""A pose over time as plain data, and forward kinematics."""

from dataclasses import dataclass
from typing import Self

import numpy as np
from numpy.typing import ArrayLike

from groupsketch.core.curves.geometry import Floats
from groupsketch.rig.bones import Bones, Chain
from groupsketch.rig.plane import Complexes, unit


@dataclass(eq=False)
class Pose:
    """How B bones differ from the drawing at F frames. All zeros is the drawing.

    So poses are layered by adding them, and faded by multiplying them.
    """

    shift: Complexes  # [F] of the hips, in the drawing's units
    angles: Floats  # [F, B] radians clockwise, each from its parent bone
    stretch: Floats  # [F, B] the logarithm of a bone's length over its drawn length
    toes: Floats  # [F] turns both feet to point left (-1) or right (1)

    @classmethod
    def rest(cls, bones: Bones, frames: int) -> Self:
        angles = np.zeros((frames, len(bones)))
        return cls(np.zeros(frames, dtype=complex), angles, angles.copy(), np.zeros(frames))

    def __len__(self) -> int:
        return len(self.shift)

    def __add__(self, other: "Pose") -> "Pose":
        return Pose(*(own + added for own, added in zip(self._arrays, other._arrays, strict=True)))

    def __mul__(self, weight: ArrayLike) -> "Pose":
        """By one number, or by one for each frame."""
        return Pose(*((values.T * weight).T for values in self._arrays))

    def __getitem__(self, frames: slice | np.ndarray) -> "Pose":
        return Pose(*(values[frames] for values in self._arrays))

    @property
    def _arrays(self) -> list[np.ndarray]:
        return [self.shift, self.angles, self.stretch, self.toes]

    @property
    def is_rest(self) -> bool:
        return not any(values.any() for values in self._arrays)


@dataclass(frozen=True, eq=False)
class PosedBones:
    """Where a pose puts the bones, in the drawing."""

    bones: Bones
    starts: Complexes  # [F, B]
    turns: Floats  # [F, B] radians from the drawn direction, with those of all its parents
    scales: Floats  # [F, B] along the bone
    toes: Floats  # [F]

    @property
    def ends(self) -> Complexes:
        drawn = self.bones.ends - self.bones.starts
        return self.starts + drawn * self.scales * np.exp(1j * self.turns)

    def joints(self, chain: Chain) -> Complexes:
        """[F, n + 1], from the root to the tip."""
        return np.column_stack([self.starts[:, chain.bones], self.tip(chain)])

    def tip(self, chain: Chain) -> Complexes:
        return self.carry(chain.last, chain.tip)

    def carry(self, bone: int, points: ArrayLike) -> Complexes:
        """[F, ...]: where points of the drawing go if they are fixed to this bone."""
        direction = unit(self.bones.ends[bone] - self.bones.starts[bone])
        local = (np.asarray(points) - self.bones.starts[bone]) / direction
        over_time = (slice(None), bone, *[None] * local.ndim)
        stretched = local + local.real * (self.scales[over_time] - 1)
        return self.starts[over_time] + stretched * direction * np.exp(1j * self.turns[over_time])


def forward_kinematics(bones: Bones, pose: Pose) -> PosedBones:
    starts = np.empty(pose.angles.shape, dtype=complex)
    posed = PosedBones(bones, starts, pose.angles.copy(), np.exp(pose.stretch), pose.toes)
    starts[:, 0] = bones.hips + pose.shift
    for bone, parent in enumerate(bones.parents[1:], start=1):
        starts[:, bone] = posed.carry(parent, bones.starts[bone])
        posed.turns[:, bone] += posed.turns[:, parent]
    return posed
