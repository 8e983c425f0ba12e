"""Telling a drawing's objects apart with no model, by spectral clustering of its shapes."""

from collections.abc import Sequence

import numpy as np
import shapely

from groupsketch.core.geometry import Floats, Ints
from groupsketch.core.project import Project
from groupsketch.core.sketch import Shape
from groupsketch.planning.nearness import Nearness

MAX_OBJECTS = 12
# A shape's ties reach as far as its third neighbour, so dense and sparse drawing weigh the same.
_NEIGHBOUR = 3
_LEAST_REACH = 0.015
_WIDE_GAP = 0.06
# People finish one thing before they start the next.
_ORDER_BONUS, _ORDER_SPAN = 6, 3
_OTHER_PAINT = 0.5
# A shape with weaker ties than this stands alone.
_SELF_TIE = 0.01
# The share of their ties that objects may lose, per e-fold in their number.
_CUT_ALLOWANCE = 0.15
_BACKDROP_SPAN = 0.97  # of the stage's width


def loose_shapes(project: Project) -> list[Shape]:
    """The shapes in no group, apart from sky and ground that run from edge to edge."""
    grouped = {shape for group in project.groups for shape in group.shapes}
    loose = [shape for shape in project.shapes if shape.id not in grouped]

    def is_backdrop(shape: Shape) -> bool:
        across = shape.contours[0].points[::6]
        return max(across) - min(across) > _BACKDROP_SPAN * project.stage.width

    return [shape for shape in loose if not is_backdrop(shape)] or ([] if grouped else loose)


def find_objects(shapes: Sequence[Shape]) -> list[list[Shape]]:
    if len(shapes) < 2:
        return [list(shapes)] if shapes else []
    near = Nearness.of(shapes)
    labels = _without_details(_best_cut(_ties(near, shapes)), near)[near.unit_of]
    objects: dict[int, list[Shape]] = {}
    for shape, label in zip(shapes, labels.tolist(), strict=True):
        objects.setdefault(label, []).append(shape)
    return list(objects.values())


def _ties(near: Nearness, shapes: Sequence[Shape]) -> Floats:
    count = len(near.gap)
    distance = (near.mean + near.mean.T) / 4 + near.gap / 2
    reach = np.sort(distance, axis=1)[:, min(_NEIGHBOUR, count - 1)] + _LEAST_REACH
    ties = np.exp(-(distance**2) / np.outer(reach, reach) - (near.gap / _WIDE_GAP) ** 2)
    drawn_apart = np.abs(np.subtract.outer(np.arange(count), np.arange(count)))
    ties = ties * (1 + _ORDER_BONUS * np.exp((1 - drawn_apart) / _ORDER_SPAN))
    paint = np.array([_paint(shapes[index]) for index in near.first_shape])
    ties[paint[:, None] != paint] *= _OTHER_PAINT
    np.fill_diagonal(ties, _SELF_TIE)
    return ties


def _paint(shape: Shape) -> str:
    return "".join(paint.colour for paint in (shape.stroke, shape.fill) if paint)


def _best_cut(ties: Floats) -> Ints:
    from scipy.cluster.hierarchy import fcluster, linkage

    degree = ties.sum(axis=1)
    modes = np.linalg.eigh(ties / np.sqrt(np.outer(degree, degree)))[1][:, ::-1]
    cuts = [np.ones(len(ties), dtype=int)]
    for count in range(2, min(MAX_OBJECTS, len(ties)) + 1):
        places = modes[:, :count] / (np.linalg.norm(modes[:, :count], axis=1)[:, None] + 1e-12)
        cuts.append(fcluster(linkage(places, "ward"), count, "maxclust"))

    def cost(labels: Ints) -> float:
        members = (labels == np.unique(labels)[:, None]).astype(float)
        kept = ((members @ ties) * members).sum(axis=1) / (members @ degree)
        return float((1 - kept).sum() - _CUT_ALLOWANCE * np.log(len(members)))

    return min(cuts, key=cost)


def _without_details(labels: Ints, near: Nearness) -> Ints:
    """A few marks within the outline of a larger object are its eyes or buttons."""
    labels = labels.copy()
    hulls = {
        label: shapely.multipoints(near.samples[labels == label].reshape(-1, 2)).convex_hull
        for label in np.unique(labels)
    }
    for label in sorted(hulls, key=lambda label: hulls[label].area):
        own = labels == label
        around = [other for other in hulls if other != label and hulls[other].covers(hulls[label])]
        if own.sum() <= _NEIGHBOUR and around:
            labels[own] = min(around, key=lambda other: hulls[other].area)
            del hulls[label]
    return labels
