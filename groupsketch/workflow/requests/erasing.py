"""Rubbing paint out of filled shapes, which a traced figure is made of."""

from typing import Annotated

import shapely
from pydantic import Field, JsonValue

from groupsketch.core.curves.geometry import subdivide
from groupsketch.core.document.sketch import Contour, Shape, Side
from groupsketch.core.errors import LimitError
from groupsketch.core.limits import MAX_SHAPES
from groupsketch.core.values import Point, Value
from groupsketch.importers.marks import Curve
from groupsketch.importers.smoothing import smooth_curves
from groupsketch.importers.svg.effects.clipping import CLIPPING_STEPS, CORNER_DEGREES
from groupsketch.importers.svg.effects.regions import Effort, TooIntricateError, filled_region

MAX_TRAIL_POINTS = 2_000
# Of the longest cubic: about a quarter of a pixel at 1,000.
_TOLERANCE = 1 / 250


class RubOut(Value):
    """The contours that are left of each shape whose fill lies within `radius` of the trail."""

    shapes: Annotated[tuple[Shape, ...], Field(max_length=MAX_SHAPES)]
    trail: Annotated[tuple[Point, ...], Field(min_length=2, max_length=MAX_TRAIL_POINTS)]
    radius: Side
    longest: Side  # cubic of the new edges, so that they can bend

    def answer(self) -> JsonValue:
        rubbed = shapely.LineString(self.trail).buffer(self.radius)
        shapely.prepare(rubbed)
        effort = Effort(CLIPPING_STEPS)
        try:
            areas = {shape.id: self._area(shape, effort) for shape in self.shapes}
        except TooIntricateError:
            raise LimitError("That is too intricate to erase at once. Rub out less.") from None
        return {
            name: self._contours(area.difference(rubbed))
            for name, area in areas.items()
            if rubbed.intersects(area)
        }

    def _area(self, shape: Shape, effort: Effort) -> shapely.Geometry:
        curves = [Curve(contour.chain, contour.closed) for contour in shape.contours]
        rule = shape.fill.rule if shape.fill else "nonzero"
        return filled_region(curves, rule, _TOLERANCE * self.longest / 2, effort)

    def _contours(self, area: shapely.Geometry) -> JsonValue:
        # Holes run the other way round, so that either fill rule leaves them open.
        rings = shapely.get_rings(shapely.get_parts(shapely.orient_polygons(area)))
        outlines = [shapely.get_coordinates(ring) for ring in rings]
        curves = smooth_curves(outlines, _TOLERANCE * self.longest, CORNER_DEGREES)
        chains = (subdivide(curve.chain, self.longest) for curve in curves)
        return [Contour.from_chain(chain, closed=True).model_dump(mode="json") for chain in chains]
