import itertools
import pickle
import subprocess
import sys
from unittest.mock import Mock

import numpy as np
import pytest
import torch
from safetensors.torch import load, save

from benchmarks.known_motion import Filming, bent, film, point_error
from groupsketch.core.errors import InputError, UnavailableError
from groupsketch.core.saving.project_file import project_from_json, project_to_json
from groupsketch.guidance.text import models
from groupsketch.refine.trainer import Trainer
from groupsketch.workflow.refining import RefineOptions, check, preload, refine
from tests.refine.teachers import farthest_offset, figure_and_kite, offsets_of, tiny_video_model

PROJECT = figure_and_kite()
TRUTH = bent(PROJECT, seed=1)


@pytest.fixture(scope="module")
def clip(tmp_path_factory):
    path = film(TRUTH, tmp_path_factory.mktemp("clip"), Filming(frames=4))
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
    """`stop_after` counts the network's steps."""
    calls, report = itertools.count(), None

    def should_stop():
        return (
            report.activity in ("Preparing the network", "Refining") and next(calls) == stop_after
        )

    for report in refine(project, options, should_stop):  # noqa: B007
        pass
    return report


def test_a_clip_with_the_defaults_and_real_dinov2(tmp_path):
    report = last(PROJECT, RefineOptions(clip=film(TRUTH, tmp_path, Filming(frames=12))))
    saved = project_from_json(project_to_json(report.project))
    assert point_error(saved, TRUTH) < 0.4 * point_error(PROJECT, TRUTH)
    assert (saved.shapes, saved.group("post")) == (PROJECT.shapes, PROJECT.group("post"))
    assert (report.notes, report.state, saved.refinement_is_stale) == ((), None, False)
    settings = saved.refinement.settings
    assert [settings[n] for n in ("clip", "rasterizer", "without")] == ["clip.gif", "numba", []]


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


def test_reports_come_about_once_a_second_and_each_holds_a_result(text, clock):
    reports = [pickle.loads(pickle.dumps(each)) for each in refine(PROJECT, text.changed(steps=9))]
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
    with pytest.raises(UnavailableError, match="Allow more time"):
        last(PROJECT, clip.changed(seconds=1e-3))


@pytest.mark.parametrize("guidance", ["clip", "text"])
def test_stopping_and_continuing_from_the_state_changes_nothing(request, guidance):
    options = request.getfixturevalue(guidance)
    stopped = last(PROJECT, options.changed(keep_state=True), stop_after=2)
    assert (stopped.project.refinement.settings["steps"], stopped.activity, stopped.done) == (
        2,
        "Stopped",
        True,
    )
    assert offsets_of(stopped.project).any()
    continued = last(stopped.project, options.changed(resume=True, state=stopped.state))
    whole = last(PROJECT, options).project
    assert continued.project.refinement.settings == whole.refinement.settings
    # A clip's colours are matched anew, to the result so far.
    atol = {"clip": 0.1, "text": 0}[guidance]
    np.testing.assert_allclose(offsets_of(continued.project), offsets_of(whole), atol=atol)


def test_continuing_needs_only_the_project(clip):
    first = last(PROJECT, clip).project
    unmoved = last(first, clip.changed(resume=True, steps=0)).project
    np.testing.assert_allclose(offsets_of(unmoved), offsets_of(first), atol=0.2)
    more = last(first, clip.changed(resume=True, steps=20)).project
    assert more.groups == first.groups
    assert np.abs(offsets_of(more) - offsets_of(first)).max() > 0.1
    assert more.refinement.settings["steps"] == 26


def test_continuing_again_and_again_keeps_the_bound(clip):
    project = last(PROJECT, clip.changed(strength=0.1)).project
    for _ in range(2):
        project = last(project, clip.changed(strength=0.1, resume=True)).project
    assert 1.5 < farthest_offset(project) < 1.7


