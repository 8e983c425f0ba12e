"""A picture as an evenly lit sheet of paper with dark ink on it."""

from dataclasses import dataclass

import numpy as np
from PIL import Image
from scipy import ndimage
from skimage.morphology import reconstruction

from groupsketch.core.curves.geometry import Floats
from groupsketch.importers.tracing.masks import (
    Mask,
    grown,
    pieces,
    pieces_holding,
    rim,
    shrunk,
    spread_from,
)
from groupsketch.importers.tracing.table import table_wedges

# Colours and shares run from 0 to 1.
SAMPLE = np.s_[..., ::3, ::3]
DARK_PAPER = 0.45  # or darker
CHALK_CONTRAST = 1.5  # how much further light ink lies from the paper than anything dark does
BROAD_SHARE = 0.08  # of the picture
# Paper that was made on a screen has one colour.
FLAT_ERROR = 0.006
FLAT_SHARE, FLAT_RIM_SHARE = 0.25, 0.3
RIM_SAMPLES = 8
# Pictures with clear pixels.
LIGHT_INK, PAPER_FOR_LIGHT_INK = 0.85, 0.14
SHEET_RADIUS_PX = 15  # half of a sheet lies further than this from what was erased
WHOLE_RIM_SHARE = 0.7
PAPER_TINT, FLAT_PAPER_TINT = 0.4, 0.08  # at most, as shares of its brightness
PAPER_EDGE, DARKEST_PAPER_EDGE = 0.7, 0.3  # as a share of the paper's brightness, and outright
# Lighting.
CELL_PX = 5
DARKEST_LIGHT = 0.02
PAPER_PERCENTILES = (80, 97)
SHADOW_TINT, TINT_PER_DEPTH, DEEPEST_SHADOW = 0.1, 0.25, 1  # in logarithms of light
TABLE_RIM_SHARE = 0.2  # of the long side, which a table must touch
SHEET_SHARE = 0.3  # of the largest sheet. What is smaller lies on the table.


@dataclass(frozen=True)
class Sheet:
    colours: Floats  # [3, H, W] from 0 to about 1
    light: Floats  # [H, W] what they were divided by
    paper: Floats  # [3]
    usable: Mask  # neither erased nor beyond the paper's edge
    photographed: bool  # and not made on a screen, where every pixel is meant
    inverted: bool  # the ink was the lighter, so every colour here is the opposite of the true one

    def change(self, colours: Floats) -> Floats:
        """[3, H, W]: how much darker than the paper. In a photo, what is lighter is glare."""
        change = self.paper[:, None, None].astype(np.float32) - colours
        return np.maximum(change, 0) if self.photographed else change

    def true_colour(self, colour: Floats) -> Floats:
        return 1 - colour if self.inverted else colour


def sheet_of(picture: Image.Image) -> Sheet:
    colours, usable = _without_transparency(picture)
    sample = colours[SAMPLE][:, usable[SAMPLE]]
    dark, middle, light = np.percentile(sample.mean(axis=0), (0.2, 50, 99.8))
    # Paper on a dark table is light too, but it is one broad patch, which chalk lines are not.
    broad = shrunk(colours[SAMPLE].min(axis=0) > (middle + light) / 2, 2).mean() > BROAD_SHARE
    is_chalk = light - middle > CHALK_CONTRAST * (middle - dark)
    inverted = bool(middle < DARK_PAPER and is_chalk and not broad)
    if inverted:
        colours, sample = 1 - colours, 1 - sample
    elif (table := table_wedges(colours)).any():
        colours, usable = spread_from(colours, ~table), usable & ~table
    commonest = _commonest(sample)
    is_paper = np.abs(colours[SAMPLE] - commonest[:, None, None]).max(axis=0) < FLAT_ERROR
    edge = rim(is_paper.shape, RIM_SAMPLES) & usable[SAMPLE]
    is_flat = is_paper.sum() > FLAT_SHARE * sample.shape[1]
    is_flat &= is_paper[edge].sum() >= FLAT_RIM_SHARE * edge.sum()
    if is_flat and (inverted or commonest.max() > DARK_PAPER or not broad):
        return Sheet(colours, np.ones_like(colours[0]), commonest, usable, False, inverted)
    lighting, on_sheet = _lighting(colours, usable)
    paper = np.median(lighting[:, ::9, ::9], axis=(1, 2)) if inverted else np.ones(3, np.float32)
    lighting = np.maximum(lighting, DARKEST_LIGHT) / np.maximum(paper, DARKEST_LIGHT)[:, None, None]
    return Sheet(
        colours / lighting, lighting.mean(axis=0), paper, usable & on_sheet, True, inverted
    )


