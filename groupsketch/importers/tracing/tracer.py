"""A photo, scan or screenshot of a drawing as a project."""

from dataclasses import dataclass, replace
from itertools import accumulate, chain, islice, pairwise

import numpy as np
from PIL import Image, ImageOps

from groupsketch.core.colours import hex_colour
from groupsketch.core.curves.geometry import Floats, affine, bounds
from groupsketch.core.document.groups import Group
from groupsketch.core.document.sketch import Stage
from groupsketch.core.errors import InputError
from groupsketch.core.limits import MAX_GROUPS, check_limit
from groupsketch.importers.imported import Imported
from groupsketch.importers.marks import COARSE_DIGITS, Mark, all_cubics, project_of, shape_id
from groupsketch.importers.pictures import KEPT_SIDE, MAX_PIXELS, shrunk
from groupsketch.importers.tracing.areas import trace_areas
from groupsketch.importers.tracing.clutter import ruling_strength, without_clutter
from groupsketch.importers.tracing.figures import find_figures, ground_lines
from groupsketch.importers.tracing.framing import close_up, margins, photo_within
from groupsketch.importers.tracing.ink import Ink, find_ink
from groupsketch.importers.tracing.lines import NotLineArtError, find_lines, strokes_of
from groupsketch.importers.tracing.masks import grown
from groupsketch.importers.tracing.sheet import Sheet, sheet_of

# Every picture is traced at this size, so the passes can state their sizes in pixels.
LONG_SIDE = 900
NARROWEST_PX = 16
MAX_STROKES = 400
RULING_MARGIN = 1.35  # how much stronger than the ruling a line must be
FRINGE_PX = 2  # round a figure, where no line is looked for
# Pixel art keeps its square pixels.
SPRITE_SIDE_PX, SPRITE_COLOURS = 128, 64
SHARP_ZOOM = 2.5  # enlarged further, a sharp filter rings round every edge


@dataclass(frozen=True)
class Tracing:
    """Its marks are measured in the picture's pixels."""

    marks: list[Mark]  # the coloured figures one after another, and then the line art
    figure_sizes: list[int]
    window: Floats  # the part of the picture that is the sheet: left, top, right and bottom
    paper: str
    notes: tuple[str, ...]


def trace_picture(
    picture: Image.Image,
    sensitivity: float = 0.5,
    name: str = "The picture",
    page: Stage | None = None,
) -> Imported:
    """A higher `sensitivity`, from 0 to 1, keeps fainter marks. `page` fixes the stage."""
    if not 0 <= sensitivity <= 1:
        raise InputError(f"The sensitivity must be from 0 to 1, not {sensitivity}.")
    check_limit(picture.width * picture.height, MAX_PIXELS, f"pixels in {name}")
    if min(picture.size) * LONG_SIDE <= NARROWEST_PX * max(picture.size):
        raise InputError(f"{name} is too narrow to trace.")
    picture = ImageOps.exif_transpose(shrunk(picture, KEPT_SIDE))
    try:
        tracing = trace_marks(picture, sensitivity)
    except NotLineArtError:
        raise InputError(f"{name} has too much texture to trace as a drawing.") from None
    if not tracing.marks:
        raise InputError(f"{name} has no shapes to animate: no ink was found in it.")
    if page:
        matrix = affine(np.eye(2) * page.long_side / max(picture.size), (0, 0), (0, 0))
    else:
        page, matrix = _page(tracing)
    marks = [mark.moved(matrix) for mark in tracing.marks]
    project = project_of(marks, page.changed(paper=tracing.paper), name, COARSE_DIGITS)
    return Imported(project.changed(groups=_groups(tracing.figure_sizes)), tracing.notes)


