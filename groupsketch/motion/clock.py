"""The frames that motion is worked out on, with the way back that a seamless loop needs."""

from dataclasses import dataclass
from typing import Self

import numpy as np

from groupsketch.core.curves.easing import smoothstep
from groupsketch.core.curves.geometry import Floats
from groupsketch.core.document.groups import Group, Key
from groupsketch.core.document.project import Project

WAY_BACK_SECONDS = 0.75


@dataclass(frozen=True)
class Clock:
    """Motion has `frames + 1` values: in a cyclic animation the extra one must equal frame 0."""

    frames: int
    fps: float
    cyclic: bool

    @classmethod
    def of(cls, project: Project) -> Self:
        if project.loop != "seamless":
            return cls(project.frames, project.fps, cyclic=False)
        away = [group.last_frame for group in project.groups if _ends_away(group)]
        way_back = round(WAY_BACK_SECONDS * project.fps)
        return cls(max([project.frames, *(last + way_back for last in away)]), project.fps, True)

    @property
    def ticks(self) -> Floats:
        return np.arange(self.frames + 1, dtype=float)

    @property
    def loop_blend(self) -> Floats:
        """Rises from 0 to 1 over the way back. Always 0 unless the animation is cyclic."""
        length = min(round(WAY_BACK_SECONDS * self.fps), self.frames)
        return smoothstep((self.ticks - self.frames + length) / length) * self.cyclic

    def closed(self, values: np.ndarray) -> np.ndarray:
        """The values, led back to their first over the way back."""
        return values + np.multiply.outer(self.loop_blend, values[0] - values[-1])


def _ends_away(group: Group) -> bool:
    if any(parent.frame > 0 for parent in group.parents):
        return True
    limbs = [limb.keys[-1] for limb in group.limbs if limb.keys]
    if any(key.angle or key.reach != 1 or any(key.bends) for key in limbs):
        return True
    trunk = group.skeleton.keys[-1:] if group.skeleton else ()
    if any(key.x or key.y or key.lean or key.bend for key in trunk):
        return True
    return bool(group.keys) and (group.orient or not _is_the_drawing(group.keys[-1]))


def _is_the_drawing(key: Key) -> bool:
    moved = key.x or key.y or key.rotation % 360
    return not moved and key.scale_x == key.scale_y == key.opacity == 1
