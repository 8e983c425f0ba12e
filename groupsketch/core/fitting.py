"""Smooth cubics through a run of points, by least squares and splitting at the worst point."""

import numpy as np

from groupsketch.core.geometry import Floats, chain_of, polyline_chain

# From the powers 1, t, t^2, t^3 to the control points' weights.
_BASIS = np.array([[1, 0, 0, 0], [-3, 3, 0, 0], [3, -6, 3, 0], [-1, 3, -3, 1]], dtype=float)


def fit_chain(points: Floats, tolerance: float) -> Floats:
    """A chain that keeps both ends, and stays within `tolerance` of every point."""
    moved = np.linalg.norm(np.diff(points, axis=0), axis=1) > 1e-9
    distinct = points[np.concatenate([[True], moved])].astype(float)
    if len(distinct) < 3:
        return polyline_chain(distinct[[0, -1]])
    distance = np.concatenate([[0], np.cumsum(np.linalg.norm(np.diff(distinct, axis=0), axis=1))])
    tangents = _tangents(distinct, distance, reach=3 * tolerance)
    cubics = []
    pending = [(0, len(distinct) - 1)]
    while pending:
        first, last = pending.pop()
        span = slice(first, last + 1)
        cubic, errors = _fit_cubic(distinct[span], distance[span], tangents[first], tangents[last])
        if errors.max() <= tolerance:
            cubics.append(cubic)
        else:
            worst = first + int(np.clip(errors.argmax(), 1, last - first - 1))
            pending += [(worst, last), (first, worst)]
    return chain_of(np.array(cubics))


def _tangents(points: Floats, distance: Floats, reach: float) -> Floats:
    """Unit directions, taken over `reach` each way so that jitter does not tilt them."""
    ahead, behind = (
        np.stack([np.interp(distance + step, distance, axis) for axis in points.T], axis=1)
        for step in (reach, -reach)
    )
    return (ahead - behind) / np.maximum(np.linalg.norm(ahead - behind, axis=1)[:, None], 1e-12)


def _fit_cubic(
    points: Floats, distance: Floats, leaving: Floats, arriving: Floats
) -> tuple[Floats, Floats]:
    """The best cubic with these end directions, and each point's distance from it."""
    if len(points) == 2:
        return polyline_chain(points), np.zeros(2)
    length = distance[-1] - distance[0]
    t = (distance - distance[0]) / length
    ends = points[[0, 0, -1, -1]]
    directions = np.array([leaving, -arriving])
    overlap = directions @ directions.T
    for _ in range(3):
        powers = t[:, None] ** np.arange(4)
        weights = powers @ _BASIS
        inner = weights[:, 1:3]
        # The normal equations, solved by hand: this runs thousands of times for one picture.
        (a, b), (_, d) = (inner.T @ inner * overlap).tolist()
        u, v = (inner.T @ (points - weights @ ends) * directions).sum(axis=1).tolist()
        determinant = a * d - b * b
        first, last = u * d - v * b, v * a - u * b
        # Backward or very long handles would loop between the points.
        if determinant > 1e-12 and 0 < min(first, last) <= max(first, last) < length * determinant:
            handles = [[first / determinant], [last / determinant]]
        else:
            handles = [[length / 3], [length / 3]]
        cubic = ends.copy()
        cubic[1:3] += directions * handles
        misses = weights @ cubic - points
        velocity = (powers[:, :3] * [1, 2, 3]) @ (_BASIS[1:] @ cubic)
        slide = (misses * velocity).sum(axis=1) / ((velocity * velocity).sum(axis=1) + 1e-12)
        t = np.minimum(np.maximum(t - slide, 0), 1)
    return cubic, np.hypot(*misses.T)
