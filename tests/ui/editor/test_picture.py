"""The canvas against the export."""

import numpy as np
import pytest
from scipy import ndimage

from groupsketch.core.document.behaviour import Behaviour
from groupsketch.core.document.groups import Group, Key
from groupsketch.core.document.sketch import Fill, Shape, Stage
from groupsketch.exporters.painting import paint
from groupsketch.motion.bake import bake
from tests.builders import ball_and_box, ellipse, line, polygon, project_of
from tests.exporters.scenes import shaded
from tests.ui.editor.scenes import animal, refined


def styles():
    rings = [ellipse("ring", 190, 70, radius).contours[0] for radius in (30, 15)]
    shapes = (
        line("dashes", (20, 30), (120, 40), colour="#ffffff", width=5, dashes=(9, 6), cap="butt"),
        line("square", (30, 70), (100, 70), colour="#ffd43b", width=12, cap="square"),
        line("mitre", (30, 150), (60, 100), (90, 150), colour="#88ccff", width=9, join="miter"),
        line("bevel", (30, 210), (60, 170), (90, 210), colour="#ffffff", width=9, join="bevel"),
        Shape(id="ring", contours=rings, fill=Fill(colour="#ff8888", opacity=0.7, rule="evenodd")),
        polygon("both", (150, 140), (220, 150), (180, 210), fill="#44cc88", width=8, opacity=0.5),
    )
    key = Key(frame=71, x=10, rotation=25, scale_x=1.3, scale_y=0.7, opacity=0.6)
    group = Group(id="all", name="all", shapes=[shape.id for shape in shapes], keys=(key,))
    stage = Stage(width=256, height=256, paper="#182040")
    return project_of(*shapes, groups=[group]).changed(stage=stage)


def lively():
    project = animal(keys=(Key(frame=71, x=90, y=-40, ease="in-out"),), solid=True, squash=1)
    project = project.changed(shapes=project.shapes[::-1], boil=1, loop="ping-pong")
    dog = project.group("dog").changed(behaviours=[Behaviour(kind="run")])
    return refined(project.with_group(dog), lift=6)


def crowded():
    """Enough strokes to be painted in batches, with other pens and fills among them."""
    grid = [(8 + 10 * (n % 24), 8 + 10 * (n // 24)) for n in range(24 * 24)]
    pens = [{}] * 20 + [{"opacity": 0.3}, {}, {"colour": "#ff0000"}, {"width": 4}]
    strokes = [
        line(f"s{n}", (x, y), (x + 5, y + 3), **pens[n % 24]) for n, (x, y) in enumerate(grid)
    ]
    patch = polygon("patch", (50, 50), (200, 50), (120, 200), fill="#88ccff")
    bare = ellipse("bare", 60, 180, 30, fill="#ffd43b").changed(stroke=None)
    return project_of(*strokes[:290], patch, *strokes[290:440], bare, *strokes[440:])


def gradients():
    groups = [group.changed(keys=[group.keys[0].changed(frame=99)]) for group in shaded().groups]
    return shaded().changed(groups=groups, frames=100, stage=Stage(width=320, height=320))


def unexplained(picture, reference):
    """The most that a pixel is outside what the reference shows within half a pixel of it."""
    steps = (-0.5, 0, 0.5)
    shifted = [
        ndimage.shift(reference[..., :3].astype(np.float32), (y, x, 0), order=1, mode="nearest")
        for y in steps
        for x in steps
    ]
    outside = np.maximum(np.min(shifted, axis=0) - picture, picture - np.max(shifted, axis=0))
    # The editor draws the paper's edge.
    return outside[2:-2, 2:-2].max()


# Of 255. Two painters soften edges differently, and a shift of one pixel gives over 100.
SOFT_EDGES = 64


@pytest.mark.parametrize("make", [styles, lively, crowded, gradients])
def test_canvas_equals_the_export_within_half_a_pixel(editor, make):
    editor.open(make())
    animation = bake(make())
    for frame in (0, 37, 71):
        editor.scrub(frame)
        points = np.reshape(editor.run("[...editor.still.points]"), (-1, 2))
        assert abs(points - animation.points[frame]).max() / editor.pixel < 0.1
        picture = editor.picture()
        exported = paint(animation, frame, size=len(picture))
        assert unexplained(picture, exported) < SOFT_EDGES
    assert unexplained(np.roll(picture, 1, axis=0), exported) > SOFT_EDGES


def test_onion_skin_shows_earlier_and_later_frames(editor):
    editor.open(ball_and_box())
    editor.scrub(36)
    plain = editor.picture()
    editor.press("Onion skin")
    changed = (editor.picture() != plain).any(axis=2)[round(180 / editor.pixel) :]
    editor.press("Onion skin")
    columns = np.flatnonzero(changed.any(axis=0)) * editor.pixel
    centre = editor.centre_of("ball")[0]
    assert columns.min() < centre - 25
    assert columns.max() > centre + 25
