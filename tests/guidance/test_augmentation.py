import numpy as np
import pytest
import torch
from PIL import Image
from scipy.ndimage import gaussian_filter

from groupsketch.guidance.text.augmentation import DRAWS, augment

SIDE = 64


def pillow_view(picture, draws):
    """The same view in two steps, by a solved perspective and Pillow's own resampling."""
    square = np.array([[0, 0], [1, 0], [0, 1], [1, 1]])
    corners = (square + (1 - 2 * square) * draws[:8].reshape(4, 2) / 4) * SIDE
    rows = []
    for (x, y), (u, v) in zip(corners, square * SIDE, strict=True):
        rows += [[x, y, 1, 0, 0, 0, -u * x, -u * y], [0, 0, 0, x, y, 1, -v * x, -v * y]]
    solution = np.linalg.solve(rows, (square * SIDE).ravel())
    tilted = Image.fromarray(picture).transform(
        (SIDE, SIDE), Image.Transform.PERSPECTIVE, solution, Image.Resampling.BILINEAR, fillcolor=1
    )
    crop = np.sqrt(0.4 + 0.6 * draws[8]) * SIDE
    corner = (SIDE - crop) * draws[9:]
    return np.asarray(
        tilted.resize((SIDE, SIDE), Image.Resampling.BILINEAR, box=(*corner, *corner + crop))
    )


@pytest.mark.parametrize("seed", range(3))
def test_it_is_a_perspective_on_white_and_then_a_crop(seed):
    random = np.random.default_rng(seed)
    draws = random.random(DRAWS, dtype=np.float32)
    blots = np.pad(random.random((6, 6)) > 0.5, 1, constant_values=True).repeat(8, 0).repeat(8, 1)
    picture = gaussian_filter(blots.astype(np.float32), 2)
    frames = augment(torch.tensor(picture).expand(2, 3, -1, -1), torch.tensor(draws))
    assert np.abs(frames[0, 0].numpy() - pillow_view(picture, draws)).mean() < 0.01
    assert np.abs(frames[0, 0].numpy() - picture).mean() > 0.05
    assert frames[0].equal(frames[1])
