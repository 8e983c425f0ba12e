"""Group normalisation and SiLU in two passes over channels-last memory, for frozen weights.

The first pass sums each block of places by channel, torch adds those sums by group, and the second
pass writes the result. The gradient is the same two passes with other terms.
"""

from typing import Any, TypeAlias

import torch
import triton
import triton.language as tl
from torch import Tensor
from torch.autograd.function import once_differentiable

Block: TypeAlias = tl.tensor

PLACES, CHANNELS = tl.constexpr(128), tl.constexpr(64)  # of one program
WARPS = 8


# `channels` is left to be specialised: knowing that 16 divides it allows wide loads.
@triton.jit(do_not_specialize=["places", "groups"])
def norm_pass(
    result: Block,  # written: like `values`, or if SUMS [N, blocks, 2, C]
    values: Block,  # [N, places, C]
    by_output: Block,  # likewise; read if GRADIENT
    moments: Block,  # [N, 2, groups] the sums of the values and of their squares
    pulls: Block,  # [N, 2, groups] the gradient's two sums
    weight: Block,  # [C]
    bias: Block,  # [C]
    places: Block,
    channels: Block,
    groups: Block,
    epsilon: Block,
    SILU: tl.constexpr,
    GRADIENT: tl.constexpr,
    SUMS: tl.constexpr,
) -> None:
    columns, blocks = tl.cdiv(channels, CHANNELS), tl.cdiv(places, PLACES)
    block = tl.program_id(0) // columns
    sample = block // blocks
    channel = tl.program_id(0) % columns * CHANNELS + tl.arange(0, CHANNELS)[None, :]
    place = block % blocks * PLACES + tl.arange(0, PLACES)[:, None]
    has_channel = channel < channels
    exists = has_channel & (place < places)
    index = (sample.to(tl.int64) * places + place) * channels + channel
    group = sample * 2 * groups + channel // (channels // groups)
    size = places.to(tl.float32) * (channels // groups)

    # Each pass sums two terms, or writes the first.
    first = tl.load(values + index, mask=exists, other=0.0).to(tl.float32)
    second = first * first
    if GRADIENT or not SUMS:
        mean = tl.load(moments + group, mask=has_channel, other=0.0) / size
        square = tl.load(moments + group + groups, mask=has_channel, other=0.0) / size
        scale = 1.0 / tl.sqrt(tl.maximum(square - mean * mean, 0.0) + epsilon)
        gain = tl.load(weight + channel, mask=has_channel, other=0.0).to(tl.float32)
        unit = (first - mean) * scale
        first = unit * gain + tl.load(bias + channel, mask=has_channel, other=0.0).to(tl.float32)
        if GRADIENT:
            pull = tl.load(by_output + index, mask=exists, other=0.0).to(tl.float32) * gain
            if SILU:
                gate = tl.sigmoid(first)
                pull *= gate * (1.0 + first * (1.0 - gate))
            first, second = pull, pull * unit
            if not SUMS:
                shift = tl.load(pulls + group, mask=has_channel, other=0.0) / size
                stretch = tl.load(pulls + group + groups, mask=has_channel, other=0.0) / size
                first = scale * (pull - shift - unit * stretch)
        elif SILU:
            first *= tl.sigmoid(first)
    if SUMS:
        row = result + block * 2 * channels + channel
        tl.store(row, tl.sum(first, axis=0)[None, :], mask=has_channel)
        tl.store(row + channels, tl.sum(second, axis=0)[None, :], mask=has_channel)
    else:
        tl.store(result + index, first.to(result.dtype.element_ty), mask=exists)


def group_norm(values: Tensor, norm: torch.nn.GroupNorm, silu: bool) -> Tensor:
    """`norm(values)`, then SiLU if asked, for [N, C, ...]. The result lies channels-last."""
    rows = values.movedim(1, -1).contiguous()
    flat = rows.view(len(rows), -1, rows.shape[-1])
    return _Norm.apply(flat, norm, silu).view(rows.shape).movedim(-1, 1)


class _Norm(torch.autograd.Function):
    @staticmethod
    def forward(ctx: Any, values: Tensor, norm: torch.nn.GroupNorm, silu: bool) -> Tensor:
        result, moments = _two_passes(values, norm, silu)
        ctx.save_for_backward(values, moments)
        ctx.norm, ctx.silu = norm, silu
        return result

    @staticmethod
    @once_differentiable
    def backward(ctx: Any, by_output: Tensor) -> tuple[Tensor, None, None]:
        values, moments = ctx.saved_tensors
        return (
            _two_passes(values, ctx.norm, ctx.silu, (by_output.contiguous(), moments))[0],
            None,
            None,
        )


def _two_passes(
    values: Tensor, norm: torch.nn.GroupNorm, silu: bool, back: tuple[Tensor, Tensor] | None = None
) -> tuple[Tensor, Tensor]:
    """The result and the sums by group. `back` is the output's gradient and the moments."""
    samples, places, channels = values.shape
    blocks, groups = -(-places // PLACES.value), norm.num_groups
    programs = samples * blocks * -(-channels // CHANNELS.value)

    def run(result: Tensor, sums: Tensor, writes_sums: bool) -> None:
        # What a pass does not read is filled in with any tensor of the right type.
        with torch.cuda.device_of(values):
            norm_pass[(programs,)](
                *(result, values, *(back or (values, sums)), sums, norm.weight, norm.bias),
                *(places, channels, groups, norm.eps),
                SILU=silu and (back is not None or not writes_sums),
                GRADIENT=back is not None,
                SUMS=writes_sums,
                num_warps=WARPS,
            )

    parts = values.new_empty(samples, blocks, 2, groups, channels // groups, dtype=torch.float32)
    run(parts, parts, writes_sums=True)
    result, sums = torch.empty_like(values), parts.sum(dim=(1, 4))
    run(result, sums, writes_sums=False)
    return result, sums
