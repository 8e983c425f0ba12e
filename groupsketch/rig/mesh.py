"""Shapes that bend, as fixed blends of a few moving controls."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np
from numpy.typing import NDArray
from scipy import sparse

from groupsketch.core.curves.geometry import (
    Floats,
    Ints,
    chain_of,
    cubic_lengths,
    cubic_spans,
    cubics_of,
)
from groupsketch.core.curves.layout import Layout
from groupsketch.core.document.sketch import Contour, Shape
from groupsketch.rig.cache import cached_within
from groupsketch.rig.plane import Complexes, to_complex
from groupsketch.rig.rest_geometry import RestGeometry

LATTICE_SIDE = 13  # nodes
# As a share of the drawing's size. A longer cubic would leave the lines that it touches.
LONGEST_CUBIC = 1 / 5
MOST_HALVINGS = 7
BYTES_PER_POINT = 250  # as Python floats in the shapes and their sources, and in the weights
CACHE_BYTES = 100_000_000


@dataclass(frozen=True, eq=False)
class Mesh:
    """A group's shapes as they are painted when it bends."""

    shapes: tuple[Shape, ...]
    sources: tuple[int | None, ...]  # which of the group's own shapes each comes from
    parts: tuple[str | None, ...]  # the limb that each belongs to
    layout: Layout
    bone_weights: sparse.csr_array  # [P, controls]

    @property
    def nbytes(self) -> int:
        return BYTES_PER_POINT * len(self.layout.rest)

    @cached_property
    def lattice(self) -> "Lattice":
        return Lattice(self.layout.rest.min(axis=0), self.layout.rest.max(axis=0))

    @cached_property
    def warped_weights(self) -> sparse.csr_array:
        """With the lattice's nodes as further controls."""
        return sparse.hstack([self.bone_weights, self.lattice.weights(self.layout.rest)], "csr")


class Lattice:
    """Free-form deformation: offsets at a grid of nodes, blended bilinearly."""

    def __init__(self, low: Floats, high: Floats) -> None:
        self._low, self._step = low, np.maximum(high - low, 1e-9) / (LATTICE_SIDE - 1)
        steps = np.indices((LATTICE_SIDE, LATTICE_SIDE)).reshape(2, -1).T
        self.nodes: Complexes = to_complex(low + steps * self._step)

    def weights(self, points: Floats) -> sparse.csr_array:
        places = (points - self._low) / self._step
        cells = places.astype(int).clip(0, LATTICE_SIDE - 2)[:, None]
        corners = np.array([(0, 0), (0, 1), (1, 0), (1, 1)])
        within = (places[:, None] - cells).clip(0, 1)
        shares = np.where(corners, within, 1 - within).prod(axis=-1).astype(np.float32)
        nodes = (cells + corners) @ [LATTICE_SIDE, 1]
        return sparse.csr_array(
            (shares.ravel(), nodes.ravel(), 4 * np.arange(len(points) + 1)),
            shape=(len(points), len(self.nodes)),
        )


def rigid_weights(points: Floats) -> sparse.csr_array:
    """For the three controls 1, i and 0, which leave the points where they are."""
    return sparse.csr_array(np.column_stack([points, np.ones(len(points))]), dtype=np.float32)


@cached_within(CACHE_BYTES)
def mesh_of(shapes: tuple[Shape, ...]) -> Mesh:
    """For a group that is warped as a whole. Its shapes keep their names."""
    longest = LONGEST_CUBIC * RestGeometry.of(shapes).size
    chains = [contour.chain for shape in shapes for contour in shape.contours]
    finer = iter(halved(chains, lambda cubics: cubic_lengths(cubics) > longest))
    painted = tuple(
        shape.model_copy(
            update={"contours": tuple(contour_of(next(finer), c.closed) for c in shape.contours)}
        )
        for shape in shapes
    )
    layout = Layout.of(painted)
    count = len(shapes)
    return Mesh(painted, tuple(range(count)), (None,) * count, layout, rigid_weights(layout.rest))


def halved(
    chains: Sequence[Floats], is_coarse: Callable[[Floats], NDArray[np.bool_]]
) -> list[Floats]:
    """The same curves, with their cubics halved again and again while they are too coarse."""
    cubics = np.concatenate([cubics_of(chain) for chain in chains])
    owners: Ints = np.repeat(np.arange(len(chains)), [len(chain) // 3 for chain in chains])
    pending = np.ones(len(cubics), dtype=bool)
    for _ in range(MOST_HALVINGS):
        pending[pending] = is_coarse(cubics[pending])
        if not pending.any():
            break
        kept = np.repeat(np.arange(len(cubics)), 1 + pending)
        cubics, owners, pending = cubics[kept], owners[kept], pending[kept]
        starts = np.arange(pending.sum()) % 2 / 2
        cubics[pending] = cubic_spans(cubics[pending], starts, starts + 0.5)
    return [chain_of(own) for own in np.split(cubics, np.flatnonzero(np.diff(owners)) + 1)]


def contour_of(chain: Floats, closed: bool) -> Contour:
    """Not validated: it is derived from curves that were."""
    return Contour.model_construct(points=tuple(chain.ravel().tolist()), closed=bool(closed))
