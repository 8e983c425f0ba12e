from functools import cache

import numpy as np
import pytest
import torch
from torch.utils._python_dispatch import TorchDispatchMode

from benchmarks.known_motion import least_area
from groupsketch.core.curves.geometry import cubic_lengths, cubics_of, sample_cubics
from groupsketch.core.document.groups import Group, Key
from groupsketch.core.document.sketch import Contour, Fill, Shape, Stage, Stroke
from groupsketch.guidance.text.models.modelscope import load_modelscope
from groupsketch.motion.bake import bake, coarse_with_tracks
from groupsketch.refine.models import Models
from tests.builders import line, project_of
from tests.refine.teachers import (
    PictureGuidance,
    animal,
    does_the_same,
    farthest_offset,
    figure_and_kite,
    mixture,
    offsets_of,
    tiny_dinov2,
    tiny_video_model,
    trained,
)

PROJECT = figure_and_kite()
COARSE = coarse_with_tracks(PROJECT, ["figure", "kite"])[0]
HEIGHTS = torch.arange(64.0)[:, None]
NOISE = PictureGuidance(lambda frames, noise: (frames * noise).sum())


def sinking(scale=1):
    """It never stops pulling ink down, and wants more of it."""
    return PictureGuidance(lambda frames, noise: scale * (frames * HEIGHTS).sum())


@cache
def sunk(strength=1):
    return trained(PROJECT, 60, sinking(), strength=strength).result()


def points_of(animation, name):
    index = [shape.id for shape in animation.shapes].index(name)
    return animation.points[:, animation.layout.points_of(index)]


def strain(project):
    cubics = COARSE.layout.cubic_points
    refined, coarse = (cubic_lengths(each.points[:, cubics]) for each in (bake(project), COARSE))
    return np.abs(refined / coarse - 1).mean()


@pytest.mark.parametrize(("preset", "prompt"), [("paper", "strides"), ("quick", "wags")])
def test_the_prompted_motion_emerges_from_a_mixture_and_the_drawing_survives(preset, prompt):
    guidance, wanted = mixture(prompt)
    result = trained(animal(), 60, guidance, preset=preset).result()
    assert does_the_same(bake(result), wanted)
    assert least_area(result) > 0.8


@pytest.mark.parametrize("strength", [1, 4])
def test_no_limb_is_crushed_by_a_guidance_that_wants_it_gone(strength):
    filled = animal().changed(shapes=[s.changed(fill=Fill()) for s in animal().shapes])
    erasing = PictureGuidance(lambda frames, noise: -frames.sum())
    result = trained(filled, 60, erasing, strength=strength).result()
    assert 2 / 3 < least_area(result) < 0.95
    for _ in range(2):
        result = trained(result, 30, erasing, strength=strength, resume=True).result()
    assert least_area(result) > 2 / 3


def test_a_locked_group_keeps_its_refinement():
    before = sunk().with_group(PROJECT.group("kite").changed(locked=True))
    after = trained(before, 2, NOISE).result()
    kite, figure = ([points_of(bake(p), n) for p in (before, after)] for n in ("kite", "arm"))
    assert np.abs(kite[0] - points_of(COARSE, "kite")).max() > 1
    np.testing.assert_array_equal(*kite)
    assert np.abs(np.subtract(*figure)).max() > 1


def test_playback_shows_what_was_trained_at_uneven_moments_of_a_turning_group():
    keys = (Key(frame=47, rotation=200, scale_x=1.5),)
    project = PROJECT.changed(frames=48).with_group(PROJECT.group("kite").changed(keys=keys))
    times = np.array([0, 9, 20, 28, 39, 47])
    job = trained(project, 20, PictureGuidance(sinking().judge, times))
    scene = job.trainer.scene
    seen = scene.at_points(scene.tensor(job.trainer.offsets().swapaxes(0, 1))).numpy()
    assert np.abs(seen).max() > 5
    np.testing.assert_allclose(offsets_of(job.result())[times], seen, atol=0.5)


