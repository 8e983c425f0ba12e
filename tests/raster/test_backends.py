"""The CPU back ends against the reference, and what each promises beyond that."""

import multiprocessing
import sys
from concurrent.futures import ThreadPoolExecutor
from importlib.util import find_spec

import numpy as np
import pytest
import torch
from hypothesis import given, settings
from hypothesis import strategies as st
from torch.utils._python_dispatch import TorchDispatchMode

from groupsketch.core.errors import InputError, UnavailableError
from groupsketch.raster import backends, make_rasterizer, torch_backend
from tests.raster.scenes import (
    CASES,
    SIZE,
    assert_agree,
    assert_matches_reference,
    assert_passes_on_nan,
    outline,
    render,
    scribbles,
    still,
    stroked,
)

cpu_backends = pytest.mark.parametrize("backend", ["numba", "torch"])


@cpu_backends
@pytest.mark.parametrize("case", CASES)
def test_agrees_with_the_reference(backend, case):
    assert_matches_reference(CASES[case], backend)


@cpu_backends
@pytest.mark.parametrize("seed", range(1, 6))
def test_agrees_with_the_reference_on_scribbles(backend, seed):
    assert_matches_reference(scribbles(seed), backend)


@cpu_backends
@settings(max_examples=30)
@given(values=st.lists(st.floats(width=32), min_size=1, max_size=30))
def test_any_floats_give_a_picture_and_a_finite_gradient(backend, values):
    animation = scribbles(1, frames=1)
    places = np.random.default_rng(len(values)).permutation(animation.points.size)
    animation.points.flat[places[: len(values)]] = values
    frames, gradient = render(animation, backend=backend)
    assert frames.min() >= -1e-6 and frames.max() <= 1 + 1e-6
    assert gradient.isfinite().all()


@cpu_backends
def test_a_non_finite_loss_is_not_hidden(backend):
    assert_passes_on_nan(backend)


@cpu_backends
def test_the_thread_count_changes_no_bit(backend):
    animation, before = scribbles(2, shapes=12, frames=5), torch.get_num_threads()
    results = []
    try:
        for threads in (1, 3):
            torch.set_num_threads(threads)
            results.append(render(animation, 96, backend=backend))
    finally:
        torch.set_num_threads(before)
    torch.testing.assert_close(*results, atol=0, rtol=0)


def test_one_rasterizer_serves_several_threads_at_once():
    animation = scribbles(3, shapes=20, frames=4)
    rasterizer = make_rasterizer(animation, 128)

    def gradient(shift):
        points = torch.tensor(animation.points + shift, requires_grad=True)
        return torch.autograd.grad(rasterizer(points).square().sum(), points)[0]

    with ThreadPoolExecutor(4) as pool:
        together = list(pool.map(gradient, range(8)))
    torch.testing.assert_close(together, list(map(gradient, range(8))))


@pytest.mark.skipif("fork" not in multiprocessing.get_all_start_methods(), reason="needs fork")
@pytest.mark.filterwarnings("ignore:.*fork.*:DeprecationWarning")
def test_a_forked_worker_can_paint_after_its_parent_has():
    animation = scribbles(3)
    rasterizer, points = make_rasterizer(animation, SIZE), torch.tensor(animation.points)
    expected = rasterizer(points).numpy()

    def paint_again():
        torch.set_num_threads(1)  # torch's own pool does not survive a fork
        np.testing.assert_array_equal(rasterizer(points).numpy(), expected)

    worker = multiprocessing.get_context("fork").Process(target=paint_again, daemon=True)
    worker.start()
    worker.join(120)
    assert worker.exitcode == 0


def test_the_gradient_can_be_taken_twice_and_from_any_strides():
    animation = scribbles(4)
    points = torch.tensor(animation.points, requires_grad=True)
    frames = make_rasterizer(animation, SIZE)(points)
    broadcast = torch.autograd.grad(frames.sum(), points, retain_graph=True)
    torch.testing.assert_close(broadcast, torch.autograd.grad(frames, points, frames * 0 + 1))


