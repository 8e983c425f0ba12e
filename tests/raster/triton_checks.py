"""Checks that each need their own process, since Triton picks its interpreter at import."""

import sys

import torch
import triton
from torch._subclasses.fake_tensor import FakeTensorMode
from triton.backends.compiler import GPUTarget
from triton.compiler import ASTSource

from groupsketch.raster import blend, make_rasterizer, scene, triton_backend
from groupsketch.raster.triton_kernels import frames_gradient, paint_frames
from tests.raster.scenes import CASES, SIZE, assert_matches_reference, assert_passes_on_nan


def interpret():
    blend.SPARSE_ON = None  # as on a GPU
    scene.MOST_SEGMENTS = 2  # the interpreter takes milliseconds for each segment in each tile
    for name, animation in CASES.items():
        print(name, flush=True)
        assert_matches_reference(animation, "triton", size=(30, 18))
    assert_passes_on_nan("triton")
    _check_nothing_is_read_back()


def _check_nothing_is_read_back():
    """A fake tensor has no values, so reading one, or sizing a result by one, raises."""
    animation = CASES["scribbles"]
    rasterizer = make_rasterizer(animation, SIZE, backend="triton")
    assert rasterizer.capturable
    triton_backend._launch = lambda *_: None
    with FakeTensorMode(allow_non_fake_inputs=True):
        points = torch.empty(animation.points.shape, requires_grad=True)
        rasterizer(points).sum().backward()
    assert points.grad.shape == points.shape


def compile_for_gpus():
    types = dict.fromkeys(["paints", "segments", "width", "height"], "i32")
    types |= dict.fromkeys(["segment_start", "kind"], "*i32")
    for capability in (90, 120):
        for kernel in (paint_frames, frames_gradient):
            compiled = triton.compile(
                ASTSource(kernel, {name: types.get(name, "*fp32") for name in kernel.arg_names}),
                target=GPUTarget("cuda", capability, 32),
                options={"num_warps": triton_backend.WARPS},
            )
            assert compiled.asm["cubin"] and f"sm_{capability}" in compiled.asm["ptx"]
            assert ".f64" not in compiled.asm["ptx"]


if __name__ == "__main__":
    globals()[sys.argv[1]]()
