import numpy as np
import pytest

from groupsketch.core.colours import parse_colour
from groupsketch.core.curves.geometry import affine, linear_map, transform
from groupsketch.core.curves.gradients import fitted_affines
from groupsketch.core.document.groups import Group
from groupsketch.core.document.skeleton import Limb, LimbKey
from groupsketch.core.document.sketch import Fill, Gradient, Stop
from groupsketch.core.saving.link import project_from_fragment, project_to_fragment
from groupsketch.exporters.painting import paint
from groupsketch.motion.bake import bake
from tests.builders import polygon, project_of
from tests.exporters.scenes import FRAMES, expected, shaded


@pytest.mark.parametrize("linear", [linear_map(70, 2, 0.5), linear_map(10, -1, 1), np.eye(2)])
def test_the_fit_finds_the_affine_that_moved_the_points(linear):
    rest, matrix = np.random.default_rng(0).normal(size=(9, 2)), affine(linear, (1, 2), (5, 3))
    assert fitted_affines(rest, transform(matrix, rest)[None])[0] == pytest.approx(matrix, abs=1e-4)


def test_a_straight_line_turns_its_gradient_as_a_whole():
    rest, matrix = np.array([(0.0, 0), (1, 0), (3, 0)]), affine(linear_map(90), (0, 0), (5, 3))
    assert fitted_affines(rest, transform(matrix, rest)[None])[0] == pytest.approx(matrix, abs=1e-4)


def test_a_gradient_flips_with_its_shape():
    solid = [group.changed(keys=[group.keys[0].changed(opacity=1)]) for group in shaded().groups]
    first, last = (expected(at, project=shaded().changed(groups=solid)) for at in (0, FRAMES - 1))
    before, after = (pixels[12:58, 247:293].astype(int) for pixels in (first, last))
    assert np.abs(before - after).max() > 100
    assert np.abs(before - after[:, ::-1]).max() < 12


def test_gradients_come_through_a_link():
    assert project_from_fragment(project_to_fragment(shaded())) == shaded()


@pytest.mark.parametrize(
    "red",
    [
        "hsl(0 100% 50%)",
        "lab(54.29 80.8 69.89)",
        "oklch(0.628 0.2577 29.23)",
        "color(display-p3 0.9175 0.2003 0.1386)",
        "color(xyz 0.4124 0.2126 0.0193)",
    ],
)
def test_colours_of_other_spaces_become_srgb(red):
    assert parse_colour(red) == pytest.approx((1, 0, 0, 1), abs=0.01)


def banner():
    """A long bar, shaded across, whose far half bends down."""
    stops = [Stop(offset=0, colour="#000000"), Stop(offset=1, colour="#ff0000")]
    fill = Fill(gradient=Gradient(stops=stops, matrix=(0, 40, -40, 0, 0, 60)))
    bar = polygon("bar", (20, 60), (230, 60), (230, 100), (20, 100)).changed(fill=fill, stroke=None)
    keys = [LimbKey(frame=1, bends=[60])]
    limb = Limb(id="end", root=(30, 80), joints=[(125, 80)], tip=(228, 80), keys=keys)
    group = Group(id="bar", name="bar", shapes=["bar"], limbs=[limb])
    return project_of(bar, groups=[group], frames=2)


def test_a_gradient_bends_with_its_shape():
    pixels = paint(bake(banner()), 1, 256, "transparent")
    for column in (60, 100, 160, 190):
        reds = pixels[pixels[:, column, 3] == 255, column, 0].astype(int)
        assert reds[2] < 40 and reds[-3] > 215 and abs(reds[len(reds) // 2] - 128) < 20
