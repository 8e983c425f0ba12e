"""One frame as PNG, a ZIP of them, and a sprite sheet."""

import io
import json
import math
from functools import partial
from pathlib import Path

from PIL import Image
from PIL.PngImagePlugin import PngInfo

from groupsketch.core.limits import check_limit
from groupsketch.exporters.archive import write_frames
from groupsketch.exporters.canvas import Pixels
from groupsketch.exporters.painting import paint_frames
from groupsketch.exporters.pipeline import in_threads
from groupsketch.exporters.render_job import RenderJob

MAX_SHEET_PIXELS = 80_000_000
_COMPRESSION = 3


def write_png(reel: RenderJob, path: Path) -> None:
    [pixels] = paint_frames(reel)
    path.write_bytes(_encoded(pixels, reel))


def write_png_frames(reel: RenderJob, path: Path) -> None:
    write_frames(path, ".png", in_threads(partial(_encoded, reel=reel), paint_frames(reel)))


def write_sprites(reel: RenderJob, path: Path) -> None:
    """Row after row with no gaps. A text chunk named "sprites" says how to cut it."""
    columns = math.ceil(math.sqrt(reel.frames))
    size = columns * reel.width, math.ceil(reel.frames / columns) * reel.height
    check_limit(math.prod(size), MAX_SHEET_PIXELS, "pixels in a sprite sheet")
    sheet = Image.new(_mode(reel), size, reel.background)
    for index, pixels in enumerate(paint_frames(reel)):
        row, column = divmod(index, columns)
        sheet.paste(Image.fromarray(pixels), (column * reel.width, row * reel.height))
    cells = {"frames": reel.frames, "columns": columns, "width": reel.width, "height": reel.height}
    notes = PngInfo()
    notes.add_text("sprites", json.dumps(cells | {"fps": reel.fps}))
    sheet.save(path, "PNG", pnginfo=notes, compress_level=_COMPRESSION)


def _mode(reel: RenderJob) -> str:
    return "RGB" if reel.opaque else "RGBA"


def _encoded(pixels: Pixels, reel: RenderJob) -> bytes:
    content = io.BytesIO()
    Image.fromarray(pixels).convert(_mode(reel)).save(content, "PNG", compress_level=_COMPRESSION)
    return content.getvalue()
