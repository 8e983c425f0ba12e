import numpy as np
import pytest

from groupsketch.core.document.groups import Group, Key, Parent
from groupsketch.core.document.skeleton import Limb, LimbKey
from groupsketch.motion.hierarchy import solve
from tests.builders import ellipse, line, project_of


def thrower(parents, ball_keys=(), **arm_fields):
    return solve(
        project_of(
            line("arm", (50, 100), (150, 100)),
            ellipse("ball", 150, 100, 8),
            groups=[
                Group(id="ball", name="b", shapes=("ball",), parents=parents, keys=ball_keys),
                Group(id="arm", name="a", shapes=("arm",), pivot=(50, 100), **arm_fields),
            ],
        )
    )


def test_a_child_rides_its_parent_and_adds_its_own_keys():
    turn = (Key(frame=10, rotation=90, opacity=0.5),)
    ball = thrower((Parent(group="arm"),), (Key(frame=10, x=20),), keys=turn)["ball"]
    assert ball.path[10] == pytest.approx([50, 220], abs=1e-3)
    assert ball.basis[10] @ [1, 0] == pytest.approx([0, 1])
    assert ball.opacity[10] == 0.5


def test_after_a_hand_over_it_stays_put_and_falls_along_the_stage():
    parents = (Parent(group="arm"), Parent(frame=10, group=None))
    keys = (Key(frame=20), Key(frame=30, y=40))
    path = thrower(parents, keys, keys=(Key(frame=20, rotation=180),))["ball"].path
    assert np.allclose(path[10:21], [50, 200], atol=1e-3)
    assert path[30] == pytest.approx([50, 240], abs=1e-3)


def test_a_late_pick_up_does_not_jump():
    path = thrower((Parent(frame=10, group="arm"),), keys=(Key(frame=20, x=60),))["ball"].path
    assert path[[10, 20]] == pytest.approx(np.array([[150, 100], [180, 100]]), abs=1e-3)


def test_a_ball_rides_the_tip_of_a_limb():
    limb = Limb(id="hand", root=(90, 100), tip=(150, 100), keys=(LimbKey(frame=10, angle=-70),))
    tracks = thrower((Parent(group="arm", limb="hand"),), limbs=(limb,))
    assert np.allclose(tracks["ball"].path, tracks["arm"].limbs["hand"].tip, atol=1e-3)
    assert tracks["ball"].path[10, 1] < 50
