"""Which pixels of a sheet are lines, and which are coloured areas."""

from dataclasses import dataclass

import numpy as np
from scipy import ndimage

from groupsketch.core.curves.geometry import Floats
from groupsketch.importers.tracing.masks import (
    Mask,
    grown,
    pieces_holding,
    rim,
    share_around,
    shrunk,
    typical_width,
    without_pinholes,
)
from groupsketch.importers.tracing.sheet import SAMPLE, Sheet

# Strengths and tints are shares of a channel's range, at the middle sensitivity.
BLUR_PX = 0.8
STRICTNESS_RANGE = 2.5  # thresholds are this many times higher or lower at the ends of the slider
WIDEST_LINE_PX = 27
GRAIN_PERCENTILE, BOLDEST_PERCENTILE = 40, 99.8
# A line stands this far above the grain: in grains, outright, or as a share of the boldest line.
OVER_GRAIN, FAINTEST_LINE, OF_BOLDEST = 1.2, 0.035, 0.16
SURE_LINE, SURE_PX2 = 1.4, 4  # somewhere a line is this many times the faintest, over this area
PROFILE_PX = 11  # across a line and its blur
SMALLEST_MARK_PX2 = 10  # less is a speck
PINHOLE_PX2 = 30
RIM_SHARE = 0.04  # of a photo's height. A line that stays in its rim is the paper's edge.
# Outlines on colouring.
OUTLINE_STRENGTH, MOST_TEXTURE = 0.1, 0.25
BOLD_OUTLINE_PX = 9
CLIP_ART_RATIO = 3  # of areas to lines
BLOT_WIDTHS, LEAST_BLOT_PX = 0.8, 5  # the radius of a blot, such as a pupil, among outlines
# Areas.
TINT, PALE_TINT = 0.1, 0.05
GREY, PHOTO_GREY, GREY_OF_BOLDEST, BLACK = 0.1, 0.33, 0.3, 0.6
AREA_RADII_PX = (7, 13)  # of the narrowest area, beside fine lines and beside bold ones
AREA_WIDTHS = 1.5  # the same radius, in widths of the black lines
# How much of the square round a pixel is inked: in an area's core, at its edge, and in a streak.
CORE_SHARE, EDGE_SHARE, STREAK_SHARE = 0.88, 0.45, 0.6
STREAK_PX = 12
GAP_PX2, PALE_GAP_PX2, SMALLEST_AREA_PX2 = 150, 1500, 60


@dataclass(frozen=True)
class Ink:
    lines: Mask
    areas: Mask
    strength: Floats  # how much darker than its surroundings each pixel is

    def outside(self, mask: Mask) -> "Ink":
        return Ink(self.lines & ~mask, self.areas & ~mask, self.strength)


def find_ink(sheet: Sheet, sensitivity: float, floor: float = 0) -> Ink:
    """Lines no stronger than `floor` are passed over."""
    colours = ndimage.gaussian_filter(sheet.colours, (0, BLUR_PX, BLUR_PX), truncate=2.5)
    strictness = STRICTNESS_RANGE ** (1 - 2 * sensitivity)
    strength = _ridges(colours.min(axis=0), sheet.light) * sheet.usable
    sample = strength[SAMPLE][sheet.usable[SAMPLE]] if sheet.usable[SAMPLE].any() else 0
    grain, boldest = np.percentile(sample, (GRAIN_PERCENTILE, BOLDEST_PERCENTILE)).tolist()
    margin = max(OVER_GRAIN * grain, FAINTEST_LINE, OF_BOLDEST * boldest)
    faintest = max(grain + strictness * margin, floor)
    areas = _areas(sheet, colours, strictness, max(faintest, GREY_OF_BOLDEST * boldest))
    lines = _lines(strength, faintest) & ~areas
    if areas.any():
        lines = pieces_holding(lines, lines & ~grown(areas, 4), SMALLEST_MARK_PX2)
        outlines = _outlines(sheet, colours, lines, areas, strictness)
        lines |= outlines
        areas &= ~(outlines & ~shrunk(areas, 2))  # or the colour would peep out past them
    if sheet.photographed:
        lines = pieces_holding(lines, lines & ~rim(lines.shape, int(RIM_SHARE * len(lines)) + 1), 1)
    lines = pieces_holding(lines, lines, SMALLEST_MARK_PX2 * (1 + sheet.photographed) * strictness)
    return Ink(without_pinholes(lines, PINHOLE_PX2), areas, strength)


