"""Groups and sampled motion from another tool's files, put on our timeline."""

from typing import Any

import numpy as np

from groupsketch.core.curves.geometry import Floats
from groupsketch.core.document.project import Project
from groupsketch.core.limits import MAX_FRAMES, check_limit

DEFAULT_FRAMES: int = Project.model_fields["frames"].default
_POSE_FIELDS = ("x", "y", "scale_x", "scale_y")


def keys_over_timeline(poses: Floats) -> list[dict[str, float]]:
    """Keys for evenly spaced poses [N, 2 or 4], of which the first is the drawing itself."""
    check_limit(len(poses), MAX_FRAMES, "poses of one group")
    if (poses == poses[0]).all():
        return []
    frames = np.linspace(0, DEFAULT_FRAMES - 1, len(poses)).round().astype(int)
    by_frame = dict(zip(frames.tolist(), poses.round(4).tolist(), strict=True))
    return [
        {"frame": frame, **dict(zip(_POSE_FIELDS, pose, strict=False))}
        for frame, pose in by_frame.items()
        if frame > 0
    ]


def with_groups(project: Project, groups: list[dict[str, Any]], name: str) -> Project:
    numbered = [{"id": f"g{number}"} | group for number, group in enumerate(groups, 1)]
    return Project.checked(dict(project) | {"groups": numbered}, f"{name} cannot be used")
