"""How much any set of a drawing's shapes looks like each of some names."""

from collections.abc import Sequence
from functools import lru_cache

import numpy as np
from PIL import Image

from groupsketch.core.curves.geometry import Floats, sample_cubics
from groupsketch.core.curves.layout import Layout
from groupsketch.core.document.sketch import Shape
from groupsketch.perception.naming import GRID_SIDE, PICTURE_SIDE, Patches, name_embeddings
from groupsketch.planning.close_up import Window, painted

_MARGIN = 1.12  # the picture's side over the drawing's
_THICKEST_LINE = 1.6  # pixels
_SAMPLES = 17  # on each cubic


class Appearance:
    def __init__(self, shapes: Sequence[Shape], paper: str, names: Sequence[str]) -> None:
        self.names = [*names]
        self._embeddings = name_embeddings(names)
        self._rows = {shape.id: row for row, shape in enumerate(shapes)}
        layout = Layout.of(shapes)
        curves = sample_cubics(layout.cubics, _SAMPLES)
        ink = curves.reshape(-1, 2)
        window = Window.around(ink, _MARGIN * np.ptp(ink, axis=0).max() + 1e-3, PICTURE_SIDE)
        picture = painted(shapes, window, paper, _THICKEST_LINE).convert("RGB")
        self._patches = _patches(picture.tobytes())

        middles = window.to_pixels((curves[:, 1:] + curves[:, :-1]) / 2)
        column, row = np.moveaxis((middles * GRID_SIDE / PICTURE_SIDE).astype(int), -1, 0)
        lengths = np.linalg.norm(np.diff(curves, axis=1), axis=-1) + 1e-6
        inked = np.zeros((len(shapes), GRID_SIDE**2))
        np.add.at(inked, (layout.cubic_shape[:, None], row * GRID_SIDE + column), lengths)
        self._shares = inked / (inked.sum(axis=0) + 1e-12)  # [S, P] of each patch's ink

    def logits(self, regions: Sequence[Sequence[Shape]]) -> Floats:
        """[R, N]"""
        rows = ([self._rows[shape.id] for shape in region] for region in regions)
        shares = np.array([self._shares[each].sum(axis=0) for each in rows])
        return self._patches.logits(shares, self._embeddings)


@lru_cache(maxsize=8)
def _patches(pixels: bytes) -> Patches:
    return Patches(Image.frombytes("RGB", (PICTURE_SIDE, PICTURE_SIDE), pixels))
