"""The wedges of table that a tilted sheet leaves along a picture's sides."""

import numpy as np

from groupsketch.core.curves.geometry import Floats
from groupsketch.importers.tracing.masks import Mask, grown

DEEPEST = 0.2  # of the picture's long side, inward from its side
EDGE_PX = 4  # the table turns to paper within this, which a shadow does not
TABLE_LIGHT = 0.65  # at most, as a share of the paper's
SHORTEST = 0.1  # of the side
STRAIGHT_SHARE = 0.6  # of the edge, which must lie on one line
STRAIGHT_PX = 2
LEAST_TILT = 0.004  # a level band may well be drawn: sky, or grass
SLIVER = 0.03  # of the picture. One wedge that is deeper may be drawn too, but not two.


def table_wedges(colours: Floats) -> Mask:
    whiteness = colours.min(axis=0)
    wedges = []
    for turns in range(4):
        if (depths := _straight_edge(side := np.rot90(whiteness, turns))) is not None:
            wedge = np.rot90(np.arange(len(side))[:, None] < depths, -turns)
            wedges.append((wedge, depths.max() / len(side)))
    table = np.zeros(whiteness.shape, bool)
    for wedge, depth in wedges:
        table |= wedge & (len(wedges) > 1 or depth < SLIVER)
    return grown(table, EDGE_PX) if table.any() else table


def _straight_edge(whiteness: Floats) -> Floats | None:
    """For each column, how far down a tilted edge of paper lies from the top."""
    band = whiteness[: int(min(DEEPEST * max(whiteness.shape), len(whiteness) / 2))]
    lightest_above = np.maximum.accumulate(band)[:-EDGE_PX]
    is_edge = lightest_above < TABLE_LIGHT * band[EDGE_PX:]
    columns = np.flatnonzero(is_edge.any(axis=0))
    if len(columns) < max(SHORTEST * band.shape[1], 2):
        return None
    depths = (len(is_edge) - is_edge[::-1].argmax(axis=0))[columns]
    # Theil and Sen's line, which passes over a drawing that touches the edge.
    half = len(columns) // 2
    slope = np.median((depths[-half:] - depths[:half]) / (columns[-half:] - columns[:half]))
    line = slope * np.arange(band.shape[1]) + np.median(depths - slope * columns)
    is_straight = (np.abs(line[columns] - depths) < STRAIGHT_PX).mean() > STRAIGHT_SHARE
    return line + STRAIGHT_PX if is_straight and abs(slope) > LEAST_TILT else None
