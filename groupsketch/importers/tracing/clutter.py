"""Lines that are not part of the drawing: ruling, the paper's edges and stray flecks."""

import numpy as np

from groupsketch.importers.tracing.lines import Line
from groupsketch.importers.tracing.sheet import Sheet

FEWEST_RULES = 5
# Shares of the picture's side.
RULE_LENGTH, FULL_RULE_LENGTH = 0.3, 0.7
EDGE_BAND, EDGE_LENGTH = 0.1, 0.1
DRAWN_STRENGTH = 1.6  # times the ruling's
INK_PERCENTILE = 75
MARGIN_STRENGTH = 0.45  # of the ink's
EDGE_STRENGTH = 0.3  # of a channel's range
FLECK_LENGTH_PX, FLECK_WIDTH_PX = 14, 6
STRAIGHTNESS = 0.02  # how far a straight line may stray, as a share of its length


def ruling_strength(lines: list[Line], sheet: Sheet) -> float:
    """How strong the lines of ruled or squared paper are; 0 unless the drawing is stronger."""
    long = RULE_LENGTH * min(sheet.usable.shape)
    rules = [line for line in lines if line.length > long and _is_straight(line)]
    if len(rules) < FEWEST_RULES:
        return 0
    strength = float(np.median([line.strength for line in rules]))
    drawn = sum(line.length for line in lines if line.strength > DRAWN_STRENGTH * strength)
    across = sum(line.length > FULL_RULE_LENGTH * min(sheet.usable.shape) for line in rules)
    return strength if drawn > long and across >= 2 else 0


def without_clutter(lines: list[Line], sheet: Sheet) -> list[Line]:
    if not lines:
        return []
    strengths = np.repeat([line.strength for line in lines], [len(line.points) for line in lines])
    ink = float(np.percentile(strengths, INK_PERCENTILE))
    return [
        line
        for line in lines
        if not (line.on_area and line.length < FLECK_LENGTH_PX and line.width < FLECK_WIDTH_PX)
        and not (sheet.photographed and _is_paper_edge(line, sheet, ink))
    ]


def _is_straight(line: Line) -> bool:
    spokes = (line.points - line.points[0]) @ (1, 1j)
    chord = spokes[-1]
    return bool(np.abs((spokes * chord.conjugate()).imag).max() < STRAIGHTNESS * abs(chord) ** 2)


def _is_paper_edge(line: Line, sheet: Sheet, ink: float) -> bool:
    """Long and faint, and either all along the picture's border or as straight as a margin."""
    if line.length < EDGE_LENGTH * len(sheet.usable):
        return False
    shares = line.points / sheet.usable.shape[::-1]
    along_border = np.minimum(shares, 1 - shares).min(axis=1).max() < EDGE_BAND
    is_margin = line.strength < MARGIN_STRENGTH * ink and _is_straight(line)
    return bool((along_border and line.strength < EDGE_STRENGTH) or is_margin)
