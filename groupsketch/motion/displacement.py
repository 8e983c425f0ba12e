"""Playing a refinement's fields: blended over the drawing, and joined by a spline over time."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from functools import partial
from typing import Any

import numpy as np
from pydantic import JsonValue

from groupsketch.core.animation import Animation
from groupsketch.core.curves.geometry import Floats, Ints, transform
from groupsketch.core.document.project import Project
from groupsketch.core.document.refinement import MAX_SAMPLES, DisplacementField, Refinement
from groupsketch.motion.hierarchy import Track
from groupsketch.motion.refit import moved_curves

# As shares of the vertices' extent: how far away a triangulation's corners are put, and how near
# to a vertex a point must be to count as lying on it.
_CORNER_DISTANCE, _SAME_PLACE = 20, 1e-5
_CORNERS = np.array([[-1, -1], [1, -1], [1, 1], [-1, 1]])


def with_fields(
    project: Project, fields: Sequence[DisplacementField], seed: int, settings: dict[str, JsonValue]
) -> Project:
    refinement = Refinement(
        fields=tuple(fields), fingerprint=project.fingerprint(), seed=seed, settings=settings
    )
    return project.changed(refinement=refinement)


def kept_fields(project: Project) -> list[DisplacementField]:
    """Those that a new refinement leaves as they are."""
    spared = {group.id for group in project.groups if group.locked or group.hidden}
    fields = project.refinement.fields if project.refinement else ()
    return [field for field in fields if field.group in spared]


def stored_times(coarse: Animation, times: Floats, fewest: int = 0) -> Floats:
    """The evenly spread frame numbers at which to store what is known at `times`."""
    is_even = np.allclose(times, coarse.even_times(len(times)))
    enough = len(times) if is_even else min(2 * len(times), coarse.frames, MAX_SAMPLES)
    return coarse.even_times(max(enough, fewest))


def field_numbers(
    fields: Sequence[DisplacementField], owners: Sequence[tuple[str | None, str | None]]
) -> Ints:
    """Which field moves each group and part, or -1.

    A part that was cut off after the refinement goes on moving with the rest of its group.
    """
    numbers = {(field.group, field.part): number for number, field in enumerate(fields)}
    return np.array([numbers.get(each, numbers.get((each[0], None), -1)) for each in owners], int)


def displaced(
    coarse: Animation,
    fields: Sequence[DisplacementField],
    tracks: Mapping[str, Track],
    frames: Ints | None = None,
    count: int | None = None,
) -> Animation:
    """The coarse animation with each field added to its group. One with no group left is idle.

    It may show only these `frames` of a timeline that has `count`.
    """
    layout, points = coarse.layout, coarse.points.copy()
    timeline = replace(coarse, points=np.empty((count or coarse.frames, 0, 2)))
    times = np.arange(timeline.frames, dtype=float)[slice(None) if frames is None else frames]
    owners = field_numbers(fields, coarse.shape_owners)
    point_owners, cubic_owners = owners[layout.point_shape], owners[layout.cubic_shape]
    for number, field in enumerate(fields):
        if len(own := np.flatnonzero(point_owners == number)):
            offsets = stage_offsets(field, timeline, tracks, times)
            cubics = np.searchsorted(own, layout.cubic_points[cubic_owners == number])
            points[:, own] += moved_curves(
                partial(blended, field, offsets), layout.rest[own], cubics
            )
    return replace(coarse, points=points)


def stage_offsets(
    field: DisplacementField, coarse: Animation, tracks: Mapping[str, Track], times: Floats
) -> Floats:
    """[T, V, 2]: how far each vertex is moved on the stage, at these frame numbers."""
    spline = catmull_rom(coarse.even_times(field.samples), times, coarse.period)
    linear = field.matrix[:2, :2]
    if field.axes == "group":
        linear = group_axes(tracks.get(field.group or ""), coarse, times) @ linear
    offsets = np.tensordot(spline.astype(np.float32), field.offset_array, axes=1)
    return offsets @ linear.swapaxes(-1, -2).astype(np.float32)


def group_axes(track: Track | None, coarse: Animation, times: Floats) -> Floats:
    """[T, 2, 2]: the linear part of a group's motion. The background has no track."""
    if track is None:
        return np.tile(np.eye(2), (len(times), 1, 1))
    return coarse.between(track.matrix[:, :2, :2], times)


def blended(field: DisplacementField, values: Floats, points: Floats) -> Floats:
    """[T, N, 2] at points [N, 2] of the drawing, from values [T, V, 2] at the field's vertices."""
    index, weights = barycentric(
        field.vertex_array, transform(np.linalg.pinv(field.matrix), points)
    )
    rows, weights = values.swapaxes(0, 1).copy(), weights.astype(values.dtype)
    first, second, third = (rows[index[:, n]] * weights[:, n, None, None] for n in range(3))
    return (first + second + third).swapaxes(0, 1)


def triangulation(vertices: Floats) -> Any:
    """Delaunay's, with four far corners after the vertices, to cover their surroundings."""
    from scipy.spatial import Delaunay  # slow to import, and only refined projects need it

    corners = vertices.mean(axis=0) + _CORNER_DISTANCE * _extent(vertices) * _CORNERS
    return Delaunay(np.vstack([vertices, corners]))


def barycentric(vertices: Floats, points: Floats) -> tuple[Ints, Floats]:
    """Indices and weights [N, 3] that give values at `points` from those at `vertices`."""
    from scipy.spatial import KDTree

    tree, mesh = KDTree(vertices), triangulation(vertices)
    triangle = mesh.find_simplex(points)
    index, to_weights = mesh.simplices[triangle], mesh.transform[triangle]
    first_two = np.einsum("nij,nj->ni", to_weights[:, :2], points - to_weights[:, 2])
    weights = np.column_stack([first_two, 1 - first_two.sum(axis=1)])
    distance, nearest = tree.query(points)
    # In a sliver, a rounding error away from a vertex is far away in weights.
    snaps = (distance < _SAME_PLACE * _extent(vertices)) | (triangle < 0)
    snaps |= ~np.isfinite(weights).all(axis=1)
    weights[snaps] = 1, 0, 0
    return np.where(snaps[:, None] | (index >= len(vertices)), nearest[:, None], index), weights


def _extent(vertices: Floats) -> float:
    return max(float(np.ptp(vertices, axis=0).max()), 0.01 * float(np.abs(vertices).max()), 1e-3)


def catmull_rom(known: Floats, wanted: Floats, period: float | None) -> Floats:
    """[len(wanted), len(known)]: the spline through values at the known moments, which start at 0.

    They need not be evenly spaced. A loop has a `period`; otherwise the last value holds.
    """
    count = len(known)
    if period is None:
        sources = np.arange(-1, count + 1).clip(0, count - 1)
        times = np.concatenate([[-known[1]], known, [2 * known[-1] - known[-2]]])
    else:
        turns, sources = np.divmod(np.arange(-1, count + 2), count)
        times = known[sources] + turns * period
    values = np.eye(count)[sources]
    slopes = (values[2:] - values[:-2]) / (times[2:] - times[:-2])[:, None]
    times, values = times[1:-1], values[1:-1]
    span = np.clip(np.searchsorted(times, wanted, side="right") - 1, 0, len(times) - 2)
    length = np.diff(times)[span, None]
    u = np.clip((wanted - times[span])[:, None] / length, 0, 1)
    ends = values[span] + u * u * (3 - 2 * u) * (values[span + 1] - values[span])
    return ends + length * u * (1 - u) * ((1 - u) * slopes[span] - u * slopes[span + 1])
