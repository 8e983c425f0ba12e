import numpy as np
import pytest

from groupsketch.core.curves.easing import EASINGS
from groupsketch.core.document.groups import Key
from groupsketch.motion.bake import bake
from groupsketch.motion.keys.interpolation import interpolate_poses
from groupsketch.motion.keys.recording import keys_from_recording
from tests.motion.figures import BALL, PLANK, degrees_of, one_group, track_of


def test_default_keys_interpolate_linearly_and_then_hold():
    animation = bake(one_group(BALL, keys=(Key(frame=10, x=20), Key(frame=30, x=20, y=-40))))
    shifts = animation.points - animation.layout.rest
    for frame, shift in {0: (0, 0), 5: (10, 0), 25: (20, -30), 71: (20, -40)}.items():
        assert np.allclose(shifts[frame], shift, atol=1e-4)


def test_a_group_turns_and_scales_about_its_pivot():
    key = Key(frame=10, rotation=90, scale_x=2, scale_y=2, opacity=0.5)
    project = one_group(PLANK, pivot=(20, 120), keys=(key,))
    animation = bake(project)
    corner = np.flatnonzero((animation.layout.rest == (80, 120)).all(axis=1))[0]
    assert animation.points[10, corner] == pytest.approx([20, 240], abs=1e-3)
    assert (animation.opacity[5, 0], animation.width_scale[10, 0]) == pytest.approx((0.75, 2))


def test_full_turns_are_not_shortened():
    assert degrees_of(track_of(PLANK, keys=(Key(frame=40, rotation=720),)))[30] == pytest.approx(
        540
    )


@pytest.mark.parametrize("ease", EASINGS)
def test_every_easing_meets_its_keys(ease):
    x = track_of(BALL, keys=(Key(frame=20, x=100, ease=ease),)).pose[:, 0]
    assert (x[0], x[20], x[40]) == pytest.approx((0, 100, 100))
    assert (x.min() < -1, x.max() > 101) == (ease == "anticipate", ease == "overshoot")
    assert (x[19] == 0) == (ease == "hold")


def test_an_arc_is_free_flight_whatever_its_easing():
    key = Key(frame=20, x=100, y=30, path="arc", bend=(40, -50), ease="in")
    pose = track_of(BALL, keys=(key,)).pose[:21]
    assert np.allclose(np.diff(pose[:, 0]), 5)
    assert np.allclose(np.diff(pose[:, 1], 2), 1)
    assert pose[10, 1] == pytest.approx(15 - 50)


def test_a_smooth_path_has_no_corner():
    def kink(path):
        keys = (Key(frame=20, x=80, path=path), Key(frame=40, x=80, y=80, path=path))
        return np.abs(np.diff(track_of(BALL, keys=keys).path[15:26], 2, axis=0)).max()

    assert kink("smooth") < kink("line") / 5


def test_a_long_thing_turns_along_its_arc():
    key = Key(frame=60, x=120, path="arc", bend=(0, -30))
    degrees = degrees_of(track_of(PLANK, keys=(key,), orient=True))
    assert degrees[[0, 15, 30, 71]] == pytest.approx([0, -26.5, 0, 45], abs=1.5)


def test_a_recording_becomes_few_keys_with_its_timing():
    frames = np.linspace(0, 60, 150)
    turn = np.pi * np.minimum(frames / 40, 1) ** 2
    offsets = 60 * np.stack([np.sin(turn), 1 - np.cos(turn)], axis=1)
    picks = keys_from_recording(frames, offsets, tolerance=2)
    keys = [Key(frame=frame, x=x, y=y, path="smooth") for frame, x, y in picks]
    assert len(keys) <= 9
    assert np.linalg.norm(interpolate_poses(keys, frames)[:, :2] - offsets, axis=1).max() < 2.5


def test_a_later_higher_key_leaves_a_level_path_level():
    keys = [Key(frame=30, x=100, path="smooth"), Key(frame=50, x=160, y=-80, path="smooth")]
    heights = interpolate_poses(keys, np.arange(51.0))[:, 1]
    assert not heights[:31].any()
    assert (np.diff(heights[30:]) < 0).all()
