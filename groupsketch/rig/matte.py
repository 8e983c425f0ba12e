"""The paper-coloured cut-out under a solid group, which hides what passes behind it."""

from typing import NamedTuple

import numpy as np
from scipy import ndimage
from skimage.measure import find_contours

from groupsketch.core.curves.fitting import fit_chain
from groupsketch.core.curves.geometry import subdivide
from groupsketch.core.document.sketch import Contour, Fill, Shape
from groupsketch.rig.cache import cached_within
from groupsketch.rig.rest_geometry import RestGeometry
from groupsketch.rig.silhouette import Silhouette

CELLS = 160
CACHE_BYTES = 50_000_000


def matte_of(body: RestGeometry, name: str, paper: str) -> tuple[Shape, ...]:
    """One shape, or none for a drawing that encloses nothing, such as a rope."""
    contours = _outlines(body).contours
    return (Shape(id=name, contours=contours, fill=Fill(colour=paper)),) if contours else ()


class _Outlines(NamedTuple):
    contours: tuple[Contour, ...]
    nbytes: int


@cached_within(CACHE_BYTES)
def _outlines(body: RestGeometry) -> _Outlines:
    silhouette = Silhouette(body, CELLS)
    # A level above one half draws the edge in to the middle of the outline, where ink covers it,
    # and drops lone lines, which would otherwise get a halo.
    softened = ndimage.gaussian_filter(silhouette.mask.astype(float), 1.0)
    outlines = [ring[:, ::-1] for ring in find_contours(softened, 0.68) if len(ring) > 16]
    chains = [subdivide(fit_chain(ring, 0.6), CELLS / 8) for ring in outlines]
    decimals = max(3, 2 - int(np.log10(silhouette.cell)))
    contours = tuple(
        Contour.from_chain(chain * silhouette.cell + silhouette.origin, True, decimals)
        for chain in chains
    )
    return _Outlines(contours, body.cubics.nbytes + 8 * sum(chain.nbytes for chain in chains))
