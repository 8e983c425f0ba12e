"""Drawings with parts that are known."""

import numpy as np

from groupsketch.core.document.groups import Group
from groupsketch.motion.hierarchy import solve
from tests.builders import ellipse, line, polygon, project_of

FEET = [(84, 200), (110, 200), (146, 200), (172, 200)]
BEAST = (
    ellipse("body", 128, 120, 56, 26),
    ellipse("head", 200, 84, 22, 19),
    line("neck", (172, 104), (186, 98)),
    line("tail", (73, 115), (45, 100), (30, 60)),
    *(line(f"leg{n}", (128 + 0.8 * (x - 128), 138), (x, y)) for n, (x, y) in enumerate(FEET)),
)
BIRD = (
    ellipse("body", 128, 150, 42, 15, fill="#eeeeee"),
    polygon("left", (104, 140), (130, 137), (66, 56), fill="#cccccc"),
    polygon("right", (130, 137), (154, 140), (186, 62), fill="#cccccc"),
)
BALL = (ellipse("ball", 50, 200, 20),)
PLANK = (polygon("plank", (20, 120), (80, 120), (80, 130), (20, 130)),)


def one_group(shapes, loop="once", **fields):
    group = Group(id="g", name="g", shapes=tuple(shape.id for shape in shapes), **fields)
    return project_of(*shapes, groups=[group], loop=loop)


def track_of(shapes, **fields):
    return solve(one_group(shapes, **fields))["g"]


def degrees_of(track):
    return np.degrees(np.unwrap(np.arctan2(track.matrix[:, 1, 0], track.matrix[:, 0, 0])))
