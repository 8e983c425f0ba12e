"""A drawing: a stage, and shapes made of cubic Béziers in paint order."""

import math
from collections.abc import Callable
from itertools import pairwise
from typing import Annotated, Literal, Self

import numpy as np
from pydantic import Field, model_validator

from groupsketch.core.curves.geometry import Floats
from groupsketch.core.limits import MAX_COORDINATE, MAX_POINTS, MAX_SHAPES, check_limit
from groupsketch.core.values import Colour, Coordinate, Fraction, Id, Value, require_unique

MAX_STOPS = 64

Length = Annotated[float, Field(ge=0, le=MAX_COORDINATE)]
Side = Annotated[float, Field(ge=0.01, le=MAX_COORDINATE)]


class Stage(Value):
    """The page. Its top-left corner is (0, 0), and y points down."""

    width: Side
    height: Side
    paper: Colour = "#ffffff"

    @property
    def long_side(self) -> float:
        return max(self.width, self.height)


class Stop(Value):
    offset: Fraction
    colour: Colour
    opacity: Fraction = 1


class Gradient(Value):
    """Linear from (0, 0) to (1, 0), or radial from `focus` out to the unit circle.

    `matrix` takes those to the drawing, as SVG's a, b, c, d, e and f. The end colours carry on.
    In motion it follows its shape's points: see `core/curves/gradients.py`.
    """

    kind: Literal["linear", "radial"] = "linear"
    stops: Annotated[tuple[Stop, ...], Field(min_length=2, max_length=MAX_STOPS)]
    matrix: tuple[Coordinate, Coordinate, Coordinate, Coordinate, Coordinate, Coordinate]
    focus: tuple[float, float] = (0, 0)

    @model_validator(mode="after")
    def _is_in_order(self) -> Self:
        if any(first.offset > second.offset for first, second in pairwise(self.stops)):
            raise ValueError("a gradient's stops must be in order")
        if math.hypot(*self.focus) >= 1:
            raise ValueError("a gradient's focus must lie inside its circle")
        return self

    @property
    def affine(self) -> Floats:
        return np.vstack([np.reshape(self.matrix, (3, 2)).T, (0, 0, 1)])

    def moved(self, affine: Floats) -> Self:
        entries = (affine @ self.affine)[:2].T.ravel()
        return self.changed(matrix=[float(f"{entry:.6g}") for entry in entries])


class Paint(Value):
    colour: Colour = "#000000"  # with a gradient, its mean: for what paints only flat colours
    opacity: Fraction = 1
    gradient: Gradient | None = None

    @property
    def mean_opacity(self) -> float:
        if self.gradient is None:
            return self.opacity
        along = np.linspace(0, 1, 17) ** (0.5 if self.gradient.kind == "radial" else 1)
        offsets, opacities = np.array([(s.offset, s.opacity) for s in self.gradient.stops]).T
        return self.opacity * float(np.interp(along, offsets, opacities).mean())

    def moved(self, affine: Floats) -> Self:
        """For a shape whose points are drawn anew by this affine."""
        return self.changed(gradient=self.gradient.moved(affine)) if self.gradient else self

    def recoloured(self, colour_of: Callable[[str], str]) -> Self:
        """Not validated: `colour_of` gives #rrggbb in lower case."""
        gradient = self.gradient
        if gradient:
            stops = [stop.changed(colour=colour_of(stop.colour)) for stop in gradient.stops]
            gradient = gradient.changed(stops=stops)
        return self.model_copy(update={"colour": colour_of(self.colour), "gradient": gradient})


class Stroke(Paint):
    width: Length = 2
    cap: Literal["round", "butt", "square"] = "round"
    join: Literal["round", "miter", "bevel"] = "round"
    miter_limit: Annotated[float, Field(ge=1, le=1000)] = 4
    dashes: Annotated[tuple[Length, ...], Field(max_length=32)] = ()
    dash_offset: Coordinate = 0


class Fill(Paint):
    rule: Literal["nonzero", "evenodd"] = "nonzero"


class Contour(Value):
    """A chain of n cubics as x0, y0, x1, y1, ...: 3n + 1 points. A closed one ends at its start."""

    points: tuple[Coordinate, ...]
    closed: bool = False

    @model_validator(mode="after")
    def _is_a_chain(self) -> Self:
        if len(self.points) < 8 or len(self.points) % 6 != 2:
            raise ValueError("a contour needs 3n + 1 points, each as x and y")
        if self.closed and self.points[:2] != self.points[-2:]:
            raise ValueError("a closed contour must end where it starts")
        return self

    @classmethod
    def from_chain(cls, chain: Floats, closed: bool = False, decimals: int = 3) -> Self:
        rounded = np.round(np.asarray(chain, dtype=float), decimals)
        if closed:
            rounded[-1] = rounded[0]
        return cls.checked({"points": rounded.ravel().tolist(), "closed": closed}, "Invalid curve")

    @property
    def chain(self) -> Floats:
        return np.array(self.points).reshape(-1, 2)


class Shape(Value):
    """What is picked and grouped as one: a stroke, or a filled island with its holes.

    The fill is painted first and treats every contour as closed.
    """

    id: Id
    contours: Annotated[tuple[Contour, ...], Field(min_length=1)]
    stroke: Stroke | None = None
    fill: Fill | None = None

    @model_validator(mode="after")
    def _is_painted(self) -> Self:
        if self.stroke is None and self.fill is None:
            raise ValueError(f"shape {self.id!r} has neither a stroke nor a fill")
        return self

    @property
    def point_count(self) -> int:
        return sum(len(contour.points) for contour in self.contours) // 2

    @property
    def paints(self) -> list[Fill | Stroke]:
        """In the order in which they are painted."""
        return [paint for paint in (self.fill, self.stroke) if paint]

    @property
    def has_gradient(self) -> bool:
        return any(paint.gradient for paint in self.paints)

    def recoloured(self, colour_of: Callable[[str], str]) -> Self:
        fill = self.fill and self.fill.recoloured(colour_of)
        stroke = self.stroke and self.stroke.recoloured(colour_of)
        return self.model_copy(update={"fill": fill, "stroke": stroke})


class Sketch(Value):
    stage: Stage
    shapes: tuple[Shape, ...]

    @model_validator(mode="after")
    def _is_within_limits(self) -> Self:
        check_limit(len(self.shapes), MAX_SHAPES, "shapes")
        check_limit(self.point_count, MAX_POINTS, "points")
        require_unique((shape.id for shape in self.shapes), "shape")
        return self

    @property
    def point_count(self) -> int:
        return sum(len(contour.points) for shape in self.shapes for contour in shape.contours) // 2
