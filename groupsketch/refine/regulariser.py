"""Rigidity and smoothness, which keep a drawing recognisable and near its user's motion."""

from dataclasses import dataclass

import numpy as np
from torch import Tensor

from groupsketch.core.geometry import Floats
from groupsketch.refine.nodes import as_matrix, interpolation, nearest
from groupsketch.refine.scene import Scene
from groupsketch.refine.timing import second_differences

_EDGES = 4  # of each node
_SHORT_EDGE = 4.0  # pixels: shorter edges are no stiffer than this


@dataclass(frozen=True)
class Stiffness:
    """Each term's weight, against a guidance whose pull on a node has a mean square of 1."""

    stretch: float  # neighbours keep their distance
    bend: float  # a node moves as its neighbours suggest
    jerk: float  # motion is smooth in time
    stray: float  # a node stays near the coarse animation
    at_first: float = 1  # times `stretch` and `bend` at the start, so that groups first move whole


class Regulariser:
    def __init__(
        self, scene: Scene, times: Floats, period: float | None, stiffness: Stiffness
    ) -> None:
        self._stiffness = stiffness
        self._edges = scene.tensor([_edges(nodes) for nodes in scene.rest])  # [G, E, N]
        self._bends = scene.tensor([_bends(nodes) for nodes in scene.rest])  # [G, N, N]
        self._jerks = scene.tensor(second_differences(times, period))  # [K', K]
        self._share = scene.tensor(scene.ink_share[:, 0])  # [G]
        self._coarse_edges = self._edges @ _by_node(scene.tensor(scene.coarse))
        self._lengths = _lengths(self._coarse_edges)  # [G, E, K]
        self._firmness = scene.tensor(1)

    def prepare(self, position: float) -> None:
        self._firmness.fill_(self._stiffness.at_first ** max(1 - 2 * position, 0))

    def __call__(self, offsets: Tensor) -> Tensor:
        """The energy of the nodes' offsets [G, K, N, 2]."""
        rows, weights = _by_node(offsets), self._stiffness
        lengths = _lengths(self._coarse_edges + self._edges @ rows)
        terms = (
            (
                weights.stretch * self._firmness,
                (lengths - self._lengths) / (self._lengths + _SHORT_EDGE),
            ),
            (weights.bend * self._firmness, self._bends @ rows),
            (weights.jerk, self._jerks @ offsets.flatten(2)),
            (weights.stray, rows),
        )
        energies = sum(weight * values.square().sum(dim=(1, 2)) for weight, values in terms)
        return (self._share * energies).sum()


def _by_node(values: Tensor) -> Tensor:
    return values.transpose(1, 2).flatten(2)


def _lengths(edges: Tensor) -> Tensor:
    return (edges[..., 0::2].square() + edges[..., 1::2].square() + 1e-6).sqrt()


def _edges(nodes: Floats) -> Floats:
    """[E, N]: the differences between each node and its nearest."""
    identity = np.eye(len(nodes))
    return (identity[nearest(nodes, nodes, _EDGES, skip=1)[1]] - identity[:, None]).reshape(
        -1, len(nodes)
    )


def _bends(nodes: Floats) -> Floats:
    """[N, N]: how far each node is from an affine motion of its neighbours."""
    bends = np.eye(len(nodes)) - as_matrix(*interpolation(nodes, nodes, skip=1), len(nodes))
    # At a tip the neighbours extrapolate, with large weights.
    return bends / np.maximum(np.linalg.norm(bends, axis=1, keepdims=True), 1)
