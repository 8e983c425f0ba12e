"""The colour of the paper: the file's own background, or one on which its ink shows."""

from dataclasses import replace

import numpy as np
import shapely
from PIL import Image, ImageDraw, ImageFilter

from groupsketch.core.colours import hex_colour, rgb_of
from groupsketch.core.curves.geometry import Floats
from groupsketch.core.document.sketch import Stage
from groupsketch.importers.marks import Mark
from groupsketch.importers.svg.effects.regions import flatten
from groupsketch.importers.svg.paints.colours import Rgba

DARK_PAPER = "#20242b"
GREY_PAPER = "#8f98a3"  # for a drawing with both light and dark ink
LIGHT = 0.88
DARK = 0.25
# The share of all outlines that would vanish, past which the paper changes.
MAX_LOST_SHARE = 0.2
_GRID = 256


def take_paper(
    marks: list[Mark], stage: Stage, background: Rgba | None
) -> tuple[list[Mark], str | None]:
    """The marks without the fills that cover the page beneath all else, and the colour of those."""
    layers = [(np.array(background[:3]), background[3])] if background and background[3] else []
    taken = 0
    while taken < len(marks) and (fill := marks[taken].fill) and _covers(marks[taken], stage):
        if fill.gradient:
            break
        layers.append((rgb_of(fill.colour), fill.opacity))
        if marks[taken].stroke:
            marks = [replace(marks[taken], fill=None), *marks[taken + 1 :]]
            taken = 0
            break
        taken += 1
    paper = np.ones(3)
    for colour, opacity in layers:
        paper += opacity * (colour - paper)
    return marks[taken:], hex_colour(paper) if layers else None


def _covers(mark: Mark, stage: Stage) -> bool:
    ring = flatten(mark.curves, stage.long_side / 1000, close=True)[0]
    if len(mark.curves) > 1 or not 3 < len(ring) < 200:
        return False
    polygon, page = shapely.Polygon(ring), shapely.box(0, 0, stage.width, stage.height)
    return bool(polygon.is_valid and polygon.intersection(page).area > 0.99 * page.area)


def paper_for_light_ink(marks: list[Mark], stage: Stage) -> str | None:
    """For a clear page. White fills behind dark lines, and highlights, are not lost on white."""
    channels = [
        [share for paint in (mark.fill, mark.stroke) if paint for share in rgb_of(paint.colour)]
        for mark in marks
    ]
    light = [min(shares) > LIGHT for shares in channels]
    if not any(light):
        return None
    scale = _GRID / stage.long_side
    outlines = [
        [np.clip(run * scale, 0, _GRID - 1) for run in flatten(mark.curves, 1 / scale, close=False)]
        for mark in marks
    ]
    if _lost_share(marks, outlines, light) <= MAX_LOST_SHARE:
        return None
    dark = [max(shares) < DARK for shares in channels]
    return GREY_PAPER if _lost_share(marks, outlines, dark) > 0.05 else DARK_PAPER


def _lost_share(marks: list[Mark], outlines: list[list[Floats]], unseen: list[bool]) -> float:
    """How much of the drawing is unseen marks that neither lie on the others nor back them."""
    canvas = Image.new("L", (_GRID, _GRID))
    draw = ImageDraw.Draw(canvas)
    for mark, runs, hidden in zip(marks, outlines, unseen, strict=True):
        for run in () if hidden else runs:
            (draw.polygon if mark.fill else draw.line)(run.ravel().tolist(), fill=1)
    seen = np.array(canvas.filter(ImageFilter.MaxFilter(3)))
    lost = total = 0.0
    for runs, hidden in zip(outlines, unseen, strict=True):
        points = np.concatenate(runs)
        total += (size := np.ptp(points, axis=0).sum())
        x, y = points.astype(int).T
        if hidden and seen[y, x].mean() < 0.6:
            backs = seen[y.min() : y.max(), x.min() : x.max()].sum() > 0.3 * seen.sum()
            lost += 0 if backs else size
    return lost / max(total, 1e-9)
