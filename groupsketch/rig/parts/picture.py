"""A figure painted on a coarse grid: which shape shows in each cell, and what its outline is like.

Lengths are in cells, and a field has the grid's shape, [rows, columns].
"""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Self

import numpy as np
import shapely
from PIL import Image, ImageDraw
from scipy import ndimage
from skimage.measure import find_contours
from skimage.segmentation import watershed

from groupsketch.core.curves.geometry import Floats, Ints, bernstein, cubic_lengths, ranks_within
from groupsketch.core.curves.layout import Layout
from groupsketch.core.document.sketch import Shape
from groupsketch.core.limits import check_limit
from groupsketch.rig.plane import Complexes, to_complex, to_pairs
from groupsketch.rig.rest_geometry import RestGeometry
from groupsketch.rig.silhouette import Mask, Silhouette, closed

CELLS = 192  # along the figure's long side
SAMPLE_SPACING = 1.0
MAX_SAMPLES = 1_000_000
MAX_COVERED_CELLS = 4_000_000
# A paint that is paler than this hides nothing.
OPAQUE = 0.5
BARE = "#ffffff"  # what unpainted cells count as
# A figure with less of its silhouette filled than this is line art, whose inside is the paper.
LINE_ART_FILL = 0.3
# As a distance between colours whose channels run from 0 to 1.
SAME_PEN = 0.3
# A rim of one colour that is deeper than this is the figure's own colour, and not an outline.
WIDEST_OUTLINE = 6
PEN_SKIP = 2.5  # half the widest break in a coloured figure's outline
INSIDE, OUTSIDE = 1, 2
SMOOTHING, SIMPLIFYING = 0.8, 0.2


@dataclass(frozen=True, eq=False)
class Polylines:
    """M points along a layout's curves, contour after contour."""

    points: Floats  # [M, 2]
    places: Floats  # [M] a cubic's number, plus the parameter within it
    starts: Ints  # [C + 1] contour c has points starts[c]:starts[c + 1]

    @classmethod
    def of(cls, layout: Layout, spacing: float) -> Self:
        steps = np.ceil(cubic_lengths(layout.cubics) / spacing).astype(int).clip(2)
        check_limit(steps.sum(), MAX_SAMPLES, "curves in a figure with limbs")
        is_last = np.diff(layout.cubic_contour, append=-1) != 0
        cubic = np.repeat(np.arange(len(steps)), steps + is_last)
        parameter = ranks_within(steps + is_last) / steps[cubic]
        points = np.einsum("nk,nkd->nd", bernstein(parameter), layout.cubics[cubic])
        contours = np.arange(len(layout.contour_start))
        return cls(
            points, cubic + parameter, np.searchsorted(layout.cubic_contour[cubic], contours)
        )

    def of_contour(self, contour: int) -> slice:
        return slice(self.starts[contour], self.starts[contour + 1])


@dataclass(frozen=True)
class Outline:
    colour: Floats  # [3]
    width: float


