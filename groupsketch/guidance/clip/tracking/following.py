"""From a clip to a project's coarse motion, and to the fields that the GDN then starts from."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass, field, replace
from functools import partial

import numpy as np

from groupsketch.core.animation import Animation
from groupsketch.core.geometry import Floats, Ints
from groupsketch.core.groups import Group
from groupsketch.core.limits import MAX_GROUPS
from groupsketch.core.project import Project
from groupsketch.core.refinement import DisplacementField
from groupsketch.core.values import unused_id
from groupsketch.guidance.clip.footage import Footage
from groupsketch.guidance.clip.tracking.keying import Followed, bridged, with_motion
from groupsketch.guidance.clip.tracking.sequence import Tracks, track
from groupsketch.guidance.clip.tracking.template import Ink, Template
from groupsketch.guidance.clip.tracking.things import find_things
from groupsketch.guidance.mesh import Mesh
from groupsketch.guidance.source import Rigger
from groupsketch.motion.bake import coarse_with_tracks
from groupsketch.motion.displacement import catmull_rom, kept_fields, stored_times
from groupsketch.motion.hierarchy import Track
from groupsketch.rig.plane import Complexes

_MOVES = 1.5  # pixels by which some of a thing's ink must move, for it to count as moving
_SURE = 0.85  # the share of a thing's ink that is matched when all goes well
_SQUEEZED = 0.7  # a group that its own keys make flatter than this is taken to be turning round


@dataclass(frozen=True, eq=False)
class Following:
    """What has been followed so far, of K frames."""

    project: Project  # with its new groups, keys and poses
    fields: list[DisplacementField]
    camera: Complexes  # [K, 2]
    done: np.ndarray  # [K]
    # By group, each [K]. Only groups that the clip moves are among those found.
    found: dict[str, np.ndarray] = field(default_factory=dict)
    unsure: dict[str, np.ndarray] = field(default_factory=dict)  # found, but not all of it
    lost: dict[str, np.ndarray] = field(default_factory=dict)  # in sight, and yet not found
    gone: dict[str, np.ndarray] = field(default_factory=dict)  # out of sight
    replaced: list[str] = field(default_factory=list)  # whose own motion gave way to the clip's


def follow(
    project: Project, footage: Footage, times: Floats, rig: Rigger
) -> Iterator[tuple[int, Callable[[], Following] | None]]:
    """The last frame that is done, and the way to the result so far once there is one."""
    coarse, tracks = coarse_with_tracks(project)
    search = find_things(Ink.of(footage, coarse), footage, coarse, tracks, times)
    try:
        while True:
            yield next(search), None
    except StopIteration as finished:
        things = finished.value
    if (things.camera != (1, 0)).any():
        footage = footage.steadied(things.camera, footage.corner, footage.size)
    project = _with_groups(project, coarse, things.moving)
    movable = [group.id for group in project.groups if not group.locked]
    bending = {coarse.shapes[shape].id for shape in things.bending}
    owners = {coarse.shape_groups[shape] for shape in things.bending}
    owners |= {group.id for group in project.groups if bending.intersection(group.shapes)}
    project = rig(project, [group for group in movable if group in owners])
    coarse, tracks = coarse_with_tracks(project, movable)
    if not (groups := list(dict.fromkeys(filter(None, coarse.shape_groups)))):
        yield (
            len(times) - 1,
            lambda: Following(project, [], things.camera, np.ones(len(times), bool)),
        )
        return
    mesh = Mesh.of(coarse, project.groups, groups)
    template = Template.bending(Ink.of(footage, coarse), mesh, groups, coarse, footage)
    prior = mesh.posed(coarse, tracks, times)
    writer = _Writer(
        project, coarse, tracks, mesh, groups, prior, times, footage.corner, things.camera
    )
    for frame, followed in enumerate(track(template, footage, prior - footage.corner, True), 1):
        yield frame, partial(writer.written, followed)


def _with_groups(project: Project, coarse: Animation, things: list[Ints]) -> Project:
    groups = list(project.groups)
    for shapes in things[: MAX_GROUPS - len(groups)]:
        name = unused_id("thing ", [group.name for group in groups])
        members = tuple(coarse.shapes[shape].id for shape in shapes)
        groups.append(Group(id=unused_id("g", [g.id for g in groups]), name=name, shapes=members))
    return project.changed(groups=groups)


@dataclass(frozen=True, eq=False)
class _Writer:
    project: Project
    coarse: Animation
    tracks: dict[str, Track]
    mesh: Mesh
    groups: list[str]
    prior: Complexes
    times: Floats
    corner: complex
    camera: Complexes

    def written(self, tracked: Tracks) -> Following:
        project, mesh, times = self.project, self.mesh, self.times
        places, owners = (
            tracked.places + self.corner,
            mesh.per_vertex([p.owner[0] for p in mesh.patches]),
        )
        result = Following(project, [], self.camera, tracked.done)
        followed: dict[str, Followed] = {}
        rewritten: dict[str, Group] = {}
        for group in project.parents_first():
            if group.locked or group.id not in self.groups:
                continue
            thing, track = self.groups.index(group.id), self.tracks[group.id]
            turned = self._has_turned_round(track)
            found = tracked.found[:, thing] & ~turned
            gone = ~tracked.found[:, thing] & ~tracked.lost[:, thing] & tracked.done & ~turned
            result.lost[group.id], result.gone[group.id] = tracked.done & ~found & ~gone, gone
            result.unsure[group.id] = found & (tracked.matched[:, thing] < _SURE)
            own = owners == group.id
            has_motion = abs(self.prior - self.prior[0])[:, own].max() > _MOVES / 10
            moves = np.percentile(abs(places - places[0])[found][:, own].max(axis=0, initial=0), 95)
            if found.sum() < 2 or not (has_motion or moves > _MOVES):
                continue
            result.found[group.id] = found
            followed[group.id] = one = Followed(mesh, own, places, self.prior, found | gone, times)
            rides = any(parent.group in rewritten for parent in group.parents)
            if not turned.any() and (rides or not has_motion or not one.agrees):
                frames, loops = self.coarse.frames, self.coarse.cyclic
                rewritten[group.id] = with_motion(group, track, one, frames, loops)
                result.replaced.extend([group.id] * bool(has_motion))
        if rewritten:
            groups = [rewritten.get(group.id, group) for group in project.groups]
            project = project.changed(groups=groups, frames=self.coarse.frames)
        return replace(result, project=project, fields=self._fields(project, places, followed))

    def _has_turned_round(self, track: Track) -> np.ndarray:
        """[K]: from a flip on, it no longer looks like the first frame."""
        linear = self.coarse.between(track.matrix[:, :2, :2], self.times)
        longest = np.linalg.norm(linear, ord=2, axis=(1, 2))
        flips = (np.linalg.det(linear) < 0).any()
        return flips & np.logical_or.accumulate(np.linalg.det(linear) < _SQUEEZED * longest**2)

    def _fields(
        self, project: Project, places: Complexes, followed: dict[str, Followed]
    ) -> list[DisplacementField]:
        """What the keys and the poses leave."""
        coarse, tracks = coarse_with_tracks(project, list(followed))
        mesh, times = self.mesh, self.times
        left = mesh.in_group_axes(places - mesh.posed(coarse, tracks, times), coarse, tracks, times)
        offsets = np.zeros_like(left)
        for one in followed.values():
            offsets[:, one.own] = bridged(left[one.known][:, one.own], times[one.known], times)
        spline = catmull_rom(times, stored_times(coarse, times), coarse.period)
        return [*kept_fields(project), *mesh.fields(spline @ offsets)]
