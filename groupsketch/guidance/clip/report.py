"""What following a clip changed, and what it could not follow and when, in plain sentences."""

import numpy as np

from groupsketch.core.curves.geometry import Floats
from groupsketch.guidance.clip.tracking.following import Following

_MOST_SPANS = 3
_MOST_NAMED = 8


def notes_on(following: Following, seconds: Floats, camera_moved: bool) -> tuple[str, ...]:
    names = {group.id: f"“{group.name}”" for group in following.project.groups}
    troubles = [
        f"{names[group]} {trouble} {_when(frames, seconds)}{outcome}."
        for spans, trouble, outcome in (
            (
                following.lost,
                "could not be followed",
                ", so it keeps its shape and its coarse motion there",
            ),
            (following.unsure, "is only partly followed", ": some of it does not match the clip"),
            (following.gone, "is out of the clip's picture", ""),
        )
        for group, frames in spans.items()
        if frames.any()
    ]
    notes = troubles[:_MOST_NAMED]
    if more := len(troubles) - len(notes):
        notes.append(f"There are {more} more stretches in which a group was not followed.")
    if following.replaced:
        replaced = ", ".join(names[group] for group in following.replaced)
        notes.append(f"The clip's motion takes the place of the keys and moves of {replaced}.")
    if camera_moved:
        notes.append("The clip's camera drifts. That is left out, so the scenery stays still.")
    if not following.done.all():
        notes.append(f"The clip was followed only as far as {seconds[following.done][-1]:.1f} s.")
    elif not following.found and not troubles:
        notes.append("Nothing in the drawing moves in the clip.")
    return tuple(notes)


def _when(frames: np.ndarray, seconds: Floats) -> str:
    edges = np.flatnonzero(np.diff(frames, prepend=False, append=False)).reshape(-1, 2)
    spans = []
    for first, end in edges[:_MOST_SPANS]:
        until = "the end" if end == len(frames) else f"{seconds[end - 1]:.1f} s"
        spans.append(
            f"at {until}" if end == first + 1 else f"from {seconds[first]:.1f} s to {until}"
        )
    return " and ".join([*spans, "later"] if len(edges) > _MOST_SPANS else spans)