class Picture:
    def __init__(self, shapes: Sequence[Shape]) -> None:
        self.shapes, self.layout = shapes, Layout.of(shapes)
        self.body = RestGeometry(self.layout.cubics)
        self.grid = Silhouette(self.body, CELLS)
        self.size = self.grid.ink.shape
        self.lines = Polylines.of(self.layout, SAMPLE_SPACING * self.grid.cell)
        self._in_cells = (self.lines.points - self.grid.origin) / self.grid.cell
        # Each shape that fills a cell, in paint order, and that cell.
        self.cover_shapes, self.cover_cells = self._cover()
        # The topmost opaque paint: twice its shape's number, plus 1 for a stroke. -1 is the paper.
        self.top = np.maximum(self._top_fills(), self._top_strokes())
        paints = [paint for shape in shapes for paint in (shape.fill, shape.stroke)]
        colours = [*(paint.colour if paint else BARE for paint in paints), BARE]
        channels = np.frombuffer(bytes.fromhex("".join(colours).replace("#", "")), np.uint8)
        self.colours: Floats = (channels.reshape(-1, 3) / 255)[self.top]
        self.painted: Mask = self.top >= 0
        filled = self.painted & (self.top % 2 == 0)
        self.is_line_art = filled.sum() < LINE_ART_FILL * self.grid.mask.sum()

    def contours_of(self, shape: int) -> range:
        return range(*np.searchsorted(self.layout.contour_shape, [shape, shape + 1]))

    @cached_property
    def places(self) -> Complexes:
        """Each cell's middle, in the drawing."""
        return to_complex(self.grid.point_at(np.arange(self.top.size))).reshape(self.size)

    def _cover(self) -> tuple[Ints, Ints]:
        """The scanline algorithm, for all shapes at once."""
        points, starts = self._in_cells, self.lines.starts
        owner = np.repeat(self.layout.contour_shape, np.diff(starts))
        following = np.arange(1, len(points) + 1)
        following[starts[1:] - 1] = starts[:-1]
        rules = np.array([shape.fill.rule if shape.fill else "" for shape in self.shapes])
        rows_at = np.ceil(points[:, 1]).astype(int)
        crossed = abs(rows_at[following] - rows_at) * (rules != "")[owner]
        edge = np.repeat(np.arange(len(points)), crossed)
        row = np.minimum(rows_at, rows_at[following])[edge] + ranks_within(crossed)
        start, step = points[edge], points[following[edge]] - points[edge]
        column = start[:, 0] + (row - start[:, 1]) * step[:, 0] / step[:, 1]
        order = np.lexsort((column, row, owner[edge]))
        shape, row = owner[edge][order], row[order].clip(0, self.size[0] - 1)
        column = np.ceil(column[order]).astype(int).clip(0, self.size[1] - 1)
        # Every row of every shape ends at a winding number of 0, so one running sum serves all.
        winding = np.cumsum(np.sign(step[order, 1]).astype(int))
        inside = np.where((rules == "evenodd")[shape], winding % 2, winding) != 0
        widths = np.diff(column, append=0) * inside
        check_limit(widths.sum(), MAX_COVERED_CELLS, "layers of paint in a figure with limbs")
        cells = np.repeat(row * self.size[1] + column, widths) + ranks_within(widths)
        return np.repeat(shape, widths), cells

    def _top_fills(self) -> Ints:
        opaque = np.array([bool(s.fill and s.fill.opacity > OPAQUE) for s in self.shapes])
        shown = opaque[self.cover_shapes]
        top = np.full(self.size, -1)
        np.maximum.at(top.reshape(-1), self.cover_cells[shown], 2 * self.cover_shapes[shown])
        return top

    def _top_strokes(self) -> Ints:
        image = Image.new("I", self.size[::-1], -1)
        draw = ImageDraw.Draw(image)
        for contour, number in enumerate(self.layout.contour_shape.tolist()):
            if stroke := self.shapes[number].stroke:
                points = self._in_cells[self.lines.of_contour(contour)].round().ravel().tolist()
                width = min(max(round(stroke.width / self.grid.cell), 1), CELLS)
                draw.line(points, 2 * number + 1, width)
        return np.asarray(image)

    def inside(self, bones: Complexes) -> Mask:
        """The figure's ink, and the bare paper that goes with its bones."""
        on_bones = self.grid.cell_at(to_pairs(bones))
        if self.is_line_art:
            # Paper floods in from outside and out from the bones, through the widest gaps first.
            markers = np.where(self.grid.mask, 0, OUTSIDE)
            markers.flat[on_bones[self.grid.mask.flat[on_bones]]] = INSIDE
            clearance = ndimage.distance_transform_edt(~self.painted)
            reached = watershed(-clearance, markers, mask=~self.painted) != OUTSIDE
            return ndimage.binary_opening(reached) | self.painted
        sealed = ndimage.binary_fill_holes(closed(self.painted, PEN_SKIP) | self.painted)
        holes, _ = ndimage.label(sealed & ~self.painted)
        crossed = holes.flat[on_bones]
        return self.painted | np.isin(holes, crossed[crossed > 0])

    def outline(self, depth: Floats) -> Outline | None:
        """The pen that runs round the figure, given each cell's depth within it."""
        rim = self.painted & (depth > 0) & (depth < 1.5)
        if not rim.any():
            return None
        colour = np.median(self.colours[rim], axis=0)
        paints = self.top[rim]
        if (paints % 2).mean() > 0.5:
            strokes = (self.shapes[paint // 2].stroke for paint in paints[paints % 2 == 1])
            widths = [stroke.width for stroke in strokes if stroke]
            return Outline(colour, float(np.median(widths)) / self.grid.cell)
        level, alike = np.rint(depth).astype(int).ravel(), self.coloured_like(colour).ravel()
        counts = np.bincount(level, minlength=WIDEST_OUTLINE + 2).clip(1)
        shares = (np.bincount(level, alike, len(counts)) / counts)[1 : WIDEST_OUTLINE + 2]
        if shares[0] < 0.5 or shares[-1] > 0.6:
            return None
        return Outline(colour, float(((shares - shares[-1]) / (1 - shares[-1])).clip(0).sum()))

    def coloured_like(self, colour: Floats) -> Mask:
        return self.painted & (np.linalg.norm(self.colours - colour, axis=-1) < SAME_PEN)

    def region(self, mask: Mask) -> shapely.Geometry:
        """The cells as a smooth area of the drawing."""
        rows, columns = np.nonzero(mask)
        if not len(rows):
            return shapely.Polygon()
        margin = 3
        window = mask[rows.min() : rows.max() + 1, columns.min() : columns.max() + 1]
        soft = ndimage.gaussian_filter(np.pad(window, margin).astype(float), SMOOTHING)
        corner = np.array([columns.min(), rows.min()]) - margin
        area: shapely.Geometry = shapely.Polygon()
        for ring in find_contours(soft, 0.5):
            if len(ring) > 4:
                points = (ring[:, ::-1] + corner) * self.grid.cell + self.grid.origin
                island = shapely.Polygon(points).simplify(SIMPLIFYING * self.grid.cell)
                area = area.symmetric_difference(shapely.make_valid(island))
        return area
