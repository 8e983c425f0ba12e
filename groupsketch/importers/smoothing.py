"""Runs of points as curves that are smooth between their corners."""

from itertools import pairwise

import numpy as np
import shapely

from groupsketch.core.fitting import fit_chain
from groupsketch.core.geometry import Floats, polyline_chain, ranks_within
from groupsketch.importers.marks import Curve

MAX_SAMPLES = 400


def smooth_curve(points: Floats, tolerance: float, corner_degrees: float) -> Curve:
    """It is closed if the points end where they start."""
    closed = len(points) > 3 and bool((points[0] == points[-1]).all())
    if len(points) < 3:
        return Curve(polyline_chain(points[[0, -1]]))
    corners = _corners(points, tolerance, corner_degrees)
    chains = [_fit(points[start : end + 1], tolerance) for start, end in pairwise(corners)]
    return Curve(np.concatenate([chains[0][:1], *(chain[1:] for chain in chains)]), closed)


def _corners(points: Floats, tolerance: float, degrees: float) -> list[int]:
    """Both ends, and where the outline turns sharply once wobbles within `tolerance` are gone."""
    numbered = shapely.linestrings(np.column_stack([points, np.arange(len(points))]))
    outline = shapely.simplify(numbered, tolerance, preserve_topology=False)
    kept = shapely.get_coordinates(outline, include_z=True)
    steps = np.diff(kept[:, 0] + 1j * kept[:, 1])
    sharp = np.abs(np.angle(steps[1:] * steps[:-1].conj(), deg=True)) > degrees
    return sorted({0, *kept[1:-1, 2][sharp].astype(int).tolist(), len(points) - 1})


def _fit(points: Floats, tolerance: float) -> Floats:
    """Long straight steps get points between their ends, or the curve would bulge there."""
    if len(points) == 2:
        return polyline_chain(points)
    steps = np.diff(points, axis=0)
    lengths = np.linalg.norm(steps, axis=1)
    spacing = max(8 * tolerance, lengths.sum() / MAX_SAMPLES)
    counts = np.maximum(np.ceil(lengths / spacing), 1).astype(int)
    source = np.repeat(np.arange(len(steps)), counts)
    between = points[source] + steps[source] * (ranks_within(counts) / counts[source])[:, None]
    return fit_chain(np.concatenate([between, points[-1:]]), tolerance)
