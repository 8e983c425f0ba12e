"""Checks of the kernel itself. Without a GPU each needs its own process, as Triton's modes do."""

import itertools
import sys

import torch
import triton
from triton.backends.compiler import GPUTarget
from triton.compiler import ASTSource

from groupsketch.guidance.text.fused_norm_kernels import WARPS, group_norm, norm_pass
from groupsketch.guidance.text.fused_norms import can_fuse

# Shapes that do and do not fill the kernel's blocks, as attention, images and videos have them.
CASES = [((2, 80, 131), 8, False), ((2, 64, 16, 16), 16, True), ((1, 24, 3, 5, 4), 4, True)]


def compare(device="cpu"):
    torch.manual_seed(0)
    for (shape, groups, silu), dtype in itertools.product(CASES, (torch.float32, torch.float16)):
        norm = torch.nn.GroupNorm(groups, shape[1], device=device).requires_grad_(False)
        norm.weight.normal_(), norm.bias.normal_()
        values, pull = (torch.randn(2, *shape, device=device) * 3 + 5).to(dtype)
        results = []
        for fused, precision in ((True, dtype), (False, torch.float32)):
            leaf, norm = values.to(precision).requires_grad_(), norm.to(precision)
            output = group_norm(leaf, norm, silu) if fused else norm(leaf)
            output = torch.nn.functional.silu(output) if silu and not fused else output
            results.append((output, *torch.autograd.grad(output, leaf, pull.to(precision))))
        tolerance = 1e-4 if dtype == torch.float32 else 2e-3
        torch.testing.assert_close(*results, atol=tolerance, rtol=tolerance, check_dtype=False)
    assert can_fuse(torch.device(device), torch.float16)


def compile_for_gpus():
    types = dict.fromkeys(["values", "by_output", "weight", "bias"], "*fp16")
    types |= {"moments": "*fp32", "pulls": "*fp32", "epsilon": "fp32"}
    types |= dict.fromkeys(["places", "channels", "groups"], "i32")
    targets = (90, False), (120, True)
    for (capability, silu), gradient, sums in itertools.product(targets, *[(False, True)] * 2):
        flags = {"SILU": silu, "GRADIENT": gradient, "SUMS": sums}
        types["result"] = "*fp32" if sums else "*fp16"
        signature = {name: types.get(name, "constexpr") for name in norm_pass.arg_names}
        aligned = {(index,): [["tt.divisibility", 16]] for index in (*range(7), 8)}
        compiled = triton.compile(
            ASTSource(norm_pass, signature, flags, aligned),
            target=GPUTarget("cuda", capability, 32),
            options={"num_warps": WARPS},
        )
        assert compiled.asm["cubin"] and "ld.global.v4" in compiled.asm["ptx"]


if __name__ == "__main__":
    globals()[sys.argv[1]]()