def test_frame_0_a_locked_group_and_the_background_stay():
    refined = bake(sunk())
    assert np.abs(offsets_of(sunk())).max() > 5
    np.testing.assert_array_equal(refined.points[0], COARSE.points[0])
    for name in ("post", "ground"):
        np.testing.assert_array_equal(points_of(refined, name), points_of(COARSE, name))


def test_joined_strokes_stay_joined():
    refined = bake(sunk())
    arm, hand, spine, kite = (points_of(refined, n) for n in ("arm", "hand", "spine", "kite"))
    np.testing.assert_array_equal(arm[:, -1], hand[:, 0])
    np.testing.assert_array_equal(kite[:, -1], kite[:, 0])
    # The arm starts on the middle of one of the spine's cubics.
    curve = sample_cubics(np.array([cubics_of(chain) for chain in spine]), 99).reshape(
        len(spine), -1, 2
    )
    assert np.linalg.norm(curve - arm[:, :1], axis=-1).min(axis=1).max() < 0.5


def test_a_joint_between_groups_holds_unless_the_user_parts_it():
    project = project_of(
        line("wall", (20, 20), (60, 60)),
        line("upper", (60, 60), (120, 60)),
        line("lower", (120, 60), (180, 90)),
        line("ball", (180, 90), (200, 90)),
        groups=[
            Group(id="upper", name="", shapes=("upper",)),
            Group(id="lower", name="", shapes=("lower",)),
            Group(id="ball", name="", shapes=("ball",), keys=(Key(frame=11, y=60),)),
        ],
        frames=12,
    )
    result = trained(project, 30, sinking()).result()
    wall, upper, lower, ball = (points_of(bake(result), shape.id) for shape in project.shapes)
    np.testing.assert_array_equal(wall[:, -1], upper[:, 0])
    np.testing.assert_allclose(upper[:, -1], lower[:, 0], atol=0.05)
    assert np.abs(upper[:, -1] - (120, 60)).max() > 0.5
    assert np.abs(ball[-1, 0] - lower[-1, -1]).max() > 30


@pytest.mark.parametrize("strength", [0, 0.3, 1])
def test_strength_bounds_the_straying(strength):
    farthest = farthest_offset(sunk(strength))
    assert 8 * strength**2 <= farthest <= 32 * strength**2 * 1.05


def test_rigidity_resists_a_pull_that_never_ends(monkeypatch):
    held = strain(sunk())
    monkeypatch.setattr("groupsketch.refine.trainer.Regulariser.__call__", lambda _, x: 0 * x.sum())
    assert held < 0.6 * strain(trained(PROJECT, 60, sinking()).result())


@pytest.mark.parametrize("scale", [1000, 0.001])
def test_the_guidances_scale_does_not_matter(scale):
    scaled = offsets_of(trained(PROJECT, 60, sinking(scale)).result())
    assert np.abs(scaled - offsets_of(sunk())).mean() < 0.1 * np.abs(offsets_of(sunk())).mean()


def test_pure_noise_leaves_the_drawing_whole():
    result = trained(PROJECT, 150, NOISE).result()
    assert np.linalg.norm(offsets_of(result), axis=-1).mean() < 1.5
    assert strain(result) < 0.02
    assert least_area(trained(animal(), 100, NOISE, strength=4).result()) > 0.8


def test_the_stages_units_do_not_matter():
    def scaled(factor):
        shape = line("bar", (40, 60), (120, 90), (200, 60))
        contour = Contour.from_chain(shape.contours[0].chain * factor, decimals=9)
        bar = shape.changed(contours=[contour], stroke=Stroke(width=3 * factor))
        stage = Stage(width=256 * factor, height=256 * factor)
        project = project_of(bar, frames=12).changed(stage=stage)
        return offsets_of(trained(project, 10, sinking()).result()) / factor

    assert np.abs(scaled(1)).max() > 1
    for factor in (1 / 256, 16):
        np.testing.assert_allclose(scaled(factor), scaled(1), atol=0.1)


