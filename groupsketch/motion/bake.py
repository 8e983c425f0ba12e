"""From a project to its Animation."""

from dataclasses import replace

import numpy as np

from groupsketch.core.animation import Animation
from groupsketch.core.geometry import Floats, transform
from groupsketch.core.layout import Layout
from groupsketch.core.presentation import Camera
from groupsketch.core.project import Project
from groupsketch.motion.boil import boil_offsets
from groupsketch.motion.clock import Clock
from groupsketch.motion.displacement import displaced
from groupsketch.motion.hierarchy import Track, solve
from groupsketch.motion.paint_order import paint_list
from groupsketch.motion.presentation.camera import camera_views, through_camera, whole_view
from groupsketch.motion.presentation.transitions import with_transitions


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
    clock, painted = Clock.of(project), paint_list(project, tracks)
    shapes = tuple(entry.shape for entry in painted.entries)
    layout = Layout.of(shapes)
    points = np.empty((clock.frames, len(layout.rest), 2), dtype=np.float32)
    opacity = np.ones((clock.frames, len(shapes)), dtype=np.float32)
    width_scale = opacity.copy()
    for group, members in painted.members.items():
        own = np.flatnonzero(np.isin(layout.point_shape, members))
        if group is None:
            points[:, own] = layout.rest[own]
            continue
        track, skinned = tracks[group], painted.skinned.get(group)
        bent = skinned.points(slice(-1)) if skinned else layout.rest[own].astype(np.float32)
        points[:, own] = transform(track.matrix.astype(np.float32), bent)
        opacity[:, members], width_scale[:, members] = track.opacity[:, None], track.scale[:, None]
    if project.boil:
        points += boil_offsets(layout, project.stage.long_side, project.boil, clock)
    groups = tuple(entry.group for entry in painted.entries)
    parts = tuple(entry.part for entry in painted.entries)
    return Animation(
        project.stage,
        shapes,
        layout,
        groups,
        points,
        opacity,
        width_scale,
        clock.fps,
        clock.cyclic,
        parts,
    )