def _commonest(sample: Floats) -> Floats:
    """The fullest bin of a histogram with 64 to each channel."""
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
    light_ink = np.percentile(colours[:, opaque].min(axis=0), 30) > LIGHT_INK
    paper = PAPER_FOR_LIGHT_INK if light_ink else 1
    return colours * planes[3] + (1 - planes[3]) * paper, everywhere


def _is_erased_sheet(colours: Floats, opaque: Mask) -> bool:
    """An eraser cuts through bare paper. A cut-out figure ends in an outline or a colour."""
    border = opaque & ~shrunk(opaque, 2)
    if not border.any() or shrunk(opaque, SHEET_RADIUS_PX).sum() < 0.5 * opaque.sum():
        return False
    if opaque[rim(opaque.shape, 2)].mean() > WHOLE_RIM_SHARE:
        return True
    body = colours[:, opaque][:, ::7]
    typical, edge = np.median(body, axis=1), np.median(colours[:, border], axis=1)
    is_flat = (np.abs(body.T - _commonest(body)).max(axis=1) < FLAT_ERROR).mean() > FLAT_SHARE
    is_pale = np.ptp(typical) < (FLAT_PAPER_TINT if is_flat else PAPER_TINT) * typical.max()
    return bool(is_pale and edge.min() > max(DARKEST_PAPER_EDGE, PAPER_EDGE * typical.min()))


def _lighting(colours: Floats, usable: Mask) -> tuple[Floats, Mask]:
    """The colour that bare paper would have at each pixel, and where the sheet is."""
    height, width = usable.shape
    size = -(-width // CELL_PX), -(-height // CELL_PX)
    coarse = ndimage.grey_closing(_resized(colours, size, Image.Resampling.BOX), (1, 3, 3))
    whiteness = coarse.min(axis=0)
    low, high = np.percentile(whiteness, PAPER_PERCENTILES, method="nearest")
    paper = np.median(coarse[:, (whiteness >= low) & (whiteness <= high)], axis=1)
    depth = np.log((paper[:, None, None] + DARKEST_LIGHT) / (coarse + DARKEST_LIGHT))
    # A shadow tints paper a little, and the more the deeper it is.
    shade = depth.min(axis=0).clip(0)
    unlike = (np.ptp(depth, axis=0) > SHADOW_TINT + TINT_PER_DEPTH * shade) | (
        shade > DEEPEST_SHADOW
    )
    light = spread_from(coarse, ~grown(unlike, 1))
    # Shadows come in from the picture's edge. A dark patch that does not reach it is drawn.
    level = light.mean(axis=0) + 1e-6
    seed = np.where(rim(level.shape, 1), level, level.max())
    light = light * (reconstruction(seed, level, method="erosion") / level).astype(np.float32)
    full = _resized(light, (width, height), Image.Resampling.BILINEAR)
    on_sheet = shrunk(~_surroundings(unlike), 2).repeat(CELL_PX, 0).repeat(CELL_PX, 1)
    return full, on_sheet[:height, :width]


def _surroundings(unlike: Mask) -> Mask:
    """The table: what is unlike paper along much of the picture's edge, and what lies on it."""
    table = pieces_holding(unlike, rim(unlike.shape, 1), TABLE_RIM_SHARE * max(unlike.shape))
    if not table.any() or table.all():
        return np.zeros_like(table)
    # Opening it cuts off the strokes that touch it.
    rest = pieces(~grown(shrunk(table, 1), 1))
    sizes = np.bincount(rest.ravel(), minlength=2)
    sizes[0] = 0
    return ~ndimage.binary_fill_holes((sizes > SHEET_SHARE * sizes.max())[rest])


def _resized(planes: Floats, size: tuple[int, int], method: Image.Resampling) -> Floats:
    return np.stack([np.asarray(Image.fromarray(plane).resize(size, method)) for plane in planes])
