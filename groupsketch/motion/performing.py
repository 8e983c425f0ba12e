"""A performance as a figure's own keys."""

import math

import numpy as np

from groupsketch.core.groups import Group
from groupsketch.core.limits import MAX_FRAMES
from groupsketch.core.project import Project
from groupsketch.motion.keys.posing import keyed_with
from groupsketch.motion.retargeting import Performance, retargeted
from groupsketch.rig.bones import Bones
from groupsketch.rig.pose import Pose

_LEAD_IN_SECONDS = 0.25  # from the drawing to the performance's first pose
_KEY_TOLERANCE = 0.003  # of the figure's size


def with_performance(project: Project, figure: Group, performance: Performance) -> Project:
    """It replaces the figure's poses and moves, and lies under its travel.

    A project in which nothing else moves takes its length, and any other grows to hold it.
    """
    bones = Bones.of(figure)
    size = 2 * float(abs(bones.ends - bones.ends.mean()).max())
    figure = keyed_with(figure.changed(behaviours=()), Pose.rest(bones, 2), size)
    project = project.with_group(figure)
    frames = min(
        math.ceil((performance.seconds[-1] + _LEAD_IN_SECONDS) * project.fps) + 1, MAX_FRAMES
    )
    seconds = np.arange(frames) / project.fps
    pose = retargeted(performance.at(seconds - _LEAD_IN_SECONDS), bones)
    entered = (seconds / _LEAD_IN_SECONDS).clip(0, 1)
    pose = pose * (entered**2 * (3 - 2 * entered))
    project = project.changed(frames=max(frames, project.frames) if project.moves else frames)
    return project.with_group(keyed_with(figure, pose, _KEY_TOLERANCE * size))
