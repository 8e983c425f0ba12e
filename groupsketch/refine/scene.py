"""The coarse animation as the network sees it, and the way from its output to control points.

The network gives offsets at the same number of nodes in every subnetwork, so that they run as one
batch. From there they go to the vertices of a mesh, which a project stores, and then to the curves.
Shapes below: G subnetworks, K frames, N nodes, V vertices, P control points. Lengths are pixels.
"""

from collections.abc import Mapping, Sequence

import numpy as np
import torch
from numpy.typing import ArrayLike
from scipy.spatial import KDTree
from torch import Tensor

from groupsketch.core.animation import Animation
from groupsketch.core.curves.easing import smoothstep
from groupsketch.core.curves.geometry import Floats, Ints, at_thirds, bernstein
from groupsketch.core.document.groups import Group
from groupsketch.guidance.mesh import Mesh
from groupsketch.guidance.picture import pixels_per_unit
from groupsketch.motion.hierarchy import Track
from groupsketch.raster.blend import Blend
from groupsketch.refine.nodes import NEIGHBOURS, choose_nodes, edge_lengths, interpolation
from groupsketch.rig.plane import to_pairs

_NODE_BUDGET = 192
_NODES_PER_GROUP = (32, 160)
_JOINED, _JOINT_RADIUS = 0.1, 40.0  # pixels


class Scene:
    """`subnetworks` holds the ids of each one's groups. No other group moves."""

    def __init__(
        self,
        coarse: Animation,
        tracks: Mapping[str, Track],
        groups: Sequence[Group],
        subnetworks: Sequence[Sequence[str | None]],
        times: Floats,
        device: str,
    ) -> None:
        self.sampled, self.device = coarse.at(times), torch.device(device)
        self.pixels_per_unit = pixels_per_unit(coarse.stage)
        layout, moving = coarse.layout, [group for own in subnetworks for group in own]
        ranks = [moving.index(group) if group in moving else -1 for group in coarse.shape_groups]
        followers, leaders = _joints(self.sampled, np.array(ranks)[layout.point_shape])
        pinned, owners = np.union1d(followers, leaders), coarse.shape_owners
        pins: dict[tuple[str | None, str | None], list[int]] = {}
        for point, shape in zip(pinned, layout.point_shape[pinned], strict=True):
            pins.setdefault(owners[shape], []).append(point)
        self.mesh = mesh = Mesh.of(
            coarse, groups, moving, {o: layout.rest[p] for o, p in pins.items()}
        )
        self.vertices = to_pairs(mesh.posed(coarse, tracks, times))  # [K, V, 2]
        self.axes = mesh.axes(coarse, tracks, times)  # [K, V, 2, 2]

        nodes, index, weights = _nodes(mesh, subnetworks)
        self.rest = to_pairs(mesh.rest[nodes])  # [G, N, 2]
        self.coarse = self.vertices[:, nodes].swapaxes(0, 1)  # [G, K, N, 2]
        vertex_at = {
            point: span.start + number
            for patch, span in zip(mesh.patches, mesh.spans, strict=True)
            for number, point in enumerate(pins.get(patch.owner, ()))
        }
        joints = [
            (vertex_at[a], vertex_at.get(b, -1)) for a, b in zip(followers, leaders, strict=True)
        ]
        self._joined = Blend(*_joint_weights(mesh, joints), len(mesh.rest), self.device)
        self._to_vertices = Blend(index, weights, nodes.size, self.device)
        self._to_curves = Blend(*_curve_weights(mesh, coarse), len(mesh.rest), self.device)
        handles = _handle_solution(layout.cubic_points, len(layout.rest))
        self._to_controls = Blend(*handles, len(layout.rest), self.device)

    def tensor(self, values: ArrayLike) -> Tensor:
        return torch.tensor(np.asarray(values), dtype=torch.float32, device=self.device)

    def at_vertices(self, values: Tensor) -> Tensor:
        """[V, K, 2] from values [G, K, N, 2] at the nodes."""
        rows = values.transpose(1, 2).flatten(2).flatten(0, 1)
        return self._joined(self._to_vertices(rows)).view(-1, values.shape[1], 2)

    def at_points(self, values: Tensor) -> Tensor:
        """[K, P, 2] from values [V, K, 2] at the vertices."""
        rows = self._to_controls(self._to_curves(values.flatten(1)))
        return rows.view(-1, values.shape[1], 2).transpose(0, 1)


