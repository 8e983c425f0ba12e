"""What the user has set by hand in one group, and how the story's motion joins it.

The user's keys and moves always stay, with one exception that is reported: those that drive the
same thing, at the same time, as an action that is new or has just changed.
"""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, replace
from typing import Self, TypeVar

import numpy as np
from numpy.typing import NDArray

from groupsketch.core.curves.easing import EASINGS
from groupsketch.core.curves.geometry import Floats
from groupsketch.core.document.authorship import CHANNEL_FIELDS, Channel, digest, key_digest
from groupsketch.core.document.behaviour import Behaviour
from groupsketch.core.document.groups import Group, Key, Parent
from groupsketch.core.document.skeleton import LimbKey
from groupsketch.motion.keys.interpolation import REST_POSE, interpolate_poses
from groupsketch.planning.compiler.steps import Step

COLUMNS: dict[Channel, list[int]] = {
    "place": [0, 1],
    "rotation": [2],
    "size": [3, 4],
    "opacity": [5],
}
_POSE_FIELDS = ("x", "y", "rotation", "scale_x", "scale_y", "opacity")
Entry = TypeVar("Entry")


@dataclass(frozen=True)
class Edits:
    group: Group
    keys: dict[Channel, list[Key]]
    limb_keys: dict[str, list[LimbKey]]
    behaviours: list[Behaviour]
    parents: list[Parent]
    deleted: frozenset[str]  # digests of what the story wrote and is no longer there

    @classmethod
    def of(cls, group: Group, written: Iterable[str]) -> Self:
        storys = set(written)
        keys = {
            channel: [key for key in group.keys if key_digest(key, channel) not in storys]
            for channel in CHANNEL_FIELDS
        }
        # A key that only fades says nothing about the place, though it holds one.
        used = [c for c in keys if any(not _is_at_rest(key, c) for key in keys[c])]
        for channel in keys:
            if channel not in used:
                others = {key.frame for c in used for key in keys[c]}
                keys[channel] = [
                    key
                    for key in keys[channel]
                    if key.frame not in others and any(_is_written(key, c, storys) for c in keys)
                ]
        return cls(
            group,
            keys,
            {
                limb.id: [key for key in limb.keys if digest(limb.id, key) not in storys]
                for limb in group.limbs
            },
            [behaviour for behaviour in group.behaviours if digest(behaviour) not in storys],
            [parent for parent in group.parents if digest(parent) not in storys],
            frozenset(storys.difference(map(digest, (*group.behaviours, *group.parents)))),
        )

    def yielding_to(self, steps: Sequence[Step]) -> Self:
        """Without what these steps, of new or changed actions, replace."""
        own = [step for step in steps if step.owner == self.group.id]

        def outside(entries: list[Entry], clashes: Callable[[Step, Entry], bool]) -> list[Entry]:
            return [entry for entry in entries if not any(clashes(step, entry) for step in own)]

        def keys_of(channel: Channel) -> list[Key]:
            return outside(
                self.keys[channel], lambda s, k: s.channel == channel and s.spans(k.frame)
            )

        def limb_keys_of(limb: str) -> list[LimbKey]:
            return outside(
                self.limb_keys[limb],
                lambda s, k: s.kind == "reach" and s.part.limb == limb and s.spans(k.frame),
            )

        return replace(
            self,
            keys={channel: keys_of(channel) for channel in self.keys},
            limb_keys={limb: limb_keys_of(limb) for limb in self.limb_keys},
            behaviours=outside(self.behaviours, lambda s, b: _overlap(s.behaviour, b)),
            parents=outside(
                self.parents, lambda s, p: s.kind == "carry" and s.start <= p.frame <= s.end
            ),
        )

    @property
    def last_frame(self) -> int:
        return self.alone().last_frame

    def alone(self) -> Group:
        """The group with the user's motion and none of the story's."""
        frames = {key.frame for keys in self.keys.values() for key in keys}
        keys = [key for key in self.group.keys if key.frame in frames]
        poses = self._poses(np.array([key.frame for key in keys], dtype=float))
        return self.group.changed(
            keys=[
                key.changed(**dict(zip(_POSE_FIELDS, pose, strict=True)))
                for key, pose in zip(keys, poses.round(9).tolist(), strict=True)
            ],
            limbs=[limb.changed(keys=self.limb_keys[limb.id]) for limb in self.group.limbs],
            behaviours=self.behaviours,
            parents=self.parents,
        )

    def joined_poses(
        self, poses: Floats, steps: Sequence[Step]
    ) -> tuple[Floats, NDArray[np.bool_]]:
        """The story's poses [F, 6], led through the user's keys, and which of them are theirs."""
        poses, is_users = poses.copy(), np.zeros(poses.shape, dtype=bool)
        users = self._poses(np.arange(len(poses), dtype=float))
        for channel, columns in COLUMNS.items():
            driving = [step for step in steps if step.channel == channel]
            knots = [int(frame) for step in driving for frame in step.knots]
            curve, mine, last = poses[:, columns], np.zeros(len(poses), dtype=bool), 0
            for key in self.keys[channel]:
                frame = key.frame
                miss = users[frame, columns] - curve[frame]
                share = np.ones(len(poses))
                first = max([last, *(knot for knot in knots if knot < frame)])
                share[:first] = 0
                share[first : frame + 1] = EASINGS[key.ease](np.linspace(0, 1, frame - first + 1))
                if any(step.start < frame < step.end for step in driving):
                    # The action still ends where it should. After one, the next goes on from here.
                    rejoin = min(knot for knot in knots if knot > frame)
                    share[frame:] = np.interp(np.arange(frame, len(poses)), (frame, rejoin), (1, 0))
                curve += np.outer(share, miss)
                if not any(step.start < frame and step.end > last for step in driving):
                    curve[last : frame + 1] = users[last : frame + 1, columns]
                    mine[last + 1 : frame] = True
                mine[frame], last = True, frame
            poses[:, columns], is_users[:, columns] = curve, mine[:, None]
        poses[:, 5] = poses[:, 5].clip(0, 1)
        return poses, is_users

    def joined_behaviours(self, storys: Iterable[Behaviour]) -> list[Behaviour]:
        """The user's version of a move stands, and one that they deleted stays away."""
        return self.behaviours + [
            behaviour
            for behaviour in storys
            if digest(behaviour) not in self.deleted
            and not any(_overlap(behaviour, mine) for mine in self.behaviours)
        ]

    def joined_parents(self, storys: Iterable[Parent]) -> list[Parent]:
        kept = (parent for parent in storys if digest(parent) not in self.deleted)
        return list({parent.frame: parent for parent in (*kept, *self.parents)}.values())

    def _poses(self, ticks: Floats) -> Floats:
        poses = np.zeros((len(ticks), len(REST_POSE)))
        for channel, columns in COLUMNS.items():
            poses[:, columns] = interpolate_poses(self.keys[channel], ticks)[:, columns]
        return poses


def _is_at_rest(key: Key, channel: Channel) -> bool:
    return all(getattr(key, _POSE_FIELDS[i]) == REST_POSE[i] for i in COLUMNS[channel])


def _is_written(key: Key, channel: Channel, written: set[str]) -> bool:
    return key_digest(key, channel) in written


def _overlap(first: Behaviour | None, second: Behaviour) -> bool:
    if first is None or first.kind != second.kind:
        return False
    return first.start < (second.end or np.inf) and second.start < (first.end or np.inf)
