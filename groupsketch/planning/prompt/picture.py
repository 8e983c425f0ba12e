"""The one picture that a model sees: the stage, the drawing enlarged, and a tile for each piece.

Tiles take the place of numbers written over the drawing, which hide small pieces and each other.
"""

import io
from collections.abc import Sequence

import numpy as np
from PIL import Image, ImageChops, ImageDraw, ImageFont

from groupsketch.core.document.project import Project
from groupsketch.core.document.sketch import Fill, Shape, Stroke
from groupsketch.exporters.strip import strip
from groupsketch.motion.bake import bake_coarse
from groupsketch.planning.close_up import Window, painted
from groupsketch.planning.compiler.places import centre_of, ink_of
from groupsketch.planning.prompt.context import PromptContext

# Models shrink pictures of much over a million pixels.
_PANEL, _RULER, _TILE, _COLUMNS = 614, 26, 128, 10
_RED, _GRID_LINE = "#e00000", (70, 140, 230, 70)
_REVIEW_FRAME = 340


def request_picture(context: PromptContext) -> bytes:
    stage, unit = context.project.stage, context.unit
    shown = {shape.id for piece in context.pieces for shape in piece}
    shapes = [shape for shape in context.project.shapes if shape.id in shown]
    ink = ink_of(shapes)
    whole = Window(np.zeros(2), stage.long_side, _PANEL)
    close = Window.around(ink, max(1.08 * np.ptp(ink, axis=0).max(), 5 * unit), _PANEL)

    overview = painted(shapes, whole, stage.paper)
    right, bottom = whole.to_pixels(np.array([stage.width, stage.height]))
    for off_stage in ((right, 0, _PANEL + 1, _PANEL), (0, bottom, _PANEL, _PANEL + 1)):
        ImageDraw.Draw(overview).rectangle(off_stage, fill="#999999")
    enlarged = painted(shapes, close, stage.paper)
    faint = _faint(enlarged, stage.paper)

    top, rows = _PANEL + _RULER + 4, -(-len(context.pieces) // _COLUMNS)
    sheet = Image.new("RGB", (_COLUMNS * _TILE, top + rows * _TILE), "white")
    sheet.paste(_with_grid(overview, whole, unit), (0, 0))
    sheet.paste(_with_grid(enlarged, close, unit), (_PANEL + _RULER, 0))
    for index, piece in enumerate(context.pieces):
        row, column = divmod(index, _COLUMNS)
        sheet.paste(_tile(index + 1, piece, faint, close), (column * _TILE, top + row * _TILE))
    return _png(sheet)


def frames_picture(project: Project) -> bytes:
    """Nine frames of its timeline, in three rows."""
    animation = bake_coarse(project)
    moments = np.linspace(0, project.frames - 1, 9).round().reshape(3, 3)
    rows = [strip(animation.at(times), 3, _REVIEW_FRAME) for times in moments]
    sheet = Image.new("RGB", (rows[0].width, 3 * (rows[0].height + 1)), "#c8c8c8")
    for index, row in enumerate(rows):
        sheet.paste(row, (0, index * (row.height + 1)))
    return _png(sheet)


def _png(picture: Image.Image) -> bytes:
    file = io.BytesIO()
    picture.save(file, "PNG", compress_level=3)
    return file.getvalue()


def _faint(picture: Image.Image, paper: str) -> Image.Image:
    """Grey on white, whatever the colours of ink and paper."""
    contrast = ImageChops.difference(picture.convert("RGB"), Image.new("RGB", picture.size, paper))
    return contrast.convert("L").point(lambda level: 255 - round(5.5 * level**0.5)).convert("RGB")


def _tile(number: int, piece: Sequence[Shape], faint: Image.Image, close: Window) -> Image.Image:
    ink = ink_of(piece)
    side = float(np.clip(1.5 * np.ptp(ink, axis=0).max(), 0.42 * close.side, close.side))
    corner = np.clip(centre_of(ink) - side / 2, close.corner, close.corner + close.side - side)
    left, top, right, bottom = (
        close.to_pixels(np.array([corner, corner + side])).clip(0, _PANEL).ravel()
    )
    tile = faint.resize((_TILE, _TILE), Image.Resampling.BOX, (left, top, right, bottom))
    line = Stroke.model_construct(colour=_RED, width=2 * side / _TILE)
    red = [
        shape.model_copy(
            update={
                "stroke": line,
                "fill": shape.fill and Fill(colour=_RED, opacity=0.35, rule=shape.fill.rule),
            }
        )
        for shape in piece
    ]
    marked = painted(red, Window(corner, side, _TILE), "transparent")
    tile.paste(marked, mask=marked)
    draw = ImageDraw.Draw(tile)
    draw.rectangle((0, 0, _TILE, _TILE), outline="black")
    draw.text((4, 1), str(number), "black", _font(19), stroke_width=2, stroke_fill="white")
    return tile


def _with_grid(picture: Image.Image, window: Window, unit: float) -> Image.Image:
    panel = Image.new("RGB", (_PANEL + _RULER,) * 2, "white")
    panel.paste(picture, (_RULER, _RULER))
    draw, span = ImageDraw.Draw(panel, "RGBA"), window.side / unit
    step = next((step for step in (1, 2, 5, 10, 20, 50) if span / step <= 17), span // 10)
    for axis in (0, 1):
        first = np.ceil(window.corner[axis] / unit / step) * step + 0.0
        for value in np.arange(first, window.corner[axis] / unit + span * 0.99, step):
            at = _RULER + window.to_pixels(np.full(2, value * unit))[axis]
            depths = (_RULER / 2, _RULER, _RULER + _PANEL)
            label, *ends = [(depth, at) if axis else (at, depth) for depth in depths]
            draw.line(ends, _GRID_LINE)
            draw.text(label, f"{value:g}", "black", _font(14), "mm")
    draw.rectangle((_RULER, _RULER, *np.subtract(panel.size, 1)), outline="black")
    return panel


def _font(size: int) -> ImageFont.FreeTypeFont | ImageFont.ImageFont:
    return ImageFont.load_default(size)
