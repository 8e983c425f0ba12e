"""The Group-based Displacement Network: one subnetwork for each group, run as one batch."""

import numpy as np
import torch
from torch import Tensor, nn
from torch.nn.functional import silu

from groupsketch.core.curves.geometry import Floats
from groupsketch.guidance.picture import PICTURE_SIDE
from groupsketch.guidance.recipe import AffineWeights
from groupsketch.refine.context import MotionContext
from groupsketch.refine.encodings import point_code
from groupsketch.refine.layers import WIDTH, Head, Linear, normalised
from groupsketch.refine.scene import Scene

# Attention runs for a group's first nodes, which are evenly spread, and the rest share its result.
_ANCHORS = 6
# With it the local path's last layer moves a point about 0.25 px a step at the published rate.
_LOCAL_PIXELS = 0.7


class DisplacementNetwork(nn.Module):
    """`frame_code` is [K, WIDTH] and `context` [K, regions, channels]. None leaves a part out."""

    def __init__(
        self,
        scene: Scene,
        frame_code: Floats | None,
        context: Tensor | None,
        affine: AffineWeights,
        seed: int,
    ) -> None:
        super().__init__()
        groups, generator = len(scene.rest), torch.Generator().manual_seed(seed)
        self._affine, self._context = affine, context
        self._coarse = scene.tensor(scene.coarse)
        self._point_code = scene.tensor(point_code(scene.rest))
        self._frame_code = None if frame_code is None else scene.tensor([frame_code] * groups)
        self._from_anchors = scene.tensor(_anchor_weights(scene.rest))[:, None]

        self.lift = Linear(groups, 2, WIDTH, generator)
        self.extract = Linear(groups, WIDTH, WIDTH, generator)
        self.by_point = Linear(groups, WIDTH, WIDTH, generator)
        if frame_code is not None:
            self.by_frame = Linear(groups, WIDTH, 2 * WIDTH, generator)
        if context is not None:
            self.motion_context = MotionContext(groups, context.shape[-1], generator)
        self.local_path = Head(groups, 2, 2, generator)
        self.global_path = Head(groups, 1, 7, generator)
        self.to(scene.device)

    def shared_parameters(self) -> list[nn.Parameter]:
        paths = ("local_path.", "global_path.")
        return [value for name, value in self.named_parameters() if not name.startswith(paths)]

    def forward(self) -> Tensor:
        """The nodes' offsets [G, K, N, 2] in pixels."""
        features = self.fused_features()
        whole = affine_offsets(self._coarse, self.global_path(features.mean(dim=2)), self._affine)
        return _LOCAL_PIXELS * self.local_path(features) + whole

    def fused_features(self) -> Tensor:
        features = self.extract(silu(self.lift(self._coarse * (2 / PICTURE_SIDE) - 1)))
        features = features + self.by_point(self._point_code)[:, None]
        shift = None
        if self._frame_code is not None:
            # A sum alone would move every point alike at first: the product lets them differ.
            scale, shift = self.by_frame(self._frame_code)[:, :, None].chunk(2, dim=-1)
            features = torch.addcmul(shift, features, 1 + scale)
        if self._context is not None:
            learned = self.motion_context(features[:, :, :_ANCHORS], self._context, shift)
            features = features + self._from_anchors @ learned
        return normalised(features)


def affine_offsets(points: Tensor, outputs: Tensor, weights: AffineWeights) -> Tensor:
    """Scale, shear, turn and move points [G, K, N, 2] about their own centre by [G, K, 7]."""
    scale_x, scale_y, shear_x, shear_y, angle, shift_x, shift_y = outputs[..., None].unbind(dim=2)
    centred = points - points.mean(dim=2, keepdim=True)
    x, y = centred.unbind(dim=-1)
    x, y = x * (1 + weights.scale * scale_x), y * (1 + weights.scale * scale_y)
    x, y = x + weights.shear * shear_x * y, y + weights.shear * shear_y * x
    cos, sin = (weights.rotation * angle).cos(), (weights.rotation * angle).sin()
    x, y = cos * x - sin * y, sin * x + cos * y
    moved = [x + weights.translation * shift_x, y + weights.translation * shift_y]
    return torch.stack(moved, dim=-1) - centred


def _anchor_weights(rest: Floats) -> Floats:
    """[G, N, anchors], by inverse distance."""
    weights = 1 / (np.square(rest[:, :, None] - rest[:, None, :_ANCHORS]).sum(axis=-1) + 64) ** 2
    return weights / weights.sum(axis=-1, keepdims=True)
