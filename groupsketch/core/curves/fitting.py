"""Smooth cubics through runs of points, by least squares and splitting at the worst point.

This is Schneider's algorithm (Graphics Gems, 1990), with all open spans fitted in one step.
"""

from collections.abc import Sequence

import numpy as np
from numpy.typing import ArrayLike

from groupsketch.core.curves.geometry import Floats, Ints, bernstein, chain_of, ranks_within

_REPARAMETERISATIONS = 3
_TANGENT_SPAN = 3  # tolerances each way, so that jitter does not tilt a tangent
_TINY = 1e-12


def fit_chain(points: Floats, tolerance: float) -> Floats:
    """A chain that keeps both ends, and stays within `tolerance` of every point."""
    return fit_chains([points], tolerance)[0]


def fit_chains(runs: Sequence[Floats], tolerances: ArrayLike) -> list[Floats]:
    """`fit_chain` for each run, with one tolerance for all or one for each point of each run."""
    sizes = [len(run) for run in runs]
    kept = [_distinct(run) for run in runs]
    counts = np.array([len(indices) for indices in kept])
    source = np.concatenate(kept) + np.repeat(np.cumsum(sizes) - sizes, counts)
    points = np.concatenate(runs)[source] @ (1, 1j)
    tolerance = np.broadcast_to(tolerances, sum(sizes))[source]
    distance = np.cumsum(np.abs(np.diff(points, prepend=points[0])))
    run_ends = np.cumsum(counts) - 1
    first, last = run_ends - counts + 1, run_ends
    limits = np.repeat(distance[first], counts), np.repeat(distance[last], counts)
    ahead, behind = (
        np.interp(np.clip(distance + side * _TANGENT_SPAN * tolerance, *limits), distance, points)
        for side in (1, -1)
    )
    tangents = (ahead - behind) / np.maximum(np.abs(ahead - behind), _TINY)
    fitted, starts = [], []
    while len(first):
        cubics, error, worst = _fit_cubics(points, distance, tangents, tolerance, first, last)
        fits = (error <= 1) | (last - first < 2)
        fitted.append(cubics[fits])
        starts.append(first[fits])
        middle = np.clip(worst, first + 1, last - 1)[~fits]
        first, last = np.append(first[~fits], middle), np.append(middle, last[~fits])
    start = np.concatenate(starts)
    cubics = np.concatenate(fitted)[np.argsort(start)]
    cuts = np.searchsorted(np.sort(start), run_ends[:-1])
    return [chain_of(part) for part in np.split(np.stack([cubics.real, cubics.imag], 2), cuts)]


def _distinct(points: Floats) -> Ints:
    """The indices of the points that are not repeats, but two at least."""
    moved = np.flatnonzero(np.abs(points[1:] - points[:-1]).sum(axis=1) > 1e-9)
    return np.append(0, moved + 1 if len(moved) else 0)


def _fit_cubics(
    points: np.ndarray,
    distance: Floats,
    tangents: np.ndarray,
    tolerance: Floats,
    first: Ints,
    last: Ints,
) -> tuple[np.ndarray, Floats, Ints]:
    """Each span's best cubic, its largest miss in tolerances, and where. Points are complex."""
    counts = last - first + 1
    span, offsets = np.repeat(np.arange(len(first)), counts), np.cumsum(counts) - counts
    index = first[span] + ranks_within(counts)
    length = distance[last] - distance[first]
    t = (distance[index] - distance[first][span]) / np.maximum(length, _TINY)[span]
    ends = points[np.stack([first, first, last, last], axis=1)]
    directions = np.stack([tangents[first], -tangents[last]], axis=1)
    directions[counts == 2] = np.sign(ends[:, 3] - ends[:, 0])[counts == 2, None] * (1, -1)
    for _ in range(_REPARAMETERISATIONS):
        weights = bernstein(t)
        leaving, arriving = (weights[:, 1:3] * directions[span]).T
        rest = points[index] - (weights * ends[span]).sum(axis=1)
        pairs = [(leaving, leaving), (leaving, arriving), (arriving, arriving)]
        pairs += [(leaving, rest), (arriving, rest)]
        a, b, d, u, v = (np.add.reduceat(_dot(*pair), offsets) for pair in pairs)
        determinant = a * d - b * b
        handles = np.stack([u * d - v * b, v * a - u * b]) / np.maximum(determinant, _TINY)
        # Backward or very long handles would loop between the points.
        is_sound = (determinant > _TINY) & (handles > 0).all(0) & (handles < length).all(0)
        cubics = ends.copy()
        cubics[:, 1:3] += directions * np.where(is_sound, handles, length / 3).T
        misses = (weights * cubics[span]).sum(axis=1) - points[index]
        early, middle, late = 3 * np.diff(cubics)[span].T
        velocity = (1 - t) ** 2 * early + 2 * t * (1 - t) * middle + t * t * late
        t = np.clip(t - _dot(misses, velocity) / (_dot(velocity, velocity) + _TINY), 0, 1)
    errors = np.abs(misses) / tolerance[index]
    largest = np.maximum.reduceat(errors, offsets)
    return cubics, largest, np.maximum.reduceat(index * (errors == largest[span]), offsets)


def _dot(a: np.ndarray, b: np.ndarray) -> Floats:
    return a.real * b.real + a.imag * b.imag