def test_stopping_before_a_step_keeps_the_earlier_refinement(text):
    first = last(PROJECT, text).project
    assert last(first, text, stop_after=0).project == first


def test_stopping_while_a_clip_is_followed_keeps_what_was_followed(clip, monkeypatch):
    monkeypatch.setattr("groupsketch.refine.run._REPORT_SECONDS", 0)
    monkeypatch.setattr("groupsketch.refine.run._WORK_PER_REPORT", 0)
    reports = []
    reports.extend(refine(PROJECT, clip, lambda: reports[-1].step == 1))
    stopped = reports[-1]
    assert (stopped.activity, stopped.step, stopped.steps, stopped.done) == ("Stopped", 2, 9, True)
    assert "followed only as far as 0.3 s" in stopped.notes[-1]
    offsets = np.abs(offsets_of(stopped.project))
    assert offsets[4].max() > 3
    assert np.abs(offsets[11] - offsets[8]).max() < 1


def test_a_state_that_cannot_be_built_does_not_lose_the_result(text, monkeypatch):
    monkeypatch.setattr("groupsketch.refine.run.save_state", Mock(side_effect=MemoryError))
    assert last(PROJECT, text).notes == ()
    report = last(PROJECT, text.changed(keep_state=True))
    assert report.done and offsets_of(report.project).any()
    assert "could not be kept: there is not enough memory" in report.notes[0]


def test_a_new_video_model_is_one_new_file(tmp_path, monkeypatch):
    (tmp_path / "newer.py").write_text(
        "claims = 'lab/newer'.__eq__\n"
        "def load(name, device, tiny_encoder): raise LookupError(name)\n"
    )
    monkeypatch.setattr(models, "__path__", [*models.__path__, str(tmp_path)])
    with pytest.raises(LookupError, match="lab/newer"):
        preload(RefineOptions(model="lab/newer", device="cpu"))


def test_a_wrong_or_damaged_state_is_refused(text):
    state = last(PROJECT, text.changed(steps=1, keep_state=True)).state
    poisoned = load(state)
    poisoned["start"] = poisoned["start"] / 0
    for project, given, cause in [
        (PROJECT.changed(fps=12), state, "another project"),
        (PROJECT, state[:-9], "damaged"),
        (PROJECT, pickle.dumps({}), "damaged"),
        (PROJECT, save(poisoned), "damaged"),
    ]:
        with pytest.raises(InputError, match=cause):
            last(project, text.changed(state=given))


def test_running_out_of_memory_keeps_the_steps_taken(text, monkeypatch):
    step, reports = Trainer.step, []

    def failing(self, position):
        if self.steps_taken == 3:
            raise torch.OutOfMemoryError("CUDA out of memory. Tried to allocate 2 GiB")
        step(self, position)

    monkeypatch.setattr(Trainer, "step", failing)
    with pytest.raises(UnavailableError, match=r"ran out of memory.*quick preset"):
        reports.extend(refine(PROJECT, text))
    assert reports[-1].project.refinement.settings["steps"] == 3


def test_preloaded_models_are_reused(text, monkeypatch):
    preload(text)
    monkeypatch.setattr("groupsketch.guidance.text.models.modelscope.model_folder", None)
    assert last(PROJECT, text.changed(steps=1)).done


def test_missing_dinov2_names_the_option_that_does_without(clip, tmp_path):
    with pytest.raises(UnavailableError, match=r"Cannot load DINOv2.*without the context"):
        last(PROJECT, clip.changed(without=(), context_model=str(tmp_path / "none")))


def test_with_no_gpu_and_no_clip_it_refuses_before_any_download(monkeypatch):
    monkeypatch.setattr("groupsketch.guidance.devices.best_device", lambda: "cpu")
    monkeypatch.setattr("groupsketch.refine.run.load_models", None)
    with pytest.raises(UnavailableError, match=r"needs a GPU.*Give a clip"):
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
