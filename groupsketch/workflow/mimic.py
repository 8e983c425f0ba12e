"""Copying a move from a video of someone else to a figure of the drawing."""

import math
import time
from collections.abc import Generator
from dataclasses import dataclass
from pathlib import Path

import numpy as np
from PIL.Image import Image

from groupsketch.core.curves.geometry import Floats
from groupsketch.core.document.groups import Group
from groupsketch.core.document.project import Project
from groupsketch.core.errors import InputError
from groupsketch.core.values import unused_id
from groupsketch.importers.video import Sampling, read_video
from groupsketch.workflow.rigging import with_skeletons

MAX_SECONDS = 20
_LOOKS_PER_SECOND = 12
_FEWEST_SIGHTINGS = 3
_RESULT_INTERVAL_SECONDS = 1.5
_RESULT_SHARE = 0.15  # of the time, at most, goes into results that only a stop needs


@dataclass(frozen=True)
class MimicProgress:
    """A `project` has the move as far as it has been watched, so a stop may keep the last one."""

    fraction: float
    message: str
    project: Project | None = None
    notes: tuple[str, ...] = ()


def mimic(
    project: Project,
    video: Path,
    group: str | None = None,
    start: float = 0,
    end: float | None = None,
) -> Generator[MimicProgress, None, None]:
    """Pose `group`, or else the largest figure, as the video does from `start` to `end` seconds."""
    if not 0 <= start < math.inf or (end is not None and not end > start):
        raise InputError(
            "The video's start must be 0 seconds or more, and its end later than that."
        )
    yield MimicProgress(0, "Reading the video")
    last = min(math.inf if end is None else end, start + MAX_SECONDS)
    clip = read_video(
        Path(video), Sampling(2 * MAX_SECONDS * _LOOKS_PER_SECOND, _LOOKS_PER_SECOND, start, last)
    )
    length, times = clip.count / clip.fps, clip.numbers / clip.fps
    if len(times) < _FEWEST_SIGHTINGS:
        raise InputError(f"That part of the video is too short. It is {length:.1f} seconds in all.")
    notes = []
    if last < min(length - 1 / clip.fps, math.inf if end is None else end):
        notes.append(f"Only {MAX_SECONDS} seconds of the video were copied.")

    yield MimicProgress(0, "Finding the figures")
    project, figure = _figure(project, group)
    yield from _copied(project, figure, clip.frames, times, notes)


def _copied(
    project: Project, figure: Group, frames: list[Image], times: Floats, notes: list[str]
) -> Generator[MimicProgress, None, None]:
    # Torch is slow to import, and a server's own process never does.
    from groupsketch.motion.performing import with_performance
    from groupsketch.perception.pose.following import NO_FIGURE, Sighting, follow
    from groupsketch.perception.pose.linking import linked

    seen: dict[float, Sighting] = {}  # by time

    def result() -> Project:
        seconds = np.array([*seen]) - min(seen)
        return with_performance(project, figure, linked([*seen.values()], seconds))

    due = time.monotonic() + _RESULT_INTERVAL_SECONDS
    for count, (at, sighting) in enumerate(zip(times, follow(frames), strict=True), start=1):
        if sighting:
            seen[at] = sighting
        so_far, now = None, time.monotonic()
        if now >= due and len(seen) >= _FEWEST_SIGHTINGS and count < len(times):
            so_far = result()
            due = now + max(_RESULT_INTERVAL_SECONDS, (time.monotonic() - now) / _RESULT_SHARE)
        yield MimicProgress(
            count / (len(times) + 1), f"Watched {count} of {len(times)} frames", so_far
        )
    if len(seen) < _FEWEST_SIGHTINGS:
        raise InputError(NO_FIGURE)
    if missed := len(times) - len(seen):
        notes = [*notes, f"The figure was out of sight in {missed} of {len(times)} frames."]
    message = f"Copied {max(seen) - min(seen):.1f} s of the video to {figure.name}"
    yield MimicProgress(1, message, result(), tuple(notes))


def _figure(project: Project, name: str | None) -> tuple[Project, Group]:
    """The project in which the figure has a skeleton. A drawing with no groups is one figure."""
    if name is not None:
        choices = [project.group(name)]
    elif project.groups:
        free = (group for group in project.groups if not group.hidden and not group.locked)
        choices = sorted(free, key=lambda group: -_extent(project, group))
    else:
        choices = [
            Group(
                id=unused_id("group", ()),
                name="figure",
                shapes=tuple(shape.id for shape in project.shapes),
            )
        ]
        project = project.with_group(choices[0])
    for choice in choices:
        if choice.locked:
            raise InputError(f"{choice.name} is locked. Unlock it to give it a move.")
        project = with_skeletons(project, [choice.id])
        figure = project.group(choice.id)
        if figure.skeleton and figure.skeleton.plan != "none":
            return project, figure
    subject = "The drawing has no figure" if name is None else f"{choices[0].name} is not a figure"
    raise InputError(
        f"{subject} with a body to pose. You can place a skeleton by hand, in the editor."
    )


def _extent(project: Project, group: Group) -> float:
    chains = [contour.chain for shape in project.shapes_of(group) for contour in shape.contours]
    return float(np.ptp(np.concatenate(chains), axis=0).max()) if chains else 0
