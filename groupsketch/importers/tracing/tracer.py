"""A photo, scan or screenshot of a drawing as a project."""

import numpy as np
from PIL import Image, ImageOps

from groupsketch.core.errors import InputError
from groupsketch.core.limits import check_limit
from groupsketch.core.sketch import Stage
from groupsketch.importers.imported import Imported
from groupsketch.importers.marks import Curve, Mark, hex_colour, project_of
from groupsketch.importers.pictures import MAX_PIXELS, shrunk
from groupsketch.importers.tracing.areas import trace_areas
from groupsketch.importers.tracing.clutter import ruling_strength, without_clutter
from groupsketch.importers.tracing.ink import find_ink
from groupsketch.importers.tracing.lines import NotLineArtError, find_lines, strokes_of
from groupsketch.importers.tracing.sheet import sheet_of

# Every picture is traced at this size, so the passes can state their sizes in pixels.
LONG_SIDE = 900
NARROWEST = 16
MAX_SHAPES = 400


def trace_picture(
    picture: Image.Image,
    sensitivity: float = 0.5,
    name: str = "The picture",
    page: Stage | None = None,
) -> Imported:
    """A higher `sensitivity`, from 0 to 1, keeps fainter marks. `page` sizes the stage."""
    if not 0 <= sensitivity <= 1:
        raise InputError(f"The sensitivity must be from 0 to 1, not {sensitivity}.")
    picture = _at_working_size(picture, name)
    sheet = sheet_of(picture)
    notes = []
    try:
        ink = find_ink(sheet, sensitivity)
        lines = find_lines(sheet, ink)
        if ruling := ruling_strength(lines, sheet):
            ink = find_ink(sheet, sensitivity, floor=1.35 * ruling)
            lines = find_lines(sheet, ink)
            notes.append("The paper's ruling is left out.")
    except NotLineArtError:
        raise InputError(f"{name} has too much texture to trace as a drawing.") from None
    fills = trace_areas(sheet, ink)
    lines = sorted(without_clutter(lines, sheet), key=lambda line: -line.length * line.strength)
    room = MAX_SHAPES - len(fills)
    if len(lines) > room:
        notes.append(f"The shortest and faintest lines are left out ({len(lines) - room:,}).")
    marks = fills + strokes_of(lines[:room], sheet)
    if not marks:
        raise InputError(f"{name} has no shapes to animate: no ink was found in it.")
    stage = page or Stage(width=picture.width, height=picture.height)
    stage = stage.changed(paper=hex_colour(sheet.true_colour(sheet.paper)))
    marks = [_scaled(mark, stage.long_side / LONG_SIDE) for mark in marks]
    return Imported(project_of(marks, stage, name), tuple(notes))


def _at_working_size(picture: Image.Image, name: str) -> Image.Image:
    check_limit(picture.width * picture.height, MAX_PIXELS, f"pixels in {name}")
    if min(picture.size) * LONG_SIDE <= NARROWEST * max(picture.size):
        raise InputError(f"{name} is too narrow to trace.")
    upright = ImageOps.exif_transpose(shrunk(picture, LONG_SIDE))
    width, height = np.round(np.array(upright.size) * LONG_SIDE / max(upright.size)).astype(int)
    return upright.resize((width, height), Image.Resampling.BICUBIC)


def _scaled(mark: Mark, scale: float) -> Mark:
    stroke = mark.stroke and mark.stroke.changed(width=round(mark.stroke.width * scale, 4))
    return Mark([Curve(chain * scale, closed) for chain, closed in mark.curves], stroke, mark.fill)
