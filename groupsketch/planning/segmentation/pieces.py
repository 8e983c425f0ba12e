"""Cutting a drawing into a few dozen pieces, so small that few of them span two objects."""

import numpy as np
from numpy.typing import ArrayLike
from scipy.cluster.hierarchy import fcluster, leaves_list, linkage
from scipy.spatial.distance import squareform

from groupsketch.core.curves.geometry import Floats
from groupsketch.core.document.project import Project
from groupsketch.core.document.sketch import Shape
from groupsketch.planning.segmentation.distances import DistanceMatrix

MAX_PIECES = 40
_SPARE_PIECES = 10  # in a project with so many groups that they alone need more
_FAR = 10  # times the drawing's size

Piece = tuple[Shape, ...]


def cut_into_pieces(project: Project) -> list[Piece]:
    """No piece spans two groups. Neighbours in the list are neighbours in the drawing."""
    owner = {shape: index for index, group in enumerate(project.groups) for shape in group.shapes}
    hidden = {index for index, group in enumerate(project.groups) if group.hidden}
    shapes = [shape for shape in project.shapes if owner.get(shape.id) not in hidden]
    if len(shapes) < 2:
        return [(shape,) for shape in shapes]
    owners = np.array([owner.get(shape.id, -1) for shape in shapes])
    near = DistanceMatrix.of(shapes, owners)
    if len(near.gap) == 1:
        return [tuple(shapes)]
    unit_owner = owners[near.first_shape]
    locked = [index for index, group in enumerate(project.groups) if group.locked]
    tree = piece_tree(near, np.isin(unit_owner, locked), unit_owner[:, None] != unit_owner)
    count = max(MAX_PIECES, len(set(owners.tolist())) + _SPARE_PIECES)
    labels = fcluster(tree, count, "maxclust")
    pieces: dict[int, list[Shape]] = {label: [] for label in labels[leaves_list(tree)].tolist()}
    for shape, label in zip(shapes, labels[near.unit_of].tolist(), strict=True):
        pieces[label].append(shape)
    return [tuple(piece) for piece in pieces.values()]


def piece_tree(
    near: DistanceMatrix, joined: ArrayLike = False, parted: ArrayLike = False
) -> Floats:
    """Average linkage of the units. The two masks, [U, U] or less, overrule their distances."""
    # The larger of the two directions, so that a long ground line does not join the feet on it.
    distance = np.maximum(near.mean, near.mean.T).astype(float)
    distance = np.where(parted, _FAR, np.where(joined, 0, distance))
    return linkage(squareform(distance, checks=False), "average")
