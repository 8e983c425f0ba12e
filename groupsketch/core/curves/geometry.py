"""Cubic Béziers and affine maps on arrays.

A *chain* is [3n + 1, 2]: n cubics that share their end points. *Cubics* are [..., 4, 2].
An *affine* is [..., 3, 3] and acts on column vectors. The y axis points down, so a positive angle
turns clockwise.
"""

import numpy as np
from numpy.typing import ArrayLike, NDArray

Floats = NDArray[np.floating]
Ints = NDArray[np.integer]


def bernstein(t: ArrayLike) -> Floats:
    """[..., 4]: the weight of each control point at each parameter."""
    u = np.asarray(t, dtype=float)
    v = 1 - u
    return np.stack([v**3, 3 * v * v * u, 3 * v * u * u, u**3], axis=-1)


def sample_cubics(cubics: Floats, count: int) -> Floats:
    """[..., count, 2]: points at even parameters, both ends included."""
    return bernstein(np.linspace(0, 1, count)) @ cubics


def at_thirds(control: Floats, cubics: Ints) -> Floats:
    """Control points [..., P, 2], with each cubic's handles moved to the thirds of its curve."""
    on_curve = control.copy()
    on_curve[..., cubics[:, 1:3], :] = bernstein([1 / 3, 2 / 3]) @ control[..., cubics, :]
    return on_curve


def cubics_of(chain: Floats) -> Floats:
    return chain[np.arange(0, len(chain) - 1, 3)[:, None] + np.arange(4)]


def chain_of(cubics: Floats) -> Floats:
    return np.concatenate([cubics[:, :3].reshape(-1, 2), cubics[-1, 3:]])


def polyline_chain(corners: ArrayLike) -> Floats:
    """The chain of straight cubics through two or more corners."""
    points = np.asarray(corners, dtype=float)
    thirds = np.linspace(0, 1, 4)[:, None]
    return chain_of(points[:-1, None] * (1 - thirds) + points[1:, None] * thirds)


def cubic_lengths(cubics: Floats) -> Floats:
    return np.linalg.norm(np.diff(sample_cubics(cubics, 9), axis=-2), axis=-1).sum(axis=-1)


def cubic_spans(cubics: Floats, start: Floats, end: Floats) -> Floats:
    """[N, 4, 2]: the part of each cubic between its two parameters."""

    def blossom(*parameters: Floats) -> Floats:
        points = cubics
        for t in parameters:
            points = points[:, :-1] + t[:, None, None] * np.diff(points, axis=1)
        return points[:, 0]

    return np.stack([blossom(*[start] * (3 - k), *[end] * k) for k in range(4)], axis=1)


def subdivide(chain: Floats, longest: float) -> Floats:
    """The same curve in cubics of about `longest` at most, so that it can bend."""
    parts = np.ceil(cubic_lengths(cubics_of(chain)) / longest).astype(int)
    return split_chain(chain, np.maximum(parts, 1))


def split_chain(chain: Floats, parts: Ints) -> Floats:
    """The same curve, with each cubic cut into its number of parts."""
    if (parts == 1).all():
        return chain
    cubics = cubics_of(chain)
    source = np.repeat(np.arange(len(cubics)), parts)
    index = ranks_within(parts)
    return chain_of(cubic_spans(cubics[source], index / parts[source], (index + 1) / parts[source]))


def ranks_within(counts: Ints) -> Ints:
    """0..count - 1 for each count, one run after another."""
    return np.arange(counts.sum()) - np.repeat(np.cumsum(counts) - counts, counts)


def sample_evenly(cubics: Floats, spacing: float) -> tuple[Floats, Ints]:
    """Points about `spacing` apart along all the cubics, and the cubic that each lies on."""
    counts = np.ceil(cubic_lengths(cubics) / spacing).astype(int) + 2
    source = np.repeat(np.arange(len(cubics)), counts)
    weights = bernstein(ranks_within(counts) / (counts[source] - 1))
    return np.einsum("nk,nkd->nd", weights, cubics[source]), source


def bounds(cubics: Floats) -> tuple[Floats, Floats]:
    """The lowest and highest corner of the curves themselves, not of their control points."""
    points = sample_cubics(cubics, 9).reshape(-1, 2)
    return points.min(axis=0), points.max(axis=0)


def linear_map(degrees: ArrayLike = 0, scale_x: ArrayLike = 1, scale_y: ArrayLike = 1) -> Floats:
    """[..., 2, 2]: scale, then turn."""
    angle, x, y = np.broadcast_arrays(np.radians(degrees), scale_x, scale_y)
    cos, sin = np.cos(angle), np.sin(angle)
    return np.stack([cos * x, -sin * y, sin * x, cos * y], axis=-1).reshape(*angle.shape, 2, 2)


def affine(linear: Floats, source: ArrayLike, target: ArrayLike) -> Floats:
    """The affine with this linear part that takes the point `source` to `target`."""
    shift = np.asarray(target) - (linear @ np.asarray(source, dtype=float)[..., None])[..., 0]
    matrix = np.zeros((*shift.shape[:-1], 3, 3))
    matrix[..., :2, :2], matrix[..., :2, 2], matrix[..., 2, 2] = linear, shift, 1
    return matrix


def transform(matrix: Floats, points: Floats) -> Floats:
    """Apply affines [..., 3, 3] to points [..., N, 2]."""
    return points @ np.swapaxes(matrix[..., :2, :2], -1, -2) + matrix[..., None, :2, 2]


def transform_point(matrix: Floats, point: ArrayLike) -> Floats:
    """Apply affines [..., 3, 3] to one point each, [..., 2]."""
    return transform(matrix, np.asarray(point, dtype=float)[..., None, :])[..., 0, :]