def test_every_cubic_of_a_long_path_with_several_contours_moves():
    contours = [line("row", (20, y), (120, y + 10), (230, y)).contours[0] for y in (40, 140)]
    project = project_of(Shape(id="path", contours=contours, stroke=Stroke()), frames=12)
    offsets = offsets_of(trained(project, 10, sinking()).result())
    assert offsets.shape[1] == project.point_count
    assert np.abs(offsets).max(axis=(0, 2)).min() > 0


@pytest.mark.parametrize("frames", [2, 5, 200])
def test_a_timeline_of_any_length_keeps_its_trajectory(frames):
    group = Group(id="bar", name="", shapes=("bar",), keys=(Key(frame=frames - 1, x=100),))
    project = project_of(line("bar", (20, 60), (60, 60)), groups=[group], frames=frames)
    guidance = PictureGuidance(sinking().judge, np.linspace(0, frames - 1, 4))
    refined = bake(trained(project, 10, guidance).result())
    moved = (refined.points[-1] - refined.points[0]).mean(axis=0)
    assert refined.frames == frames
    assert moved[0] == pytest.approx(100, abs=5)
    assert moved[1] > 0.2


@pytest.mark.parametrize("fault", [float("nan"), float("inf")])
def test_a_step_that_is_not_finite_is_skipped_and_counted(fault):
    guidance = sinking()
    job, sound = trained(PROJECT, 3, guidance, preset="paper"), guidance.judge
    before = job.trainer.offsets()
    guidance.judge = lambda frames, noise: fault * frames[1, 0, 0, 0]
    job.trainer.step(0.5)
    np.testing.assert_array_equal(job.trainer.offsets(), before)
    guidance.judge = sound
    job.trainer.step(0.5)
    assert 0 < np.abs(job.trainer.offsets() - before).max() < 32
    assert job.result().refinement.settings["skipped"] == 1


def test_each_evaluation_steps_its_own_path_with_its_own_fresh_gradient():
    class OnlyOnce(PictureGuidance):
        calls = 0

        def loss(self, frames, paths):
            self.calls += 1
            return (self.calls == 2) * sinking().judge(frames, None)

    trainer = trained(PROJECT, 1, OnlyOnce(None), preset="paper").trainer
    network, moments = trainer.network, trainer.optimisers["global"].state
    assert network.global_path.last.any()
    assert not network.local_path.last.any()
    assert all(network.extract.weight in each.state for each in trainer.optimisers.values())
    first = moments[network.global_path.last]["exp_avg"].norm()
    trainer.step(0.5)
    assert moments[network.global_path.last]["exp_avg"].norm() / first == pytest.approx(0.9, 0.02)


@pytest.mark.parametrize("without", ["trajectory", "grouping"])
def test_ablations_of_the_first_stage(without):
    job = trained(PROJECT, 0, NOISE, without=("context", without))
    kite = points_of(bake(job.result()), "kite")
    assert len(job.trainer.network()) == (1 if without == "grouping" else 2)
    assert (np.abs(kite - kite[0]).max() < 0.5) == (without == "trajectory")


def test_nothing_in_a_step_reads_a_value_back_or_uploads_one(tmp_path_factory, monkeypatch):
    """On a GPU each of these would wait for the device, or break a graph's capture."""
    monkeypatch.setattr("groupsketch.raster.blend.SPARSE_ON", None)  # as on a GPU
    forbidden = ("local_scalar", "nonzero", "lift_fresh", "masked_select", "unique", "aten.equal")
    seen = set()

    class Watch(TorchDispatchMode):
        def __torch_dispatch__(self, function, types, arguments=(), keywords=None):
            seen.add(str(function))
            return function(*arguments, **(keywords or {}))

    video = load_modelscope(str(tiny_video_model(tmp_path_factory)), "cpu")
    trainer = trained(PROJECT, 1, models=Models(video, tiny_dinov2()), preset="paper").trainer
    # The CPU's rasterizer works on NumPy arrays.
    trainer.rasterizer = lambda points: points.mean().sigmoid().expand(4, 3, 32, 32)
    with Watch():
        trainer.step(0.5)
    assert any("fused_adam" in name for name in seen)
    assert not [name for name in seen if any(word in name for word in forbidden)]
