"""The camera: which rectangle of the stage each frame shows."""

from dataclasses import replace

import numpy as np

from groupsketch.core.animation import Animation
from groupsketch.core.curves.geometry import Floats, transform
from groupsketch.core.document.presentation import Camera
from groupsketch.core.document.project import Project
from groupsketch.motion.clock import Clock
from groupsketch.motion.hierarchy import Track
from groupsketch.motion.keys.interpolation import interpolate
from groupsketch.rig.rest_geometry import RestGeometry

# A followed group's view, in multiples of the group: never tighter than the first, and no wider
# than the second, or following would hardly show.
_TIGHTEST, _WIDEST = 1.35, 2.4
_SMOOTHING_SECONDS = 0.3
# The share of a followed group's size that stays free around it, for its limbs.
_CLEARANCE = 0.1


def whole_view(project: Project) -> Floats:
    """[2] the width and height of the smallest view of the camera's aspect that holds the stage."""
    stage = np.array([project.stage.width, project.stage.height])
    if project.camera.aspect == "stage":
        return stage
    shape = np.array(project.camera.aspect.split(":"), dtype=float)
    return shape * (stage / shape).max()


def camera_poses(project: Project) -> Floats:
    """[F, 3] x, y and zoom, from the camera's keys."""
    clock = Clock.of(project)
    keyed = clock.closed(_keyed(project.camera, clock.ticks))[:-1]
    return np.column_stack([keyed[:, :2], np.exp(keyed[:, 2])])


def camera_views(project: Project, tracks: dict[str, Track]) -> Floats:
    """[F, 4] left, top, width and height on the stage, for the coarse animation's F frames."""
    clock, stage = Clock.of(project), np.array([project.stage.width, project.stage.height])
    offsets, zooms = np.hsplit(camera_poses(project), [2])
    size, centres = whole_view(project), stage / 2
    if project.camera.follow in tracks:
        group = project.group(project.camera.follow)
        low, high = _bounds(RestGeometry.of(project.shapes_of(group)), tracks[group.id])
        size = _size_for((high - low).max(axis=0), size, stage)
        centres = _following(low, high, size / zooms, stage, clock)
    elif size[1] > stage[1] and _stands_on_its_edge(project):
        centres[1] = stage[1] - size[1] / 2
    return np.hstack([centres + offsets - size / zooms / 2, size / zooms])


def through_camera(animation: Animation, views: Floats, size: Floats) -> Animation:
    """The animation on a stage of `size` that each frame's view fills."""
    scales = (size[0] / views[:, 2:3]).astype(np.float32)
    return replace(
        animation,
        stage=animation.stage.changed(width=size[0], height=size[1]),
        points=(animation.points - views[:, None, :2].astype(np.float32)) * scales[..., None],
        width_scale=animation.width_scale * scales,
    )


def _keyed(camera: Camera, ticks: Floats) -> Floats:
    """[F, 3] x, y and the logarithm of the zoom, in which a zoom looks steady."""
    rows = [(key.x, key.y, np.log(key.zoom)) for key in camera.keys]
    later = [key for key in camera.keys if key.frame > 0]
    if len(later) == len(rows):
        rows.insert(0, (0, 0, 0))
    return interpolate(later, np.array(rows, dtype=float), ticks)


def _stands_on_its_edge(project: Project) -> bool:
    """Whether painted ground runs off the bottom of the stage. Paper below it would look cut."""
    grouped = {name for group in project.groups for name in group.shapes}
    scenery = [shape for shape in project.shapes if shape.fill and shape.id not in grouped]
    return bool(scenery) and bool(RestGeometry.of(scenery).high[1] >= project.stage.height)


def _bounds(rest: RestGeometry, track: Track) -> tuple[Floats, Floats]:
    (left, top), (right, bottom) = rest.low, rest.high
    corners = np.array([(left, top), (right, top), (left, bottom), (right, bottom)])
    moved = transform(track.matrix, corners)
    return moved.min(axis=1), moved.max(axis=1)


def _size_for(subject: Floats, whole: Floats, stage: Floats) -> Floats:
    """As much of the stage as fills the view with no added paper, within the bounds above."""
    fitting = max((subject / whole).max(), 1 / 16)
    return whole * np.clip((stage / whole).min(), _TIGHTEST * fitting, _WIDEST * fitting)


def _following(low: Floats, high: Floats, sizes: Floats, stage: Floats, clock: Clock) -> Floats:
    """[F, 2] centres that keep to the stage, unless the group would then leave the view."""
    from scipy.ndimage import gaussian_filter1d  # slow to import, and seldom needed

    middles = (low + high) / 2
    play = np.maximum(stage - sizes, 0) / 2
    centres = np.clip(middles, stage / 2 - play, stage / 2 + play)
    slack = np.maximum(sizes - (1 + 2 * _CLEARANCE) * (high - low), 0) / 2
    centres = np.clip(centres, middles - slack, middles + slack)
    mode = "wrap" if clock.cyclic else "nearest"
    smooth = gaussian_filter1d(centres, _SMOOTHING_SECONDS * clock.fps, axis=0, mode=mode)
    # Smoothing lags behind a sudden start, which may use up the clearance but no more.
    room = np.maximum(sizes - (high - low), 0) / 2
    return np.clip(smooth, middles - room, middles + room)
