"""A picture as an evenly lit sheet of paper with dark ink on it."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
from PIL import Image
from scipy import ndimage
from skimage.morphology import reconstruction

from groupsketch.core.geometry import Floats
from groupsketch.importers.tracing.masks import (
    Mask,
    grown,
    pieces,
    pieces_holding,
    rim,
    shrunk,
    spread_from,
)

COARSE = 5  # lighting is worked out on cells of this many pixels


@dataclass(frozen=True)
class Sheet:
    colours: Floats  # [3, H, W] from 0 to about 1
    light: Floats  # [H, W] what they were divided by
    paper: Floats  # [3]
    usable: Mask  # neither erased nor beyond the paper's edge
    photographed: bool  # and not made on a screen, where every pixel is meant
    inverted: bool  # the ink was the lighter, so every colour here is the opposite of the true one

    @cached_property
    def change(self) -> Floats:
        """[3, H, W]: how much darker than the paper. In a photo, what is lighter is glare."""
        change = self.paper[:, None, None].astype(np.float32) - self.colours
        return np.maximum(change, 0) if self.photographed else change

    def true_colour(self, colour: Floats) -> Floats:
        return 1 - colour if self.inverted else colour


def sheet_of(picture: Image.Image) -> Sheet:
    colours, usable = _without_transparency(picture)
    sample = colours[:, ::3, ::3][:, usable[::3, ::3]]
    dark, middle, light = np.percentile(sample.mean(axis=0), (0.2, 50, 99.8))
    # Paper on a dark table is light too, but it is one broad patch, which chalk lines are not.
    broad = shrunk(colours[:, ::3, ::3].min(axis=0) > (middle + light) / 2, 2).mean() > 0.08
    inverted = bool(middle < 0.45 and light - middle > 1.5 * (middle - dark) and not broad)
    if inverted:
        colours, sample = 1 - colours, 1 - sample
    commonest = _commonest(sample)
    is_paper = np.abs(colours[:, ::3, ::3] - commonest[:, None, None]).max(axis=0) < 0.006
    edge = rim(is_paper.shape, 8) & usable[::3, ::3]
    is_flat = is_paper.sum() > 0.25 * sample.shape[1] and is_paper[edge].sum() >= 0.3 * edge.sum()
    if is_flat and (inverted or commonest.max() > 0.45 or not broad):
        return Sheet(colours, np.ones_like(colours[0]), commonest, usable, False, inverted)
    lighting, on_sheet = _lighting(colours, usable)
    paper = np.median(lighting[:, ::9, ::9], axis=(1, 2)) if inverted else np.ones(3, np.float32)
    lighting = np.maximum(lighting, 0.02) / np.maximum(paper, 0.02)[:, None, None]
    return Sheet(
        colours / lighting, lighting.mean(axis=0), paper, usable & on_sheet, True, inverted
    )


def _commonest(sample: Floats) -> Floats:
    codes = (sample * 63.9).astype(int).T @ (4096, 64, 1)
    return np.median(sample[:, codes == np.bincount(codes).argmax()], axis=1)


def _without_transparency(picture: Image.Image) -> tuple[Floats, Mask]:
    """Clear pixels are either the paper itself or, in a sheet of paper, what was erased."""
    planes = np.moveaxis(np.asarray(picture), 2, 0).astype(np.float32, order="C") / 255
    colours, everywhere = planes[:3], np.ones(planes.shape[1:], bool)
    if len(planes) == 3 or planes[3].min() > 0.99:
        return colours, everywhere
    opaque = planes[3] > 0.5 * planes[3].max()
    if not opaque.any():
        return np.ones_like(colours), everywhere
    if _is_erased_sheet(colours, opaque):
        inner = shrunk(opaque, 3)
        return spread_from(colours, inner), shrunk(inner, 2)
    light_ink = np.percentile(colours[:, opaque].min(axis=0), 30) > 0.85
    return colours * planes[3] + (1 - planes[3]) * (0.14 if light_ink else 1), everywhere


def _is_erased_sheet(colours: Floats, opaque: Mask) -> bool:
    """An eraser cuts through bare paper. A cut-out figure ends in an outline or a colour."""
    border = opaque & ~shrunk(opaque, 2)
    if not border.any() or shrunk(opaque, 15).sum() < 0.5 * opaque.sum():
        return False
    if opaque[rim(opaque.shape, 2)].mean() > 0.7:
        return True
    body = colours[:, opaque][:, ::7]
    typical, edge = np.median(body, axis=1), np.median(colours[:, border], axis=1)
    is_flat = (np.abs(body.T - _commonest(body)).max(axis=1) < 0.006).mean() > 0.25
    is_pale = np.ptp(typical) < (0.08 if is_flat else 0.4) * typical.max()
    return bool(is_pale and edge.min() > max(0.3, 0.7 * typical.min()))


def _lighting(colours: Floats, usable: Mask) -> tuple[Floats, Mask]:
    """The colour that bare paper would have at each pixel, and where the sheet is."""
    height, width = usable.shape
    size = -(-width // COARSE), -(-height // COARSE)
    coarse = ndimage.grey_closing(_resized(colours, size, Image.Resampling.BOX), (1, 3, 3))
    whiteness = coarse.min(axis=0)
    low, high = np.percentile(whiteness, (80, 97), method="nearest")
    paper = np.median(coarse[:, (whiteness >= low) & (whiteness <= high)], axis=1)
    depth = np.log((paper[:, None, None] + 0.02) / (coarse + 0.02))
    # A shadow tints paper a little, and the more the deeper it is.
    unlike = (np.ptp(depth, axis=0) > 0.1 + 0.25 * depth.min(axis=0).clip(0)) | (depth.min(0) > 1)
    light = spread_from(coarse, ~grown(unlike, 1))
    # Shadows come in from the picture's edge. A dark patch that does not reach it is drawn.
    level = light.mean(axis=0) + 1e-6
    seed = np.where(rim(level.shape, 1), level, level.max())
    light = light * (reconstruction(seed, level, method="erosion") / level).astype(np.float32)
    full = _resized(light, (width, height), Image.Resampling.BILINEAR)
    on_sheet = shrunk(~_surroundings(unlike), 2).repeat(COARSE, 0).repeat(COARSE, 1)
    return full, on_sheet[:height, :width]


def _surroundings(unlike: Mask) -> Mask:
    """The table: what is unlike paper along much of the picture's edge, and what lies on it."""
    table = pieces_holding(unlike, rim(unlike.shape, 1), 0.2 * max(unlike.shape))
    if not table.any() or table.all():
        return np.zeros_like(table)
    # Opening it cuts off the strokes that touch it.
    rest = pieces(~grown(shrunk(table, 1), 1))
    sizes = np.bincount(rest.ravel(), minlength=2)
    sizes[0] = 0
    return ~ndimage.binary_fill_holes((sizes > 0.3 * sizes.max())[rest])


def _resized(planes: Floats, size: tuple[int, int], method: Image.Resampling) -> Floats:
    return np.stack([np.asarray(Image.fromarray(plane).resize(size, method)) for plane in planes])
