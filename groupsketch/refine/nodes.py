"""Choosing evenly spread points of a group's curves, and interpolating between them."""

import numpy as np
from scipy.spatial import KDTree

from groupsketch.core.geometry import Floats, Ints, bernstein

_CANDIDATES = 2_048
_NEIGHBOURS = 8
_RIDGE = 1e-3  # of a neighbourhood's squared radius: nodes in a line say nothing about across it


def choose_nodes(cubics: Floats, count: int) -> tuple[Ints, Floats]:
    """Each node's cubic [count] and its control points' weights [count, 4].

    Each is the farthest from those before it, so any first few are evenly spread too.
    """
    per_cubic = max(_CANDIDATES // len(cubics), 2)
    total = per_cubic * len(cubics)
    picks = np.linspace(0, total - 1, min(total, _CANDIDATES)).astype(int)
    source, weights = picks // per_cubic, bernstein(picks % per_cubic / (per_cubic - 1))
    places = np.einsum("nk,nkd->nd", weights, cubics[source]) @ np.array([1, 1j])
    chosen = [int(np.abs(places - places.mean()).argmin())]
    distance = np.full(len(places), np.inf)
    while len(chosen) < count:
        distance = np.minimum(distance, np.abs(places - places[chosen[-1]]))
        chosen.append(int(distance.argmax()))
    return source[chosen], weights[chosen]


def nearest(nodes: Floats, places: Floats, count: int, skip: int = 0) -> tuple[Floats, Ints]:
    """Distances and indices [M, count] of each place's nearest nodes, after the first `skip`."""
    return KDTree(nodes).query(places, k=list(range(skip + 1, skip + count + 1)))


def interpolation(nodes: Floats, places: Floats, skip: int = 0) -> tuple[Ints, Floats]:
    """Indices and weights [M, n] that give values at `places` from those at `nodes`.

    This is moving least squares: continuous, so that strokes which meet move alike where they
    meet, and true to affine motion.
    """
    distance, index = nearest(nodes, places, min(_NEIGHBOURS + 1, len(nodes) - skip), skip)
    radius = distance[:, -1:] + 1e-6
    share, index = (distance / radius)[:, :-1], index[:, :-1]
    weights = (1 - share**2) ** 2 / (share**2 + 0.05) + 1e-9
    weights /= weights.sum(axis=1, keepdims=True)
    around = (nodes[index] - places[:, None]) / radius[..., None]
    centre = np.einsum("mn,mnd->md", weights, around)
    around -= centre[:, None]
    spread = np.einsum("mn,mnd,mne->mde", weights, around, around) + _RIDGE * np.eye(2)
    return index, weights * (1 - (around @ np.linalg.solve(spread, centre[..., None]))[..., 0])


def as_matrix(index: Ints, weights: Floats, columns: int) -> Floats:
    matrix = np.zeros((len(index), columns))
    np.put_along_axis(matrix, index, weights, axis=1)
    return matrix
