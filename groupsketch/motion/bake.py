"""From a project to its Animation."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from groupsketch.core.animation import Animation
from groupsketch.core.curves.geometry import Floats, Ints, transform
from groupsketch.core.curves.layout import Layout
from groupsketch.core.document.presentation import Camera
from groupsketch.core.document.project import Project
from groupsketch.core.errors import InputError
from groupsketch.core.limits import check_limit
from groupsketch.motion.boil import boil_offsets
from groupsketch.motion.clock import Clock
from groupsketch.motion.cost import MAX_POSED_POINTS, check_cost
from groupsketch.motion.displacement import displaced
from groupsketch.motion.hierarchy import Track, solve
from groupsketch.motion.paint_order import PaintList, paint_list
from groupsketch.motion.presentation.camera import camera_views, through_camera, whole_view
from groupsketch.motion.presentation.transitions import with_transitions


def bake(project: Project, frames: Sequence[int] | None = None) -> Animation:
    """What exports: the stage as the camera sees it, at every frame or only at `frames`.

    Frames past the timeline are a loop's way back.
    """
    baker = Baker(project)
    wanted = baker.played
    if frames is not None:
        if missing := [frame for frame in frames if not 0 <= frame < len(wanted)]:
            raise InputError(
                f"There is no frame {missing[0]}: they run from 0 to {len(wanted) - 1}."
            )
        wanted = wanted[list(frames)]
    animation = baker.on_stage(wanted)
    if project.camera == Camera():
        return animation
    return through_camera(animation, baker.views[wanted], whole_view(project))


def bake_coarse(project: Project) -> Animation:
    """What refinement starts from: no displacements, and a ping-pong's way there alone."""
    return coarse_with_tracks(project)[0]


def coarse_with_tracks(
    project: Project, refined: Collection[str | None] = ()
) -> tuple[Animation, dict[str, Track]]:
    baker = Baker(project, refined)
    return baker.coarse(np.arange(baker.clock.frames)), baker.tracks


@dataclass(frozen=True)
class Baker:
    """The passes of a bake. Those that do not depend on the frames wanted run once."""

    project: Project
    refined: Collection[str | None] = ()  # groups that are about to be

    def __post_init__(self) -> None:
        check_cost(self.project)

    @cached_property
    def clock(self) -> Clock:
        return Clock.of(self.project)

    @cached_property
    def played(self) -> Ints:
        """The clock's frame at each frame that is played."""
        there = np.arange(self.clock.frames)
        return np.append(there, there[-2:0:-1]) if self.project.loop == "ping-pong" else there

    @cached_property
    def tracks(self) -> dict[str, Track]:
        return solve(self.project, self.refined)

    @cached_property
    def painted(self) -> PaintList:
        return paint_list(self.project, self.tracks)

    @cached_property
    def views(self) -> Floats:
        return camera_views(self.project, self.tracks)

    @property
    def is_only_posed(self) -> bool:
        """Whether the tracks and the paint list say everything, with no pass over the points."""
        project = self.project
        is_refined = project.refinement is not None and project.refinement.enabled
        has_transitions = any(group.entrance or group.exit for group in project.groups)
        return not (project.boil or is_refined or project.entrance or has_transitions)

    def on_stage(self, frames: Ints) -> Animation:
        """What the editor plays, at these frames of the clock."""
        project, animation = self.project, self.coarse(frames)
        if project.refinement is not None and project.refinement.enabled:
            animation = displaced(
                animation, project.refinement.fields, self.tracks, frames, self.clock.frames
            )
        animation = with_transitions(animation, project, frames.astype(float), self.views[frames])
        return replace(animation, cyclic=project.loop != "once")

    def coarse(self, frames: Ints) -> Animation:
        stage, clock, entries = self.project.stage, self.clock, self.painted.entries
        shapes = tuple(entry.shape for entry in entries)
        layout = Layout.of(shapes)
        check_limit(len(frames) * len(layout.rest), MAX_POSED_POINTS, "points over all frames")
        points = np.empty((len(frames), len(layout.rest), 2), dtype=np.float32)
        opacity = np.ones((len(frames), len(shapes)), dtype=np.float32)
        width_scale = opacity.copy()
        for group, members in self.painted.members.items():
            own = layout.points_in(members)
            drawn = layout.rest[own].astype(np.float32)
            if group is None:
                points[:, own] = drawn
                continue
            track, skinned = self.tracks[group], self.painted.skinned.get(group)
            bent = skinned.points(frames) if skinned else drawn
            points[:, own] = transform(track.matrix[frames].astype(np.float32), bent)
            opacity[:, members] = track.opacity[frames, None]
            width_scale[:, members] = track.scale[frames, None]
        if self.project.boil:
            points += boil_offsets(layout, stage.long_side, self.project.boil, clock.fps, frames)
        groups, parts = (tuple(x.group for x in entries), tuple(x.part for x in entries))
        return Animation(
            stage,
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
