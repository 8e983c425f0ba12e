"""Drawings for the editor's tests."""

from groupsketch.core.document.groups import Group
from tests.builders import ellipse, line, polygon, project_of, with_refinement

HOUSE = {"left", "roof", "right", "floor", "window"}


def loose_scene():
    """No groups. The house's strokes do not quite touch, and it stands on the ground."""
    return project_of(
        line("ground", (10, 220), (246, 220)),
        line("left", (150, 218), (150, 161)),
        line("roof", (149, 159), (180, 130), (211, 159)),
        line("right", (210, 161), (210, 218)),
        line("floor", (152, 217), (208, 217)),
        polygon("window", (175, 170), (185, 170), (185, 180), (175, 180)),
        ellipse("ball", 50, 100, 18),
    )


def animal(**fields):
    """A body on two long legs, with a tail, beside a ball."""
    shapes = (
        ellipse("body", 100, 110, 40, 22),
        line("front", (120, 128), (122, 190), width=4),
        line("back", (80, 128), (76, 190), width=4),
        line("tail", (61, 105), (20, 70), width=4),
    )
    groups = [
        Group(id="dog", name="dog", shapes=tuple(shape.id for shape in shapes), **fields),
        Group(id="ball", name="ball", shapes=("ball",)),
    ]
    return project_of(*shapes, ellipse("ball", 210, 60, 14, fill="#e5484d"), groups=groups)


def refined(project, lift=20):
    """Everything is higher after the first frame."""
    return with_refinement(project, [(0, 0), *[(0, -lift)] * 3])
