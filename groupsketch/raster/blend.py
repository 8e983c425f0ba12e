"""Weighted sums of a few rows each: control points to vertices, and nodes to control points."""

from typing import Any

import numpy as np
import torch
from scipy.sparse import csr_array
from torch import Tensor
from torch.autograd.function import once_differentiable

from groupsketch.core.curves.geometry import Floats, Ints

SPARSE_ON = "cpu"


class Blend:
    """Row r of the result is the sum over k of `weights[r, k]` times row `index[r, k]`."""

    def __init__(self, index: Ints, weights: Floats, sources: int, device: torch.device) -> None:
        self._is_sparse = device.type == SPARSE_ON
        if self._is_sparse:
            rows, columns = np.nonzero(weights)
            entries = weights[rows, columns].astype(np.float32), (rows, index[rows, columns])
            self._matrix = csr_array(entries, shape=(len(index), sources))
        else:
            self._index = torch.as_tensor(index.T.ravel(), device=device)
            self._weights = torch.as_tensor(weights.T[..., None]).float().to(device)

    def __call__(self, rows: Tensor) -> Tensor:
        """[R, C] from [sources, C]."""
        if self._is_sparse:
            return _SparseProduct.apply(rows, self._matrix)
        # No matrix product: autocast or TF32 would move the results by tenths of a pixel, and a
        # sparse one would not stay in a CUDA graph.
        gathered = rows.index_select(0, self._index).view(*self._weights.shape[:2], rows.shape[1])
        return (gathered * self._weights).sum(dim=0)


class _SparseProduct(torch.autograd.Function):
    """On the CPU, writing out the gathered rows would take most of a large drawing's step."""

    @staticmethod
    def forward(ctx: Any, rows: Tensor, matrix: csr_array) -> Tensor:
        ctx.matrix = matrix
        return torch.from_numpy(matrix @ rows.detach().contiguous().numpy())

    @staticmethod
    @once_differentiable
    def backward(ctx: Any, by_result: Tensor) -> tuple[Tensor, None]:
        return torch.from_numpy(ctx.matrix.T @ by_result.contiguous().numpy()), None
