import numpy as np
import pytest
import torch

from groupsketch.guidance.text.models.modelscope import load_modelscope
from groupsketch.motion.bake import bake
from groupsketch.refine.models import Models
from groupsketch.workflow.refining import RefineOptions, refine
from tests.refine.teachers import (
    animal,
    does_the_same,
    figure_and_kite,
    mixture,
    offsets_of,
    tiny_video_model,
    trained,
)

pytestmark = pytest.mark.skipif(not torch.cuda.is_available(), reason="needs a CUDA device")
PROJECT = figure_and_kite()


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    return str(tiny_video_model(tmp_path_factory))


def known_answer(steps, rasterizer, graphs=True):
    guidance = mixture("strides", device="cuda")[0]
    guidance.capturable = graphs
    return trained(animal(), steps, guidance, device="cuda", preset="paper", rasterizer=rasterizer)


@pytest.mark.parametrize("rasterizer", ["triton", "torch"])
def test_graphs_follow_the_eager_steps_and_recover_a_known_motion(rasterizer):
    eager, replayed = (known_answer(6, rasterizer, graphs) for graphs in (False, True))
    np.testing.assert_allclose(replayed.trainer.offsets(), eager.trainer.offsets(), atol=0.05)
    result = bake(known_answer(60, rasterizer).result())
    assert does_the_same(result, mixture("strides")[1])


@pytest.mark.parametrize("low_memory", [False, True], ids=["graphs", "eager"])
def test_a_step_never_waits_for_the_device(folder, low_memory):
    models = Models(load_modelscope(folder, "cuda"))
    job = trained(PROJECT, 4, models=models, device="cuda", preset="paper", low_memory=low_memory)
    torch.cuda.set_sync_debug_mode("error")
    try:
        job.trainer.step(0.5)
    finally:
        torch.cuda.set_sync_debug_mode("default")
    assert job.trainer.skipped == 0


@pytest.mark.parametrize("preset", ["paper", "quick"])
def test_a_whole_run_in_half_precision_and_its_continuation(folder, preset):
    options = RefineOptions(model=folder, preset=preset, steps=8, tiny_encoder=f"{folder}/tiny")
    *_, first = refine(PROJECT, options.changed(keep_state=True))
    *_, more = refine(first.project, options.changed(resume=True, state=first.state))
    settings = more.project.refinement.settings
    assert (settings["device"], settings["steps"], settings["skipped"]) == ("cuda", 16, 0)
    assert offsets_of(more.project).any()
