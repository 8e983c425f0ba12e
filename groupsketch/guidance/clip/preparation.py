"""All that a clip gives before the GDN trains: a timeline, coarse motion, and a report."""

import math
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import Any

import numpy as np
from pydantic import JsonValue

from groupsketch.core.animation import Animation
from groupsketch.core.curves.geometry import Floats
from groupsketch.core.document.project import Project
from groupsketch.core.errors import InputError
from groupsketch.core.limits import MAX_BAKED_POINTS, MAX_FPS, MAX_FRAMES
from groupsketch.core.values import Value
from groupsketch.guidance.base import RenderStyle
from groupsketch.guidance.clip.alignment import ink_of, paper_of
from groupsketch.guidance.clip.footage import FAINTEST_INK, Footage
from groupsketch.guidance.clip.matching import ClipMatching
from groupsketch.guidance.clip.report import notes_on
from groupsketch.guidance.clip.tracking.following import Following, follow
from groupsketch.guidance.picture import PICTURE_SIDE
from groupsketch.guidance.source import Preparation, Rigger, SharedOptions, Start, unrigged
from groupsketch.importers.video import Sampling, Video, read_video
from groupsketch.motion.bake import Baker
from groupsketch.motion.clock import Clock
from groupsketch.motion.displacement import with_fields
from groupsketch.raster import fitted_size
from groupsketch.rig.plane import to_complex, to_pairs

# Frames that are followed: about this many a second, and between these in all if the clip has them.
_FOLLOWED_FPS, _FEWEST_FRAMES, _MOST_FRAMES = 12, 24, 120
# A drawing that inks less than this share of the picture is quick to follow, and gets more frames.
_SPARSE_INK, _SPARSE_FPS = 0.08, 24
_FRAMES_PER_BUDGET_SECOND = 3
_NARROWEST = 8  # pixels


class _Record(Value):
    """What a later run needs of the tracker, to go on without it. It is kept in the settings."""

    frames: int  # how many were followed
    camera: tuple[tuple[tuple[float, float], tuple[float, float]], ...] | None  # None: it is still
    found: dict[str, str] | None  # a 1 or a 0 for each group and frame. None: nothing was tracked.


@dataclass(frozen=True, eq=False)
class _Clip:
    name: str
    footage: Footage
    times: Floats  # [K] its frames' places on the timeline
    options: SharedOptions

    @property
    def settings(self) -> dict[str, JsonValue]:
        return {"guidance": "clip", "clip": self.name}

    def start(self, project: Project, record: _Record, notes: tuple[str, ...] = ()) -> Start:
        settings = self.settings | {"tracked": record.model_dump(mode="json")}
        moments = {
            group: (self.times, np.array(list(found)) == "1")
            for group, found in (record.found or {}).items()
        }
        guidance = partial(self._guidance, record)
        is_refined = record.found is not None or self.options.resume
        return Start(
            project,
            guidance,
            settings,
            is_refined,
            None if record.found is None else moments,
            notes,
        )

    def followed(self, result: Callable[[], Following]) -> Start:
        following = result()
        has_moved = (following.camera != (1, 0)).any()
        record = _Record(
            frames=len(self.times),
            camera=to_pairs(following.camera).round(5).tolist() if has_moved else None,
            found={g: "".join(map(str, found * 1)) for g, found in following.found.items()},
        )
        project = with_fields(following.project, following.fields, self.options.seed, self.settings)
        return self.start(project, record, notes_on(following, self.times / project.fps, has_moved))

    def _guidance(
        self, record: _Record, animation: Animation, frames: int, model: Any, device: str
    ) -> ClipMatching:
        count = len(self.times)
        chosen = np.linspace(0, count - 1, min(frames, count)).round().astype(int)
        camera = (
            np.tile([1 + 0j, 0], (count, 1)) if record.camera is None else to_complex(record.camera)
        )
        footage = self.footage.steadied(camera, 0, _picture_size(animation), chosen)
        return ClipMatching(footage, self.times[chosen], animation, device, self.options.rasterizer)


def prepare(
    project: Project, path: Path, options: SharedOptions, rig: Rigger
) -> Iterator[Preparation]:
    record = _earlier_record(project, path.name) if options.continues else None
    budget = _FRAMES_PER_BUDGET_SECOND * (options.seconds or math.inf)
    most = record.frames if record else max(int(min(budget, _MOST_FRAMES)), 2)
    first = Baker(project).coarse(np.array([0]))
    drawing = (
        RenderStyle(_picture_size(first)).painted(first, "cpu", "auto")[0].permute(1, 2, 0).numpy()
    )
    is_sparse = (ink_of(drawing, paper_of(drawing)) > FAINTEST_INK).mean() < _SPARSE_INK
    fps = math.inf if record else _SPARSE_FPS if is_sparse else _FOLLOWED_FPS
    video = read_video(path, Sampling(most, fps, fewest=_FEWEST_FRAMES), project.stage.paper)
    given, project = project, project if project.moves else _as_long_as(project, video)
    footage, clock = Footage.of(video, drawing, path.name), Clock.of(project)
    way_back = int(clock.cyclic)
    times = video.numbers * (clock.frames - 1 + way_back) / (video.count - 1 + way_back)
    clip = _Clip(path.name, footage, times, options)
    untracked = _Record(frames=len(times), camera=None, found=None)

    if not footage.shows_the_drawing:
        note = (
            f"The first frame of {path.name} does not look like the drawing, so nothing was "
            "followed. A clip must start from the drawing. To have a figure do what some other "
            "character does, copy the move instead."
        )
        kept = given if given.refinement else with_fields(given, (), options.seed, clip.settings)
        start = clip.start(kept, untracked.changed(found={}), (note,))
    elif record and record.frames == len(times):
        start = clip.start(project, record)
    elif "trajectory" in options.without:
        start = clip.start(project, untracked)
    else:
        # Finding skeletons needs DINOv2 too, and a run without the context downloads nothing.
        steps, rig = len(times) - 1, unrigged if "context" in options.without else rig
        for step, result in follow(project, footage, times, rig):
            if result is None:
                yield Preparation("Finding what moves")
            else:
                activity = f"Following frame {step} of {steps}"
                yield Preparation(activity, step, steps, partial(clip.followed, result))
        return
    yield Preparation("Preparing the network", start=lambda: start)


def _earlier_record(project: Project, name: str) -> _Record | None:
    """None unless this same clip was followed, to its end."""
    settings = project.refinement.settings if project.refinement else {}
    if project.refinement_is_stale or settings.get("clip") != name or not settings.get("steps"):
        return None
    try:
        record = _Record.checked(settings.get("tracked"), "The record")
    except InputError:  # as of format 1, so the clip is followed afresh
        return None
    lengths = map(len, [*(record.found or {}).values(), *filter(None, [record.camera])])
    is_whole = 2 <= record.frames <= _MOST_FRAMES and set(lengths) <= {record.frames}
    return record if is_whole else None


def _as_long_as(project: Project, video: Video) -> Project:
    """With the clip's own frames, or as many as a project can hold."""
    most = min(
        MAX_FRAMES, MAX_BAKED_POINTS // project.point_count, video.count * MAX_FPS / video.fps
    )
    frames = max(round(min(video.count, most)), 2)
    fps = round(video.fps * frames / video.count, 2)
    return project.changed(frames=frames, fps=min(max(fps, 1), MAX_FPS))


def _picture_size(animation: Animation) -> tuple[int, int]:
    width, height = fitted_size(animation.stage, PICTURE_SIDE)
    return max(width, _NARROWEST), max(height, _NARROWEST)
