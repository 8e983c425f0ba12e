"""From a project to its Animation."""

from dataclasses import replace

import numpy as np

from groupsketch.core.animation import Animation
from groupsketch.core.geometry import Floats
from groupsketch.core.layout import Layout
from groupsketch.core.presentation import Camera
from groupsketch.core.project import Project
from groupsketch.motion.boil import boil_offsets
from groupsketch.motion.clock import Clock
from groupsketch.motion.displacement import displaced
from groupsketch.motion.hierarchy import Track, solve
from groupsketch.motion.paint_order import painted_shapes
from groupsketch.motion.presentation.camera import camera_views, through_camera, whole_view
from groupsketch.motion.presentation.transitions import with_transitions
from groupsketch.motion.refit import moved_curves


def bake(project: Project) -> Animation:
    """What exports: the stage as the camera sees it. Frames past the timeline are a way back."""
    animation, _, views = bake_on_stage(project)
    if project.camera == Camera():
        return animation
    return through_camera(animation, views, whole_view(project))


def bake_on_stage(project: Project) -> tuple[Animation, dict[str, Track], Floats]:
    """What the editor plays, with the groups' tracks and the camera's view at each frame."""
    tracks = solve(project)
    animation = _posed(project, tracks)
    if project.refinement is not None and project.refinement.enabled:
        animation = displaced(animation, project.refinement, tracks)
    frames, views = np.arange(animation.frames), camera_views(project, tracks)
    animation = with_transitions(animation, project, frames, views)
    if project.loop == "ping-pong":
        there_and_back = np.concatenate([frames, frames[-2:0:-1]])
        animation = replace(animation.at(there_and_back), cyclic=True)
        views = views[there_and_back]
    return animation, tracks, views


def bake_coarse(project: Project) -> Animation:
    """What refinement starts from: no displacements, and a ping-pong's way there alone."""
    return coarse_with_tracks(project)[0]


def coarse_with_tracks(project: Project) -> tuple[Animation, dict[str, Track]]:
    tracks = solve(project)
    return _posed(project, tracks), tracks


def _posed(project: Project, tracks: dict[str, Track]) -> Animation:
    clock = Clock.of(project)
    painted = painted_shapes(project, tracks)
    shapes = tuple(shape for shape, _ in painted)
    layout = Layout.of(shapes)
    points = np.tile(layout.rest.astype(np.float32), (clock.frames, 1, 1))
    opacity = np.ones((clock.frames, len(shapes)), dtype=np.float32)
    width_scale = opacity.copy()

    numbers = {name: number for number, name in enumerate(tracks)}
    owners = np.array([numbers.get(group or "", -1) for _, group in painted], dtype=int)
    point_owners, cubic_owners = owners[layout.point_shape], owners[layout.cubic_shape]
    for number, track in enumerate(tracks.values()):
        own = np.flatnonzero(point_owners == number)
        if track.deformation.is_rigid:
            points[:, own] = track.move(layout.rest[own])
        else:
            cubics = np.searchsorted(own, layout.cubic_points[cubic_owners == number])
            points[:, own] = moved_curves(track.move, layout.rest[own], cubics)
        opacity[:, owners == number] = track.opacity[:, None]
        width_scale[:, owners == number] = track.scale[:, None]
    if project.boil:
        points += boil_offsets(layout, project.stage.long_side, project.boil, clock)

    groups = tuple(group for _, group in painted)
    return Animation(
        project.stage, shapes, layout, groups, points, opacity, width_scale, clock.fps, clock.cyclic
    )