def trace_marks(picture: Image.Image, sensitivity: float = 0.5) -> Tracing:
    photo = photo_within(picture)
    whole = window = np.array([0, 0, *picture.size], dtype=float) if photo is None else photo
    sheet = sheet_of(_resampled(picture, window))
    ink = find_ink(sheet, sensitivity)
    if (closer := close_up(ink, window)) is not None:
        sheet = sheet_of(_resampled(picture, window := closer))
        ink = find_ink(sheet, sensitivity)
    if _is_sprite(picture):  # its lines are rows of squares, which only fills can keep
        ink = Ink(np.zeros_like(ink.lines), ink.lines | ink.areas, ink.strength)
    figures, line_art, notes = _marks(sheet, ink, sensitivity)
    if photo is not None:
        notes = ("What lies round the photo is left out.", *notes)
    matrix = affine(np.eye(2) * (window[2:] - window[:2]).max() / LONG_SIDE, (0, 0), window[:2])
    marks = [mark.moved(matrix) for mark in (*chain.from_iterable(figures), *line_art)]
    paper = hex_colour(sheet.true_colour(sheet.paper))
    return Tracing(marks, list(map(len, figures)), whole, paper, notes)


def _resampled(picture: Image.Image, window: Floats) -> Image.Image:
    extent = window[2:] - window[:2]
    zoom = LONG_SIDE / extent.max()
    method = Image.Resampling.BICUBIC if zoom < SHARP_ZOOM else Image.Resampling.BILINEAR
    if _is_sprite(picture):
        method = Image.Resampling.NEAREST
    width, height = np.maximum(np.round(extent * zoom), 1).astype(int).tolist()
    return picture.resize((width, height), method, tuple(window.tolist()))


def _is_sprite(picture: Image.Image) -> bool:
    return max(picture.size) <= SPRITE_SIDE_PX and picture.getcolors(SPRITE_COLOURS) is not None


def _marks(
    sheet: Sheet, ink: Ink, sensitivity: float
) -> tuple[list[list[Mark]], list[Mark], tuple[str, ...]]:
    """The marks of each coloured figure, those of the line art, and the notes."""
    notes = []
    lines = find_lines(sheet, ink)
    if ruling := ruling_strength(lines, sheet):
        ink = find_ink(sheet, sensitivity, floor=RULING_MARGIN * ruling)
        lines = find_lines(sheet, ink)
        notes.append("The paper's ruling is left out.")
    colours = sheet.true_colour(sheet.colours)
    ground, beneath = ground_lines(lines, ink)
    numbers = find_figures(replace(sheet, usable=sheet.usable & ~beneath), ink.outside(beneath))
    figures = [trace_areas(colours, numbers == number) for number in range(1, numbers.max() + 1)]
    rest = ink
    if figures:
        rest = ink.outside(beneath | grown(numbers > 0, FRINGE_PX))
        lines = ground + find_lines(sheet, rest)
    lines = without_clutter(lines, sheet)
    lines.sort(key=lambda line: -line.length * line.strength)
    if len(lines) > MAX_STROKES:
        left_out = len(lines) - MAX_STROKES
        notes.append(f"The shortest and faintest lines are left out ({left_out:,}).")
    line_art = trace_areas(colours, rest.areas, rest.lines) + strokes_of(lines[:MAX_STROKES], sheet)
    return [marks for marks in figures if marks], line_art, tuple(notes)


def _page(tracing: Tracing) -> tuple[Stage, Floats]:
    """The sheet at the working size with room to move in, and the affine from the picture to it."""
    corner, extent = tracing.window[:2], tracing.window[2:] - tracing.window[:2]
    scale = LONG_SIDE / extent.max()
    cubics = all_cubics([curve for mark in tracing.marks for curve in mark.curves])[0]
    size = np.round(extent * scale)
    added = margins(*bounds((cubics - corner) * scale), size, len(tracing.figure_sizes) == 1)
    width, height = (size + 2 * added).tolist()
    return Stage(width=width, height=height), affine(scale * np.eye(2), corner, added)


def _groups(sizes: list[int]) -> list[Group]:
    """One for each figure, while there is room. Their marks come first in the project."""
    spans = pairwise([0, *accumulate(sizes)])
    return [
        Group(
            id=f"g{number}",
            name=f"figure {number}" if len(sizes) > 1 else "figure",
            shapes=tuple(map(shape_id, range(*span))),
        )
        for number, span in enumerate(islice(spans, MAX_GROUPS), 1)
    ]
