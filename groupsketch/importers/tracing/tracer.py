"""A photo, scan or screenshot of a drawing as a project."""

from itertools import accumulate, chain, islice, pairwise

import numpy as np
from PIL import Image, ImageOps

from groupsketch.core.colours import hex_colour
from groupsketch.core.errors import InputError
from groupsketch.core.geometry import Floats
from groupsketch.core.groups import Group
from groupsketch.core.limits import MAX_GROUPS, check_limit
from groupsketch.core.sketch import Stage
from groupsketch.importers.imported import Imported
from groupsketch.importers.marks import Curve, Mark, project_of, shape_id
from groupsketch.importers.pictures import KEPT_SIDE, MAX_PIXELS, shrunk
from groupsketch.importers.tracing.areas import trace_areas
from groupsketch.importers.tracing.clutter import ruling_strength, without_clutter
from groupsketch.importers.tracing.figures import find_figures
from groupsketch.importers.tracing.ink import Ink, find_ink
from groupsketch.importers.tracing.lines import NotLineArtError, find_lines, strokes_of
from groupsketch.importers.tracing.masks import grown, typical_width
from groupsketch.importers.tracing.sheet import Sheet, sheet_of

# Every picture is traced at this size, so the passes can state their sizes in pixels.
LONG_SIDE = 900
BEST_LINE_WIDTH = 10
NARROWEST = 16
MAX_STROKES = 400
RULING_MARGIN = 1.35  # how much stronger than the ruling a line must be
DIGITS = 3  # a tenth of a pixel: more would only lengthen links


def trace_picture(
    picture: Image.Image,
    sensitivity: float = 0.5,
    name: str = "The picture",
    page: Stage | None = None,
) -> Imported:
    """A higher `sensitivity`, from 0 to 1, keeps fainter marks. `page` sizes the stage."""
    if not 0 <= sensitivity <= 1:
        raise InputError(f"The sensitivity must be from 0 to 1, not {sensitivity}.")
    check_limit(picture.width * picture.height, MAX_PIXELS, f"pixels in {name}")
    if min(picture.size) * LONG_SIDE <= NARROWEST * max(picture.size):
        raise InputError(f"{name} is too narrow to trace.")
    picture = ImageOps.exif_transpose(shrunk(picture, KEPT_SIDE))
    whole = window = np.array([0, 0, *picture.size], dtype=float)
    sheet = sheet_of(_at_working_size(picture, window))
    ink = find_ink(sheet, sensitivity)
    if (closer := _close_up(ink, picture.size)) is not None:
        sheet = sheet_of(_at_working_size(picture, window := closer))
        ink = find_ink(sheet, sensitivity)
    try:
        figures, line_art, notes = _marks(sheet, ink, sensitivity)
    except NotLineArtError:
        raise InputError(f"{name} has too much texture to trace as a drawing.") from None
    marks = [*chain.from_iterable(figures), *line_art]
    if not marks:
        raise InputError(f"{name} has no shapes to animate: no ink was found in it.")
    width, height = _working_size(whole)
    stage = page or Stage(width=width, height=height)
    stage = stage.changed(paper=hex_colour(sheet.true_colour(sheet.paper)))
    window = window * stage.long_side / max(picture.size)
    project = project_of([_placed(mark, window) for mark in marks], stage, name, DIGITS)
    return Imported(project.changed(groups=_groups(figures)), notes)


def _marks(
    sheet: Sheet, ink: Ink, sensitivity: float
) -> tuple[list[list[Mark]], list[Mark], tuple[str, ...]]:
    """The marks of each coloured figure, those of the line art, and the notes."""
    notes = []
    if ruling := ruling_strength(find_lines(sheet, ink), sheet):
        ink = find_ink(sheet, sensitivity, floor=RULING_MARGIN * ruling)
        notes.append("The paper's ruling is left out.")
    numbers = find_figures(sheet, ink)
    figures = [trace_areas(sheet, numbers == number) for number in range(1, numbers.max() + 1)]
    rest = ink.outside(grown(numbers > 0, 2))
    lines = without_clutter(find_lines(sheet, rest), sheet)
    lines.sort(key=lambda line: -line.length * line.strength)
    if len(lines) > MAX_STROKES:
        left_out = len(lines) - MAX_STROKES
        notes.append(f"The shortest and faintest lines are left out ({left_out:,}).")
    line_art = trace_areas(sheet, rest.areas, rest.lines) + strokes_of(lines[:MAX_STROKES], sheet)
    return [marks for marks in figures if marks], line_art, tuple(notes)


def _groups(figures: list[list[Mark]]) -> list[Group]:
    """One for each figure, while there is room. Their marks come first in the project."""
    spans = pairwise([0, *accumulate(map(len, figures))])
    return [
        Group(
            id=f"g{number}",
            name=f"figure {number}" if len(figures) > 1 else "figure",
            shapes=tuple(map(shape_id, range(*span))),
        )
        for number, span in enumerate(islice(spans, MAX_GROUPS), 1)
    ]


def _working_size(window: Floats) -> tuple[int, int]:
    """A window is left, top, right and bottom."""
    size = window[2:] - window[:2]
    width, height = np.round(size * LONG_SIDE / size.max()).astype(int).tolist()
    return width, height


def _at_working_size(picture: Image.Image, window: Floats) -> Image.Image:
    return picture.resize(_working_size(window), Image.Resampling.BICUBIC, tuple(window.tolist()))


def _close_up(ink: Ink, size: tuple[int, int]) -> Floats | None:
    """The window round a small drawing, if the picture has more detail to give there."""
    places = np.argwhere(ink.lines | ink.areas)[:, ::-1] * max(size) / LONG_SIDE
    if not len(places):
        return None
    low, high = places.min(axis=0), places.max(axis=0)
    least_share = max(0.3, typical_width(ink.lines) / BEST_LINE_WIDTH)
    side = max(1.3 * (high - low).max(), 0.6 * LONG_SIDE, least_share * max(size))
    if side > 0.65 * max(size):
        return None
    half = np.maximum((high - low) / 2 + (side - (high - low).max()) / 2, side / 4)
    middle = (low + high) / 2
    return np.concatenate([np.maximum(middle - half, 0), np.minimum(middle + half, size)])


def _placed(mark: Mark, window: Floats) -> Mark:
    scale = (window[2:] - window[:2]).max() / LONG_SIDE
    stroke = mark.stroke and mark.stroke.changed(width=float(f"{mark.stroke.width * scale:.3g}"))
    curves = [Curve(points * scale + window[:2], closed) for points, closed in mark.curves]
    return Mark(curves, stroke, mark.fill)
