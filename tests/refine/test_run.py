import itertools
import pickle
import subprocess
import sys

import numpy as np
import pytest
import torch
from safetensors.torch import load, save

from benchmarks.known_motion import Filming, bent, film, point_error
from groupsketch.core.errors import InputError, UnavailableError
from groupsketch.core.project_file import project_from_json, project_to_json
from groupsketch.refine.trainer import Trainer
from groupsketch.workflow.refining import RefineOptions, check, preload, refine
from tests.refine.teachers import figure_and_kite, offsets_of, tiny_video_model

PROJECT = figure_and_kite()
TRUTH = bent(PROJECT, seed=1)


@pytest.fixture(scope="module")
def clip(tmp_path_factory):
    path = film(TRUTH, tmp_path_factory.mktemp("clip"), Filming(frames=12))
    return RefineOptions(clip=path, steps=6, frames=4, without=("context",))


@pytest.fixture(scope="module")
def text(tmp_path_factory):
    folder = str(tiny_video_model(tmp_path_factory))
    return RefineOptions(model=folder, steps=4, frames=2, device="cpu", without=("context",))


@pytest.fixture
def clock(monkeypatch):
    """Time passes only in steps, 0.4 s in each."""
    now, step = [0.0], Trainer.step

    def timed(self, position):
        now[0] += 0.4
        step(self, position)

    monkeypatch.setattr(Trainer, "step", timed)
    for module in ("refine.run", "workflow.refining"):
        monkeypatch.setattr(f"groupsketch.{module}.monotonic", lambda: now[0])


def last(project, options, stop_after=None):
    calls = itertools.count()
    *_, report = refine(project, options, lambda: next(calls) == stop_after)
    return report


def test_a_clip_with_the_defaults_and_real_dinov2(tmp_path):
    report = last(PROJECT, RefineOptions(clip=film(TRUTH, tmp_path, Filming(frames=8))))
    saved = project_from_json(project_to_json(report.project))
    assert point_error(saved, TRUTH) < 0.25 * point_error(PROJECT, TRUTH)
    assert saved.changed(refinement=None) == PROJECT
    settings = saved.refinement.settings
    assert (settings["clip"], settings["rasterizer"], settings["without"]) == (
        "clip.gif",
        "numba",
        [],
    )


@pytest.mark.parametrize("preset", ["paper", "quick"])
def test_text_guidance_from_a_diffusers_folder(text, preset):
    report = last(PROJECT, text.changed(preset=preset, tiny_encoder=f"{text.model}/tiny"))
    assert (report.done, report.step, report.skipped, report.notes) == (True, 4, 0, ())
    assert offsets_of(report.project).any()
    assert report.project.refinement.settings["preset"] == preset
    assert "/" not in report.project.refinement.settings["model"]


def test_quick_says_when_taesd_does_not_fit_the_model(text):
    [note] = last(PROJECT, text.changed(preset="quick", steps=1)).notes
    assert "its own encoder" in note


def test_the_seed_decides_the_result_whatever_else_draws_numbers(text):
    first = last(PROJECT, text).project
    torch.rand(3)
    assert last(PROJECT, text).project == first
    assert (offsets_of(last(PROJECT, text.changed(seed=1)).project) != offsets_of(first)).any()


def test_reports_come_about_once_a_second_and_each_holds_a_result(clip, clock):
    reports = [pickle.loads(pickle.dumps(each)) for each in refine(PROJECT, clip.changed(steps=9))]
    assert reports[0].project == PROJECT
    running = [report for report in reports if report.step]
    assert [report.step for report in running] == [1, 4, 7, 9]
    assert [report.seconds_left for report in running] == pytest.approx([3.2, 2, 0.8, 0])
    assert [report.project.refinement.settings["steps"] for report in running] == [1, 4, 7, 9]
    assert [report.done for report in running] == [False, False, False, True]


def test_it_finishes_inside_its_time_budget(clip, clock):
    report = last(PROJECT, clip.changed(steps=500, seconds=4))
    assert 3 < report.seconds <= 4
    assert report.fraction == 1


def test_a_budget_that_set_up_uses_up_is_an_error(clip):
    with pytest.raises(UnavailableError, match="--seconds"):
        last(PROJECT, clip.changed(seconds=1e-3))