def _outlines(sheet: Sheet, colours: Floats, lines: Mask, areas: Mask, strictness: float) -> Mask:
    """The lines that run over and round the areas."""
    # Crayon leaves its brightest channel almost alone, and an outline does not.
    dark = _ridges(colours.max(axis=0), sheet.light)
    texture = ndimage.uniform_filter(np.minimum(dark, MOST_TEXTURE), 2 * WIDEST_LINE_PX)
    outlines = _lines(dark, OUTLINE_STRENGTH * strictness + OVER_GRAIN * texture) & grown(areas, 2)
    # The bold outlines of clip art have corners and swellings, which only fills can keep.
    is_clip_art = not sheet.photographed and areas.sum() > CLIP_ART_RATIO * lines.sum()
    width = typical_width(outlines)
    if is_clip_art and width > BOLD_OUTLINE_PX:
        return np.zeros_like(outlines)
    radius = max(LEAST_BLOT_PX, round(BLOT_WIDTHS * width))
    return outlines & ~(grown(shrunk(outlines, radius), radius + 2) & areas)


def _ridges(plane: Floats, light: Floats) -> Floats:
    """Darkness against both sides, so that the edge of a shadow or of an area does not count."""
    # Evening out the light leaves a seam along a hard shadow, so this looks at the light as it was.
    return ndimage.grey_closing(plane * light, WIDEST_LINE_PX) / light - plane


def _lines(strength: Floats, faintest: Floats | float) -> Mask:
    """A line is as wide as where it has half its strength. A faint part stays if it joins on."""
    peak = ndimage.maximum_filter(strength, PROFILE_PX - 2)
    candidates = (strength > faintest) & (strength > peak / 2)
    return pieces_holding(candidates, candidates & (strength > SURE_LINE * faintest), SURE_PX2)


def _areas(sheet: Sheet, colours: Floats, strictness: float, dark: float) -> Mask:
    change = sheet.change(colours)
    amount, tint = np.abs(change).max(axis=0), np.ptp(change, axis=0)
    # Grey in a photo may be a shadow or a smudge, so it has to be darker than a colour.
    grey = max(PHOTO_GREY, dark) if sheet.photographed else GREY
    inked = ((tint > TINT * strictness) | (amount > grey * strictness**0.5)) & sheet.usable
    # Blur makes a bold line look broad, so only its core counts as ink.
    inked &= (amount > ndimage.maximum_filter(amount, PROFILE_PX) / 2) | (tint > TINT)
    # Where bold lines touch they make a blot, which is no area.
    black = inked & (amount > BLACK)
    radius = int(np.clip(AREA_WIDTHS * typical_width(black), *AREA_RADII_PX))
    core = share_around(inked, radius) > CORE_SHARE
    if not core.any():
        return core
    narrow = radius * 2 // 3
    tapering = pieces_holding(
        (share_around(inked, narrow) > CORE_SHARE) & grown(core, 3 * radius), core, 1
    )
    areas = (share_around(inked, 2) > EDGE_SHARE) & (
        grown(core, radius + 3) | grown(tapering, narrow + 2)
    )
    # Crayon leaves gaps and pale streaks. Pale colour counts where it lies beside stronger.
    pale = (share_around(tint > PALE_TINT * strictness, 4) > STREAK_SHARE) & ~black
    gaps = shrunk(grown(areas, STREAK_PX), STREAK_PX) & pale
    areas = without_pinholes(areas | gaps, GAP_PX2)
    areas |= without_pinholes(areas, PALE_GAP_PX2) & (ndimage.uniform_filter(tint, 15) > PALE_TINT)
    return pieces_holding(areas, shrunk(areas, 2), SMALLEST_AREA_PX2)
