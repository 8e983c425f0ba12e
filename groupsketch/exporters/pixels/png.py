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
from groupsketch.exporters.painting import paint_frames
from groupsketch.exporters.pixels.canvas import Pixels
from groupsketch.exporters.render_job import RenderJob
from groupsketch.exporters.threads import in_threads

MAX_SHEET_PIXELS = 80_000_000
_COMPRESSION = 3


def write_png(job: RenderJob, path: Path) -> None:
    [pixels] = paint_frames(job)
    path.write_bytes(_encoded(pixels, job))


def write_png_frames(job: RenderJob, path: Path) -> None:
    write_frames(path, ".png", in_threads(partial(_encoded, job=job), paint_frames(job)))


def write_sprites(job: RenderJob, path: Path) -> None:
    """Row after row with no gaps. A text chunk named "sprites" says how to cut it."""
    columns = math.ceil(math.sqrt(job.frames))
    size = columns * job.width, math.ceil(job.frames / columns) * job.height
    check_limit(math.prod(size), MAX_SHEET_PIXELS, "pixels in a sprite sheet")
    sheet = Image.new(_mode(job), size, job.background)
    for index, pixels in enumerate(paint_frames(job)):
        row, column = divmod(index, columns)
        sheet.paste(Image.fromarray(pixels), (column * job.width, row * job.height))
    cells = {"frames": job.frames, "columns": columns, "width": job.width, "height": job.height}
    notes = PngInfo()
    notes.add_text("sprites", json.dumps(cells | {"fps": job.fps}))
    sheet.save(path, "PNG", pnginfo=notes, compress_level=_COMPRESSION)


def _mode(job: RenderJob) -> str:
    return "RGB" if job.opaque else "RGBA"


def _encoded(pixels: Pixels, job: RenderJob) -> bytes:
    content = io.BytesIO()
    Image.fromarray(pixels).convert(_mode(job)).save(content, "PNG", compress_level=_COMPRESSION)
    return content.getvalue()
