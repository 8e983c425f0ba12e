"""The pictures of an SVG that holds nothing else, laid out as one picture to trace."""

from collections.abc import Sequence

import numpy as np
from PIL import Image

from groupsketch.core.errors import InputError
from groupsketch.core.limits import check_limit
from groupsketch.core.sketch import Stage
from groupsketch.importers.pictures import MAX_PIXELS, decode_picture, looks_like_picture
from groupsketch.importers.svg.document import embedded_bytes
from groupsketch.importers.svg.units import fitted, placement
from groupsketch.importers.svg.walker import Picture

MAX_PICTURES = 64
PAGE_PIXELS = 1200


def page_of_pictures(pictures: Sequence[Picture], stage: Stage, name: str) -> Image.Image:
    check_limit(len(pictures), MAX_PICTURES, f"pictures in {name}")
    scale = PAGE_PIXELS / stage.long_side
    size = max(1, round(stage.width * scale)), max(1, round(stage.height * scale))
    page, pixels = Image.new("RGBA", size), 0
    decoded: dict[str, tuple[Image.Image, tuple[int, int]]] = {}
    for address, context in pictures:
        if address not in decoded:
            if not looks_like_picture(content := embedded_bytes(address) or b""):
                raise InputError(f"{name} has no shapes, and a picture that cannot be traced.")
            decoded[address] = decode_picture(content, f"A picture in {name}")
            pixels += decoded[address][1][0] * decoded[address][1][1]
            check_limit(pixels, MAX_PIXELS, f"pixels in {name}")
        (picture, natural), node = decoded[address], context.trail[-1]
        port = context.x(node.get("width"), natural[0]), context.y(node.get("height"), natural[1])
        matrix = placement(0, 0, scale, scale) @ context.matrix
        matrix = matrix @ placement(context.x(node.get("x")), context.y(node.get("y")))
        matrix = matrix @ fitted([0, 0, *picture.size], port, node.get("preserveaspectratio"))
        zoom = np.sqrt(abs(np.linalg.det(matrix)))
        if 1e-4 < zoom < 1e4:
            # An affine resampling skips pixels, and thin lines with them, so shrink first.
            factor = max(1, int(1 / zoom))
            inverse = placement(0, 0, 1 / factor, 1 / factor) @ np.linalg.inv(matrix)
            placed = picture.convert("RGBA").reduce(factor)
            placed = placed.transform(
                size, Image.Transform.AFFINE, inverse[:2].ravel().tolist(), Image.Resampling.BICUBIC
            )
            page.alpha_composite(placed)
    return page
