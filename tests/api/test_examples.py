import numpy as np
import pytest

from groupsketch import api
from groupsketch.exporters.painting import paint
from groupsketch.motion.hierarchy import solve


@pytest.mark.parametrize("example", api.examples(), ids=lambda example: example.name)
def test_an_example_starts_as_its_drawing_and_moves(example):
    project = api.load(example.project_path)
    # Text and entrances were added to the drawing.
    plain = [group.changed(entrance=None, hidden=bool(group.text)) for group in project.groups]
    animation = api.bake(project.changed(groups=plain))
    drawing = paint(api.bake(api.load(example.drawing_path)), 0, 240).astype(int)
    assert project.title == example.title and project.prompt and project.story.actions
    assert np.abs(paint(animation, 0, 240) - drawing).mean() < 0.3
    assert np.abs(paint(api.bake(project), 30, 240) - drawing).mean() > 1


def test_the_basketball_falls_through_the_rim():
    project = api.load(api.examples()[0].project_path)
    x, y = solve(project)[project.group("ball").id].path.T
    falling_past_the_rim = np.flatnonzero((y[:-1] < 130) & (y[1:] >= 130))
    assert 361 <= x[falling_past_the_rim[0]] <= 381


def test_the_net_goes_with_the_hoop():
    project = api.load(api.examples()[0].project_path)
    hoop = project.group("hoop").changed(keys=[api.Key(frame=9, x=-40)])
    net = solve(project.with_group(hoop))[project.group("net").id].path
    assert net[9] - net[0] == pytest.approx([-40, 0])
