"""Clips and masks, applied by cutting the shapes. What a clip leaves whole is not touched."""

from collections.abc import Iterator
from dataclasses import replace

import numpy as np
import shapely
from shapely import Geometry

from groupsketch.core.colours import rgb_of
from groupsketch.core.curves.geometry import (
    bernstein,
    chain_of,
    cubic_lengths,
    cubic_spans,
    cubics_of,
    ranks_within,
)
from groupsketch.core.document.sketch import Fill, Stroke
from groupsketch.importers.marks import Curve, Mark
from groupsketch.importers.smoothing import smooth_curves
from groupsketch.importers.svg.effects.regions import (
    Effort,
    filled_region,
    painted_region,
    stroked_region,
)

CLIPPING_STEPS = 20_000_000
# A cut stroke stays a stroke, which animates better, while that misplaces at most this share of it.
MAX_STROKE_ERROR = 0.15
CORNER_DEGREES = 30
LUMINANCE = (0.2126, 0.7152, 0.0722)


class Clipper:
    def __init__(self, page: Geometry, tolerance: float, steps: int = CLIPPING_STEPS) -> None:
        self.page, self.tolerance = page, tolerance
        self.effort = Effort(steps)

    def union(self, marks: list[Mark]) -> Geometry:
        self.effort.spend(len(marks) ** 2)
        return shapely.union_all([painted_region(m, self.tolerance, self.effort) for m in marks])

    def mask_region(self, marks: list[Mark], by_alpha: bool) -> tuple[Geometry, float, bool]:
        """Where a mask lets paint through, how strongly, and whether that is exact."""
        layers = [
            (coat, paint.mean_opacity, 1 if by_alpha else float(rgb_of(paint.colour) @ LUMINANCE))
            for mark in marks
            for coat in mark.coats
            if (paint := coat.paint)
        ]
        strength = max((opacity * light for _, opacity, light in layers), default=0)
        region, exact = shapely.Polygon(), not any(coat.paint.gradient for coat, *_ in layers)
        for mark, opacity, light in layers:
            self.effort.spend(5 * shapely.get_num_coordinates(region))
            area = painted_region(mark, self.tolerance, self.effort)
            if opacity * light > strength / 2:
                region = region.union(area)
            elif opacity > 0.5:
                region = region.difference(area)
            exact &= opacity * light > 0.98 * strength or (opacity > 0.98 and light < 0.02)
        return region, strength, exact

    def clip(self, marks: list[Mark], region: Geometry) -> list[Mark]:
        # The stage clips anyway, and what runs past it may move into view.
        if region.covers(self.page.buffer(-self.tolerance)):
            return marks
        shapely.prepare(region)
        return [part for mark in marks for part in self._parts(mark, region)]

    def _parts(self, mark: Mark, region: Geometry) -> Iterator[Mark]:
        spread = (mark.stroke.width / 2 if mark.stroke else 0) - self.tolerance
        box = shapely.box(*(mark.box + np.array([[-spread], [spread]])).ravel())
        self.effort.spend(100)
        if region.covers(box):
            yield mark
            return
        fills, strokes = [], []
        if mark.fill:
            body = filled_region(mark.curves, mark.fill.rule, self.tolerance, self.effort)
            whole = replace(mark, stroke=None)
            shown = self._shown(body, region)
            fills = [whole] if shown is body else self.filled(whole, shown, mark.fill)
        if mark.stroke:
            for curve in mark.curves:
                strokes += self._stroked(Mark([curve], mark.stroke, None, mark.source), region)
        kept = [id(curve) for part in fills + strokes for curve in part.curves]
        if kept == [id(curve) for curve in mark.curves] * (bool(mark.fill) + bool(mark.stroke)):
            yield mark
        else:
            yield from fills + strokes

    def _shown(self, body: Geometry, region: Geometry) -> Geometry:
        """`body` itself if no more than a sliver of it is hidden."""
        if body.is_empty or region.covers(body):
            return body
        sizes = shapely.get_num_coordinates([body, region])
        self.effort.spend(5 * sizes.sum() + sizes.prod() / 100)
        shown = body.intersection(region)
        return body if shown.area > 0.999 * body.area else shown

    def filled(self, mark: Mark, area: Geometry, paint: Fill | Stroke) -> list[Mark]:
        rings = shapely.get_rings(shapely.get_parts(shapely.get_parts(area)))
        self.effort.spend(3000 * len(rings) + 50 * shapely.get_num_coordinates(area))
        curves = smooth_curves(
            [shapely.get_coordinates(ring) for ring in rings], self.tolerance, CORNER_DEGREES
        )
        fill = Fill(
            colour=paint.colour, opacity=paint.opacity, gradient=paint.gradient, rule="evenodd"
        )
        return [Mark(curves, None, fill, mark.source)] if curves else []

    def _stroked(self, mark: Mark, region: Geometry) -> list[Mark]:
        assert mark.stroke
        stroke = mark.stroke
        body = stroked_region(mark.curves, stroke, self.tolerance, self.effort)
        shown = self._shown(body, region)
        if shown is body:
            return [mark]
        if shown.is_empty:
            return []
        pieces = self._inside(mark.curves[0], region)
        if pieces and pieces[0] is not mark.curves[0] and not stroke.dashes:
            stroke = stroke.changed(cap="butt")
        cut = [Mark([piece], stroke, None, mark.source) for piece in pieces]
        if not stroke.dashes:
            error = self.union(cut).symmetric_difference(shown).area if cut else shown.area
            if error > MAX_STROKE_ERROR * shown.area:
                return self.filled(mark, shown, stroke)
        return cut

    def _inside(self, curve: Curve, region: Geometry) -> list[Curve]:
        cubics = cubics_of(curve.chain)
        counts = np.clip(cubic_lengths(cubics) / (2 * self.tolerance), 2, 2000).astype(int)
        self.effort.spend(counts.sum())
        source = np.repeat(np.arange(len(cubics)), counts)
        t = ranks_within(counts) / (counts[source] - 1)
        inside = shapely.intersects_xy(
            region, np.einsum("nk,nkd->nd", bernstein(t), cubics[source])
        )
        if inside.all():
            return [curve]
        pieces = []
        for start, stop in np.flatnonzero(np.diff(inside, prepend=0, append=0)).reshape(-1, 2):
            self.effort.spend(500)
            span = cubics[source[start] : source[stop - 1] + 1]
            begin, end = np.zeros(len(span)), np.ones(len(span))
            begin[0], end[-1] = t[start], t[stop - 1]
            pieces.append(Curve(chain_of(cubic_spans(span, begin, end))))
        return pieces
