"""A group's skeleton and limbs as a tree of bones. Points are complex numbers, in the drawing."""

from dataclasses import dataclass
from functools import cached_property
from typing import Self

import numpy as np

from groupsketch.core.curves.geometry import Floats, Ints
from groupsketch.core.document.groups import Group
from groupsketch.core.document.skeleton import Attachment, BodyPlan, Limb, LimbKind
from groupsketch.rig.plane import Complexes, nearest_on_segments, to_complex

# The trunk's two bones: from the hips to the waist, and from the waist to the chest.
HIPS, CHEST = 0, 1
# A joint that is drawn straighter than this does not show which way it folds.
CLEAR_BEND_RADIANS = np.radians(20)
# As shares of a limb's length: a free chain that starts this near to it, and at least this far
# along it, grows from it.
GRAFT_DISTANCE, GRAFT_START = 0.12, 0.3
SHORTEST_BONE = 1e-6  # stage units
FACING_SIGNS = {"left": -1, "front": 0, "right": 1}


@dataclass(frozen=True, eq=False)
class Chain:
    """The bones of one limb. It has at least two, since a limb with no inner joint is given one."""

    id: str
    kind: LimbKind
    attachment: Attachment
    far: bool
    joints: Complexes  # [n + 1] as drawn, from the root to the tip
    first: int  # its bones are first, first + 1, ...
    parent: int  # the bone that it grows from
    side: int  # the way that it folds: 1 turns the outer bone clockwise, -1 the other way
    copy_of: str | None = None  # a far leg that is not drawn lies exactly behind this limb

    @property
    def bones(self) -> slice:
        return slice(self.first, self.last + 1)

    @property
    def last(self) -> int:
        return self.first + len(self.joints) - 2

    @property
    def root(self) -> complex:
        return complex(self.joints[0])

    @property
    def tip(self) -> complex:
        return complex(self.joints[-1])

    @property
    def span(self) -> complex:
        return self.tip - self.root or SHORTEST_BONE

    @property
    def length(self) -> float:
        """Along its bones."""
        return float(abs(np.diff(self.joints)).sum())


@dataclass(frozen=True, eq=False)
class Bones:
    """B bones, each after its parent. A group with no skeleton has a trunk of no length."""

    plan: BodyPlan
    facing: int  # 1 right, -1 left, 0 front
    starts: Complexes  # [B]
    ends: Complexes  # [B]
    parents: Ints  # [B], -1 for the hips
    chains: dict[str, Chain]  # by limb id, each after the one that it grows from

    @classmethod
    def of(cls, group: Group) -> Self:
        skeleton = group.skeleton
        if skeleton is None:
            hips = chest = complex(np.mean([complex(*limb.root) for limb in group.limbs] or [0]))
        else:
            hips, chest = complex(*skeleton.hips), complex(*skeleton.chest)
        plan = skeleton.plan if skeleton else "none"
        facing = FACING_SIGNS[skeleton.facing] if skeleton else 0
        waist = (hips + chest) / 2
        starts, ends, parents = [hips, waist], [waist, chest], [-1, HIPS]
        chains: dict[str, Chain] = {}
        drawn = [(limb, None) for limb in sorted(group.limbs, key=_graft_order)]
        for limb, copy_of in [*drawn, *_missing_legs(group)]:
            joints = _joints(limb)
            parent = _parent(limb, list(chains.values()), hips, chest)
            side = _side(limb, joints, plan, facing, hips)
            first = len(starts)
            chains[limb.id] = Chain(
                limb.id, limb.kind, limb.attachment, limb.far, joints, first, parent, side, copy_of
            )
            starts += list(joints[:-1])
            ends += list(joints[1:])
            parents += [parent, *range(first, len(starts) - 1)]
        return cls(plan, facing, np.array(starts), np.array(ends), np.array(parents), chains)

    @cached_property
    def _content(self) -> object:
        chains = [(c.id, c.kind, c.far, c.copy_of, c.first) for c in self.chains.values()]
        arrays = self.starts, self.ends, self.parents
        return self.plan, *chains, *(array.tobytes() for array in arrays)

    def __hash__(self) -> int:
        return hash(self._content)

    def __eq__(self, other: object) -> bool:
        """The same bones are equal, so that a figure need be cut only once."""
        return isinstance(other, Bones) and self._content == other._content

    def __len__(self) -> int:
        return len(self.starts)

    @property
    def hips(self) -> complex:
        return complex(self.starts[HIPS])

    @property
    def chest(self) -> complex:
        return complex(self.ends[CHEST])

    @property
    def lengths(self) -> Floats:
        return abs(self.ends - self.starts)

    def of_kind(self, *kinds: LimbKind) -> list[Chain]:
        return [chain for chain in self.chains.values() if chain.kind in kinds]


def _graft_order(limb: Limb) -> float:
    """Free chains come last, the longest first, so that each follows all that it may grow from."""
    return -abs(complex(*limb.tip) - complex(*limb.root)) if limb.attachment == "free" else -np.inf


def _joints(limb: Limb) -> Complexes:
    middle = (np.add(limb.root, limb.tip) / 2,)
    joints = to_complex([limb.root, *(limb.joints or middle), limb.tip])
    steps = np.diff(joints)
    if (abs(steps) < SHORTEST_BONE).any():
        joints[1:] = joints[0] + np.where(abs(steps) < SHORTEST_BONE, SHORTEST_BONE, steps).cumsum()
    return joints


def _missing_legs(group: Group) -> list[tuple[Limb, str | None]]:
    """An animal that is drawn with one leg of a pair gets the other."""
    if group.skeleton is None or group.skeleton.plan != "quadruped":
        return []
    taken = {limb.id for limb in group.limbs}
    missing: list[tuple[Limb, str | None]] = []
    for attachment, name in (("chest", "far foreleg"), ("hips", "far hind leg")):
        pair = [leg for leg in group.limbs if leg.kind == "leg" and leg.attachment == attachment]
        if len(pair) == 1:
            while name in taken:
                name += "'"
            missing.append((pair[0].changed(id=name, far=True, keys=()), pair[0].id))
    return missing


def _parent(limb: Limb, earlier: list[Chain], hips: complex, chest: complex) -> int:
    if limb.attachment != "free":
        return CHEST if limb.attachment == "chest" else HIPS
    root = complex(*limb.root)
    for chain in reversed(earlier):
        gaps = abs(nearest_on_segments(root, chain.joints[:-1], chain.joints[1:]) - root)
        is_along = abs(root - chain.root) > GRAFT_START * chain.length
        if is_along and gaps.min() < GRAFT_DISTANCE * chain.length:
            return chain.first + int(gaps.argmin())
    return CHEST if abs(root - chest) < abs(root - hips) else HIPS


def _side(limb: Limb, joints: Complexes, plan: BodyPlan, facing: int, hips: complex) -> int:
    """As it is drawn bent, or else as such a limb bends. Seen from the front, that is outward."""
    middle = joints[len(joints) // 2]
    drawn = np.angle((joints[-1] - middle) * np.conj(middle - joints[0]))
    if abs(drawn) > CLEAR_BEND_RADIANS:
        return 1 if drawn > 0 else -1
    if not facing:
        return 1 if middle.real >= hips.real else -1
    has_hock = plan == "bird" or (plan == "quadruped" and limb.attachment == "hips")
    return facing if limb.kind == "leg" and not has_hock else -facing
