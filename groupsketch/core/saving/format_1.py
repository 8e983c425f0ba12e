"""The migration from project format 1, whose refinement had an offset for each control point."""

from typing import Annotated, Any

import numpy as np
from pydantic import Field

from groupsketch.core.curves.geometry import Floats, at_thirds
from groupsketch.core.curves.layout import Layout
from groupsketch.core.document.project import Project
from groupsketch.core.document.refinement import MAX_SAMPLES, STEP, DisplacementField, decoded
from groupsketch.core.document.sketch import Shape
from groupsketch.core.limits import MAX_COORDINATE
from groupsketch.core.values import Id, Value


class _Displacements(Value):
    samples: Annotated[int, Field(ge=2, le=MAX_SAMPLES)]
    unit: Annotated[float, Field(gt=0, le=MAX_COORDINATE)]
    displacements: dict[Id, str]

    def model_post_init(self, _: Any) -> None:
        for shape, text in self.displacements.items():
            if len(decoded(text, STEP)) % (2 * self.samples):
                raise ValueError(f"the displacements of shape {shape!r} are cut short")

    def of(self, shape: Shape) -> Floats:
        """[samples, points, 2]. A shape that was added or cut since the refinement has none."""
        steps = decoded(self.displacements.get(shape.id, ""), STEP)
        size = self.samples, shape.point_count, 2
        return steps.reshape(size) * self.unit if len(steps) == np.prod(size) else np.zeros(size)


def from_format_1(data: dict[str, Any], subject: str) -> dict[str, Any]:
    """Each group gets a field with a vertex wherever the bake reads it, so it plays the same."""
    data = data | {"format": 2}
    if not isinstance(refinement := data.get("refinement"), dict):
        return data
    project = Project.checked(data | {"refinement": None}, subject)
    moved = {name: refinement.get(name) for name in _Displacements.model_fields}
    stored = _Displacements.checked(moved, f"{subject}: refinement")
    owners = {shape: group.id for group in project.groups for shape in group.shapes}
    members: dict[str | None, list[Shape]] = {}
    for shape in project.shapes:
        members.setdefault(owners.get(shape.id), []).append(shape)
    fields = [
        _field(group, shapes, stored, project.stage.long_side)
        for group, shapes in members.items()
        if any(shape.id in stored.displacements for shape in shapes)
    ]
    kept = {name: value for name, value in refinement.items() if name not in moved}
    return data | {"refinement": kept | {"fields": fields}}


def _field(
    group: str | None, shapes: list[Shape], stored: _Displacements, long_side: float
) -> DisplacementField:
    layout = Layout.of(shapes)
    offsets = np.concatenate([stored.of(shape) for shape in shapes], axis=1)
    vertices, offsets = (at_thirds(each, layout.cubic_points) for each in (layout.rest, offsets))
    return DisplacementField.of(vertices, offsets, long_side, group=group, axes="stage")
