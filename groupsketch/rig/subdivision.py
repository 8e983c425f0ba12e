"""Cutting a group's curves into cubics short enough to bend with its limbs."""

import numpy as np

from groupsketch.core.geometry import Ints, cubic_lengths, split_chain
from groupsketch.core.layout import Layout
from groupsketch.core.project import Project
from groupsketch.core.sketch import Contour, Shape
from groupsketch.rig.rest_geometry import RestGeometry

# Of the group's size. A longer cubic cuts the corner at a joint, and leaves the lines it touched.
LONGEST_CUBIC = 1 / 6
# Only those well over it are cut, so that a second call finds little to do.
_SLACK = 1.5


def subdivided(project: Project, group_id: str) -> Project:
    """The same picture and motion. Call it when a group gets limbs."""
    own = project.shapes_of(project.group(group_id))
    layout = Layout.of(own)
    size = RestGeometry(layout.cubics).size
    needed = cubic_lengths(layout.cubics) / (size * LONGEST_CUBIC)
    parts = np.where(needed > _SLACK, np.ceil(needed), 1).astype(int)
    cuts = {
        own[shape].id: [
            parts[layout.cubic_contour == contour]
            for contour in np.flatnonzero(layout.contour_shape == shape)
        ]
        for shape in np.unique(layout.cubic_shape[parts > 1])
    }
    if not cuts:
        return project
    decimals = max(3, 4 - int(np.log10(size)))
    shapes = [_cut(s, cuts[s.id], decimals) if s.id in cuts else s for s in project.shapes]
    finer = project.changed(shapes=shapes)
    if project.refinement is None:
        return finer
    refinement = project.refinement
    if not project.refinement_is_stale:
        refinement = refinement.changed(fingerprint=finer.fingerprint())
    return finer.changed(refinement=refinement)


def _cut(shape: Shape, parts: list[Ints], decimals: int) -> Shape:
    return shape.changed(
        contours=[
            Contour.from_chain(split_chain(contour.chain, counts), contour.closed, decimals)
            for contour, counts in zip(shape.contours, parts, strict=True)
        ]
    )
