"""The one document: a sketch, its groups and their motion."""

import hashlib
from graphlib import CycleError, TopologicalSorter
from typing import Annotated, Final, Literal, Self

from pydantic import Field, StringConstraints, model_validator

from groupsketch.core.document.groups import Group
from groupsketch.core.document.presentation import Camera, Transition
from groupsketch.core.document.refinement import Refinement
from groupsketch.core.document.sketch import Shape, Sketch
from groupsketch.core.document.story import Story
from groupsketch.core.errors import InputError
from groupsketch.core.limits import (
    MAX_BAKED_POINTS,
    MAX_FPS,
    MAX_FRAMES,
    MAX_GROUPS,
    MAX_PROMPT_LENGTH,
    check_limit,
)
from groupsketch.core.values import Amount, Name, require_unique

FORMAT: Final = 2
Loop = Literal["once", "seamless", "ping-pong"]


class Project(Sketch):
    """Shapes that belong to no group are the background, and stay still."""

    format: Literal[2] = FORMAT
    title: Name = ""
    prompt: Annotated[str, StringConstraints(max_length=MAX_PROMPT_LENGTH)] = ""
    frames: Annotated[int, Field(ge=2, le=MAX_FRAMES)] = 72
    fps: Annotated[float, Field(ge=1, le=MAX_FPS)] = 24
    loop: Loop = "once"
    boil: Amount = 0  # lines shimmer as if each frame were drawn anew
    entrance: Transition | None = None  # of all that has none of its own
    camera: Camera = Camera()
    groups: Annotated[tuple[Group, ...], Field(max_length=MAX_GROUPS)] = ()
    story: Story = Story()
    refinement: Refinement | None = None

    @model_validator(mode="after")
    def _is_consistent(self) -> Self:
        check_limit(self.frames * self.point_count, MAX_BAKED_POINTS, "points over all frames")
        require_unique((group.id for group in self.groups), "group")
        require_unique((shape for group in self.groups for shape in group.shapes), "grouped shape")
        shapes = {shape.id for shape in self.shapes}
        limbs = {group.id: {limb.id for limb in group.limbs} for group in self.groups}
        for group in self.groups:
            subject = f"group {group.name!r}"
            if unknown := set(group.shapes) - shapes:
                raise ValueError(f"{subject} names an unknown shape {min(unknown)!r}")
            if group.last_frame >= self.frames:
                raise ValueError(
                    f"{subject} has a key at frame {group.last_frame}, "
                    f"but the last frame is {self.frames - 1}"
                )
            for parent in group.parents:
                if parent.group is not None and parent.group not in limbs:
                    raise ValueError(f"{subject} rides on an unknown group {parent.group!r}")
                if parent.limb is not None and parent.limb not in limbs.get(parent.group or "", ()):
                    raise ValueError(f"{subject} rides on an unknown limb {parent.limb!r}")
        try:
            self.parents_first()
        except CycleError as error:
            raise ValueError(f"groups ride on each other: {' > '.join(error.args[1])}") from None
        return self

    def parents_first(self) -> list[Group]:
        by_id = {group.id: group for group in self.groups}
        carriers = {
            group.id: [parent.group for parent in group.parents if parent.group]
            for group in self.groups
        }
        return [by_id[name] for name in TopologicalSorter(carriers).static_order()]

    def group(self, id_or_name: str) -> Group:
        matches = [group for group in self.groups if group.id == id_or_name]
        matches += [group for group in self.groups if group.name == id_or_name]
        if not matches:
            raise InputError(f"The project has no group {id_or_name!r}.")
        return matches[0]

    def with_group(self, group: Group) -> Self:
        """Replace the group that has this id, or add it."""
        groups = {existing.id: existing for existing in self.groups} | {group.id: group}
        return self.changed(groups=tuple(groups.values()))

    def shapes_of(self, group: Group) -> tuple[Shape, ...]:
        """Its shapes in paint order."""
        members = set(group.shapes)
        return tuple(shape for shape in self.shapes if shape.id in members)

    @property
    def moves(self) -> bool:
        keyed = any(group.last_frame or group.behaviours for group in self.groups)
        comes_or_goes = self.entrance or any(group.entrance or group.exit for group in self.groups)
        return bool(keyed or comes_or_goes or self.boil or self.camera.keys or self.refinement)

    def fingerprint(self) -> str:
        """Changes whenever the coarse animation may have.

        Defaults are left out, so that a field added by a later format does not change it.
        """
        motion = self.model_dump_json(
            exclude_defaults=True,
            include={"stage", "shapes", "frames", "fps", "loop", "boil", "groups"},
            exclude={"groups": {"__all__": {"name", "colour", "locked", "entrance", "exit"}}},
        )
        # A browser sends -0.0 back as 0.
        motion = motion.replace("-0.0,", "0.0,").replace("-0.0]", "0.0]")
        return hashlib.sha256(motion.encode()).hexdigest()[:16]

    @property
    def refined_groups(self) -> set[str | None]:
        """Those whose curves the bake cuts finer, to bend with a field in their own axes."""
        fields = self.refinement.fields if self.refinement else ()
        return {field.group for field in fields if field.axes == "group"}

    @property
    def refinement_is_stale(self) -> bool:
        return self.refinement is not None and self.refinement.fingerprint != self.fingerprint()
