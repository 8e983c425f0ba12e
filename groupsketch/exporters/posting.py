"""Making an export fit a destination, and saying what that cost."""

import math
from collections.abc import Callable
from dataclasses import replace
from pathlib import Path
from typing import NamedTuple

import numpy as np

from groupsketch.core.colours import rgb_of, rgba_of
from groupsketch.core.errors import LimitError
from groupsketch.exporters.destinations import Destination
from groupsketch.exporters.render_job import Outline, RenderJob

OUTLINE_PX = 8  # as WhatsApp advises
STICKER_MARGIN_PX = OUTLINE_PX + 6
MOST_HURRY = 1.5  # a long animation is played up to this much faster before it is cut
SAFETY = 0.96  # of the limit, for a size that is only foreseen


class _Rung(NamedTuple):
    quality: int  # of 100
    most_fps: float
    frame_bytes: float  # roughly, beside those of the first rung


# Drawings bear a lower rate better than smeared lines, so the two fall in turn.
_LADDER = (
    _Rung(80, 30, 1),
    _Rung(60, 30, 0.8),
    _Rung(60, 20, 0.8),
    _Rung(50, 16, 0.72),
    _Rung(50, 12, 0.72),
    _Rung(30, 12, 0.58),
    _Rung(30, 10, 0.58),
    _Rung(15, 8, 0.45),
    _Rung(5, 6, 0.35),
    _Rung(0, 4, 0.3),
)


def as_sticker(job: RenderJob) -> RenderJob:
    """Filled by all that is ever seen of the drawing, with an outline round it."""
    animation, stage = job.animation, job.animation.stage
    layout, page = animation.layout, np.array([stage.width, stage.height])
    widths = np.array([shape.stroke.width if shape.stroke else 0 for shape in animation.shapes])
    if not (seen := animation.opacity > 0).any():
        return job
    radii = (widths * animation.width_scale)[..., None] / 2
    low = np.minimum.reduceat(animation.points, layout.shape_start[:-1], axis=1) - radii
    high = np.maximum.reduceat(animation.points, layout.shape_start[:-1], axis=1) + radii
    job = job.showing_box(
        low[seen].min(axis=0).clip(0, page), high[seen].max(axis=0).clip(0, page), STICKER_MARGIN_PX
    )
    # Light ink needs its dark paper.
    colour = "#ffffff" if rgb_of(stage.paper).mean() > 0.5 else stage.paper
    return job if job.opaque else replace(job, outline=Outline(OUTLINE_PX, rgba_of(colour)))


def write_for(
    place: Destination, job: RenderJob, write: Callable[[RenderJob], None], path: Path
) -> list[str]:
    """Write `path` as well as the place's limits allow. Returns what was given up."""
    seconds = job.frames / job.fps
    kept = min(seconds, place.most_seconds or seconds)
    hurry = min(seconds / kept, MOST_HURRY)
    notes = [f"It plays {hurry:.2g} times as fast, to last {kept:g} s."] * (hurry > 1.05)
    if kept * hurry < seconds - 1e-6:
        notes.append(f"Only the first {kept * hurry:.2g} s of its {seconds:.2g} s fit.")

    def attempt(fps: float, quality: int | None) -> RenderJob:
        count = max(1, math.floor(kept * fps + 1e-6))
        times = job.animation.even_times(count) * kept * hurry / seconds
        return replace(job, times=times, fps=fps, quality=quality)

    fps = min(job.fps, place.most_fps)
    if place.most_bytes is None:
        write(attempt(fps, None) if fps < job.fps else job)
    else:
        fps, quality = _descend(lambda *how: write(attempt(*how)), fps, path, place)
        if quality < _LADDER[0].quality:
            limit = place.most_bytes // 1000
            notes.append(f"Its quality is lowered to {quality} of 100, to stay under {limit} KB.")
    if fps < job.fps:
        notes.append(f"It has {fps:g} frames a second instead of {job.fps:g}.")
    return notes


def _descend(
    write: Callable[[float, int], None], fps: float, path: Path, place: Destination
) -> tuple[float, int]:
    """The rate and quality that fit. Each miss shows how far down the ladder to skip."""
    assert place.most_bytes
    bytes_per_cost = 0.0
    for rung in _LADDER:
        rate = min(fps, rung.most_fps)
        cost = rate * rung.frame_bytes
        if rung is _LADDER[-1] or bytes_per_cost * cost <= SAFETY * place.most_bytes:
            write(rate, rung.quality)
            if path.stat().st_size <= place.most_bytes:
                return rate, rung.quality
            bytes_per_cost = path.stat().st_size / cost
    raise LimitError(
        f"This is too much for a {place.label}, whose limit is {place.most_bytes // 1000} KB. "
        "Make it shorter, or keep fewer things in it."
    )
