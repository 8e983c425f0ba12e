import numpy as np
import pytest

from groupsketch.core.document.behaviour import Behaviour
from groupsketch.core.document.groups import Key
from groupsketch.core.document.skeleton import Limb, LimbKey
from tests.builders import ellipse, line
from tests.motion.figures import BALL, BEAST, degrees_of, track_of


def test_a_large_head_turns_whole_when_its_tip_is_in_its_middle():
    shapes = [ellipse("head", 128, 70, 50), line("trunk", (128, 120), (128, 230))]
    head = Limb(id="head", root=(128, 135), tip=(128, 70), keys=(LimbKey(frame=9, angle=30),))
    moved = track_of(shapes, limbs=(head,)).move([(128, 20)])
    assert moved[9, 0, 0] > 170


def test_rolling_matches_the_distance():
    track = track_of(BALL, keys=(Key(frame=50, x=-100),), behaviours=(Behaviour(kind="roll"),))
    assert np.radians(degrees_of(track)[-1]) == pytest.approx(-100 / 20, rel=0.01)


def test_a_fall_stretches_and_a_landing_squashes_onto_the_ground():
    keys = (Key(frame=12, y=150, ease="in"), Key(frame=24, ease="out"))
    track = track_of(BALL, keys=keys, squash=1)
    tallness = track.matrix[:, 1, 1]
    assert tallness[10] > 1.1 and tallness[12] < 0.8 and tallness[40] == pytest.approx(1)
    assert np.allclose(np.linalg.det(track.matrix), 1)
    assert track.move([(50, 220)])[12, 0] == pytest.approx([50, 370], abs=0.5)


def test_a_tail_trails_and_then_swings_on():
    limb, keys = Limb(id="tail", root=(73, 115), tip=(30, 60)), (Key(frame=12, x=100),)
    loose, stiff = (
        track_of(BEAST, keys=keys, limbs=(limb,), follow_through=amount).limbs[limb.id].tip[:, 0]
        for amount in (1, 0)
    )
    lag = loose - stiff
    assert lag[4] < -3 and lag[13:24].max() > 3 and abs(lag[-1]) < 0.1
