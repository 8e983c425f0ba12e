"""Frames as pixels: [height, width, 4] RGBA, with straight alpha."""

import os
import random
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from functools import cache
from itertools import cycle

from groupsketch.core.animation import Animation
from groupsketch.core.limits import check_limit
from groupsketch.exporters.options import DEFAULT_SIZE, MAX_PAINTED_PIXELS, MAX_PAINTED_POINTS
from groupsketch.exporters.pixels.canvas import Canvas, Pixels
from groupsketch.exporters.render_job import RenderJob
from groupsketch.exporters.threads import THREADS, results_of

_FRAMES_WORTH_A_CANVAS = 4


def paint(
    animation: Animation, frame: float = 0, size: int = DEFAULT_SIZE, background: str | None = None
) -> Pixels:
    """One frame, `size` pixels on its long side, over a CSS colour or else the stage's paper."""
    [pixels] = paint_frames(RenderJob.of(animation, size, background).showing(frame))
    return pixels


def paint_frames(job: RenderJob) -> Iterator[Pixels]:
    """The job's frames in order. Threads take turns at them, a few ahead of the reader."""
    check_limit(job.frames * job.width * job.height, MAX_PAINTED_PIXELS, "pixels in all frames")
    points = job.frames * len(job.animation.layout.rest)
    check_limit(points, MAX_PAINTED_POINTS, "points over all frames")
    count = min(THREADS, 1 + job.frames // _FRAMES_WORTH_A_CANVAS)
    # Chosen by lot, so that single frames for several visitors do not all wait for the first.
    painters = random.SystemRandom().sample(_painters(os.getpid()), count)
    canvases = [(painter, painter.submit(Canvas, job)) for painter in painters]
    turns = zip(job.times.tolist(), cycle(canvases))
    return results_of(painter.submit(canvas.result().draw, at) for at, (painter, canvas) in turns)


@cache
def _painters(process: int) -> list[ThreadPoolExecutor]:
    """They last, since ThorVG never frees a thread's scratch memory. A fork gets its own."""
    return [ThreadPoolExecutor(1, f"painter-{process}") for _ in range(THREADS)]
