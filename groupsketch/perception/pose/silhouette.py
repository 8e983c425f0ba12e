"""What a drawing's own ink says about its limbs: they lie on it, and they stick out."""

from dataclasses import dataclass
from typing import Self

import numpy as np
from PIL import Image
from scipy import ndimage
from skimage.graph import MCP_Geometric
from skimage.morphology import h_maxima

from groupsketch.core.curves.geometry import Floats
from groupsketch.perception.pose.framing import CELL
from groupsketch.perception.pose.maps import ALONG_A_BONE, nearness, sampled
from groupsketch.rig.plane import Complexes

_PAPER = 235  # of 255: the darkest channel of a cell with no ink
_GAP_COST = 3  # for a cell of paper, where one of the figure costs 1
# These are in cells.
_LEAST_PROTRUSION = 4
_END_RADIUS = 2.5
_OFF_THE_FIGURE = (1, 3)


@dataclass(frozen=True, eq=False)
class Silhouette:
    gaps: Floats  # [rows, columns]: the distance to the figure
    ends: Complexes  # the extremities, where the geodesic distance from the trunk peaks

    @classmethod
    def of(cls, picture: Image.Image, hips: complex, chest: complex) -> Self:
        small = picture.resize(
            (round(picture.width / CELL), round(picture.height / CELL)), Image.Resampling.BOX
        )
        ink = np.asarray(small).min(axis=-1) < _PAPER
        inside = ndimage.binary_fill_holes(ink | ndimage.binary_closing(ink))
        last = np.subtract(ink.shape, 1)
        spine = [
            np.clip([at.imag, at.real], 0, last).astype(int) for at in np.linspace(hips, chest, 8)
        ]
        distances, _ = MCP_Geometric(np.where(inside, 1.0, _GAP_COST)).find_costs(spine)
        rows, columns = np.nonzero(h_maxima(distances * inside, _LEAST_PROTRUSION))
        return cls(ndimage.distance_transform_edt(~inside), columns + 0.5 + 1j * (rows + 0.5))

    def at_an_end(self, points: Complexes) -> Floats:
        """From 0 to 1."""
        nearest = abs(points[..., None] - self.ends).min(axis=-1, initial=np.inf)
        return nearness(nearest, _END_RADIUS)

    def astray(self, starts: Complexes, ends: Complexes) -> Floats:
        """[starts, ends]: the share of each bone that crosses blank paper."""
        points = starts[:, None, None] + (ends - starts[:, None])[..., None] * ALONG_A_BONE
        return np.interp(sampled(self.gaps, points), _OFF_THE_FIGURE, (0, 1)).mean(axis=-1)
