"""The groups that a story can use: their bodies, and the parts that its words name."""

from collections.abc import Iterable
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from groupsketch.core.curves.geometry import Floats
from groupsketch.core.document.groups import Group
from groupsketch.core.document.project import Project
from groupsketch.core.document.skeleton import BodyPlan, Limb, LimbKind
from groupsketch.core.document.story import SIDES, Role, read_spot
from groupsketch.planning.compiler.places import Place, grid_unit, ink_of, outline_of

CENTRES = ("centre", "center", "middle")
# The words for a limb of any figure, since a planner may not know its skeleton's own.
LIMB_WORDS: dict[str, LimbKind] = {
    **dict.fromkeys(("hand", "arm"), "arm"),
    **dict.fromkeys(("foot", "leg", "paw"), "leg"),
    **dict.fromkeys(("head", "mouth", "nose", "beak"), "head"),
    "tail": "tail",
    "wing": "wing",
}
_SAME_TIP = 0.15  # of a figure's size: a named point this near to a limb's tip names that limb
_FACINGS = {"left": -1, "right": 1}


class StagingError(Exception):
    """An action cannot be acted out. The message goes on from its row's words."""


@dataclass(frozen=True, eq=False)
class Actor:
    group: Group
    role: Role
    project: Project

    @property
    def id(self) -> str:
        return self.group.id

    @cached_property
    def outline(self) -> Floats:
        return outline_of(self.project.shapes_of(self.group))

    @cached_property
    def size(self) -> float:
        return float(np.ptp(self.outline, axis=0).max())

    @cached_property
    def whole(self) -> Place:
        return Place(self.id, self.outline)

    @cached_property
    def ink(self) -> Floats:
        return ink_of(self.project.shapes_of(self.group))

    @cached_property
    def heart(self) -> Place:
        """Where most of its ink is: a hoop's basket, and not the middle of its post."""
        return Place.point(self.id, np.median(self.ink, axis=0))

    @property
    def plan(self) -> BodyPlan:
        return self.group.skeleton.plan if self.group.skeleton else "none"

    @property
    def is_creature(self) -> bool:
        return self.plan != "none" or self.role.body == "alive"

    @property
    def facing(self) -> int:
        """As drawn: 1 right, -1 left, 0 neither."""
        skeleton = self.group.skeleton
        return _FACINGS.get(self.role.faces) or _FACINGS.get(skeleton.facing if skeleton else "", 0)

    def side(self, across: int, down: int = 0) -> Place:
        return Place(self.id, self.outline, (across, down))

    def tip(self, limb: Limb) -> Place:
        return Place.point(self.id, limb.tip, limb.id)

    def limbs_of(self, *kinds: LimbKind) -> list[Limb]:
        """Those of the first of these kinds that it has."""
        found = ([limb for limb in self.group.limbs if limb.kind == kind] for kind in kinds)
        return next(filter(None, found), [])

    def limb(self, word: str) -> Limb | None:
        word, limbs = word.strip().casefold(), self.group.limbs
        if named := next((limb for limb in limbs if limb.id.casefold() == word), None):
            return named
        if word in self.role.points:
            point = np.multiply(self.role.points[word], grid_unit(self.project.stage))
            nearest = nearest_limb(limbs, point)
            is_near = nearest and np.linalg.norm(point - nearest.tip) < _SAME_TIP * self.size
            return nearest if is_near else None
        *which, noun = word.split() or [""]
        if noun not in LIMB_WORDS:
            return None
        front = self.facing or 1
        ways = {"left": -1, "right": 1, "back": -front, "hind": -front, "other": -front}
        way = ways.get(" ".join(which), front)
        return max(self.limbs_of(LIMB_WORDS[noun]), key=lambda x: way * x.tip[0], default=None)

    def part(self, text: str) -> Place:
        word, unit = text.casefold(), grid_unit(self.project.stage)
        if not word:
            return self.whole
        is_limb = any(limb.id.casefold() == word for limb in self.group.limbs)
        if not is_limb and (spot := self.role.points.get(word) or read_spot(word)):
            return Place.point(self.id, np.multiply(spot, unit))
        if limb := self.limb(word):
            return self.tip(limb)
        if word in SIDES:
            return self.side(*SIDES[word])
        if word in CENTRES or word.split()[-1] in LIMB_WORDS:
            # With no such limb, the front stands in for it.
            is_front = word not in CENTRES and self.facing
            return Place.point(self.id, (self.side(self.facing) if is_front else self.whole).drawn)
        known = ", ".join([*(limb.id for limb in self.group.limbs), *self.role.points, *SIDES])
        raise StagingError(f"names a part {text!r}, but {self.group.name!r} has only: {known}.")


Cast = dict[str, Actor]


def cast_of(project: Project) -> Cast:
    """By group id, those that can be seen."""
    roles = {role.group: role for role in project.story.roles}
    return {
        group.id: Actor(group, roles.get(group.id) or Role(group=group.id), project)
        for group in project.groups
        if group.shapes and not group.hidden
    }


def nearest_limb(limbs: Iterable[Limb], point: Floats) -> Limb | None:
    return min(limbs, key=lambda limb: float(np.linalg.norm(point - limb.tip)), default=None)
