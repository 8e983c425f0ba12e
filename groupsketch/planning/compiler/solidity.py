"""Which groups should be solid: those that come to pass in front of other lines."""

from collections.abc import Iterable

import numpy as np

from groupsketch.core.curves.geometry import Floats, cubic_lengths, sample_evenly, transform
from groupsketch.core.curves.layout import Layout
from groupsketch.planning.compiler.state import SolverState
from groupsketch.rig.silhouette import silhouette_of

_MOST_SAMPLES = 3000
_MOMENTS = 24
_ON_A_FILL = 0.25  # of its bounds
_INSIDE = 2.5  # cells within the silhouette: lines that only touch its edge are not hidden
# Lengths of hidden line, as fractions of the group's size.
_NOTICEABLE, _NEGLIGIBLE = 0.3, 0.15


def crossing_groups(state: SolverState, candidates: Iterable[str]) -> list[str]:
    """Leaves out any whose backing would change the drawing itself, at frame 0."""
    project = state.project
    owners = {shape: group.id for group in project.groups for shape in group.shapes}
    hidden = {group.id for group in project.groups if group.hidden}
    shapes = [shape for shape in project.shapes if owners.get(shape.id) not in hidden]
    layout = Layout.of(shapes)
    spacing = max(state.unit / 2, cubic_lengths(layout.cubics).sum() / _MOST_SAMPLES)
    points, cubic = sample_evenly(layout.cubics, spacing)
    chosen = slice(None, None, max(len(points) // _MOST_SAMPLES, 1))
    length = cubic_lengths(layout.cubics).sum() / len(points[chosen])
    points, layer = points[chosen], layout.cubic_shape[cubic][chosen]
    owner = np.array([owners.get(shape.id, "") for shape in shapes])
    frames = np.linspace(0, state.frames - 1, _MOMENTS).round().astype(int)
    moved = np.tile(points, (_MOMENTS, 1, 1))
    for name in state.cast:
        own = owner[layer] == name
        moved[:, own] = transform(state.tracks[name].matrix[frames], points[own])

    def crosses(name: str) -> bool:
        top = np.flatnonzero(owner == name)[-1]
        low, high = state.box(name)[0]
        for index in range(top + 1):
            # A filled group hides things by itself, and on a fill its paper backing would show.
            if shapes[index].fill:
                outline = layout.rest[layout.points_of(index)]
                overlap = np.minimum(high, outline.max(axis=0)) - np.maximum(
                    low, outline.min(axis=0)
                )
                if overlap.clip(0).prod() > _ON_A_FILL * (high - low).prod():
                    return False
        below = moved[:, (layer < top) & (owner[layer] != name)]
        covered = _covered(state, name, below, frames) * length / (high - low).max().clip(1e-9)
        return bool(covered[0] < _NEGLIGIBLE and covered.max() > covered[0] + _NOTICEABLE)

    return [name for name in candidates if crosses(name)]


def _covered(state: SolverState, group: str, points: Floats, frames: np.ndarray) -> np.ndarray:
    """How many of the points [M, N, 2] lie within the group at each of the M frames."""
    track = state.tracks[group]
    silhouette = silhouette_of(track.motion.body)
    drawn = transform(np.linalg.pinv(track.matrix[frames]), points)
    inside = silhouette.thickness[silhouette.cell_at(drawn.reshape(-1, 2))] > _INSIDE
    return inside.reshape(points.shape[:2]).sum(axis=1)
