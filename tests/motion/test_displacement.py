import numpy as np
import pytest

from groupsketch.core.curves.geometry import affine, linear_map, sample_cubics, transform
from groupsketch.core.document.groups import Group, Key
from groupsketch.core.document.refinement import STEP, DisplacementField, Refinement, encoded
from groupsketch.core.document.sketch import Contour
from groupsketch.core.errors import InputError
from groupsketch.core.saving.project_file import project_from_data, project_to_data
from groupsketch.motion.bake import bake, bake_coarse
from groupsketch.motion.displacement import catmull_rom
from tests.builders import ball_and_box, line, project_of

BAR = line("bar", (100, 100), (148, 100))
# In the end, the bar's right end is 12 further right and 6 lower.
FIELD = DisplacementField.of(
    np.array([(98, 90), (98, 110), (150, 90), (150, 110)]),
    np.array([np.zeros((4, 2)), [(-0.5, -0.25)] * 2 + [(12.5, 6.25)] * 2]),
    256,
    group="g",
)


def last_offsets(*shapes, field=FIELD, **key):
    keys = [Key(frame=4, **key)]
    group = Group(id="g", name="", shapes=[shape.id for shape in shapes], keys=keys)
    refinement = Refinement(fields=[field], fingerprint="", seed=0, settings={})
    project = project_of(*shapes, groups=[group], frames=5, refinement=refinement)
    return (bake(project).points - bake_coarse(project).points)[-1]


@pytest.mark.parametrize(
    ("key", "offset"),
    [
        ({"x": 50}, (12, 6)),
        ({"rotation": 90}, (-6, 12)),
        ({"scale_x": -1}, (-12, 6)),
        ({"scale_x": 2, "scale_y": 2}, (24, 12)),
    ],
)
def test_a_field_follows_later_keys_turns_and_flips(key, offset):
    np.testing.assert_allclose(last_offsets(BAR, **key)[[0, -1]], [(0, 0), offset], atol=0.05)


def test_a_field_outlives_a_cut():
    pieces = line("left", (100, 100), (112, 100)), line("right", (112, 100), (148, 100))
    offsets = last_offsets(*pieces)
    np.testing.assert_allclose(offsets[-1], (12, 6), atol=0.05)
    assert np.isclose(offsets, (3, 1.5), atol=0.05).all(axis=1).sum() == 2  # both sides of the cut


def test_a_field_goes_with_a_group_that_is_redrawn_elsewhere():
    matrix = affine(linear_map(90), (100, 100), (30, 40))
    moved = BAR.changed(contours=[Contour.from_chain(transform(matrix, BAR.contours[0].chain))])
    offsets = last_offsets(moved, field=FIELD.redrawn(matrix))
    np.testing.assert_allclose(offsets[[0, -1]], [(0, 0), (-6, 12)], atol=0.05)


@pytest.mark.parametrize("period", [None, 12])
def test_the_spline_joins_uneven_moments(period):
    known, wanted = np.array([0, 1, 3, 4, 6, 7, 9, 11]), np.linspace(0, 11, 23)
    np.testing.assert_allclose(catmull_rom(known, known, period), np.eye(8), atol=1e-12)
    found = catmull_rom(known, wanted, period) @ np.cos(known * np.pi / 6)
    np.testing.assert_allclose(found, np.cos(wanted * np.pi / 6), atol=0.08)


def format_1(project, steps):
    data = project_to_data(project) | {"format": 1}
    displacements = {name: encoded(values, STEP) for name, values in steps.items()}
    stored = {"samples": 5, "unit": 0.1, "displacements": displacements}
    return data | {"refinement": stored | {"fingerprint": "", "seed": 0, "settings": {}}}


def test_any_format_1_displacements_play_as_they_did():
    project = ball_and_box(frames=5)
    project = project.with_group(project.group("box").changed(keys=[Key(frame=4, rotation=120)]))
    coarse, random = bake_coarse(project), np.random.default_rng(0)
    steps = random.integers(-100, 100, coarse.points.shape)
    starts = coarse.layout.contour_start
    steps[:, starts[2:] - 1] = steps[:, starts[1:-1]]  # the closed ones end where they start
    by_shape = {s.id: steps[:, coarse.layout.points_of(n)] for n, s in enumerate(coarse.shapes)}
    played = bake(project_from_data(format_1(project, by_shape))).points
    misses = (played - coarse.points - 0.1 * steps)[:, coarse.layout.cubic_points]
    assert np.abs(sample_cubics(misses, 9)).max() < 0.05


def test_damaged_format_1_displacements_are_refused():
    with pytest.raises(InputError, match="cut short"):
        project_from_data(format_1(ball_and_box(), {"ball": np.zeros(3)}))
