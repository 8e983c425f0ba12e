"""What a click on the canvas picks: the same objects and backdrop that the planner sees."""

from pydantic import JsonValue

from groupsketch.core.document.project import Project
from groupsketch.core.values import Value


class FindObjects(Value):
    """The shapes that have no group, as lists of ids."""

    project: Project

    def answer(self) -> JsonValue:
        # SciPy is slow to import.
        from groupsketch.planning.segmentation.grouping import (
            clusters_of,
            is_backdrop,
            loose_shapes,
        )

        loose = loose_shapes(self.project)
        backdrop = {shape.id for shape in loose if is_backdrop(shape, self.project.stage)}
        clusters = clusters_of([shape for shape in loose if shape.id not in backdrop])
        return {
            "objects": [[shape.id for shape in shapes] for shapes in clusters],
            "backdrop": [shape.id for shape in loose if shape.id in backdrop],
        }