@pytest.mark.parametrize("guidance", ["clip", "text"])
def test_stopping_and_continuing_from_the_state_changes_nothing(request, guidance):
    options = request.getfixturevalue(guidance)
    stopped = last(PROJECT, options, stop_after=2)
    assert (stopped.step, stopped.activity, stopped.done) == (2, "Stopped", True)
    assert offsets_of(stopped.project).any()
    continued = last(stopped.project, options.changed(resume=True, state=stopped.state))
    assert continued.project == last(PROJECT, options).project


def test_continuing_needs_only_the_project(clip):
    clip = clip.changed(frames=12)
    first = last(PROJECT, clip).project
    unmoved = last(first, clip.changed(resume=True, steps=0)).project
    np.testing.assert_allclose(offsets_of(unmoved), offsets_of(first), atol=0.2)
    more = last(first, clip.changed(resume=True, steps=20)).project
    assert point_error(more, TRUTH) < point_error(first, TRUTH)
    assert more.refinement.settings["steps"] == 26


def test_continuing_again_and_again_keeps_the_bound(clip):
    project = last(PROJECT, clip.changed(strength=0.1)).project
    for _ in range(2):
        project = last(project, clip.changed(strength=0.1, resume=True)).project
    assert 1.5 < np.linalg.norm(offsets_of(project), axis=-1).max() < 1.7


def test_stopping_before_a_step_keeps_the_earlier_refinement(clip):
    first = last(PROJECT, clip).project
    assert last(first, clip, stop_after=0).project == first


def test_a_wrong_or_damaged_state_is_refused(clip):
    state = last(PROJECT, clip.changed(steps=1)).state
    poisoned = load(state)
    poisoned["start"] = poisoned["start"] / 0
    for project, given, cause in [
        (PROJECT.changed(fps=12), state, "another project"),
        (PROJECT, state[:-9], "damaged"),
        (PROJECT, pickle.dumps({}), "damaged"),
        (PROJECT, save(poisoned), "damaged"),
    ]:
        with pytest.raises(InputError, match=cause):
            last(project, clip.changed(state=given))


def test_running_out_of_memory_keeps_the_steps_taken(text, monkeypatch):
    step, reports = Trainer.step, []

    def failing(self, position):
        if self.steps_taken == 3:
            raise torch.OutOfMemoryError("CUDA out of memory. Tried to allocate 2 GiB")
        step(self, position)

    monkeypatch.setattr(Trainer, "step", failing)
    with pytest.raises(UnavailableError, match=r"ran out of memory.*--low-memory"):
        reports.extend(refine(PROJECT, text))
    assert reports[-1].project.refinement.settings["steps"] == 3


def test_preloaded_models_are_reused(text, monkeypatch):
    preload(text)
    monkeypatch.setattr("groupsketch.guidance.text.modelscope.model_folder", None)
    assert last(PROJECT, text.changed(steps=1)).done


def test_missing_dinov2_names_the_option_that_does_without(clip, tmp_path):
    with pytest.raises(UnavailableError, match=r"Cannot load DINOv2.*--without context"):
        last(PROJECT, clip.changed(without=(), context_model=str(tmp_path / "none")))


def test_with_no_gpu_and_no_clip_it_refuses_before_any_download(monkeypatch):
    monkeypatch.setattr("groupsketch.refine.devices.best_device", lambda: "cpu")
    monkeypatch.setattr("groupsketch.refine.run.load_models", None)
    with pytest.raises(UnavailableError, match=r"needs a GPU.*--clip"):
        next(refine(PROJECT, RefineOptions()))


def test_other_refusals(clip, text, tmp_path):
    locked = PROJECT.changed(groups=[group.changed(locked=True) for group in PROJECT.groups])
    stale = last(PROJECT, clip.changed(steps=0)).project.changed(fps=12)
    for project, options, cause in [
        (PROJECT.changed(prompt=" "), text, "needs a prompt"),
        (PROJECT.changed(shapes=(), groups=()), clip, "no shapes"),
        (locked, clip, "locked"),
        (PROJECT, clip.changed(clip=tmp_path / "gone.mp4"), "gone.mp4"),
        (PROJECT, clip.changed(resume=True), "no refinement"),
        (stale, clip.changed(resume=True), "has changed"),
    ]:
        with pytest.raises(InputError, match=cause):
            check(project, options)
    with pytest.raises(InputError, match="not both"):
        clip.changed(model="any")


def test_the_options_and_reports_need_no_torch():
    script = "import sys, groupsketch.workflow.refining; sys.exit('torch' in sys.modules)"
    assert subprocess.run([sys.executable, "-c", script], check=False).returncode == 0
