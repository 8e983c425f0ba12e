"""A generated subject: its parts in paint order, and the joints that a rigger would place."""

from dataclasses import dataclass, field
from typing import Literal

from shapely import Geometry

from groupsketch.core.document.skeleton import BodyPlan, Facing
from training.dice import INK, WHITE, Colour, Dice
from training.geometry import Path, along, curl, line, oval, point_in, rounded, tube

ChainKind = Literal["fore", "hind", "tail"]


@dataclass(frozen=True)
class Part:
    area: Geometry  # or a line
    colour: Colour
    axis: Path | None = None  # what a stick figure draws in its place
    joins: Geometry | None = None  # its outline is left out inside this
    detail: bool = False  # a quick sketch may leave it out


@dataclass(frozen=True)
class Chain:
    kind: ChainKind
    points: Path  # root, middle and tip
    far: bool = False


@dataclass
class Figure:
    plan: BodyPlan
    facing: Facing = "right"
    tilt: float = 0  # degrees, clockwise, by which the whole is turned when it is drawn
    parts: list[Part] = field(default_factory=list)
    joints: dict[str, complex] = field(default_factory=dict)
    chains: list[Chain] = field(default_factory=list)

    def add(
        self,
        area: Geometry,
        colour: Colour,
        axis: Path | None = None,
        joins: Geometry | None = None,
    ) -> Geometry:
        if not area.is_empty:
            self.parts.append(Part(area, colour, axis, joins))
        return area

    def mark(self, area: Geometry, colour: Colour = INK) -> None:
        if not area.is_empty:
            self.parts.append(Part(area, colour, detail=True))

    def stroke(self, *points: complex) -> None:
        self.add(line(points), INK)

    def label(self, kind: ChainKind, path: Path, far: bool = False) -> None:
        self.chains.append(Chain(kind, along(path, [0, 0.5, 1]), far))

    def eye(self, dice: Dice, centre: complex, radius: float, cartoon: bool) -> None:
        if cartoon:
            self.mark(oval(centre, 1.9 * radius, 2.2 * radius), WHITE)
        self.mark(oval(centre, radius * dice(0.85, 1.1), radius * dice(0.7, 1.1)))

    def pattern(self, dice: Dice, area: Geometry, size: float) -> None:
        """Spots, stripes, a patch or creases, at about this size."""
        colour, kind = dice.colour(), dice.choice(("spots", "stripes", "patch", "creases"))
        slant = dice.choice((0, 0, 90, dice(0, 180)))
        for _ in range(dice.randint(1, 2) if kind == "patch" else dice.randint(5, 14)):
            at = point_in(dice, area)
            if kind == "stripes":
                stripe = curl(at, size * dice(4, 9), slant + dice.choice((0, 180)), dice(-30, 30))
                self.mark(tube(stripe, [size * 0.2, size * 0.5, size * 0.1]) & area, colour)
            elif kind == "creases":
                crease = curl(at, size * dice(2, 5), slant + dice(-30, 30), dice(-120, 120))
                self.mark(line(rounded(crease)) & area)
            else:
                radius = size * (dice(2, 4) if kind == "patch" else dice(0.5, 1.3))
                self.mark(oval(at, radius, dice.about(radius)) & area, colour)
