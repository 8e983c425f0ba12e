"""A few frames side by side, to take in an animation at a glance."""

import numpy as np
from PIL import Image

from groupsketch.core.animation import Animation
from groupsketch.exporters.painting import paint_frames
from groupsketch.exporters.render_job import RenderJob

_RULE = (200, 200, 200)


def strip(animation: Animation, count: int = 6, size: int = 256) -> Image.Image:
    """`count` frames from the first to the last, each `size` on its long side, ruled apart."""
    job = RenderJob.of(animation, size).showing(
        *np.linspace(0, animation.frames - 1, count).round()
    )
    sheet = Image.new("RGB", (count * (job.width + 1) - 1, job.height), _RULE)
    for index, pixels in enumerate(paint_frames(job)):
        sheet.paste(Image.fromarray(pixels), (index * (job.width + 1), 0))
    return sheet
