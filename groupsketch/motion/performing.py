"""A performance as a figure's own keys."""

import math

import numpy as np

from groupsketch.core.document.groups import Group
from groupsketch.core.document.presentation import Camera, CameraKey
from groupsketch.core.document.project import Project
from groupsketch.core.limits import MAX_FRAMES
from groupsketch.motion.bake import Baker
from groupsketch.motion.keys.posing import keyed_with
from groupsketch.motion.presentation.camera import whole_view
from groupsketch.motion.retargeting import Performance, retargeted
from groupsketch.rig.bones import Bones
from groupsketch.rig.pose import Pose

LEAD_IN_SECONDS = 0.25  # from the drawing to the performance's first pose
_MARGIN = 0.02  # of the stage, around a figure that the camera steps back for
_WIDEST_ZOOM = 0.25
_KEY_TOLERANCE = 0.002  # of the figure's size


def with_performance(project: Project, figure: Group, performance: Performance) -> Project:
    """It replaces the figure's poses and moves, and lies under its travel.

    A project in which nothing else moves takes its length, and any other grows to hold it.
    """
    bones = Bones.of(figure)
    size = 2 * float(abs(bones.ends - bones.ends.mean()).max())
    figure = keyed_with(figure.changed(behaviours=()), Pose.rest(bones, 2), size)
    project = project.with_group(figure)
    frames = min(
        math.ceil((performance.seconds[-1] + LEAD_IN_SECONDS) * project.fps) + 1, MAX_FRAMES
    )
    seconds = np.arange(frames) / project.fps
    pose = retargeted(performance.at(seconds - LEAD_IN_SECONDS), bones)
    entered = (seconds / LEAD_IN_SECONDS).clip(0, 1)
    pose = pose * (entered**2 * (3 - 2 * entered))
    pans = any(key.frame for key in project.camera.keys)
    others_move = pans or project.changed(camera=Camera()).moves
    project = project.changed(frames=max(frames, project.frames) if others_move else frames)
    return _in_view(project.with_group(keyed_with(figure, pose, _KEY_TOLERANCE * size)), figure)


def _in_view(project: Project, figure: Group) -> Project:
    """A still camera steps back if the move takes a figure that stays in place off the stage."""
    camera = project.camera
    if figure.keys or figure.parents or camera.follow or any(key.frame for key in camera.keys):
        return project
    alone = project.changed(
        shapes=project.shapes_of(figure), groups=[project.group(figure.id)], refinement=None
    )
    points = Baker(alone).coarse(np.arange(0, project.frames, 2)).points
    stage, whole = np.array([project.stage.width, project.stage.height]), whole_view(project)
    low, high = points.min(axis=(0, 1)), points.max(axis=(0, 1))
    if (low >= points[0].min(axis=0).clip(max=0)).all() and (
        high <= np.maximum(points[0].max(axis=0), stage)
    ).all():
        return project
    margin = _MARGIN * stage.max()
    low, high = np.minimum(low - margin, 0), np.maximum(high + margin, stage)
    x, y = ((low + high - stage) / 2).round(1).tolist()
    zoom = float(np.clip((whole / (high - low)).min(), _WIDEST_ZOOM, 1).round(3))
    return project.changed(camera=camera.changed(keys=[CameraKey(frame=0, x=x, y=y, zoom=zoom)]))
