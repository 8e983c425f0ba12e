import subprocess
import sys

import numpy as np
import pytest

from groupsketch.core.document.behaviour import Behaviour
from groupsketch.core.document.groups import Group, Key, Parent
from groupsketch.core.document.skeleton import LimbKey
from groupsketch.core.errors import LimitError
from groupsketch.exporters.painting import paint
from groupsketch.motion.bake import bake, bake_coarse
from groupsketch.motion.hierarchy import solve
from groupsketch.workflow.requests.moves import with_behaviour
from tests.builders import ball_and_box, line, project_of, with_refinement
from tests.motion.figures import BEAST, one_group


def seam_and_largest_step(animation):
    steps = np.abs(np.diff(animation.points, axis=0)).max()
    return np.abs(animation.points[-1] - animation.points[0]).max(), steps


@pytest.mark.parametrize("kind", ["sway", "bounce", "spin", "roll", "breathe"])
def test_a_seamless_loop_has_no_seam(kind):
    keys = (Key(frame=71, x=50, rotation=20, scale_x=1.2, opacity=0.5),)
    project = one_group(BEAST, "seamless", keys=keys, squash=1, follow_through=1)
    animation = bake(with_behaviour(project, "g", Behaviour(kind=kind)))
    seam, largest_step = seam_and_largest_step(animation)
    assert animation.frames == 71 + 18
    assert seam <= 1.05 * largest_step
    assert animation.opacity[-1, 0] > 0.99


def test_a_loop_leads_hand_overs_and_limbs_home():
    project = with_behaviour(ball_and_box(loop="seamless"), "box", Behaviour(kind="breathe"))
    limb = {"id": "l", "root": (195, 125), "tip": (220, 150), "keys": [LimbKey(frame=9, angle=40)]}
    parents = (Parent(frame=5, group="box", limb="l"), Parent(frame=30, group=None))
    project = project.with_group(project.group("box").changed(limbs=[limb]))
    animation = bake(project.with_group(project.group("ball").changed(parents=parents)))
    assert seam_and_largest_step(animation)[0] < 2


def test_a_loop_that_is_home_in_time_keeps_its_length():
    keys = (Key(frame=30, x=50), Key(frame=71, rotation=360))
    assert bake(one_group(BEAST, "seamless", keys=keys)).frames == 72


def test_ping_pong_plays_back_without_repeating_its_ends():
    points = bake(ball_and_box(frames=5, loop="ping-pong")).points
    assert np.array_equal(points, bake(ball_and_box(frames=5)).points[[0, 1, 2, 3, 4, 3, 2, 1]])


def test_a_solid_group_hides_what_is_behind_it_even_through_a_gappy_outline():
    def ink_inside(solid):
        walls = [[(80, 84), (80, 176)], [(84, 180), (176, 180)], [(180, 176), (180, 84)]]
        box = [line(f"w{n}", *wall) for n, wall in enumerate([*walls, [(176, 80), (84, 80)]])]
        group = Group(id="g", name="g", shapes=tuple(wall.id for wall in box), solid=solid)
        project = project_of(box[0], line("rope", (0, 130), (256, 130)), *box[1:], groups=[group])
        dark = paint(bake(project), 0, 256)[130, :, 0] < 128
        assert dark[:79].all() and dark[181:].all()
        return dark[84:176].sum()

    assert (ink_inside(solid=False), ink_inside(solid=True)) == (92, 0)


def test_a_hidden_group_is_left_out():
    project = ball_and_box()
    animation = bake(project.with_group(project.group("ball").changed(hidden=True)))
    assert [shape.id for shape in animation.shapes] == ["ground", "box"]


def test_boil_shimmers_a_little_and_holds_each_tracing():
    shimmer = np.abs(bake(ball_and_box(boil=1)).points - bake(ball_and_box()).points)
    assert shimmer[:3].max() == 0 and 0.3 < shimmer.max() < 3
    assert np.allclose(shimmer[3], shimmer[5], atol=1e-4)


def refined(project, samples=5):
    times = bake_coarse(project).even_times(samples)
    return with_refinement(project, np.outer(np.sin(np.pi * times / 72), (0, 10)))


@pytest.mark.parametrize("loop", ["once", "seamless"])
def test_displacements_are_spread_smoothly_over_the_timeline(loop):
    project = one_group(BEAST, loop)
    shift = (bake(refined(project, 16)).points - bake(project).points)[:, 0, 1]
    assert shift[0] == 0
    assert np.allclose(shift, 10 * np.sin(np.pi * np.arange(72) / 72), atol=0.35)


def test_a_refinement_can_be_switched_off():
    project = refined(ball_and_box())
    off = project.changed(refinement=project.refinement.changed(enabled=False))
    assert np.array_equal(bake(off).points, bake(ball_and_box()).points)


def test_keys_alone_load_no_heavy_library():
    program = (
        "import sys; from groupsketch import api; from tests.builders import ball_and_box;"
        "api.bake(ball_and_box()); print({'torch', 'scipy', 'numba', 'gradio'} & set(sys.modules))"
    )
    assert subprocess.check_output([sys.executable, "-c", program], text=True).strip() == "set()"


def test_an_edit_works_out_only_the_groups_that_it_changes():
    project = ball_and_box()
    edited = project.with_group(project.group("box").changed(squash=1))
    before, after = solve(project), solve(edited)
    assert (after["ball"] is before["ball"], after["box"] is before["box"]) == (True, False)


def test_a_project_that_is_too_costly_is_refused_before_any_work():
    hand_overs = [Parent(frame=frame, group="ball") for frame in range(1440)]
    followers = [Group(id=str(n), name="", shapes=(), parents=hand_overs) for n in range(12)]
    project = ball_and_box(frames=1440)
    with pytest.raises(LimitError, match="hand-overs"):
        bake(project.changed(groups=[*project.groups, *followers]))
