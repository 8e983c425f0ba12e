import numpy as np
from hypothesis import given
from hypothesis import strategies as st

from groupsketch.core.curves.geometry import sample_cubics
from groupsketch.motion.bake import coarse_with_tracks
from groupsketch.refine.regulariser import second_differences
from groupsketch.refine.scene import Scene
from tests.builders import line, polygon, project_of
from tests.refine.teachers import figure_and_kite

corners = st.lists(st.tuples(st.integers(0, 3), st.integers(0, 3)), min_size=2, max_size=4)


def scene_of(project):
    return Scene(*coarse_with_tracks(project), (), [[None]], np.array([0, 1]), "cpu")


def at_points(scene, values):
    return scene.at_points(scene.at_vertices(scene.tensor(values))).numpy()


def test_an_affine_motion_of_the_nodes_reaches_every_curve():
    scene = scene_of(figure_and_kite().changed(groups=()))
    linear, cubics = np.array([[0.1, 0.3], [-0.3, 0.05]]), scene.sampled.layout.cubic_points
    misses = at_points(scene, scene.coarse @ linear + 5) - (scene.sampled.points @ linear + 5)
    assert np.abs(sample_cubics(misses[:, cubics], 9)).max() < 0.7  # of up to 100


def test_a_node_on_one_leg_has_no_say_in_the_next():
    legs = (20, 20), (60, 20), (60, 200), (42, 200), (42, 50), (39, 50), (39, 200), (20, 200)
    scene = scene_of(project_of(polygon("legs", *legs, fill="#808080", width=0.5), frames=2))
    is_left = scene.coarse[..., :1] < 40.5
    moved = at_points(scene, np.repeat(np.where(is_left, -20.0, 20.0), 2, axis=-1))[1, :, 0]
    x, y = scene.sampled.layout.rest.T
    np.testing.assert_allclose(moved[y > 90], np.where(x < 40.5, -20, 20)[y > 90], atol=0.01)


@given(st.lists(corners, min_size=1, max_size=3), st.sampled_from([0, 1e-3, 50]))
def test_dots_and_repeated_strokes_still_move_with_their_group(strokes, size):
    shapes = [line(f"s{n}", *np.multiply(stroke, size)) for n, stroke in enumerate(strokes)]
    scene = scene_of(project_of(*shapes, frames=2))
    np.testing.assert_allclose(at_points(scene, np.ones(scene.coarse.shape)), 1, atol=1e-3)


def test_even_motion_is_smooth_unless_it_has_to_loop():
    times = np.array([0.0, 1, 3, 4])
    np.testing.assert_allclose(second_differences(times, None) @ times, 0, atol=1e-12)
    assert np.abs(second_differences(times, 5) @ times).max() > 0.1
