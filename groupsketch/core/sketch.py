"""A drawing: a stage, and shapes made of cubic Béziers in paint order."""

from collections.abc import Callable
from typing import Annotated, Literal, Self

import numpy as np
from pydantic import Field, model_validator

from groupsketch.core.geometry import Floats
from groupsketch.core.limits import MAX_COORDINATE, MAX_POINTS, MAX_SHAPES, check_limit
from groupsketch.core.values import Colour, Coordinate, Fraction, Id, Value, require_unique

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


class Stroke(Value):
    colour: Colour = "#000000"
    opacity: Fraction = 1
    width: Length = 2
    cap: Literal["round", "butt", "square"] = "round"
    join: Literal["round", "miter", "bevel"] = "round"
    miter_limit: Annotated[float, Field(ge=1, le=1000)] = 4
    dashes: Annotated[tuple[Length, ...], Field(max_length=32)] = ()
    dash_offset: Coordinate = 0


class Fill(Value):
    colour: Colour = "#000000"
    opacity: Fraction = 1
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

    def recoloured(self, colour_of: Callable[[Stroke | Fill], str]) -> Self:
        """Not validated: `colour_of` gives #rrggbb in lower case."""
        paints: dict[str, Stroke | Fill | None] = {"stroke": self.stroke, "fill": self.fill}
        return self.model_copy(
            update={
                part: paint.model_copy(update={"colour": colour_of(paint)})
                for part, paint in paints.items()
                if paint
            }
        )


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
