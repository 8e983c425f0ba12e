"""Runs of points as curves that are smooth between their corners."""

from collections.abc import Sequence
from itertools import islice, pairwise

import numpy as np
import shapely

from groupsketch.core.curves.fitting import fit_chains
from groupsketch.core.curves.geometry import Floats, ranks_within
from groupsketch.importers.marks import Curve

MAX_SAMPLES = 400
LONGEST_STEP = 8  # tolerances


def smooth_curves(
    runs: Sequence[Floats], tolerances: float | Sequence[Floats], corner_degrees: float
) -> list[Curve]:
    """A curve for each run, closed if the run is. Each point may have a tolerance of its own."""
    if not runs:
        return []
    if not isinstance(tolerances, Sequence):
        tolerances = [np.full(len(run), tolerances) for run in runs]
    spans, counts = [], []
    for points, allowed in zip(runs, tolerances, strict=True):
        tolerance = float(allowed.mean())
        corners = _corners(points, tolerance, corner_degrees) if len(points) > 1 else [0, 0]
        rows, corners = _filled_in(np.column_stack([points, allowed]), tolerance, corners)
        spans += [rows[start : end + 1] for start, end in pairwise(corners)]
        counts.append(len(corners) - 1)
    fitted = iter(fit_chains([span[:, :2] for span in spans], np.concatenate(spans)[:, 2]))
    curves = []
    for points, count in zip(runs, counts, strict=True):
        chain = np.concatenate([points[:1], *(part[1:] for part in islice(fitted, count))])
        curves.append(Curve(chain, len(points) > 3 and bool((points[0] == points[-1]).all())))
    return curves


def _corners(points: Floats, tolerance: float, degrees: float) -> list[int]:
    """Both ends, and where the outline turns sharply once wobbles within `tolerance` are gone."""
    numbered = shapely.linestrings(np.column_stack([points, np.arange(len(points))]))
    outline = shapely.simplify(numbered, tolerance, preserve_topology=False)
    kept = shapely.get_coordinates(outline, include_z=True)
    steps = np.diff(kept[:, 0] + 1j * kept[:, 1])
    sharp = np.abs(np.angle(steps[1:] * steps[:-1].conj(), deg=True)) > degrees
    return sorted({0, *kept[1:-1, 2][sharp].astype(int).tolist(), len(points) - 1})


def _filled_in(points: Floats, tolerance: float, corners: list[int]) -> tuple[Floats, list[int]]:
    """Long straight steps get points between their ends, or the curve would bulge there."""
    steps = np.diff(points, axis=0)
    lengths = np.linalg.norm(steps[:, :2], axis=1)
    spacing = max(LONGEST_STEP * tolerance, lengths.sum() / MAX_SAMPLES)
    counts = np.maximum(np.ceil(lengths / spacing), 1).astype(int)
    source = np.repeat(np.arange(len(steps)), counts)
    between = points[source] + steps[source] * (ranks_within(counts) / counts[source])[:, None]
    return np.concatenate([between, points[-1:]]), np.append(0, counts.cumsum())[corners].tolist()
