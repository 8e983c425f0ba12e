"""Smooth cubics through a run of points, by least squares and splitting at the worst point."""

import numpy as np

from groupsketch.core.geometry import Floats, bernstein, chain_of, polyline_chain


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
    for _ in range(3):
        weights = bernstein(t)
        system = np.stack([weights[:, 1:2] * leaving, -weights[:, 2:3] * arriving], axis=-1)
        target = (points - weights @ ends).ravel()
        handles = np.linalg.lstsq(system.reshape(-1, 2), target, rcond=None)[0]
        # Backward or very long handles would loop between the points.
        if not ((handles > 0) & (handles < length)).all():
            handles = np.full(2, length / 3)
        cubic = ends + np.array([[0, 0], handles[0] * leaving, -handles[1] * arriving, [0, 0]])
        misses = weights @ cubic - points
        velocity = (bernstein(t + 1e-4) - weights) @ cubic / 1e-4
        slide = (misses * velocity).sum(axis=1) / np.maximum((velocity**2).sum(axis=1), 1e-12)
        t = np.clip(t - slide, 0, 1)
    return cubic, np.linalg.norm(misses, axis=1)
