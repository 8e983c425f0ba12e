"""Small drawings for tests."""

import numpy as np

from groupsketch.core.curves.geometry import polyline_chain, subdivide
from groupsketch.core.document.groups import Group, Key
from groupsketch.core.document.project import Project
from groupsketch.core.document.refinement import DisplacementField, Refinement
from groupsketch.core.document.sketch import Contour, Fill, Shape, Stage, Stroke

STAGE = Stage(width=256, height=256)


def line(name, *corners, **style):
    chain = subdivide(polyline_chain(corners), 24)
    return Shape(id=name, contours=(Contour.from_chain(chain),), stroke=Stroke(**style))


def polygon(name, *corners, fill=None, **style):
    chain = subdivide(polyline_chain([*corners, corners[0]]), 24)
    return Shape(
        id=name,
        contours=(Contour.from_chain(chain, closed=True),),
        stroke=Stroke(**style),
        fill=Fill(colour=fill) if fill else None,
    )


def ellipse(name, x, y, radius_x, radius_y=None, **style):
    turn = np.linspace(0, 2 * np.pi, 24, endpoint=False)
    ring = np.stack([x + radius_x * np.cos(turn), y + (radius_y or radius_x) * np.sin(turn)], 1)
    return polygon(name, *ring, **style)


def project_of(*shapes, groups=(), **fields):
    return Project(stage=STAGE, shapes=shapes, groups=tuple(groups), **fields)


def with_refinement(project, shifts):
    """Every group, and the background, is moved whole by `shifts` [samples, 2]."""
    offsets = np.array(shifts, dtype=float)[:, None]
    fields = [
        DisplacementField.of(
            np.zeros((1, 2)), offsets, project.stage.long_side, group=group, axes="stage"
        )
        for group in (None, *(group.id for group in project.groups))
    ]
    refinement = Refinement(fields=fields, fingerprint=project.fingerprint(), seed=7, settings={})
    return project.changed(refinement=refinement)


def ball_and_box(**fields):
    """A red ball that rolls right over still ground, and a box that rises."""
    frames = fields.get("frames", 72)
    return project_of(
        line("ground", (10, 220), (246, 220)),
        ellipse("ball", 50, 200, 18, fill="#e5484d"),
        polygon("box", (170, 100), (220, 100), (220, 150), (170, 150)),
        groups=[
            Group(id="ball", name="ball", shapes=("ball",), keys=(Key(frame=frames - 1, x=100),)),
            Group(id="box", name="box", shapes=("box",), keys=(Key(frame=frames - 1, y=-60),)),
        ],
        **fields,
    )
