"""Which part of a picture is traced, and how much room its drawing gets on the stage."""

import numpy as np
from PIL import Image
from scipy import ndimage

from groupsketch.core.curves.geometry import Floats
from groupsketch.importers.tracing.ink import Ink
from groupsketch.importers.tracing.masks import pieces, rim, typical_width

# Looking for a photo on a screen's flat ground.
SEARCH_SIDE_PX = 400
FLAT_LEVELS = 4  # of 255: how far the ground may vary
LEAST_GROUND = 0.3  # of the picture's rim
LEAST_PHOTO = 0.04  # of the picture
FULL_SHARE = 0.97  # of its box, which a photo fills
PAPER_BRIGHTNESS, PAPER_TINT = 100, 70  # of 255: the least, and the most
LEAST_LIGHTING = 2  # levels between a photo's darker and lighter paper. Flat colour has none.
TRIM_PX = 2  # the photo's blurred edge
# Looking closer at a small drawing.
BEST_LINE_WIDTH_PX = 10
CLOSEST, WORTH_A_LOOK = 0.3, 0.65  # of the window's side
LEAST_PIXELS = 540  # along the side of a close-up
SURROUND = 1.3  # times the drawing's size
# Giving it room.
FILLING = 0.85  # of a side of the picture
MARGIN, FIGURE_MARGIN = 0.1, 0.25  # of the drawing's long side. A lone figure throws its limbs out.


def photo_within(picture: Image.Image) -> Floats | None:
    """The window of a photographed sheet that lies on a flat ground, as in a screenshot.

    A window is left, top, right and bottom.
    """
    if picture.mode == "RGBA" and np.asarray(picture.getchannel("A")).min() < 255:
        return None
    factor = -(-max(picture.size) // SEARCH_SIDE_PX)
    pixels = np.asarray(picture.reduce(factor))[..., :3].astype(int)
    border = pixels[rim(pixels.shape[:2], 1)]
    values, counts = np.unique(border, axis=0, return_counts=True)
    unlike = np.abs(pixels - values[counts.argmax()]).max(axis=2) > FLAT_LEVELS
    if counts.max() < LEAST_GROUND * len(border) or not unlike.any():
        return None
    labels = pieces(unlike)
    largest = np.bincount(labels[unlike]).argmax()
    rows, columns = box = ndimage.find_objects(labels)[largest - 1]
    inner = np.s_[TRIM_PX:-TRIM_PX, TRIM_PX:-TRIM_PX]
    filled, photo = ndimage.binary_fill_holes(labels[box] == largest)[inner], pixels[box][inner]
    if filled.size < LEAST_PHOTO * unlike.size or filled.mean() < FULL_SHARE:
        return None
    paper, levels = np.median(photo, axis=(0, 1)), np.percentile(photo.mean(axis=2), (40, 90))
    if (
        paper.max() < PAPER_BRIGHTNESS
        or np.ptp(paper) > PAPER_TINT
        or np.ptp(levels) < LEAST_LIGHTING
    ):
        return None
    window = np.array([columns.start, rows.start, columns.stop, rows.stop], dtype=float)
    return factor * (window + TRIM_PX * np.array([1, 1, -1, -1]))


def close_up(ink: Ink, window: Floats) -> Floats | None:
    """The window round a small drawing, if the picture has more detail to give there."""
    long_side = (window[2:] - window[:2]).max()
    places = window[:2] + np.argwhere(ink.lines | ink.areas)[:, ::-1] * long_side / max(
        ink.lines.shape
    )
    if not len(places):
        return None
    low, high = places.min(axis=0), places.max(axis=0)
    least_share = max(CLOSEST, typical_width(ink.lines) / BEST_LINE_WIDTH_PX)
    side = max(SURROUND * (high - low).max(), LEAST_PIXELS, least_share * long_side)
    if side > WORTH_A_LOOK * long_side:
        return None
    half = np.maximum((high - low) / 2 + (side - (high - low).max()) / 2, side / 4)
    middle = (low + high) / 2
    return np.append(np.maximum(middle - half, window[:2]), np.minimum(middle + half, window[2:]))


def margins(low: Floats, high: Floats, page: Floats, is_lone_figure: bool) -> Floats:
    """[2] the paper to add on both sides of each axis that the drawing fills."""
    room = np.minimum(low, page - high)
    share = FIGURE_MARGIN if is_lone_figure else MARGIN
    wanted = np.maximum(share * (high - low).max() - room, 0)
    return np.ceil(wanted) * (high - low > FILLING * page)
