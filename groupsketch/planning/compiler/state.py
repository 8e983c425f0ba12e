"""Where everything is in one attempt at the keys, as the bake itself would move it."""

from collections.abc import Iterable
from dataclasses import dataclass, field
from functools import cached_property

import numpy as np

from groupsketch.core.curves.geometry import Floats, transform
from groupsketch.core.document.groups import Group
from groupsketch.core.document.project import Project
from groupsketch.core.document.story import SIDES
from groupsketch.motion.hierarchy import Track, solve
from groupsketch.motion.presentation.camera import whole_view
from groupsketch.planning.compiler.cast import Cast
from groupsketch.planning.compiler.places import Place, centre_of, grid_unit
from groupsketch.planning.compiler.steps import Step

_STEEP = 0.25  # a bounce that comes down by this much of its way across hits a floor


@dataclass(frozen=True, eq=False)
class SolverState:
    project: Project
    cast: Cast
    earlier: dict[str, Track] = field(default_factory=dict)

    @cached_property
    def tracks(self) -> dict[str, Track]:
        return solve(self.project, earlier=self.earlier)

    def with_groups(self, groups: Iterable[Group]) -> "SolverState":
        # Validating thousands of shapes in every round would take longer than the rest.
        project = self.project.model_copy(update={"groups": tuple(groups)})
        return SolverState(project, self.cast, self.tracks)

    @cached_property
    def _boxes(self) -> dict[str, Floats]:
        return {}

    @property
    def frames(self) -> int:
        return self.project.frames

    @property
    def unit(self) -> float:
        return grid_unit(self.project.stage)

    @property
    def stage_size(self) -> Floats:
        return np.array([self.project.stage.width, self.project.stage.height])

    @cached_property
    def view(self) -> Floats:
        """[2, 2]: the corners of the stage, with any paper that the camera's aspect adds."""
        return (self.stage_size + np.outer((-1, 1), whole_view(self.project))) / 2

    def frames_between(self, start: float, end: float) -> tuple[int, int]:
        """From seconds to frames of the timeline, at least one apart."""
        first = min(round(start * self.project.fps), self.frames - 2)
        return first, max(min(round(end * self.project.fps), self.frames - 1), first + 1)

    def path(self, place: Place) -> Floats:
        """[F, 2] on the stage."""
        return place.path(self.tracks, self.frames)

    def box(self, group: str) -> Floats:
        """[F, 2, 2]: its lowest and highest corner."""
        if group not in self._boxes:
            moved = transform(self.tracks[group].matrix[: self.frames], self.cast[group].outline)
            self._boxes[group] = np.stack([moved.min(axis=1), moved.max(axis=1)], axis=1)
        return self._boxes[group]

    def centre(self, group: str) -> Floats:
        return centre_of(self.box(group))

    def carriers(self, group: str, frame: int) -> list[str]:
        """The group itself, what it rides, what that rides, and so on."""
        rides = [p.group for p in self.project.group(group).parents if p.frame <= frame]
        return [group, *(self.carriers(rides[-1], frame) if rides and rides[-1] else ())]

    def party(self, group: str, frame: int) -> list[str]:
        """The group and all that rides on it."""
        seen = (each.id for each in self.project.groups if each.id in self.cast)
        return [name for name in seen if group in self.carriers(name, frame)]

    def into_keys(self, group: str, frame: int, shift: Floats) -> Floats:
        """The change of a key's x and y that moves the group by `shift` on the stage."""
        return np.linalg.pinv(self.tracks[group].basis[frame]) @ shift

    def miss(self, step: Step) -> Floats:
        """[2] from the part to its target, at the moment of their contact."""
        assert step.target is not None
        part, target = step.part, step.target
        if step.kind == "bounce_off":
            normal = self.surface_normal(step)
            if target.is_whole:
                target = Place(target.group, target.points, normal)
            if part.is_whole:
                part = Place(part.group, part.points, (-normal[0], -normal[1]))
        miss = (self.path(target) + step.offset - self.path(part))[step.arrival]
        return miss * (1, 0) if step.level else miss

    def surface_normal(self, step: Step) -> tuple[int, int]:
        """The side of its target that a bounce hits."""
        assert step.target is not None
        source, hit = self.centre(step.group)[step.start], self.path(step.target)[step.end]
        if step.target.side:
            return step.target.side
        if step.target.group is None:
            across, down = source - hit
            return (0, -1) if -down > _STEEP * abs(across) else (1 if across > 0 else -1, 0)
        box = self.box(step.target.group)[step.end]

        def suitability(side: tuple[int, int]) -> tuple[bool, float]:
            edge = (box @ side).max()
            clear = float(source @ side - edge)
            return clear > 0, clear if step.target and step.target.is_whole else hit @ side - edge

        return max(SIDES.values(), key=suitability)
