"""What an element inherits from those around it."""

import math
from dataclasses import dataclass, replace
from typing import NamedTuple, Protocol, Self

from groupsketch.core.curves.geometry import Floats
from groupsketch.importers.marks import Mark
from groupsketch.importers.svg.losses import Losses
from groupsketch.importers.svg.syntax.node import Node
from groupsketch.importers.svg.syntax.units import (
    OWN_TRANSFORMS,
    Size,
    fitted,
    length,
    parse_transform,
    placement,
)

INHERITED = frozenset(
    """color fill fill-opacity fill-rule clip-rule stroke stroke-opacity stroke-width stroke-linecap
    stroke-linejoin stroke-miterlimit stroke-dasharray stroke-dashoffset visibility paint-order
    marker-start marker-mid marker-end font-family font-weight font-style text-anchor
    dominant-baseline letter-spacing word-spacing white-space space text-align
    line-height""".split()  # noqa: SIM905
)

_TRANSFORMS = (*OWN_TRANSFORMS.values(), "transform")
_FONT_SIZES = {"x-small": 10, "small": 13, "medium": 16, "large": 18, "x-large": 24, "xx-large": 32}


@dataclass(frozen=True, slots=True)
class Context:
    matrix: Floats  # from the element's coordinates to the stage
    port: Size  # what percentages refer to
    style: dict[str, str]
    em: float = 16
    trail: tuple[Node, ...] = ()  # the elements that led here, through `use` too
    clipping: bool = False  # inside a clip path, where only geometry counts

    def within(self, node: Node) -> Self:
        """The context of `node` itself, given that this is its parent's."""
        declared = {
            name: value
            for name, value in node.attributes.items()
            if (name in INHERITED or name.startswith("--")) and value not in ("inherit", "")
        }
        matrix = self.matrix
        if not node.attributes.keys().isdisjoint(_TRANSFORMS):
            matrix = matrix @ self._transform(node)
        size = node.get("font-size")
        em = _FONT_SIZES.get(size) or length(size, self.em, self.em, self.em)
        return type(self)(
            matrix, self.port, self.style | declared, em, (*self.trail, node), self.clipping
        )

    def _transform(self, node: Node) -> Floats:
        matrix = parse_transform(" ".join(map(node.get, _TRANSFORMS)), self.port)
        # The outermost element is a box on a web page, and those turn about their centre.
        stated = node.get("transform-origin", "center" if node.parent is None else "")
        if origin := stated.replace("center", "50%").split():
            x, y = self.x(origin[0]), self.y(origin[1] if len(origin) > 1 else "50%")
            return placement(x, y) @ matrix @ placement(-x, -y)
        return matrix

    def moved(self, matrix: Floats) -> Self:
        return replace(self, matrix=self.matrix @ matrix)

    def x(self, text: str, default: float = 0) -> float:
        return length(text, default, self.port[0], self.em)

    def y(self, text: str, default: float = 0) -> float:
        return length(text, default, self.port[1], self.em)

    def keyword(self, name: str) -> str:
        return self.style.get(name, "").lower()

    @property
    def scale(self) -> float:
        """How much the matrix enlarges a line's width."""
        (a, c, _), (b, d, _), _ = self.matrix.tolist()
        return math.sqrt(abs(a * d - b * c))


class Picture(NamedTuple):
    address: str
    context: Context  # its trail ends at the `image`


def image_matrix(context: Context, size: Size) -> Floats:
    """To the stage, from a picture of this size in the `image` at the end of the trail."""
    node = context.trail[-1]
    width, height = context.x(node.get("width")), context.y(node.get("height"))
    width = width or (height * size[0] / size[1] if height else size[0])
    port = width, height or width * size[1] / size[0]
    corner = placement(context.x(node.get("x")), context.y(node.get("y")))
    return context.matrix @ corner @ fitted([0, 0, *size], port, node.get("preserveaspectratio"))


class Tree(Protocol):
    """The walk, as effects and paints use it to draw the elements that they refer to."""

    losses: Losses
    pictures: list[Picture]

    def enter(self, node: Node, outer: Context) -> Context: ...
    def at_definition(self, node: Node, context: Context) -> Context: ...
    def follow(self, reference: str, context: Context) -> Node | None: ...
    def children(self, node: Node, context: Context) -> list[Mark]: ...
    def in_port(self, node: Node, size: Size, context: Context) -> list[Mark]: ...
