"""The story, brought up to date with what the user has moved, resized or deleted."""

from collections.abc import Iterable

import numpy as np

from groupsketch.core.document.authorship import aspect_digest, digest
from groupsketch.core.document.project import Project
from groupsketch.core.document.story import Action, Role, read_spot, write_spot
from groupsketch.core.values import Point
from groupsketch.planning.compiler.places import grid_unit
from groupsketch.rig.rest_geometry import RestGeometry

_SMALLEST_SIZE = 1e-3  # grid units


class Spots:
    """A spot of a group's drawing follows the group's bounds, as long as it has the same shapes."""

    def __init__(self, project: Project) -> None:
        self._project = project
        self._groups = {group.id: group for group in project.groups if group.shapes}
        self._roles = {role.group: role for role in project.story.roles}

    def actions(self, actions: Iterable[Action]) -> tuple[Action, ...]:
        """Without those that name a group that is gone."""
        return tuple(
            action.changed(
                part=self._part(action.who, action.part), at=self._part(action.target, action.at)
            )
            for action in actions
            if action.groups.issubset(self._groups)
        )

    def role(self, role: Role) -> Role:
        points = {name: self._moved(role.group, point) for name, point in role.points.items()}
        pivot = role.pivot and self._moved(role.group, role.pivot)
        return role.changed(points=points, pivot=pivot, bounds=self.bounds(role.group))

    def bounds(self, group: str) -> list[list[float]]:
        body = RestGeometry.of(self._project.shapes_of(self._groups[group]))
        return (np.array([body.low, body.high]) / grid_unit(self._project.stage)).round(3).tolist()

    def mark(self, group: str) -> str:
        """Among a role's digests, it says that its bounds are those of the group's shapes."""
        return digest("bounds", aspect_digest(self._groups[group], "shapes"))

    def _part(self, group: str, part: str) -> str:
        spot = read_spot(part)
        return write_spot(self._moved(group, spot)) if spot and group else part

    def _moved(self, group: str, point: Point) -> Point:
        role = self._roles.get(group)
        marks = {self.mark(group), aspect_digest(self._groups[group], "shapes")}
        if role is None or role.bounds is None or marks.isdisjoint(role.written):
            return point
        then, now = np.array(role.bounds), np.array(self.bounds(group))
        scale = np.ptp(now, axis=0).max() / max(np.ptp(then, axis=0).max(), _SMALLEST_SIZE)
        x, y = (now.mean(axis=0) + (point - then.mean(axis=0)) * scale).round(1).tolist()
        return x, y


def up_to_date(project: Project) -> Project:
    spots, story = Spots(project), project.story
    drawn = {group.id for group in project.groups if group.shapes}
    roles = [spots.role(role) for role in story.roles if role.group in drawn]
    return project.changed(story=story.changed(actions=spots.actions(story.actions), roles=roles))
