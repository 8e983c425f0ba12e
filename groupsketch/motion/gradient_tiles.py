"""Gradients that bend. One follows only an affine, so a shape that bends is overlaid with tiles.

Each tile has the shape's gradient and follows its own patch of the shape. Only opaque gradients get
tiles, since they must overlap to leave no seam.
"""

from collections.abc import Iterator
from functools import reduce
from itertools import product

import numpy as np
import shapely
from scipy import sparse

from groupsketch.core.curves.geometry import Floats, bernstein, cubics_of, sample_cubics, transform
from groupsketch.core.curves.gradients import fitted_affines
from groupsketch.core.curves.layout import Layout
from groupsketch.core.document.sketch import Shape
from groupsketch.motion.deformation import Skinned
from groupsketch.rig.mesh import Mesh, contour_of
from groupsketch.rig.parts.cutting import area_piece

TILES_ACROSS = 7  # a shape's long side
MOST_TILES = 96  # in a group. Further shapes keep their one affine.
MOST_POINTS = 1_500  # in a shape that gets tiles
LEAST_BEND = 0.03  # how far a shape strays from its affine, as a share of its gradient's length
FRAMES_TRIED = 12
OVERLAP, INSET = 0.03, 0.003  # of a tile's side. The shape itself paints the edge.
_SAMPLES = (0, 0.25, 0.5, 0.75)  # along each cubic


def with_gradient_tiles(skinned: Skinned) -> Skinned:
    mesh, room = skinned.mesh, MOST_TILES
    frames = np.linspace(0, len(skinned.controls) - 1, FRAMES_TRIED).astype(int)
    points, shapes, owners, blends = skinned.points(frames), [], [], []
    for number, shape in enumerate(mesh.shapes):
        own = mesh.layout.points_of(number)
        weights = skinned.weights[own]
        bends = room > 0 and _bends(shape, mesh.layout.rest[own], points[:, own])
        tiles = list(_tiles(shape)) if bends else []
        painted = [(shape, weights)]
        if tiles:
            room -= len(tiles)
            blend = sparse.csr_array(_carrying(shape, Layout.of(tiles).rest)) @ weights
            starts = np.cumsum([0, *(tile.point_count for tile in tiles)])
            painted = [(shape.model_copy(update={"stroke": None}), weights)]
            painted += [(tile, blend[starts[at] : starts[at + 1]]) for at, tile in enumerate(tiles)]
            painted += [(shape.model_copy(update={"fill": None}), weights)] * bool(shape.stroke)
        for each, rows in painted:
            shapes.append(each)
            owners.append(number)
            blends.append(rows)
    if room == MOST_TILES:
        return skinned
    weights = sparse.vstack(blends, "csr", np.float32)
    sources, parts = (tuple(mesh.sources[n] for n in owners), tuple(mesh.parts[n] for n in owners))
    tiled = Mesh(tuple(shapes), sources, parts, Layout.of(shapes), weights)
    return Skinned(tiled, weights, skinned.controls)


def _bends(shape: Shape, rest: Floats, points: Floats) -> bool:
    fill = shape.fill
    if not (fill and fill.gradient and fill.mean_opacity == 1 and len(rest) <= MOST_POINTS):
        return False
    strays = transform(fitted_affines(rest, points), rest) - points
    along = strays @ np.linalg.pinv(fill.gradient.affine[:2, :2]).T
    return bool(np.abs(along[..., : 1 + (fill.gradient.kind == "radial")]).max() > LEAST_BEND)


def _tiles(shape: Shape) -> Iterator[Shape]:
    assert shape.fill
    rings = [sample_cubics(cubics_of(it.chain), 9).reshape(-1, 2) for it in shape.contours]
    areas = [shapely.Polygon(ring).buffer(0) for ring in rings]
    if (area := reduce(shapely.symmetric_difference, areas)).is_empty:
        return
    low, high = np.reshape(area.bounds, (2, 2))
    side = (high - low).max() / TILES_ACROSS
    inner = area.buffer(-INSET * side).simplify(INSET * side)
    counts = np.ceil((high - low) / side - 1e-6).clip(1).astype(int)
    step = (high - low) / counts
    for cell in product(*map(range, counts)):
        corner = low + step * cell
        box = shapely.box(*(corner - OVERLAP * side), *(corner + step + OVERLAP * side))
        for piece in area_piece(inner.intersection(box), shape.fill):
            contours = tuple(contour_of(chain, True) for chain in piece.chains)
            yield shape.model_copy(update={"contours": contours, "stroke": None})


def _carrying(shape: Shape, inner: Floats) -> Floats:
    """[N, P]: points inside a shape as blends of its own, by affine moving least squares."""
    layout = Layout.of([shape])
    by_cubic = np.zeros((len(layout.cubic_points), len(_SAMPLES), len(layout.rest)))
    np.put_along_axis(by_cubic, layout.cubic_points[:, None], bernstein(_SAMPLES)[None], axis=2)
    sampling = by_cubic.reshape(-1, len(layout.rest))
    offsets = (sampling @ layout.rest - inner[:, None]) / np.ptp(layout.rest, axis=0).max()
    nearness = 1 / (np.square(offsets).sum(axis=2) + 1e-4) ** 2
    basis = np.dstack([np.ones(offsets.shape[:2]), offsets])
    weighted = basis * nearness[..., None]
    firsts = np.linalg.pinv(weighted.swapaxes(1, 2) @ basis)[:, 0]
    return np.einsum("nk,nsk->ns", firsts, weighted) @ sampling
