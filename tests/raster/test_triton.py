"""The Triton kernels: without a GPU in the interpreter and the compiler, and on a GPU if any."""

import os
import subprocess
import sys
from importlib.util import find_spec
from pathlib import Path

import pytest
import torch

from groupsketch.core.errors import UnavailableError
from groupsketch.raster import make_rasterizer, rasterizer
from tests.raster.scenes import (
    CASES,
    SIZE,
    assert_agree,
    assert_matches_reference,
    render,
    scribbles,
)

CHECKS = "tests.raster.triton_checks"
pytestmark = pytest.mark.skipif(not find_spec("triton"), reason="Triton is not installed")
needs_cuda = pytest.mark.skipif(not torch.cuda.is_available(), reason="needs a CUDA device")


def run_check(module, name, interpret):
    result = subprocess.run(
        [sys.executable, "-m", module, name],
        cwd=Path(__file__).parents[2],
        env=os.environ | {"TRITON_INTERPRET": interpret},
        capture_output=True,
        text=True,
    )
    assert result.returncode == 0, result.stdout + result.stderr


def test_the_interpreted_kernels_agree_with_the_reference_and_nothing_is_read_back():
    run_check(CHECKS, "interpret", interpret="1")


def test_the_kernels_compile_for_hopper_and_blackwell():
    run_check(CHECKS, "compile_for_gpus", interpret="0")


def test_where_triton_cannot_run_only_the_default_changes_to_torch_and_says_so(monkeypatch):
    with pytest.raises(UnavailableError, match="Triton cannot run on cpu"):
        make_rasterizer(scribbles(0), SIZE, backend="triton")
    monkeypatch.setattr(rasterizer, "choose_backend", lambda *_: "triton")
    with pytest.warns(UserWarning, match="Triton cannot run"):
        chosen = make_rasterizer(scribbles(0), SIZE)
    assert (chosen.backend, chosen.capturable) == ("torch", False)


@needs_cuda
@pytest.mark.parametrize("backend", ["triton", "torch"])
@pytest.mark.parametrize("case", CASES)
def test_on_a_gpu_it_agrees_with_the_reference(backend, case):
    assert_matches_reference(CASES[case], backend, "cuda")


@needs_cuda
@pytest.mark.parametrize("backend", ["triton", "torch"])
def test_on_a_gpu_it_agrees_with_the_cpu_at_full_size(backend):
    animation = scribbles(1, shapes=100, frames=24)
    frames, gradient = render(animation, 256, "cuda", backend=backend)
    expected_frames, expected_gradient = render(animation, 256)
    assert (frames - expected_frames).abs().max() < 2e-3
    assert torch.cosine_similarity(gradient.flatten(), expected_gradient.flatten(), dim=0) > 0.999


@needs_cuda
def test_a_cuda_graph_replays_it_on_new_points():
    animation = scribbles(2)
    paint = make_rasterizer(animation, SIZE, device="cuda")
    assert paint.backend == "triton"
    points = torch.tensor(animation.points, device="cuda")

    def step():
        leaf = points.detach().requires_grad_()
        frames = paint(leaf)
        return frames.detach(), torch.autograd.grad(frames.square().sum(), leaf)[0]

    step()
    graph = torch.cuda.CUDAGraph()
    with torch.cuda.graph(graph):
        captured = step()
    points += 1.3
    graph.replay()
    assert_agree(captured, step())
