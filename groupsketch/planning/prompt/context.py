"""What a model is shown of a project. It depends on the project alone, so that a pasted reply's
numbers mean what they meant in the request."""

import math
from dataclasses import dataclass
from functools import cached_property

from groupsketch.core.document.authorship import digest
from groupsketch.core.document.groups import Group, Key
from groupsketch.core.document.project import Project
from groupsketch.core.document.story import Action, read_spot, write_spot
from groupsketch.planning.compiler.places import grid_unit, ink_of
from groupsketch.planning.merge.edits import Edits
from groupsketch.planning.merge.ownership import is_users
from groupsketch.planning.segmentation.pieces import Piece, cut_into_pieces
from llm_priors.prompts import Box, KnownObject, Scene
from llm_priors.schema import MAX_NAME_LENGTH, NamedPoint, Plan, PlannedAction, Thing, one_line

_MAX_KEYS_TOLD = 8
_TIME_DECIMALS = 4  # enough to tell every frame from the next


@dataclass(frozen=True, eq=False)
class PromptContext:
    project: Project
    earlier_requests: tuple[str, ...] = ()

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
    def code(self) -> str:
        """It changes whenever a piece's number, or a place read off the grid, would mislead."""
        return digest([sorted(shape.id for shape in piece) for piece in self.pieces], self._boxes)

    @cached_property
    def _boxes(self) -> list[Box]:
        inks = ((ink_of(piece) / self.unit).round() for piece in self.pieces)
        return [(*ink.min(axis=0).tolist(), *ink.max(axis=0).tolist()) for ink in inks]

    def scene(self) -> Scene:
        project = self.project
        return Scene(
            width=project.stage.width / self.unit,
            height=project.stage.height / self.unit,
            seconds=project.frames / project.fps,
            pieces=tuple(self._boxes),
            code=self.code,
            objects=tuple(map(self._known, self.groups)),
            earlier_requests=self.earlier_requests,
            earlier_plan=self._earlier_plan(),
        )

    def _earlier_plan(self) -> Plan | None:
        """The story, in the model's terms."""
        story = self.project.story
        shown = [action for action in story.actions if action.groups.issubset(self.names)]
        if not shown:
            return None
        things = [
            Thing(
                name=self.names[role.group],
                **role.model_dump(include={"faces", "body", "steers"}),
                pivot=write_spot(role.pivot) if role.pivot else "",
                points=tuple(NamedPoint(name=n, at=write_spot(p)) for n, p in role.points.items()),
            )
            for role in story.roles
            if role.group in self.names
        ]
        return Plan(objects=tuple(things), actions=tuple(map(self._planned, shown)))

    def _planned(self, action: Action) -> PlannedAction:
        seconds = (self.project.frames - 1) / self.project.fps
        names = self.names | {"": ""}
        separator = (
            "" if not (action.target and action.at) else "@" if read_spot(action.at) else "."
        )
        return PlannedAction.model_validate(
            action.model_dump(exclude={"at"})
            | {
                "who": names[action.who],
                "item": names[action.item],
                "target": names[action.target] + separator + action.at,
                "start": round(min(action.start / seconds, 1), _TIME_DECIMALS),
                "end": round(min(action.end / seconds, 1), _TIME_DECIMALS),
            }
        )

    def _known(self, group: Group) -> KnownObject:
        owners = enumerate(self.piece_owners, 1)
        return KnownObject(
            name=self.names[group.id],
            pieces=tuple(number for number, owner in owners if owner == group.id),
            limbs=tuple(
                f"{limb.id} ({limb.kind}, tip at {self._told(*limb.tip)})" for limb in group.limbs
            ),
            users_own=is_users(self.project, group, "shapes"),
            locked=group.locked,
            words=group.text.words if group.text else "",
            users_motion=tuple(self._users_motion(group)),
        )

    def _users_motion(self, group: Group) -> list[str]:
        own = Edits.of(group, self.project.story.role(group.id).written).alone()
        last, every = self.project.frames - 1, math.ceil(len(own.keys) / _MAX_KEYS_TOLD) or 1
        return [
            *(f"at {key.frame / last:.2f} {self._pose(key)}" for key in own.keys[::-every][::-1]),
            *(f"{limb.id} moves" for limb in own.limbs if limb.keys),
            *(f"{b.kind} (amount {b.amount:g}, speed {b.speed:g})" for b in own.behaviours),
            *(
                f"from {p.frame / last:.2f} carried by {self.names.get(p.group or '', 'nothing')}"
                for p in own.parents
            ),
        ]

    def _pose(self, key: Key) -> str:
        turned = f", turned {key.rotation:.0f}" if key.rotation else ""
        scaled = f", scaled {key.scale_y:.2g}" if key.scale_y != 1 else ""
        return f"it is {self._told(key.x, key.y)} from where it is drawn{turned}{scaled}"

    def _told(self, x: float, y: float) -> str:
        return f"{x / self.unit:.0f},{y / self.unit:.0f}"
