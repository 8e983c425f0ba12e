"""A pattern: drawn tile by tile if a few cover the shape, and otherwise as a tint."""

from dataclasses import replace
from itertools import product

import numpy as np
import shapely

from groupsketch.core.colours import rgb_of
from groupsketch.core.curves.geometry import Floats, transform
from groupsketch.importers.marks import Mark
from groupsketch.importers.svg.context import Context, Tree
from groupsketch.importers.svg.effects.clipping import Clipper
from groupsketch.importers.svg.effects.regions import TooIntricateError
from groupsketch.importers.svg.losses import Loss
from groupsketch.importers.svg.paints.colours import BLACK, CLEAR, Rgba
from groupsketch.importers.svg.syntax.node import Node
from groupsketch.importers.svg.syntax.units import length, parse_transform, placement

MAX_TILES = 36


class Pattern:
    def __init__(
        self, tree: Tree, clipper: Clipper, node: Node, box: Floats, context: Context
    ) -> None:
        """`box` is that of the shape to paint, in its own coordinates."""
        self.tree, self.clipper, self.node, self.box = tree, clipper, node, box
        self.matrix = parse_transform(node.get("patterntransform"))
        self.context = context.moved(self.matrix)
        relative = node.get("patternunits").lower() != "userspaceonuse"
        wholes = (1, 1) if relative else context.port
        corner, size = (
            np.array([length(node.get(name), 0, whole) for name, whole in zip(names, wholes)])  # noqa: B905
            for names in (("x", "y"), ("width", "height"))
        )
        self.extent = box[1] - box[0]
        self.corner = box[0] + corner * self.extent if relative else corner
        self.size = size * self.extent if relative else size

    def paint(self, tile: bool) -> tuple[Rgba, list[Mark] | None]:
        if not (self.size.min() > 0 and 1e-12 < self.context.scale < 1e12):
            return CLEAR, None
        corners = transform(np.linalg.pinv(self.matrix), np.array(list(product(*self.box.T))))
        cells = (corners - self.corner) / self.size
        low, high = np.floor(cells.min(axis=0) + 1e-6), np.ceil(cells.max(axis=0) - 1e-6)
        if tile and np.maximum(high - low, 1).prod() <= MAX_TILES:
            places = product(*(range(int(a), int(b)) for a, b in zip(low, high, strict=True)))
            return BLACK, [mark for place in places for mark in self._tile(place)]
        self.tree.losses.add(Loss.PATTERN)
        return self._tint(), None

    def _tile(self, place: tuple[int, ...]) -> list[Mark]:
        context = self.context.moved(placement(*(self.corner + self.size * place)))
        node = self.node
        if node.get("patterncontentunits").lower() == "objectboundingbox" and not node.get(
            "viewbox"
        ):
            unit = {"viewbox": "0 0 {} {}".format(*self.size / self.extent)}
            node = replace(
                node, attributes=node.attributes | unit | {"preserveaspectratio": "none"}
            )
        return self.tree.in_port(node, tuple(self.size), context)

    def _tint(self) -> Rgba:
        """One tile's paints, laid over each other by the share of it that each covers."""
        premultiplied = np.zeros(4)
        for mark in self._tile((0, 0)):
            paint = mark.paint
            try:
                area = self.clipper.union([mark]).area / self.context.scale**2
            except (TooIntricateError, shapely.errors.GEOSException):
                continue
            cover = paint.mean_opacity * min(1, area / self.size.prod())
            premultiplied += cover * (np.append(rgb_of(paint.colour), 1) - premultiplied)
        return (
            *(premultiplied[:3] / max(premultiplied[3], 1e-9)).tolist(),
            float(premultiplied[3]),
        )
