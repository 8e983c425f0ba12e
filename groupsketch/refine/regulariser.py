"""Rigidity and smoothness on the mesh: a limb turns freely, but does not thin, fold or smear."""

import numpy as np
import torch
from torch import Tensor

from groupsketch.core.curves.geometry import Floats
from groupsketch.guidance.mesh import adjacent_triangles, jacobians
from groupsketch.guidance.recipe import Stiffness
from groupsketch.raster.blend import Blend
from groupsketch.refine.scene import Scene

# Past these a triangle meets a wall: a share of its area in the coarse animation, and a strain.
_LEAST_AREA, _MOST_STRAIN = 0.82, 0.3
# What starts smaller may stay so, down to this, however many runs there are.
_EVER_LEAST_AREA = 0.74
_WALL = 300.0
_FULL_AREA = 10.0  # square pixels: a smaller triangle counts for less
_JOINT, _TOUCH = 5.0, 0.05  # the weight of a pixel between two parts
_DENSE_FRAMES = 24


class Regulariser:
    """`start` [V, K, 2] is what the network's offsets are added to."""

    def __init__(
        self,
        scene: Scene,
        start: Tensor,
        times: Floats,
        period: float | None,
        stiffness: Stiffness,
        strength: float,
    ) -> None:
        mesh, device, count = scene.mesh, scene.device, len(scene.mesh.rest)
        _, shear, area = jacobians(mesh.rest, mesh.triangles)
        slopes = np.concatenate([2 * shear.real, 2 * shear.imag])
        self._slopes = Blend(np.tile(mesh.triangles, (2, 1)), slopes, count, device)
        weights = mesh.stiffness * np.minimum(area / _FULL_AREA, 1)
        pairs = adjacent_triangles(mesh.triangles)
        shares = np.sqrt(weights[pairs].min(axis=1, keepdims=True)) * [1, -1]
        both_axes = np.vstack([pairs, pairs + len(area)]), np.tile(shares, (2, 1))
        self._bends = Blend(*both_axes, 2 * len(area), device)
        holds = np.sqrt(np.where(mesh.ties.is_joint, _JOINT, _TOUCH))[:, None]
        self._ties = Blend(mesh.ties.index, mesh.ties.weights * holds, count, device)
        self._accelerations = scene.tensor(second_differences(times, period))
        self._weights, self._stiffness = scene.tensor(weights[:, None]), stiffness
        self._wall = _WALL * max(strength, 1)

        coarse = scene.tensor(scene.vertices.swapaxes(0, 1))
        self._start_slopes = self._slopes((coarse + start).flatten(1))
        self._start_metric = _metric(self._start_slopes)
        scale = scene.tensor(np.linalg.det(scene.axes[:, mesh.triangles[:, 0]]).T)
        self._side = scale.sign()
        whole = torch.minimum(self._side * _area(self._slopes(coarse.flatten(1))), scale.abs())
        at_start = self._side * _area(self._start_slopes)
        self._least_area = at_start.clamp(_EVER_LEAST_AREA * whole, _LEAST_AREA * whole)
        self._size = (self._start_metric[0] + self._start_metric[1]) / 2 + 0.05

    def __call__(self, offsets: Tensor) -> Tensor:
        """The energy of the network's offsets [V, K, 2]."""
        rows, stiffness = offsets.flatten(1), self._stiffness
        changes = self._slopes(rows)
        slopes = self._start_slopes + changes
        strain = (_metric(slopes) - self._start_metric).square().sum(dim=0) / (2 * self._size) ** 2
        crushed = (self._least_area - self._side * _area(slopes)).relu() / self._size
        smeared = ((strain + 1e-12).sqrt() - _MOST_STRAIN).relu()
        elastic = stiffness.stretch * strain + self._wall * (crushed.square() + smeared.square())
        return (
            (self._weights * elastic).sum()
            + stiffness.bend * self._bends(changes).square().sum()
            + self._ties(rows).square().sum()
            + stiffness.acceleration * (self._accelerations @ offsets).square().sum()
            + stiffness.stray * rows.square().sum()
        )


def _columns(slopes: Tensor) -> tuple[Tensor, Tensor]:
    """Where each triangle's map takes the x axis and the y axis, each [T, K, 2]."""
    across, down = slopes.view(2, len(slopes) // 2, -1, 2)
    return across, down


def _metric(slopes: Tensor) -> Tensor:
    """[3, T, K]: the Cauchy-Green tensor, which a turn leaves as it is."""
    across, down = _columns(slopes)
    return torch.stack([across * across, down * down, 2**0.5 * across * down]).sum(dim=-1)


def _area(slopes: Tensor) -> Tensor:
    across, down = _columns(slopes)
    return across[..., 0] * down[..., 1] - across[..., 1] * down[..., 0]


def second_differences(times: Floats, period: float | None) -> Floats:
    """[K or K - 2, K]: the change of speed at each moment. A loop has a `period`.

    Few moments are far apart, so the same motion differs more between them: that is evened out.
    """
    identity = np.eye(len(times)) * min(len(times) / _DENSE_FRAMES, 1) ** 2
    if period is not None:
        identity = identity[[-1, *range(len(times)), 0]]
        times = np.array([times[-1] - period, *times, period])
    gaps = np.diff(times)
    return np.diff(np.diff(identity, axis=0) * (gaps.mean() / gaps[:, None]), axis=0)
