"""Which objects on a sheet are coloured in, and the pixels that each one covers."""

import numpy as np
from PIL import Image, ImageDraw
from scipy import ndimage

from groupsketch.core.curves.geometry import Ints
from groupsketch.importers.tracing.ink import Ink
from groupsketch.importers.tracing.lines import Line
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
# A line of ground, which is no part of the figures that stand on it.
GROUND_SPAN = 0.4  # of the picture's width
GROUND_STRAIGHTNESS = 0.85  # its span over its length
GROUND_LEVEL = 0.7  # how far down the colouring it lies, at least
GROUND_BARE_SHARE = 0.5  # of it, which touches no colouring


def ground_lines(lines: list[Line], ink: Ink) -> tuple[list[Line], Mask]:
    """Those that coloured figures may stand on, and their pixels."""
    ground: list[Line] = []
    covered = np.zeros_like(ink.areas)
    if not len(rows := np.flatnonzero(ink.areas.any(axis=1))):
        return ground, covered
    near_colour = grown(ink.areas, 2 * NEIGHBOUR_PX)
    for line in lines:
        x, y = line.points.astype(int).T
        if (
            np.ptp(x) > max(GROUND_SPAN * covered.shape[1], GROUND_STRAIGHTNESS * line.length)
            and y.mean() > rows[0] + GROUND_LEVEL * np.ptp(rows)
            and (~near_colour[y, x]).mean() > GROUND_BARE_SHARE
        ):
            ground.append(line)
            draw = ImageDraw.Draw(drawn := Image.new("1", covered.shape[::-1]))
            draw.line(line.points.ravel().tolist(), 1)
            covered |= grown(np.asarray(drawn), round(line.width / 2) + 2)
    return ground, covered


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
    return np.where(is_figure, np.cumsum(is_figure), 0)[objects]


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
