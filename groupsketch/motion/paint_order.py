"""What is painted, in which order. A group that bends is painted as its mesh."""

from collections import defaultdict
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

import numpy as np

from groupsketch.core.animation import BACKING_PREFIX
from groupsketch.core.curves.geometry import Floats, Ints, sample_evenly
from groupsketch.core.curves.layout import Layout
from groupsketch.core.document.groups import Group
from groupsketch.core.document.project import Project
from groupsketch.core.document.sketch import Shape
from groupsketch.core.limits import MAX_NAME_LENGTH
from groupsketch.motion.deformation import Skinned
from groupsketch.motion.hierarchy import Track
from groupsketch.rig.rest_geometry import RestGeometry

# In cells of a figure's silhouette: ink that runs this deep within it, for this long, is behind it.
_DEEP, _LONG = 2, 3


class Painted(NamedTuple):
    shape: Shape
    group: str | None
    part: str | None = None  # the limb that it belongs to
    source: int | None = None  # the project's shape that it shows, or None if the bake added it


@dataclass(frozen=True, eq=False)
class PaintList:
    entries: list[Painted]
    skinned: dict[str, Skinned]  # for each group that bends

    @cached_property
    def members(self) -> dict[str | None, list[int]]:
        """The entries of each group."""
        members = defaultdict(list)
        for number, entry in enumerate(self.entries):
            members[entry.group].append(number)
        return dict(members)


def paint_list(project: Project, tracks: dict[str, Track]) -> PaintList:
    numbers = {shape.id: number for number, shape in enumerate(project.shapes)}
    backdrop = _Backdrop(project)
    # Each entry with its place: that of the project's shape which it is painted with.
    placed: list[tuple[int, Painted]] = []
    skinned = {}
    for group in project.groups:
        own = sorted(numbers.pop(name) for name in group.shapes)
        if group.hidden or not own:
            continue
        deformation, body = tracks[group.id].deformation, tracks[group.id].motion.body
        matte = _matte(group, body, project) if group.solid and not deformation.is_posed else ()
        sources = [*[None] * len(matte), *own]
        if deformation.is_rigid:
            shapes = zip(matte + deformation.shapes, sources, strict=True)
            entries = [Painted(shape, group.id, None, source) for shape, source in shapes]
        else:
            sees_through = deformation.is_posed and not group.solid and backdrop.shows(own, body)
            paper = None if sees_through else project.stage.paper
            skinned[group.id] = deformation.skinned(paper, matte)
            if any(shape.has_gradient for shape in deformation.shapes):
                from groupsketch.motion.gradient_tiles import with_gradient_tiles  # loads Shapely

                skinned[group.id] = with_gradient_tiles(skinned[group.id])
            mesh = skinned[group.id].mesh
            entries = [
                Painted(shape, group.id, part, None if source is None else sources[source])
                for shape, part, source in zip(mesh.shapes, mesh.parts, mesh.sources, strict=True)
            ]
        # A solid group is one layer, where its topmost shape is.
        place = own[-1] if group.solid else own[0]
        for entry in entries:
            place = max(place, entry.source or 0)
            placed.append((place, entry))
    placed += [(n, Painted(project.shapes[n], None, None, n)) for n in numbers.values()]
    return PaintList([entry for _, entry in sorted(placed, key=lambda pair: pair[0])], skinned)


def _matte(group: Group, body: RestGeometry, project: Project) -> tuple[Shape, ...]:
    # SciPy and scikit-image are slow to import, and only solid groups need them.
    from groupsketch.rig.matte import matte_of

    return matte_of(body, (BACKING_PREFIX + group.id)[:MAX_NAME_LENGTH], project.stage.paper)


class _Backdrop:
    """What is drawn behind a figure of lines, which its mattes would hide."""

    def __init__(self, project: Project) -> None:
        self._project = project

    @cached_property
    def _boxes(self) -> tuple[Floats, Floats]:
        layout = Layout.of(self._project.shapes)
        starts = layout.shape_start[:-1]
        return np.minimum.reduceat(layout.rest, starts), np.maximum.reduceat(layout.rest, starts)

    def shows(self, own: list[int], body: RestGeometry) -> bool:
        from groupsketch.rig.silhouette import silhouette_of

        shapes, paper = self._project.shapes, self._project.stage.paper
        if 2 * sum(shapes[number].fill is not None for number in own) > len(own):
            return False
        low, high = (corners[: own[-1]] for corners in self._boxes)
        near: Ints = np.setdiff1d(
            np.flatnonzero(((low < body.high) & (high > body.low)).all(axis=1)), own
        )
        if not len(near):
            return False
        around = near[((low[near] < body.centre) & (high[near] > body.centre)).all(axis=1)]
        if any(fill and fill.colour != paper for fill in (shapes[n].fill for n in around)):
            return True
        silhouette, cubics = silhouette_of(body), Layout.of([shapes[n] for n in near]).cubics
        spacing = max(silhouette.cell, self._project.stage.long_side / 500)
        cells = np.unique(silhouette.cell_at(sample_evenly(cubics, spacing)[0]))
        return bool((silhouette.thickness[cells] > _DEEP).sum() > _LONG)
