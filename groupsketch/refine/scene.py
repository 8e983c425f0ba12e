"""The coarse animation as the network sees it, and the way from its output to control points.

Every group has the same number of nodes, points on its curves, so the groups run as one batch and
the network's cost does not grow with the strokes. Shapes below: G groups, K frames, N nodes, P
control points. Lengths are in pixels of a picture whose long side is 256.
"""

from collections.abc import Sequence

import numpy as np
import torch
from numpy.typing import ArrayLike
from scipy.spatial import KDTree
from torch import Tensor

from groupsketch.core.animation import Animation
from groupsketch.core.geometry import Floats, Ints, bernstein
from groupsketch.guidance.base import PICTURE_SIDE
from groupsketch.raster.blend import Blend
from groupsketch.refine.nodes import choose_nodes, interpolation

_NODE_BUDGET = 192
_NODES_PER_GROUP = (32, 160)
_JOINED = 0.1  # pixels
_THIRDS = bernstein(np.linspace(0, 1, 4))


class Scene:
    """`members` holds, for each group, which shapes [S] are in it. The others do not move."""

    def __init__(self, sampled: Animation, members: Sequence[np.ndarray], device: str) -> None:
        self.sampled, self.device = sampled, torch.device(device)
        self.pixels_per_unit = PICTURE_SIDE / sampled.stage.long_side
        layout = sampled.layout
        rest = layout.rest * self.pixels_per_unit
        count = int(np.clip(_NODE_BUDGET // len(members), *_NODES_PER_GROUP))
        # The field is read on the curve, at each cubic's thirds, and the handles are solved for.
        on_curve = rest.copy()
        on_curve[layout.cubic_points] = _THIRDS @ rest[layout.cubic_points]
        index, weights = np.zeros((len(rest), 8), dtype=int), np.zeros((len(rest), 8))
        point_group = np.full(len(rest), -1)
        node_points, node_weights = [], []
        point_shape, cubic_shape = layout.point_shape, layout.cubic_shape
        for group, shapes in enumerate(members):
            cubic_points, points = layout.cubic_points[shapes[cubic_shape]], shapes[point_shape]
            cubics, blend = choose_nodes(rest[cubic_points], count)
            node_points.append(cubic_points[cubics])
            node_weights.append(blend)
            nodes = np.einsum("nk,nkd->nd", blend, rest[node_points[-1]])
            near, weights[points] = interpolation(nodes, on_curve[points])
            index[points], point_group[points] = near + group * count, group
        self.movable = point_group >= 0  # [P]
        self._node_points, self._node_weights = np.array(node_points), np.array(node_weights)
        self.rest = self.at_nodes(rest[None])[:, 0]  # [G, N, 2]
        self.coarse = self.at_nodes(sampled.points * self.pixels_per_unit)  # [G, K, N, 2]
        self.ink_share = _ink_share(index, weights, len(members), count)  # [G, N]
        leader = _leaders(sampled, point_group, _JOINED / self.pixels_per_unit)
        self._to_curve = Blend(index[leader], weights[leader], len(members) * count, self.device)
        handles = _handle_solution(layout.cubic_points, len(rest))
        self._to_controls = Blend(*handles, len(rest), self.device)

    def tensor(self, values: ArrayLike) -> Tensor:
        return torch.tensor(np.asarray(values), dtype=torch.float32, device=self.device)

    def at_nodes(self, values: Floats) -> Floats:
        """[G, K, N, 2] from values [K, P, 2] at the control points."""
        return np.einsum("gnc,kgncd->gknd", self._node_weights, values[:, self._node_points])

    def at_points(self, values: Tensor) -> Tensor:
        """[K, P, 2] from values [G, K, N, 2] at the nodes."""
        frames = values.shape[1]
        rows = values.transpose(1, 2).reshape(-1, frames * 2)
        return self._to_controls(self._to_curve(rows)).view(-1, frames, 2).transpose(0, 1)


def _ink_share(index: Ints, weights: Floats, groups: int, count: int) -> Floats:
    """About 1: how much of the drawing a node stands for, were it shared evenly in its group."""
    points = np.bincount(index[:, 0] // count, weights.sum(axis=1), minlength=groups)
    return np.repeat(points[:, None] / points.mean(), count, axis=1)


def _handle_solution(cubic_points: Ints, count: int) -> tuple[Ints, Floats]:
    """Indices and weights [P, 4] that give control points from the curve's points at its thirds."""
    index, weights = np.zeros((count, 4), dtype=int), np.zeros((count, 4))
    index[cubic_points] = cubic_points[:, None]
    weights[cubic_points] = np.linalg.inv(_THIRDS).round(12)
    return index, weights


def _leaders(sampled: Animation, point_group: Ints, tolerance: float) -> Ints:
    """[P]: the point whose motion each takes, which is itself but for joints between groups.

    Two ends that the coarse animation never parts are a joint. One that may not move leads.
    """
    layout = sampled.layout
    leader = np.arange(len(point_group))
    is_open = ~layout.contour_closed
    ends = np.concatenate(
        [layout.contour_start[:-1][is_open], layout.contour_start[1:][is_open] - 1]
    )
    if len(ends) == 0:
        return leader
    moments = np.linspace(0, sampled.frames - 1, 5).astype(int)
    tracks = sampled.points[moments][:, ends].transpose(1, 0, 2).reshape(len(ends), -1)
    distance, near = KDTree(tracks).query(tracks, k=8, p=np.inf, distance_upper_bound=tolerance)
    others = ends[np.where(np.isfinite(distance), near, near[:, :1])]
    rank = point_group[others] * len(leader) + others
    first = others[np.arange(len(ends)), rank.argmin(axis=1)]
    leader[ends] = np.where(point_group[first] < point_group[ends], first, ends)
    return leader
