import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from hypothesis.extra.numpy import arrays
from scipy.spatial import KDTree

from groupsketch.core.curves.fitting import fit_chain
from groupsketch.core.curves.geometry import (
    affine,
    bounds,
    cubic_lengths,
    cubics_of,
    linear_map,
    sample_evenly,
    subdivide,
    transform,
)
from groupsketch.core.curves.layout import Layout
from tests.builders import line, polygon


def distances(points, chain):
    return KDTree(sample_evenly(cubics_of(chain), 0.02)[0]).query(points)[0]


@given(arrays(float, (7, 2), elements=st.floats(-50, 50)))
def test_subdividing_keeps_the_curve(chain):
    finer = subdivide(chain, 10)
    assert distances(sample_evenly(cubics_of(finer), 2)[0], chain).max() < 0.05
    assert cubic_lengths(cubics_of(finer)).max() <= 31
    assert np.allclose(finer[[0, -1]], chain[[0, -1]])


def test_bounds_leave_out_handles():
    low, high = bounds(np.array([[[0, 0], [0, 40], [10, 40], [10, 0]]], dtype=float))
    assert (low.tolist(), high.tolist()) == ([0, 0], [10, 30])


def test_a_positive_angle_turns_clockwise_on_the_page():
    matrix = affine(linear_map(90, 2, 1), (1, 1), (5, 5))
    assert transform(matrix, np.array([[2.0, 1.0]])) == pytest.approx(np.array([[5, 7]]))


@given(arrays(float, st.tuples(st.integers(1, 25), st.just(2)), elements=st.floats(-20, 20)))
def test_a_fit_stays_within_its_tolerance(points):
    assert distances(points, fit_chain(points, 0.5)).max() < 0.55


def test_a_smooth_run_needs_few_cubics():
    turn = np.linspace(0, np.pi, 200)
    assert len(cubics_of(fit_chain(50 * np.stack([np.cos(turn), np.sin(turn)], 1), 0.3))) <= 4


def test_a_layout_finds_each_shapes_cubics():
    shapes = [line("a", (0, 0), (40, 0)), polygon("b", (0, 0), (9, 0), (9, 9))]
    layout = Layout.of(shapes)
    assert layout.cubic_shape.tolist() == [0, 0, 1, 1, 1]
    assert layout.contour_closed.tolist() == [False, True]
    assert np.array_equal(layout.rest[layout.points_of(1)], shapes[1].contours[0].chain)
    assert np.array_equal(layout.cubics[2:], cubics_of(shapes[1].contours[0].chain))
