"""What is painted, in which order."""

from groupsketch.core.limits import MAX_NAME_LENGTH
from groupsketch.core.project import Project
from groupsketch.core.sketch import Shape
from groupsketch.motion.hierarchy import Track

BACKING_PREFIX = "backing:"


def painted_shapes(project: Project, tracks: dict[str, Track]) -> list[tuple[Shape, str | None]]:
    """Each shape with its group's id. A solid group is one layer, where its topmost shape is."""
    owners = {shape: group for group in project.groups for shape in group.shapes}
    solids = {group.id: project.shapes_of(group) for group in project.groups if group.solid}
    painted: list[tuple[Shape, str | None]] = []
    for shape in project.shapes:
        group = owners.get(shape.id)
        if group is None:
            painted.append((shape, None))
        elif group.hidden:
            continue
        elif not group.solid:
            painted.append((shape, group.id))
        elif shape is solids[group.id][-1]:
            # SciPy and scikit-image are slow to import, and only solid groups need them.
            from groupsketch.rig.matte import matte_of

            name = (BACKING_PREFIX + group.id)[:MAX_NAME_LENGTH]
            backing = matte_of(tracks[group.id].actor.body, name, project.stage.paper)
            painted += [(part, group.id) for part in (backing, *solids[group.id]) if part]
    return painted
