"""Which objects on a sheet are coloured in, and the pixels that each one covers."""

import numpy as np
from scipy import ndimage

from groupsketch.core.geometry import Ints
from groupsketch.importers.tracing.ink import Ink
from groupsketch.importers.tracing.masks import Mask, grown, pieces, pieces_holding, shrunk
from groupsketch.importers.tracing.sheet import Sheet

OUTLINE_GAP_PX = 5  # half the widest break in an outline that still encloses its inside
NEIGHBOUR_PX = 6  # half the widest gap between two parts of one figure
COLOURED_SHARE = 0.3  # of an object's ink. With less in areas, it is line art.
SMALLEST_FIGURE_PX2 = 300
FRAME_SHARE = 0.3  # of the picture. White that is larger is paper with a frame round it.
PALE_TINT = 0.08  # of a channel's range, as are the next two
CLEAR_CONTRAST = 0.3
SCREEN_CONTRAST = 0.1


def find_figures(sheet: Sheet, ink: Ink) -> Ints:
    """Each coloured figure's number, from 1, on its pixels and on the white that it encloses."""
    if not ink.areas.any():
        return np.zeros(ink.areas.shape, int)
    inked = _inked(sheet, ink)
    covered = inked | _enclosed(inked)
    objects = pieces(grown(covered, NEIGHBOUR_PX)) * covered
    count = objects.max() + 1
    coloured = np.bincount(objects[ink.areas], minlength=count)
    is_figure = coloured > COLOURED_SHARE * np.bincount(objects[inked], minlength=count)
    is_figure &= coloured >= SMALLEST_FIGURE_PX2
    is_figure[0] = False
    return (np.cumsum(is_figure) * is_figure)[objects]


def _inked(sheet: Sheet, ink: Ink) -> Mask:
    """The lines and areas, with the details and the pale colour that join on to them."""
    change = sheet.change(sheet.colours)
    contrast = np.abs(change).max(axis=0)
    tinted = ndimage.uniform_filter(np.ptp(change, axis=0), 3) > PALE_TINT
    marked = tinted | (contrast > (CLEAR_CONTRAST if sheet.photographed else SCREEN_CONTRAST))
    # An edge lies where the contrast is half its strength. Beyond that is blur.
    blurred = contrast < 0.5 * ndimage.maximum_filter(contrast, 5)
    marked = (marked & sheet.usable) | ink.areas
    marked &= ~(blurred & grown(~marked, 2))
    found = ink.lines | ink.areas
    return pieces_holding(marked | ink.lines, found, 1)


def _enclosed(inked: Mask) -> Mask:
    """Bare paper that the outside cannot reach, were the small breaks in outlines mended."""
    holes = np.zeros_like(inked)
    for gap in (0, OUTLINE_GAP_PX // 2, OUTLINE_GAP_PX):
        walls = np.pad(grown(inked | holes, gap), 1)
        rooms = ndimage.label(~walls)[0]
        sizes = np.bincount(rooms.ravel())
        # A room hardly wider than its door is a notch in the outline.
        is_inside = (sizes >= (2 * gap) ** 2) & (sizes < FRAME_SHARE * inked.size)
        is_inside[[0, rooms[0, 0]]] = False
        holes |= grown(is_inside[rooms[1:-1, 1:-1]], gap + 1)
    return holes & shrunk(grown(inked | holes, 1), 1)
