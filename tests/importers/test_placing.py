import numpy as np
import pytest

from groupsketch.core.document.groups import Parent
from groupsketch.core.document.skeleton import Limb, Skeleton
from groupsketch.motion.bake import bake
from groupsketch.workflow.opening import add_drawing, blank_project, fit_stage, notes_on_adding
from tests.builders import ball_and_box, line, polygon, project_of, with_refinement
from tests.exporters.scenes import shaded
from tests.importers.drawings import box_of, read


def test_fitting_crops_to_the_drawing_and_ignores_scraps_off_the_page():
    project = project_of(line("a", (100, 100), (118, 108)), line("scrap", (-90, 0), (-80, 0)))
    fitted = fit_stage(project)
    assert (fitted.stage.width, fitted.stage.height) == pytest.approx((24.8, 14.8))
    assert box_of(fitted.shapes[0]) == pytest.approx((3.4, 3.4, 21.4, 11.4))


def test_fitting_never_adds_margins_to_a_full_stage():
    full = project_of(line("a", (5, 5), (250, 250)))
    assert fit_stage(full) == full
    wide = fit_stage(project_of(line("a", (5, 100), (250, 110))))
    assert wide.stage.width == 256 > wide.stage.height
    assert box_of(*wide.shapes)[0] == 5


def test_fitting_keeps_motion_and_refinement():
    project = ball_and_box(frames=8)
    project = project.with_group(project.group("box").changed(pivot=(170, 100)))
    project = with_refinement(project, [(0, 0), (1, 1), (2, 2), (3, 3)])
    fitted = fit_stage(project)
    shift = bake(fitted).points - bake(project).points
    assert not fitted.refinement_is_stale
    assert bake(fitted).points.min() > 0
    assert np.abs(shift[0, 0]).max() > 5 and np.allclose(shift, shift[0, 0], atol=0.01)


def test_a_second_drawing_is_one_group_in_an_empty_place():
    project = ball_and_box()
    other = project_of(line("ball", (0, 0), (200, 200), width=4)).changed(title="box")
    joined = add_drawing(project, other)
    assert joined.shapes[:3] == project.shapes and joined.groups[:2] == project.groups
    assert (joined.groups[-1].name, joined.groups[-1].shapes) == ("box 2", (joined.shapes[-1].id,))
    left, top, right, bottom = box_of(joined.shapes[-1])
    assert min(left, top) > 0 and right < 170 and bottom < 182
    assert joined.shapes[-1].stroke.width == pytest.approx(2, abs=0.05)


def test_a_moving_drawing_keeps_its_motion_at_its_new_size():
    other = ball_and_box(frames=100)
    limb = Limb(id="arm", root=(170, 100), tip=(220, 150))
    rider = other.group("box").changed(parents=[Parent(group="ball")], limbs=[limb])
    other = other.with_group(rider)
    before, after = bake(other).points, bake(add_drawing(blank_project(), other)).points
    scale = np.ptp(after[0, :, 0]) / np.ptp(before[0, :, 0])
    assert np.allclose(after - after[0, 0], scale * (before - before[0, 0]), atol=0.05)


def test_light_ink_from_dark_paper_shows_on_white():
    logo = read('<path d="M9 9H90" stroke="white"/><path d="M9 50H90" stroke="red"/>')
    scene = ball_and_box()
    inks = [shape.stroke.colour for shape in add_drawing(scene, logo.project).shapes[3:]]
    assert inks == [logo.project.stage.paper, "#ff0000"] and inks[0] < "#404040"
    [note] = notes_on_adding(scene, logo)
    assert "trade places" in note


def test_an_added_drawing_keeps_off_a_filled_area():
    slab = polygon("slab", (20, 20), (150, 20), (150, 236), (20, 236), fill="#88ccff")
    joined = add_drawing(project_of(slab), project_of(line("a", (0, 0), (50, 200))))
    assert box_of(joined.shapes[-1])[0] > 150


def test_a_skeleton_and_a_gradient_move_with_their_drawing():
    limb = Limb(id="arm", root=(30, 20), joints=[(40, 30)], tip=(50, 40))
    bones = {"skeleton": Skeleton(plan="biped", hips=(30, 50), chest=(30, 20)), "limbs": [limb]}
    group = shaded().groups[0].changed(**bones)
    project = shaded().changed(shapes=shaded().shapes[:1], groups=[group])
    fitted = fit_stage(project)
    shift = (box_of(*fitted.shapes) - box_of(*project.shapes))[:2]
    assert np.abs(shift).min() > 1
    assert fitted.groups[0].skeleton.hips == pytest.approx(shift + np.array([30, 50]))
    assert fitted.groups[0].limbs[0].joints[0] == pytest.approx(shift + np.array([40, 30]))
    assert fitted.shapes[0].fill.gradient.matrix[4:] == pytest.approx(shift + np.array([20, 10]))
