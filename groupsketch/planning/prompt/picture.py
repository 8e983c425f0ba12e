"""The one picture that a model sees: the stage, the drawing enlarged, and a tile for each piece.

Tiles take the place of numbers written over the drawing, which hide small pieces and each other.
"""

import io
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Self

import numpy as np
from PIL import Image, ImageChops, ImageDraw, ImageFont

from groupsketch.core.animation import Animation
from groupsketch.core.geometry import Floats
from groupsketch.core.layout import Layout
from groupsketch.core.project import Project
from groupsketch.core.sketch import Fill, Shape, Stage, Stroke
from groupsketch.exporters.painting import paint
from groupsketch.exporters.strip import strip
from groupsketch.motion.bake import bake_coarse
from groupsketch.planning.compiler.places import centre_of, ink_of
from groupsketch.planning.prompt.context import PromptContext

# Models shrink pictures of much over a million pixels.
_PANEL, _RULER, _TILE, _COLUMNS = 614, 26, 128, 10
_RED, _GRID_LINE = "#e00000", (70, 140, 230, 70)
_REVIEW_FRAME = 340
_THICKEST_LINE = 4  # pixels: enlarged in full, dense strokes would run together


@dataclass(frozen=True)
class _Window:
    """A square of the stage, and the pixels on its side."""

    corner: Floats
    side: float
    pixels: int

    @classmethod
    def around(cls, ink: Floats, side: float, pixels: int) -> Self:
        return cls(centre_of(ink) - side / 2, side, pixels)

    def to_pixels(self, points: Floats) -> Floats:
        return (points - self.corner) * self.pixels / self.side


def request_picture(context: PromptContext) -> bytes:
    stage, unit = context.project.stage, context.unit
    shown = {shape.id for piece in context.pieces for shape in piece}
    shapes = [shape for shape in context.project.shapes if shape.id in shown]
    ink = ink_of(shapes)
    whole = _Window(np.zeros(2), stage.long_side, _PANEL)
    close = _Window.around(ink, max(1.08 * np.ptp(ink, axis=0).max(), 5 * unit), _PANEL)

    overview = _painted(shapes, whole, stage.paper)
    right, bottom = whole.to_pixels(np.array([stage.width, stage.height]))
    for off_stage in ((right, 0, _PANEL + 1, _PANEL), (0, bottom, _PANEL, _PANEL + 1)):
        ImageDraw.Draw(overview).rectangle(off_stage, fill="#999999")
    enlarged = _painted(shapes, close, stage.paper)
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


def _painted(shapes: Sequence[Shape], window: _Window, background: str) -> Image.Image:
    layout = Layout.of(shapes)
    widths = np.array([[shape.stroke.width if shape.stroke else 0 for shape in shapes]]) + 1e-9
    pixel = window.side / window.pixels
    # A very wide stroke stands for an area, and keeps its width.
    wanted = np.where(widths > 16 * pixel, widths, widths.clip(1.2 * pixel, _THICKEST_LINE * pixel))
    still = Animation(
        stage=Stage.model_construct(width=window.side, height=window.side),
        shapes=tuple(shapes),
        layout=layout,
        shape_groups=(None,) * len(shapes),
        points=(layout.rest - window.corner)[None].astype(np.float32),
        opacity=np.ones_like(widths),
        width_scale=wanted / widths,
        fps=1,
    )
    return Image.fromarray(paint(still, 0, window.pixels, background))


def _faint(picture: Image.Image, paper: str) -> Image.Image:
    """Grey on white, whatever the colours of ink and paper."""
    contrast = ImageChops.difference(picture.convert("RGB"), Image.new("RGB", picture.size, paper))
    return contrast.convert("L").point(lambda level: 255 - round(5.5 * level**0.5)).convert("RGB")


def _tile(number: int, piece: Sequence[Shape], faint: Image.Image, close: _Window) -> Image.Image:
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
    marked = _painted(red, _Window(corner, side, _TILE), "transparent")
    tile.paste(marked, mask=marked)
    draw = ImageDraw.Draw(tile)
    draw.rectangle((0, 0, _TILE, _TILE), outline="black")
    draw.text((4, 1), str(number), "black", _font(19), stroke_width=2, stroke_fill="white")
    return tile


def _with_grid(picture: Image.Image, window: _Window, unit: float) -> Image.Image:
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
