"""From a clip to a project's coarse motion, and to the fields that the GDN then starts from."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass, field, replace
from functools import reduce

import numpy as np

from groupsketch.core.animation import Animation
from groupsketch.core.curves.geometry import Floats, Ints
from groupsketch.core.document.groups import Group
from groupsketch.core.document.project import Project
from groupsketch.core.document.refinement import DisplacementField
from groupsketch.core.limits import MAX_GROUPS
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
# Shares of a thing's ink that do not match: in one frame, and over the whole clip.
_UNSURE, _DOUBTFUL = 0.025, 0.01
_WORTH_CUTTING = 0.5  # of its mismatch without the skeleton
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
    steps = len(times) - 1
    if not any(group.shapes and not group.hidden for group in project.groups):
        yield steps, lambda: Following(project, [], things.camera, np.ones(len(times), bool))
        return
    bending = {coarse.shapes[shape].id for shape in things.bending}
    owners = {coarse.shape_groups[shape] for shape in things.bending}
    owners |= {group.id for group in project.groups if bending.intersection(group.shapes)}
    rigged = rig(project, [g.id for g in project.groups if g.id in owners and not g.locked])
    attempt = _Attempt(rigged, footage, times, things.camera)
    for frame in attempt.frames():
        yield min(frame, steps - 1), attempt.result

    # A table may be taken for an animal. A new skeleton that fits badly has to prove its worth.
    doubted = [
        group
        for group, new in zip(project.groups, rigged.groups, strict=True)
        if new.limbs != group.limbs and attempt.mismatch(group) > _DOUBTFUL
    ]
    if doubted:
        second = _Attempt(
            reduce(Project.with_group, doubted, rigged), footage, times, things.camera
        )
        for _ in second.frames():
            yield steps - 1, attempt.result
        if sum(map(attempt.mismatch, doubted)) > _WORTH_CUTTING * sum(
            map(second.mismatch, doubted)
        ):
            attempt = second
    yield steps, attempt.result


def _with_groups(project: Project, coarse: Animation, things: list[Ints]) -> Project:
    groups = list(project.groups)
    for shapes in things[: MAX_GROUPS - len(groups)]:
        name = unused_id("thing ", [group.name for group in groups])
        members = tuple(coarse.shapes[shape].id for shape in shapes)
        groups.append(Group(id=unused_id("g", [g.id for g in groups]), name=name, shapes=members))
    return project.changed(groups=groups)


class _Attempt:
    """One pass through the footage with a project's groups, each as its mesh."""

    def __init__(
        self, project: Project, footage: Footage, times: Floats, camera: Complexes
    ) -> None:
        self.project, self.footage, self.times, self.camera = project, footage, times, camera
        movable = [group.id for group in project.groups if not group.locked]
        self.coarse, self.tracks = coarse_with_tracks(project, movable)
        self.groups = list(dict.fromkeys(filter(None, self.coarse.shape_groups)))
        self.mesh = Mesh.of(self.coarse, project.groups, self.groups)
        self.prior = self.mesh.posed(self.coarse, self.tracks, times)
        self.tracked: Tracks

    def frames(self) -> Iterator[int]:
        """It follows the next frame for each number."""
        footage, coarse = self.footage, self.coarse
        template = Template.bending(
            Ink.of(footage, coarse), self.mesh, self.groups, coarse, footage
        )
        for frame, tracked in enumerate(
            track(template, footage, self.prior - footage.corner, bends=True), 1
        ):
            self.tracked = tracked
            yield frame

    def mismatch(self, group: Group) -> float:
        thing = self.groups.index(group.id)
        return float((self.tracked.mismatch * self.tracked.found)[:, thing].mean())

    def result(self) -> Following:
        tracked = self.tracked
        project, mesh, times = self.project, self.mesh, self.times
        places, owners = (
            tracked.places + self.footage.corner,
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
            result.unsure[group.id] = found & (tracked.mismatch[:, thing] > _UNSURE)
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
