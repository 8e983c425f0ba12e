"""The order of eager calls, capture and replays, with CUDA mocked. test_on_cuda.py has the rest."""

import gc
import weakref
from unittest.mock import MagicMock

import pytest
import torch

from groupsketch.refine.devices import Graphs
from tests.refine.teachers import PictureGuidance, figure_and_kite, trained


@pytest.fixture
def cuda(monkeypatch):
    mock = MagicMock()
    for name in ("graph_pool_handle", "Stream", "CUDAGraph", "graph", "stream", "current_stream"):
        monkeypatch.setattr(torch.cuda, name, getattr(mock, name))
    return mock


def test_work_runs_twice_and_is_then_captured_and_replayed(cuda):
    graphs, work = Graphs(), iter(range(9)).__next__
    assert [graphs.run("local", work) for _ in range(5)] == [0, 1, 2, 2, 2]
    assert (cuda.graph.call_count, cuda.CUDAGraph().replay.call_count) == (1, 3)
    assert graphs.run("global", work) == 3


def test_a_failed_capture_warns_and_goes_on_eagerly(cuda):
    cuda.graph.side_effect = RuntimeError("operation not permitted when stream is capturing")
    graphs, work = Graphs(), iter(range(9)).__next__
    with pytest.warns(UserWarning, match="without CUDA graphs"):
        assert [graphs.run("local", work) for _ in range(5)] == [0, 1, 2, 3, 4]


def test_a_finished_run_frees_its_memory_without_the_collector():
    guidance = PictureGuidance(lambda frames, noise: frames.sum())
    trained(figure_and_kite(), 1, guidance)  # first imports keep their callers' frames
    gc.disable()
    try:
        trainer = weakref.ref(trained(figure_and_kite(), 1, guidance).trainer)
        assert trainer() is None
    finally:
        gc.enable()
