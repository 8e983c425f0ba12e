"""Any valid project is exported or refused by a limit. Above all, the painter must not crash."""

import contextlib
import random

import pytest

from groupsketch.core.document.groups import Group, Key
from groupsketch.core.document.project import Project
from groupsketch.core.document.sketch import Contour, Fill, Shape, Stage, Stroke
from groupsketch.core.errors import LimitError


def odd_project(seed):
    chance = random.Random(seed)

    def length():
        return chance.choice([0, 1e-9, 1e-3, 1, 30, 100, 100, 1e4, 1e6]) * chance.random()

    def contour():
        places = [(length(), chance.choice([1, 1, -1]) * length()) for _ in range(4)]
        points, closed = (
            chance.choices(places, k=3 * chance.randint(1, 3) + 1),
            chance.random() < 0.5,
        )
        points[-1] = points[0] if closed else points[-1]
        return Contour(points=sum(points, ()), closed=closed)

    def shape(name):
        stroke = Stroke(
            width=length(),
            cap=chance.choice(["round", "butt", "square"]),
            join=chance.choice(["round", "miter", "bevel"]),
            miter_limit=chance.choice([1, 4, 1000]),
            dashes=[length() for _ in range(chance.choice([0, 0, 1, 2, 5]))],
            dash_offset=length() - length(),
        )
        paints = chance.choice([{"stroke": stroke}, {"stroke": stroke, "fill": Fill()}])
        return Shape(id=name, contours=[contour() for _ in range(chance.randint(1, 2))], **paints)

    scale = chance.choice([0, 1, 1, -1, 100])
    key = Key(frame=2, x=length(), rotation=length() % 720, scale_x=scale, scale_y=scale)
    return Project(
        stage=Stage(width=chance.choice([0.01, 100, 100, 1e6]), height=chance.choice([0.01, 100])),
        shapes=[shape("a"), shape("b")],
        groups=[Group(id="g", name="g", shapes=("a",), keys=(key,))],
        frames=3,
    )


@pytest.mark.filterwarnings("error::RuntimeWarning")
@pytest.mark.parametrize("name", ["sprites", "svg", "lottie"])
def test_only_a_limit_stops_an_export(exported, name):
    written = 0
    for seed in range(40):
        with contextlib.suppress(LimitError):
            exported(name, odd_project(seed), size=64)
            written += 1
    assert written > 30
