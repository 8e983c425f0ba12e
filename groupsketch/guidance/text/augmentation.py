"""The published augmentation, a random perspective and then a square crop, as one resampling."""

import torch
from torch import Tensor
from torch.nn.functional import grid_sample

DRAWS = 11  # two for each corner, then the crop's area and place
_DISTORTION = 0.5
_SMALLEST_AREA = 0.4


def augment(frames: Tensor, draws: Tensor) -> Tensor:
    """Give square frames [K, 3, S, S] the one view, on white, that uniform `draws` choose."""
    count, channels, side, _ = frames.shape
    crop = (_SMALLEST_AREA + (1 - _SMALLEST_AREA) * draws[8]).sqrt()
    centres = (torch.arange(side, device=frames.device) + 0.5) / side
    x, y = (centres * crop + (1 - crop) * draws[9:, None]).unbind()
    seen = torch.stack([*torch.meshgrid(x, y, indexing="xy"), torch.ones_like(frames[0, 0])], -1)
    source = seen @ _to_square(draws[:8].view(4, 2) * (_DISTORTION / 2))
    grid = source[None, ..., :2] / source[None, ..., 2:] * 2 - 1
    ink = (1 - frames).reshape(1, count * channels, side, side)
    return 1 - grid_sample(ink, grid, align_corners=False).view_as(frames)


def _to_square(inward: Tensor) -> Tensor:
    """[3, 3], for row vectors: the map to the unit square from its corners moved in by [4, 2].

    It is in closed form because solving a system would wait for the device.
    """
    index = torch.arange(4, device=inward.device)
    square = torch.stack([index % 2, index // 2], dim=1)
    corners = torch.cat([square + (1 - 2 * square) * inward, torch.ones_like(inward[:, :1])], dim=1)
    origin, right, below, opposite = corners
    # Scale three corners so that right + below - origin is the fourth, as it is in the square.
    shares = _adjugate(torch.stack([right, below, -origin])) @ opposite
    origin = shares[2] * origin
    return _adjugate(
        torch.stack([shares[0] * right - origin, shares[1] * below - origin, origin])
    ).T


def _adjugate(columns: Tensor) -> Tensor:
    """A multiple of the inverse of the matrix with these three columns."""
    return torch.linalg.cross(columns.roll(-1, dims=0), columns.roll(-2, dims=0))
