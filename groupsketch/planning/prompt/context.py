"""What a model is shown of a project. It depends on the project alone, so that a pasted reply's
numbers mean what they meant in the request."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from groupsketch.core.geometry import Floats
from groupsketch.core.groups import Group
from groupsketch.core.plan_record import Aspect
from groupsketch.core.project import Project
from groupsketch.planning.compiler.places import grid_unit, ink_of
from groupsketch.planning.merge.ownership import edited_aspects
from groupsketch.planning.merge.recall import recall_plan
from groupsketch.planning.segmentation.grouping import find_objects
from groupsketch.planning.segmentation.pieces import Piece, cut_into_pieces
from groupsketch.rig.limb_finder import find_limbs
from llm_priors.prompts import KnownObject, Scene
from llm_priors.schema import MAX_NAME_LENGTH, Plan, one_line

_MAX_TIPS = 24
_MAX_KEYS_TOLD = 8


@dataclass(frozen=True, eq=False)
class PromptContext:
    project: Project

    @cached_property
    def unit(self) -> float:
        return grid_unit(self.project.stage)

    @cached_property
    def pieces(self) -> list[Piece]:
        return cut_into_pieces(self.project)

    @cached_property
    def groups(self) -> list[Group]:
        """Those that can be seen."""
        return [group for group in self.project.groups if group.shapes and not group.hidden]

    @cached_property
    def piece_owners(self) -> list[str | None]:
        owners = {shape: group.id for group in self.groups for shape in group.shapes}
        return [owners.get(piece[0].id) for piece in self.pieces]

    @cached_property
    def names(self) -> dict[str, str]:
        """For each group's id, a name that is short and differs from the others'."""
        names: dict[str, str] = {}
        taken = set()
        for group in self.groups:
            stem = one_line(group.name)[:MAX_NAME_LENGTH].strip() or "group"
            name, count = stem, 1
            while name.casefold() in taken:
                count += 1
                name = f"{stem[: MAX_NAME_LENGTH - 4]} {count}"
            names[group.id] = name
            taken.add(name.casefold())
        return names

    @cached_property
    def edited(self) -> dict[str, frozenset[Aspect]]:
        return {group.id: edited_aspects(self.project, group) for group in self.project.groups}

    @cached_property
    def earlier(self) -> Plan | None:
        return recall_plan(self.project, self.names)

    @cached_property
    def tips(self) -> Floats:
        """[N, 2] the ends of what sticks out, from left to right."""
        bodies = find_objects(self.project)
        bodies += [list(self.project.shapes_of(g)) for g in self.groups if not g.limbs]
        limbs = [limb for group in self.groups for limb in group.limbs]
        for shapes in sorted(bodies, key=len, reverse=True)[:_MAX_TIPS]:
            limbs += find_limbs(shapes) if len(limbs) < _MAX_TIPS else ()
        return np.array(sorted(limb.tip for limb in limbs[:_MAX_TIPS])).reshape(-1, 2)

    def piece_near(self, point: Floats) -> Piece:
        return min(self.pieces, key=lambda p: np.linalg.norm(ink_of(p) - point, axis=1).min())

    def scene(self) -> Scene:
        project = self.project
        inks = (ink_of(piece) / self.unit for piece in self.pieces)
        return Scene(
            width=project.stage.width / self.unit,
            height=project.stage.height / self.unit,
            seconds=project.frames / project.fps,
            pieces=tuple((*ink.min(axis=0), *ink.max(axis=0)) for ink in inks),
            tips=tuple((x, y) for x, y in self.tips / self.unit),
            objects=tuple(map(self._known, self.groups)),
            earlier_requests=project.plan.requests if project.plan else (),
            earlier_plan=self.earlier,
        )

    def _known(self, group: Group) -> KnownObject:
        owners = enumerate(self.piece_owners, 1)
        return KnownObject(
            name=self.names[group.id],
            pieces=tuple(number for number, owner in owners if owner == group.id),
            limbs=tuple(
                f"{limb.id} ({limb.kind}, tip at {self._told(*limb.tip)})" for limb in group.limbs
            ),
            users_own="shapes" in self.edited[group.id],
            locked=group.locked,
            users_motion=tuple(self._users_motion(group)),
        )

    def _users_motion(self, group: Group) -> list[str]:
        edited, last = self.edited[group.id], self.project.frames - 1
        facts = []
        if "keys" in edited:
            every = -(-len(group.keys) // _MAX_KEYS_TOLD) or 1
            facts += [
                f"at {key.frame / last:.2f} it is {self._told(key.x, key.y)} from where it is drawn"
                + f", turned {key.rotation:.0f}" * bool(key.rotation)
                + f", scaled {key.scale_y:.2g}" * (key.scale_y != 1)
                for key in group.keys[::-every][::-1]
            ]
        if "limbs" in edited:
            facts += [f"{limb.id} moves" for limb in group.limbs if limb.keys]
        if "behaviours" in edited:
            facts += [
                f"{b.kind} (amount {b.amount:g}, speed {b.speed:g})" for b in group.behaviours
            ]
        if "parents" in edited:
            facts += [
                f"from {p.frame / last:.2f} carried by {self.names.get(p.group or '', 'nothing')}"
                for p in group.parents
            ]
        return facts

    def _told(self, x: float, y: float) -> str:
        return f"{x / self.unit:.0f},{y / self.unit:.0f}"
