"""Which pixels of a sheet are lines, and which are coloured areas."""

from dataclasses import dataclass

import numpy as np
from scipy import ndimage

from groupsketch.core.geometry import Floats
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
from groupsketch.importers.tracing.sheet import Sheet

WIDEST_LINE = 27  # pixels
AREA_RADII = (7, 13)  # of the narrowest area, beside fine lines and beside bold ones
BOLD_OUTLINE = 9
SMALLEST_MARK = 10  # pixels of ink; less is a speck


@dataclass(frozen=True)
class Ink:
    lines: Mask
    areas: Mask
    strength: Floats  # how much darker than its surroundings each pixel is

    def outside(self, mask: Mask) -> "Ink":
        return Ink(self.lines & ~mask, self.areas & ~mask, self.strength)


def find_ink(sheet: Sheet, sensitivity: float, floor: float = 0) -> Ink:
    """Lines no stronger than `floor` are passed over."""
    colours = ndimage.gaussian_filter(sheet.colours, (0, 0.8, 0.8), truncate=2.5)
    strictness = 2.5 ** (1 - 2 * sensitivity)
    strength = _ridges(colours.min(axis=0), sheet.light) * sheet.usable
    sample = strength[::3, ::3][sheet.usable[::3, ::3]]
    grain = float(np.percentile(sample, 40)) if sample.size else 0
    boldest = float(np.percentile(sample, 99.8)) if sample.size else 0
    faintest = max(grain + strictness * max(1.2 * grain, 0.035, 0.16 * boldest), floor)
    areas = _areas(sheet, colours, strictness, max(faintest, 0.3 * boldest))
    lines = _lines(strength, faintest) & ~areas
    if areas.any():
        # Crayon leaves its brightest channel almost alone, and an outline does not.
        dark = _ridges(colours.max(axis=0), sheet.light)
        texture = ndimage.uniform_filter(np.minimum(dark, 0.25), 2 * WIDEST_LINE)
        outlines = _lines(dark, 0.1 * strictness + 1.2 * texture) & grown(areas, 2)
        lines = pieces_holding(lines, lines & ~grown(areas, 4), SMALLEST_MARK)
        # The bold outlines of clip art have corners and swellings, which only fills can keep.
        is_clip_art = not sheet.photographed and areas.sum() > 3 * lines.sum()
        width = typical_width(outlines)
        if not (is_clip_art and width > BOLD_OUTLINE):
            reach = max(5, round(0.8 * width))
            outlines &= ~(grown(shrunk(outlines, reach), reach + 2) & areas)  # such as a pupil
            lines |= outlines
            areas &= ~(outlines & ~shrunk(areas, 2))  # or the colour would peep out past them
    if sheet.photographed:
        lines = pieces_holding(lines, lines & ~rim(lines.shape, len(lines) // 25 + 1), 1)
    lines = pieces_holding(lines, lines, SMALLEST_MARK * (1 + sheet.photographed) * strictness)
    return Ink(without_pinholes(lines, 30), areas, strength)


def _ridges(plane: Floats, light: Floats) -> Floats:
    """Darkness against both sides, so that the edge of a shadow or of an area does not count."""
    # Evening out the light leaves a seam along a hard shadow, so this looks at the light as it was.
    return ndimage.grey_closing(plane * light, WIDEST_LINE) / light - plane


def _lines(strength: Floats, faintest: Floats | float) -> Mask:
    """A line is as wide as where it has half its strength. A faint part stays if it joins on."""
    candidates = (strength > faintest) & (strength > 0.5 * ndimage.maximum_filter(strength, 9))
    return pieces_holding(candidates, candidates & (strength > 1.4 * faintest), 4)


def _areas(sheet: Sheet, colours: Floats, strictness: float, dark: float) -> Mask:
    change = sheet.paper[:, None, None].astype(np.float32) - colours
    if sheet.photographed:
        change = np.maximum(change, 0)
    amount, tint = np.abs(change).max(axis=0), np.ptp(change, axis=0)
    # Grey in a photo may be a shadow or a smudge, so it has to be darker than a colour.
    grey = max(0.33, dark) if sheet.photographed else 0.1
    inked = ((tint > 0.1 * strictness) | (amount > grey * strictness**0.5)) & sheet.usable
    # Blur makes a bold line look broad, so only its core counts as ink.
    inked &= (amount > 0.5 * ndimage.maximum_filter(amount, 11)) | (tint > 0.1)
    # Where bold lines touch they make a blot, which is no area.
    black = inked & (amount > 0.6)
    radius = int(np.clip(1.5 * typical_width(black), *AREA_RADII))
    core = share_around(inked, radius) > 0.88
    if not core.any():
        return core
    narrow = radius * 2 // 3
    tapering = pieces_holding(
        (share_around(inked, narrow) > 0.88) & grown(core, 3 * radius), core, 1
    )
    areas = (share_around(inked, 2) > 0.45) & (
        grown(core, radius + 3) | grown(tapering, narrow + 2)
    )
    # Crayon leaves gaps and pale streaks. Pale colour counts where it lies beside stronger.
    pale = (share_around(tint > 0.05 * strictness, 4) > 0.6) & ~black
    gaps = shrunk(grown(areas, 12), 12) & pale
    areas = without_pinholes(areas | gaps, 150)
    areas |= without_pinholes(areas, 1500) & (ndimage.uniform_filter(tint, 15) > 0.05)
    return pieces_holding(areas, shrunk(areas, 2), 60)
