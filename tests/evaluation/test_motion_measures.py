from dataclasses import asdict, astuple, replace

import numpy as np
import pytest

from groupsketch.core.document.groups import Group, Key
from groupsketch.core.document.sketch import Stage
from groupsketch.evaluation.motion_measures import measure_motion
from groupsketch.motion.bake import bake_coarse
from tests.builders import ball_and_box, ellipse, line, project_of


def kite(**pose):
    group = Group(id="kite", name="kite", shapes=("a", "b"), keys=(Key(frame=71, **pose),))
    shapes = line("a", (60, 100), (160, 100), (160, 130)), ellipse("b", 60, 80, 20)
    return bake_coarse(project_of(line("ground", (0, 250), (256, 250)), *shapes, groups=[group]))


def test_a_steady_shift_has_travel_and_nothing_else():
    coarse = kite(x=30, y=40)
    assert astuple(measure_motion(coarse, coarse)) == pytest.approx((50, 0, 0, 0, 0), abs=0.01)


def test_a_still_has_no_motion_and_is_off_the_path():
    coarse = bake_coarse(ball_and_box())
    measures = measure_motion(coarse.at(np.zeros(coarse.frames)), coarse)
    assert astuple(measures) == pytest.approx((0, 0, 0, 0, (100 / 2 + 60 / 2) / 2), abs=0.01)


def test_turning_growing_and_mirroring_are_not_distortion_but_stretching_is():
    turned, stretched = kite(rotation=90, scale_x=2, scale_y=2), kite(scale_x=2)
    mirrored = replace(turned, points=turned.points.copy())
    mirrored.points[36:, :, 0] *= -1
    for animation in (turned, mirrored):
        measures = measure_motion(animation, turned)
        assert measures.distortion < 0.02 and measures.articulation < 0.01
    measures = measure_motion(stretched, stretched)
    assert measures.distortion > 5 and measures.articulation > 2


def test_shuffled_frames_are_rough_and_reversed_ones_are_off_the_path():
    coarse = kite(x=60)
    shuffled = coarse.at(np.random.default_rng(0).permutation(72))
    assert measure_motion(shuffled, coarse).roughness > 10
    backwards = measure_motion(coarse.at(np.arange(72)[::-1]), coarse)
    assert (backwards.roughness, backwards.off_path) == pytest.approx((0, 30.4), abs=0.05)


def test_a_loop_is_measured_across_its_seam():
    coarse = replace(kite(x=71), cyclic=True)
    measures = measure_motion(coarse, coarse)
    assert (measures.travel, measures.roughness) == pytest.approx((142, 2), abs=0.01)


def test_the_stage_units_do_not_matter():
    small = kite(x=30, scale_y=2, ease="linear")
    large = replace(small, stage=Stage(width=2560, height=900), points=small.points * 10)
    expected = asdict(measure_motion(small, small))
    assert asdict(measure_motion(large, large)) == pytest.approx(expected, abs=0.01)


def test_a_lone_dot_over_two_frames_measures_zero():
    coarse = bake_coarse(project_of(line("dot", (9, 9), (9, 9)), frames=2))
    assert astuple(measure_motion(coarse, coarse)) == pytest.approx([0] * 5, abs=1e-6)
