import numpy as np
import pytest
import torch

from groupsketch.raster import blend


@pytest.mark.parametrize("sparse_on", ["cpu", None], ids=["sparse", "gathered"])
def test_both_ways_give_the_weighted_sums_and_their_gradient(sparse_on, monkeypatch):
    monkeypatch.setattr(blend, "SPARSE_ON", sparse_on)
    index = np.array([[0, 2], [1, 1], [0, 0]])
    weights = np.array([[0.5, 2], [1, 3], [0, 0]])
    rows = torch.tensor([[2.0, 4], [1, 10], [3, 5], [7, 7]], requires_grad=True)
    result = blend.Blend(index, weights, 4, torch.device("cpu"))(rows)
    result.sum().backward()
    assert result.tolist() == [[7, 12], [4, 40], [0, 0]]
    assert rows.grad.tolist() == [[0.5, 0.5], [4, 4], [2, 2], [0, 0]]
