"""The pictures inside an SVG: traced together as one drawing, or each in its place."""

import math
from collections.abc import Sequence
from dataclasses import replace

import numpy as np
from PIL import Image

from groupsketch.core.curves.geometry import Floats
from groupsketch.core.document.sketch import Stage
from groupsketch.core.errors import InputError
from groupsketch.core.limits import check_limit
from groupsketch.importers.imported import Imported
from groupsketch.importers.marks import Mark
from groupsketch.importers.pictures import MAX_PIXELS, decode_picture, looks_like_picture
from groupsketch.importers.svg.context import Picture, image_matrix
from groupsketch.importers.svg.losses import Loss, Losses
from groupsketch.importers.svg.syntax.document import embedded_bytes
from groupsketch.importers.svg.syntax.node import Node
from groupsketch.importers.svg.syntax.units import placement
from groupsketch.importers.tracing.insets import trace_inset
from groupsketch.importers.tracing.tracer import LONG_SIDE, trace_picture

MAX_PICTURES = 64
PAGE_PIXELS = 1200
TRACED_PIXELS = 2 * LONG_SIDE**2  # over all the pictures of one file. Past it, each gets fewer.
LEAST_SIDE_PX = 64
ZOOM_RANGE = (1e-4, 1e4)


class Pictures:
    def __init__(self, pictures: Sequence[Picture], stage: Stage, name: str) -> None:
        check_limit(len(pictures), MAX_PICTURES, f"pictures in {name}")
        self._pictures, self._stage, self._name = pictures, stage, name
        self.losses = Losses()
        self._decoded: dict[str, tuple[Image.Image, tuple[int, int]]] = {}  # with its stated size
        self._traced: dict[str, list[Mark]] = {}
        pixels = 0
        for address in dict.fromkeys(picture.address for picture in pictures):
            if looks_like_picture(content := embedded_bytes(address) or b""):
                picture, size = decode_picture(content, f"A picture in {name}")
                check_limit(pixels := pixels + math.prod(size), MAX_PIXELS, f"pixels in {name}")
                self._decoded[address] = picture, size
        # The long side of each, at the size at which a picture of the whole stage is traced.
        sides: dict[str, float] = {}
        for each in filter(self._is_shown, pictures):
            shown = _zoom(self._matrix(each)) * max(self._decoded[each.address][0].size)
            side = min(max(shown * LONG_SIDE / stage.long_side, LEAST_SIDE_PX), LONG_SIDE)
            sides[each.address] = max(side, sides.get(each.address, 0))
        shrink = min(1, math.sqrt(TRACED_PIXELS / (sum(it**2 for it in sides.values()) or 1)))
        self._sides = {address: round(side * shrink) for address, side in sides.items()}

    def as_drawing(self, sensitivity: float) -> Imported:
        if any(picture.address not in self._decoded for picture in self._pictures):
            raise InputError(f"{self._name} has no shapes, and a picture that cannot be traced.")
        stage, scale = self._stage, PAGE_PIXELS / self._stage.long_side
        size = max(1, round(stage.width * scale)), max(1, round(stage.height * scale))
        page = Image.new("RGBA", size)
        for each in filter(self._is_shown, self._pictures):
            matrix = placement(0, 0, scale, scale) @ self._matrix(each)
            # An affine resampling skips pixels, and thin lines with them, so shrink first.
            picture = self._decoded[each.address][0].convert("RGBA")
            factor = min(max(1, int(1 / _zoom(matrix))), max(picture.size))
            inverse = placement(0, 0, 1 / factor, 1 / factor) @ np.linalg.inv(matrix)
            placed = picture.reduce(factor).transform(
                size, Image.Transform.AFFINE, inverse[:2].ravel().tolist(), Image.Resampling.BICUBIC
            )
            page.alpha_composite(placed)
        return trace_picture(page, sensitivity, self._name, stage)

    def in_place(self, picture: Picture) -> list[Mark]:
        """Its marks on the stage. Their source is named, so that they become one group."""
        address = picture.address
        if address not in self._sides or not self._is_shown(picture):
            is_own = any(address == known.address for known in self._pictures)
            self.losses[Loss.UNREADABLE_PICTURE] += is_own and address not in self._decoded
            return []
        if address not in self._traced:
            self._traced[address] = trace_inset(self._decoded[address][0], self._sides[address])
        self.losses.add(Loss.PICTURE)
        matrix = self._matrix(picture)
        source = (*picture.context.trail, Node("g", {"data-name": "picture"}, None))
        return [
            replace(it.moved(matrix), source=source, whole=True) for it in self._traced[address]
        ]

    def _is_shown(self, picture: Picture) -> bool:
        if picture.address not in self._decoded:
            return False
        return ZOOM_RANGE[0] < _zoom(self._matrix(picture)) < ZOOM_RANGE[1]

    def _matrix(self, picture: Picture) -> Floats:
        """From its decoded pixels to the stage."""
        decoded, (width, height) = self._decoded[picture.address]
        enlarging = placement(0, 0, width / decoded.width, height / decoded.height)
        return image_matrix(picture.context, (width, height)) @ enlarging


def _zoom(matrix: Floats) -> float:
    return math.sqrt(abs(np.linalg.det(matrix)))
