"""Telling a drawing's objects apart with no model, by spectral clustering of its shapes."""

from collections.abc import Sequence

import numpy as np
import shapely
from scipy.cluster.hierarchy import fcluster, linkage
from scipy.sparse.csgraph import connected_components
from scipy.spatial.distance import pdist

from groupsketch.core.curves.geometry import Floats, Ints
from groupsketch.core.document.project import Project
from groupsketch.core.document.sketch import Shape, Stage
from groupsketch.planning.compiler.places import ink_of
from groupsketch.planning.segmentation.distances import DistanceMatrix

MAX_OBJECTS = 16
# A shape's ties reach as far as its third neighbour, so dense and sparse drawing weigh the same.
_NEIGHBOUR = 3
_LEAST_REACH = 0.015  # of the drawing
_WIDE_GAP = 0.06  # of the drawing
# People finish one thing before they start the next.
_ORDER_BONUS, _ORDER_SPAN = 6, 3
_OTHER_PAINT = 0.5
# A shape with weaker ties than this stands alone.
_SELF_TIE = 0.01
# The share of their ties that objects may lose, per e-fold in their number.
_CUT_ALLOWANCE = 0.15
_DETAIL_AREA = 0.1  # of the object that it lies on
_SPECK = 0.03  # of the stage: a lone mark no taller than this is texture, like a blade of grass
_GROUND_WIDTH, _SKY_WIDTH = 0.8, 0.97  # of the stage
_GROUND_SLOPE = 0.06
_TOUCHING, _FIGURE_GAP = 0.02, 0.045  # of the drawing
_FILLS_IN_A_BODY = 40  # so many that touch are one traced or shaded figure, whatever its form


def find_objects(project: Project) -> list[list[Shape]]:
    """The largest, among the shapes that have no group. Sky, ground and specks are in none."""
    loose = loose_shapes(project)
    clusters = clusters_of([shape for shape in loose if not is_backdrop(shape, project.stage)])
    things = [shapes for shapes in clusters if not is_speck(shapes, project.stage)]
    largest = sorted(things, key=lambda shapes: np.ptp(ink_of(shapes)[:, 1]))[-MAX_OBJECTS:]
    things = [shapes for shapes in things if any(shapes is each for each in largest)]
    # A drawing of nothing but a line should still have something to move.
    return things if things or not loose or len(loose) < len(project.shapes) else [loose]


def loose_shapes(project: Project) -> list[Shape]:
    grouped = {shape for group in project.groups for shape in group.shapes}
    return [shape for shape in project.shapes if shape.id not in grouped]


def clusters_of(shapes: Sequence[Shape]) -> list[list[Shape]]:
    """Every shape is in one, and they are in paint order."""
    if not shapes:
        return []
    near = DistanceMatrix.of(shapes)
    clusters: dict[int, list[Shape]] = {}
    for shape, label in zip(shapes, cluster_labels(near, shapes)[near.unit_of], strict=True):
        clusters.setdefault(int(label), []).append(shape)
    return list(clusters.values())


def cluster_labels(near: DistanceMatrix, shapes: Sequence[Shape]) -> Ints:
    """[U]"""
    bodies = painted_bodies(near, shapes, _FILLS_IN_A_BODY)
    if len(bodies) == 1 or bodies.min() >= 0:
        return bodies.clip(0)
    labels = _parted_at_gaps(_best_cut(_ties(near, shapes)), near)
    return _without_details(np.where(bodies < 0, labels, labels.max() + 1 + bodies), near)


def painted_bodies(near: DistanceMatrix, shapes: Sequence[Shape], fewest: int) -> Ints:
    """[U], or -1: the sets of shapes that touch and are mostly fills, at least `fewest` of them."""
    labels = connected_components(near.gap < _TOUCHING)[1]
    of_shape = labels[near.unit_of]
    fills = np.bincount(of_shape, [shape.fill is not None for shape in shapes])
    is_body = (fills >= fewest) & (fills > np.bincount(of_shape) / 2)
    return np.where(is_body[labels], labels, -1)


def is_one_figure(shapes: Sequence[Shape]) -> bool:
    """Whether no wide gap parts them."""
    return bool(connected_components(DistanceMatrix.of(shapes).gap < _FIGURE_GAP)[0] == 1)


def is_speck(shapes: Sequence[Shape], stage: Stage) -> bool:
    return len(shapes) <= 2 and bool(np.ptp(ink_of(shapes)[:, 1]) <= _SPECK * stage.long_side)


def is_backdrop(shape: Shape, stage: Stage) -> bool:
    """A long flat line, or a fill that runs from edge to edge."""
    across = shape.contours[0].points[::6]
    width = max(across) - min(across)
    if width < _GROUND_WIDTH * stage.width:
        return False
    corners = shape.contours[0].chain[::3]
    height = np.ptp(corners[:, 1])
    if height < _GROUND_SLOPE * width:
        return True
    is_plain = shape.fill is not None and len(shape.contours) == 1 and len(corners) > 3
    spans = is_plain and width > _SKY_WIDTH * stage.width
    return bool(spans and shapely.Polygon(corners).area > width * height / 2)


def _ties(near: DistanceMatrix, shapes: Sequence[Shape]) -> Floats:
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
    degree = ties.sum(axis=1)
    modes = np.linalg.eigh(ties / np.sqrt(np.outer(degree, degree)))[1][:, ::-1]
    cuts = [np.ones(len(ties), dtype=int)]
    for count in range(2, min(MAX_OBJECTS, len(ties)) + 1):
        places = modes[:, :count] / (np.linalg.norm(modes[:, :count], axis=1)[:, None] + 1e-12)
        cuts.append(fcluster(linkage(pdist(places), "ward"), count, "maxclust"))

    def cost(labels: Ints) -> float:
        members = (labels == np.unique(labels)[:, None]).astype(float)
        kept = ((members @ ties) * members).sum(axis=1) / (members @ degree)
        return float((1 - kept).sum() - _CUT_ALLOWANCE * np.log(len(members)))

    return min(cuts, key=cost)


def _parted_at_gaps(labels: Ints, near: DistanceMatrix) -> Ints:
    """A cut gives sparse things to their nearest object, however far away that is."""
    return connected_components((labels[:, None] == labels) & (near.gap < _WIDE_GAP))[1]


def _without_details(labels: Ints, near: DistanceMatrix) -> Ints:
    """Something small within the outline of a larger object is its eye or its button."""
    labels = labels.copy()
    hulls = {
        label: shapely.multipoints(near.samples[labels == label].reshape(-1, 2)).convex_hull
        for label in np.unique(labels)
    }
    for label in sorted(hulls, key=lambda label: hulls[label].area):
        own = labels == label
        enclosing = set(labels[near.mean[own].max(axis=0) == 0].tolist())
        around = [
            other
            for other, hull in hulls.items()
            if hulls[label].area < _DETAIL_AREA * hull.area
            and (other in enclosing or (own.sum() <= _NEIGHBOUR and hull.covers(hulls[label])))
        ]
        if around:
            labels[own] = min(around, key=lambda other: hulls[other].area)
            del hulls[label]
    return labels
