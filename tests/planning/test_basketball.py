"""Model-labelled replies, recorded from a vision model that saw only the product's request."""

from pathlib import Path

import numpy as np
import pytest

from groupsketch.motion.bake import bake
from groupsketch.workflow.examples import examples
from groupsketch.workflow.opening import open_input
from groupsketch.workflow.planning import apply_reply

PROMPT = "The player jumps and shoots, and the ball goes through the hoop and bounces on the floor."


@pytest.mark.parametrize(
    ("reply", "layers"), [("basketball_reply.txt", False), ("basketball_layers_reply.txt", True)]
)
def test_the_ball_goes_through_the_hoop(reply, layers):
    drawing = open_input(examples()[0].drawing_path).project
    text = Path(__file__).with_name(reply).read_text(encoding="utf-8")
    project = apply_reply(drawing if layers else drawing.changed(groups=()), PROMPT, text).project
    assert project.group("ball").shapes == drawing.group("ball").shapes
    assert len(project.group("ball").keys) <= 12

    animation = bake(project)

    def box(layer):
        own = np.isin([shape.id for shape in animation.shapes], drawing.group(layer).shapes)
        points = animation.points[:, own[animation.layout.point_shape]]
        return points.min(axis=1), points.max(axis=1)

    (ball_low, ball_high), (rim_low, rim_high) = box("ball"), box("rim")
    below = (ball_low + ball_high)[:, 1] > (rim_low + rim_high)[:, 1]
    [drop] = np.flatnonzero(~below[:-1] & below[1:]) + 1
    assert rim_low[drop, 0] < ball_low[drop, 0] < ball_high[drop, 0] < rim_high[drop, 0]
    assert ball_low[-1, 1] > box("net")[1][-1, 1]