def _nodes(mesh: Mesh, subnetworks: Sequence[Sequence[str | None]]) -> tuple[Ints, Ints, Floats]:
    """The nodes' vertices [G, N], and each vertex's nodes and their weights."""
    count = int(np.clip(_NODE_BUDGET // len(subnetworks), *_NODES_PER_GROUP))
    nodes, edges = np.zeros((len(subnetworks), count), int), edge_lengths(mesh)
    weights = np.zeros((len(mesh.rest), NEIGHBOURS))
    index = weights.astype(int)
    for number, groups in enumerate(subnetworks):
        own = np.flatnonzero(mesh.per_vertex([patch.owner[0] in groups for patch in mesh.patches]))
        chosen, distances = choose_nodes(mesh.rest[own], edges[own][:, own], count)
        near, weights[own] = interpolation(mesh.rest[own], chosen, distances)
        nodes[number], index[own] = own[chosen], near + number * count
    return nodes, index, weights


def _joint_weights(mesh: Mesh, joints: list[tuple[int, int]]) -> tuple[Ints, Floats]:
    """Vertices and weights [V, 3] that close each joint, and take its surroundings along.

    A joint is a vertex and the one that leads it, or -1 for a place that does not move.
    """
    index = np.arange(len(mesh.rest)).repeat(3).reshape(-1, 3)
    weights, patches = (
        np.tile([1.0, 0, 0], (len(index), 1)),
        mesh.per_vertex(range(len(mesh.patches))),
    )
    leads = np.isin(index[:, 0], [leader for _, leader in joints])
    for follower, leader in joints:
        share = smoothstep(1 - abs(mesh.rest - mesh.rest[follower]) / _JOINT_RADIUS)
        near = (share > -weights[:, 1]) & (patches == patches[follower]) & ~leads
        index[near, 1:] = follower, max(leader, 0)
        weights[near, 1:] = share[near, None] * [-1, leader >= 0]
    return index, weights


def _curve_weights(mesh: Mesh, coarse: Animation) -> tuple[Ints, Floats]:
    """Vertices and weights [P, 3] for the curves' ends and thirds, where playback reads a field."""
    layout = coarse.layout
    on_curve, point_shape = at_thirds(layout.rest, layout.cubic_points), layout.point_shape
    index, weights = np.zeros((len(on_curve), 3), int), np.zeros((len(on_curve), 3))
    for number, patch in enumerate(mesh.patches):
        own = np.isin(point_shape, patch.shapes)
        index[own], weights[own] = mesh.bind(number, on_curve[own])
    return index, weights


def _handle_solution(cubic_points: Ints, count: int) -> tuple[Ints, Floats]:
    """Indices and weights [P, 4] that give control points from the curve's points at its thirds."""
    index, weights = np.zeros((count, 4), dtype=int), np.zeros((count, 4))
    index[cubic_points] = cubic_points[:, None]
    weights[cubic_points] = np.linalg.inv(bernstein(np.linspace(0, 1, 4))).round(12)
    return index, weights


def _joints(sampled: Animation, ranks: Ints) -> tuple[Ints, Ints]:
    """The points that take their motion from a point of another group, and those points.

    Two strokes' ends that the coarse animation never parts are a joint. The one of lower rank [P]
    leads, which is -1 for a point that may not move.
    """
    layout = sampled.layout
    is_open = ~layout.contour_closed
    ends = np.concatenate(
        [layout.contour_start[:-1][is_open], layout.contour_start[1:][is_open] - 1]
    )
    if len(ends) == 0:
        return ends, ends
    moments = np.linspace(0, sampled.frames - 1, 5).astype(int)
    paths = sampled.points[moments][:, ends].transpose(1, 0, 2).reshape(len(ends), -1)
    tolerance = _JOINED / pixels_per_unit(sampled.stage)
    distance, near = KDTree(paths).query(paths, k=8, p=np.inf, distance_upper_bound=tolerance)
    others = ends[np.where(np.isfinite(distance), near, near[:, :1])]
    first = others[np.arange(len(ends)), (ranks[others] * len(ranks) + others).argmin(axis=1)]
    follows = ranks[first] < ranks[ends]
    return ends[follows], first[follows]