def test_tapes_are_reused_but_never_while_their_graph_lives():
    animation = scribbles(4)
    rasterizer = make_rasterizer(animation, SIZE)
    points = torch.tensor(animation.points, requires_grad=True)
    loss = rasterizer(points).square().sum()
    expected = torch.autograd.grad(loss, points, retain_graph=True)
    for shift in range(5):
        rasterizer(points + shift)
    assert len(rasterizer._paint.spare_tapes) == animation.frames
    torch.testing.assert_close(torch.autograd.grad(loss, points), expected, atol=0, rtol=0)


class Tensors(TorchDispatchMode):
    """Notes the type and size of every tensor that is made."""

    def __init__(self):
        super().__init__()
        self.made = []

    def __torch_dispatch__(self, function, types, args=(), kwargs=None):
        result = function(*args, **(kwargs or {}))
        if isinstance(result, torch.Tensor):
            self.made.append((result.dtype, result.numel()))
        return result


def test_torch_batches_are_small_and_change_nothing(monkeypatch):
    animation = scribbles(5, shapes=15, frames=3)
    with Tensors() as whole:
        expected = render(animation, backend="torch")
    monkeypatch.setattr(torch_backend, "BATCH_CELLS", 2500)
    with Tensors() as batched:
        assert_agree(render(animation, backend="torch"), expected)
    assert max(size for _, size in batched.made) < max(size for _, size in whole.made) / 2


def test_torch_works_only_near_the_ink_and_in_types_that_mps_has():
    diagonal = still(stroked(outline((0, 0), (40, 24)), width=0.1), frames=1)
    rasterizer = make_rasterizer(diagonal, (1000, 600), backend="torch")
    with Tensors() as tensors:
        rasterizer(torch.tensor(diagonal.points))
    working = [size for _, size in tensors.made if size != 3 * 1000 * 600]
    assert max(working) < 1000 * 600 / 10
    assert all(dtype != torch.float64 for dtype, _ in tensors.made)


@pytest.mark.parametrize(
    ("device", "has_triton", "expected"),
    [
        ("cpu", True, "numba"),
        ("cuda", True, "triton"),
        ("cuda", False, "torch"),
        ("mps", True, "torch"),
    ],
)
def test_the_default_suits_the_device(monkeypatch, device, has_triton, expected):
    monkeypatch.setattr(backends, "find_spec", lambda _: has_triton)
    assert backends.choose_backend("auto", device) == expected


def test_a_back_end_that_cannot_run_is_refused(monkeypatch):
    monkeypatch.setattr(backends, "find_spec", lambda _: None)
    with pytest.raises(UnavailableError, match="pydiffvg"):
        make_rasterizer(scribbles(0), SIZE, backend="diffvg")
    with pytest.raises(UnavailableError, match="CPU"):
        backends.choose_backend("numba", "cuda")
    with pytest.raises(InputError, match="skia"):
        make_rasterizer(scribbles(0), SIZE, backend="skia")


def test_a_half_built_diffvg_is_refused(monkeypatch, tmp_path):
    (tmp_path / "pydiffvg.py").write_text("import its_missing_extension")
    monkeypatch.syspath_prepend(tmp_path)
    for module in ("pydiffvg", "groupsketch.raster.diffvg_backend"):
        monkeypatch.delitem(sys.modules, module, raising=False)
    with pytest.raises(UnavailableError, match="its_missing_extension"):
        make_rasterizer(scribbles(0), SIZE, backend="diffvg")


needs_diffvg = pytest.mark.skipif(not find_spec("pydiffvg"), reason="DiffVG is not installed")


@needs_diffvg
@pytest.mark.parametrize("case", CASES)
def test_diffvg_paints_the_same_picture(case):
    theirs, gradient = render(CASES[case], backend="diffvg")
    assert (theirs - render(CASES[case])[0]).abs().mean() < 0.02
    assert gradient.isfinite().all()


@needs_diffvg
def test_diffvg_pulls_the_same_way():
    animation = still(*scribbles(0, shapes=10).shapes[::2])
    gradients = []
    for backend in ("diffvg", "numba"):
        # DiffVG itself takes only contiguous points, and a bake's need not be.
        points = torch.tensor(np.asfortranarray(animation.points), requires_grad=True)
        frames = make_rasterizer(animation, (120, 72), backend=backend)(points)
        (frames * torch.sin(torch.arange(120) / 9)).sum().backward()
        gradients.append(points.grad.flatten())
    assert torch.cosine_similarity(*gradients, dim=0) > 0.9
