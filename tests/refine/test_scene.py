import numpy as np
import pytest
import torch
from hypothesis import given
from hypothesis import strategies as st

from groupsketch.core.geometry import sample_cubics
from groupsketch.motion.bake import bake_coarse
from groupsketch.refine.scene import Scene
from groupsketch.refine.timing import resampling, second_differences
from tests.builders import line, project_of
from tests.refine.teachers import figure_and_kite

corners = st.lists(st.tuples(st.integers(0, 3), st.integers(0, 3)), min_size=2, max_size=4)


def scene_of(project):
    coarse = bake_coarse(project).at([0, 1])
    return Scene(coarse, [np.ones(len(coarse.shapes), dtype=bool)], "cpu")


def test_an_affine_motion_of_the_nodes_reaches_every_curve():
    scene = scene_of(figure_and_kite())
    linear, cubics = np.array([[0.1, 0.3], [-0.3, 0.05]]), scene.sampled.layout.cubic_points
    found = scene.at_points(scene.tensor(scene.coarse @ linear + 5)).numpy()
    misses = (found - (scene.sampled.points @ linear + 5))[:, cubics]
    assert np.abs(sample_cubics(misses, 9)).max() < 0.2


@given(st.lists(corners, min_size=1, max_size=3), st.sampled_from([0, 1e-3, 50]))
def test_dots_and_repeated_strokes_still_move_with_their_group(strokes, size):
    shapes = [line(f"s{n}", *np.multiply(stroke, size)) for n, stroke in enumerate(strokes)]
    scene = scene_of(project_of(*shapes, frames=2))
    np.testing.assert_allclose(scene.at_points(torch.ones(scene.coarse.shape)), 1, atol=1e-3)


@pytest.mark.parametrize("period", [None, 12])
def test_resampling_from_uneven_moments(period):
    known, wanted = np.array([0, 1, 3, 4, 6, 7, 9, 11]), np.linspace(0, 11, 23)
    found = resampling(known, wanted, period) @ np.sin(known * np.pi / 6)
    np.testing.assert_allclose(found, np.sin(wanted * np.pi / 6), atol=0.03)


def test_even_motion_is_smooth_unless_it_has_to_loop():
    times = np.array([0.0, 1, 3, 4])
    np.testing.assert_allclose(second_differences(times, None) @ times, 0, atol=1e-12)
    assert np.abs(second_differences(times, 5) @ times).max() > 0.1
