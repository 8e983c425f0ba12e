"""A scene with every style and every kind of change, and how pictures of it are compared."""

from functools import cache

import numpy as np
from PIL import Image

from groupsketch.core.curves.geometry import polyline_chain
from groupsketch.core.document.behaviour import Behaviour
from groupsketch.core.document.groups import Group, Key
from groupsketch.core.document.project import Project
from groupsketch.core.document.skeleton import Limb, LimbKey
from groupsketch.core.document.sketch import Contour, Fill, Gradient, Shape, Stage, Stop, Stroke
from groupsketch.exporters.painting import paint
from groupsketch.motion.bake import bake
from tests.builders import ellipse, line, polygon

FRAMES, FPS, SIZE = 12, 24, 320
CHECKED = (0, FRAMES // 2, FRAMES - 1)
HOSTILE = (
    '"\' onload="ran()"></title></svg></script><script>ran()</script><!--]]>&lt;\0\x1b\uffff é🎨'
)


def square(x, y, side):
    corners = [(x, y), (x + side, y), (x + side, y + side), (x, y + side), (x, y)]
    return Contour.from_chain(polyline_chain(corners), closed=True)


def framed(name, x, y, rule):
    contours = (square(x, y, 36), square(x + 9, y + 9, 18))
    return Shape(id=name, contours=contours, fill=Fill(colour="#2a7de1", rule=rule))


def corner(name, x, **style):
    return line(name, (x, 44), (x + 10, 18), (x + 20, 44), width=9, **style)


@cache
def sampler(**fields):
    """Its height is odd at SIZE."""
    last = FRAMES - 1
    curve = Contour.from_chain(np.array([(20, 190), (90, 150), (150, 230), (220, 185)]))
    shapes = (
        corner("round", 14),
        corner("miter", 54, cap="butt", join="miter", colour="#c2185b"),
        corner("blunted", 94, cap="square", join="miter", miter_limit=1.5),
        corner("bevel", 134, cap="butt", join="bevel", opacity=0.5),
        framed("holed", 180, 10, "evenodd"),
        framed("whole", 226, 10, "nonzero"),
        line("dot", (290, 28), (290, 28), width=14),
        line("dashed", (14, 62), (300, 62), width=6, cap="butt", dashes=(18, 8, 4), dash_offset=7),
        Shape(id="curve", contours=(curve,), stroke=Stroke(width=4, colour="#1b8a5a")),
        Shape(
            id="glass",
            contours=(square(20, 90, 44),),
            fill=Fill(colour="#ff9800", opacity=0.6),
            stroke=Stroke(width=10, opacity=0.7, join="miter"),
        ),
        ellipse("ball", 120, 110, 18, fill="#e5484d", width=5),
        line("spoke", (120, 110), (138, 110), width=5),
        line("tail", (250, 170), (250, 90), width=7, colour="#6a3fc8"),
        line("stitch", (150, 150), (200, 150), width=5, cap="butt", dashes=(10, 8)),
        polygon("box", (275, 150), (305, 150), (305, 185), (275, 185), width=4),
    )
    tail = Limb(id="tip", root=(250, 150), tip=(250, 90), keys=(LimbKey(frame=last, angle=50),))
    motions = {
        "glass": {"keys": (Key(frame=last, x=20, opacity=0.3),)},
        "stitch": {"keys": (Key(frame=last, scale_x=1.7, scale_y=1.7),)},
        "tail": {"limbs": (tail,), "behaviours": (Behaviour(kind="sway"),)},
        "box": {"keys": (Key(frame=last, x=-90, y=8, scale_x=1.6),), "solid": True},
    }
    roll = Key(frame=last, x=70, rotation=400, scale_x=1.5, scale_y=1.5, ease="in-out")
    groups = [Group(id=name, name=name, shapes=(name,), **how) for name, how in motions.items()]
    groups.append(Group(id="ball", name="ball", shapes=("ball", "spoke"), keys=(roll,)))
    stage = Stage(width=320, height=213, paper="#fdf6e3")
    settings = {"frames": FRAMES, "fps": FPS} | fields
    return Project(stage=stage, shapes=shapes, groups=tuple(groups), **settings)


@cache
def shaded():
    """Gradients of every kind, on shapes that stay, turn, stretch, flip and fade."""
    stops = [Stop(offset=0.1, colour="#1133cc"), Stop(offset=0.5, colour="#ffbb55")]
    stops.append(Stop(offset=1, colour="#e5484d", opacity=0.4))
    looks = {
        "linear": ((50, 20, 10, 40), {}),
        "oval": ((30, 12, -6, 15), {"kind": "radial"}),
        "lit": ((28, 0, 0, 28), {"kind": "radial", "focus": (0.3, -0.4)}),
    }
    motions = ({}, {"rotation": 130}, {"scale_x": 1.2, "scale_y": 0.5, "rotation": 30})
    motions += ({"scale_x": -1, "opacity": 0.5},)
    shapes, groups = [], []
    for row, (name, (linear, how)) in enumerate(looks.items()):
        for column, motion in enumerate(motions):
            x, y, own = 20 + 75 * column, 10 + 68 * row, f"{name}{column}"
            origin = (x, y) if name == "linear" else (x + 25, y + 25)
            gradient = Gradient(stops=stops, matrix=(*linear, *origin), **how)
            stroke = Stroke(width=8, gradient=gradient) if column == 1 and name != "oval" else None
            fill = None if stroke else Fill(gradient=gradient)
            shapes.append(Shape(id=own, contours=(square(x, y, 50),), fill=fill, stroke=stroke))
            keys = (Key(frame=FRAMES - 1, **motion),)
            groups.append(Group(id=own, name=own, shapes=(own,), keys=keys))
    return sampler().changed(shapes=shapes, groups=groups)


def hostile_project():
    groups = [group.changed(name=HOSTILE) for group in sampler().groups]
    return sampler().changed(title=HOSTILE, prompt=HOSTILE, groups=groups)


def expected(frame, background=None, project=None):
    return paint(bake(project or sampler()), frame, SIZE, background)


def worst_patch(first, second):
    """The largest difference, out of 255, between averages over 4 x 4 pixels on dark grey.

    Renderers soften edges differently, which averages out. A wrong corner or dash does not.
    """

    def patches(pixels):
        picture = Image.fromarray(np.asarray(pixels)).convert("RGBA")
        grey = Image.new("RGBA", picture.size, (60, 60, 60))
        return np.asarray(Image.alpha_composite(grey, picture).reduce(4), dtype=int)

    assert np.shape(first)[:2] == np.shape(second)[:2]
    return np.abs(patches(first) - patches(second)).max()
