"""Choosing evenly spread vertices of a mesh as the network's nodes, and interpolating from them.

Distances run along the mesh, so a node on one leg has no say in the next leg.
"""

import numpy as np
from scipy.sparse import csr_array
from scipy.sparse.csgraph import dijkstra

from groupsketch.core.curves.geometry import Floats, Ints
from groupsketch.guidance.mesh import Mesh
from groupsketch.rig.plane import Complexes, to_pairs

NEIGHBOURS = 6
_RIDGE = 3e-3  # of a neighbourhood's squared radius: nodes in a line say nothing about across it
_APART = 1e3  # pixels added between vertices that nothing joins


def edge_lengths(mesh: Mesh) -> csr_array:
    """[V, V], of the triangles' edges and the joints between parts."""
    joints, count = mesh.ties.index[mesh.ties.is_joint], len(mesh.rest)
    starts = np.concatenate([mesh.triangles.ravel(), joints[:, 0].repeat(3)])
    ends = np.concatenate([np.roll(mesh.triangles, 1, axis=1).ravel(), joints[:, 1:].ravel()])
    starts, ends = np.unique(np.hstack([[starts, ends], [ends, starts]]), axis=1).astype(np.int32)
    lengths = abs(mesh.rest[starts] - mesh.rest[ends]) + 1e-6
    return csr_array((lengths, (starts, ends)), shape=(count, count))


def choose_nodes(places: Complexes, edges: csr_array, count: int) -> tuple[Ints, Floats]:
    """The nodes [count] by farthest-point sampling, and every vertex's distances [V, count].

    Any first few are evenly spread too. A small mesh repeats a vertex, at an infinite distance.
    """
    chosen, distances = np.zeros(count, int), np.full((len(places), count), np.inf)
    farthest, nearest = abs(places - places.mean()).argmin(), np.full(len(places), np.inf)
    for node in range(min(count, len(places))):
        chosen[node] = farthest
        along = dijkstra(edges, indices=farthest)
        distances[:, node] = np.minimum(along, _APART + abs(places - places[farthest]))
        nearest = np.minimum(nearest, distances[:, node])
        farthest = nearest.argmax()
    return chosen, distances


def interpolation(places: Complexes, nodes: Ints, distances: Floats) -> tuple[Ints, Floats]:
    """Indices and weights [V, NEIGHBOURS] that give values at the vertices from the nodes'.

    This is moving least squares: continuous, and true to affine motion.
    """
    index = np.argsort(distances, axis=1)[:, : NEIGHBOURS + 1]
    distance = np.take_along_axis(distances, index, axis=1)
    is_joined = distance < distance[:, :1] + _APART / 2
    radius = np.where(is_joined, distance, 0).max(axis=1, keepdims=True) + 1e-6
    share, index = np.minimum(distance / radius, 1)[:, :-1], index[:, :-1]
    weights = ((1 - share**2) ** 2 / (share**2 + 0.05) + 1e-9) * is_joined[:, :-1]
    weights /= weights.sum(axis=1, keepdims=True)
    around = to_pairs((places[nodes][index] - places[:, None]) / radius)
    centre = np.einsum("mn,mnd->md", weights, around)
    around -= centre[:, None]
    spread = np.einsum("mn,mnd,mne->mde", weights, around, around) + _RIDGE * np.eye(2)
    return index, weights * (1 - (around @ np.linalg.solve(spread, centre[..., None]))[..., 0])
