"""Each group's motion on the stage: its keys, its parent constraints, and its moves."""

from collections.abc import Collection, Mapping
from dataclasses import dataclass
from functools import cached_property

import numpy as np
from numpy.typing import ArrayLike

from groupsketch.core.curves.geometry import Floats, affine, linear_map, transform, transform_point
from groupsketch.core.document.groups import Group, Parent
from groupsketch.core.document.project import Project
from groupsketch.core.document.sketch import Shape, Stage
from groupsketch.motion.clock import Clock
from groupsketch.motion.deformation import Deformation
from groupsketch.motion.keys.heading import turn_along
from groupsketch.motion.keys.interpolation import interpolate_poses
from groupsketch.motion.keys.posing import limb_pose, trunk_values, with_trunk_keys
from groupsketch.motion.moves.additive import AdditiveLayer, KeyedMotion
from groupsketch.motion.moves.inertia import follow_through, squash
from groupsketch.motion.moves.perform import perform_moves
from groupsketch.rig.bones import CHEST, HIPS, Bones, Chain
from groupsketch.rig.cache import cached_within
from groupsketch.rig.inverse_kinematics import chord, tip_angle
from groupsketch.rig.plane import Complexes, to_complex, to_pairs
from groupsketch.rig.rest_geometry import RestGeometry

CACHE_BYTES = 200_000_000
BYTES_PER_BONE = 700  # at each frame, with the controls of its skin


@dataclass(frozen=True, eq=False)
class LimbTrack:
    joints: Floats  # [F, n + 1, 2] on the stage
    # What its keys alone say.
    angle: Floats  # [F] degrees
    reach: Floats  # [F] the tip's distance, as a multiple of the drawn one
    bends: Floats  # [F, n - 1] degrees

    @property
    def root(self) -> Floats:
        return self.joints[:, 0]

    @property
    def tip(self) -> Floats:
        return self.joints[:, -1]


@dataclass(frozen=True, eq=False)
class Track:
    """A group over the F frames of the coarse animation."""

    motion: KeyedMotion
    deformation: Deformation
    # These hold the clock's extra tick, which its children need.
    poses: Floats
    bases: Floats
    matrices: Floats
    linears: Floats  # the linear part without squash or breathing, which children do not inherit
    opacities: Floats

    @property
    def nbytes(self) -> int:
        return BYTES_PER_BONE * self.deformation.pose.angles.size + self.motion.body.nbytes

    @property
    def pivot(self) -> Floats:
        """[2] in the drawing."""
        return self.motion.pivot

    @property
    def pose(self) -> Floats:
        """[F, 6] the interpolated keys: x, y, rotation, scale_x, scale_y, opacity."""
        return self.poses[:-1]

    @property
    def path(self) -> Floats:
        """[F, 2] the keyed pivot on the stage."""
        return self.motion.path[:-1]

    @property
    def basis(self) -> Floats:
        """[F, 2, 2]: a change d of a key's x and y moves the pivot by basis @ d."""
        return self.bases[:-1]

    @property
    def matrix(self) -> Floats:
        """[F, 3, 3] from the drawing to the stage, apart from bending."""
        return self.matrices[:-1]

    @property
    def opacity(self) -> Floats:
        return self.opacities[:-1]

    @property
    def scale(self) -> Floats:
        """[F] how much its lines widen: with a change of size, but not with a stretch or a flip."""
        axes = np.linalg.norm(self.linears[:-1], axis=1)
        return np.clip(1, axes.min(axis=1), axes.max(axis=1))

    @cached_property
    def limbs(self) -> dict[str, LimbTrack]:
        return {
            limb.id: self._limb(self.motion.bones.chains[limb.id])
            for limb in self.motion.group.limbs
        }

    def _limb(self, chain: Chain) -> LimbTrack:
        bones = [*range(chain.first, chain.last + 1), chain.last]
        keyed = self.motion.pose[:-1]
        angles = np.degrees(
            np.column_stack([tip_angle(keyed, chain), keyed.angles[:, bones[1:-1]]])
        )
        reach = abs(chord(keyed, chain) / chain.span)
        return LimbTrack(
            self._carried(bones, chain.joints)[:-1], angles[:, 0], reach, angles[:, 1:]
        )

    @property
    def spine(self) -> Floats:
        """[F, 3, 2]: the hips, the waist and the chest on the stage."""
        bones = self.motion.bones
        joints = np.array([bones.hips, bones.starts[CHEST], bones.chest])
        return self._carried([HIPS, CHEST, CHEST], joints)[:-1]

    @property
    def trunk(self) -> Floats:
        """[F, 4] the skeleton's interpolated keys: x, y, lean and bend."""
        skeleton = self.motion.group.skeleton
        return trunk_values(skeleton.keys if skeleton else (), self.motion.clock.ticks[:-1])[:, :4]

    def carry(self, bone: int, point: ArrayLike) -> Floats:
        """[F + 1, 2]: where a point of the drawing goes if it is fixed to this bone."""
        return self._carried([bone], to_complex(point)[None])[:, 0]

    def _carried(self, bones: list[int], points: Complexes) -> Floats:
        return transform(self.matrices, self.deformation.carry(bones, points))

    def move(self, points: ArrayLike, part: str | None = "") -> Floats:
        """[F, N, 2]: where points [N, 2] of the drawing go. See `Deformation.apply` for `part`."""
        rest = np.asarray(points, dtype=float).reshape(-1, 2)
        bent = rest if self.deformation.is_rigid else self.deformation.apply(rest, part)[:-1]
        return transform(self.matrix, bent)

    def constraint(self, parent: Parent, place: Floats) -> Floats:
        """[F + 1, 3, 3]: how it carries a child that joins it at this place on the stage."""
        bones = self.motion.bones
        if parent.limb is None:
            joining = self.matrices[parent.frame]
            point = np.linalg.pinv(joining[:2, :2]) @ (place - joining[:2, 2])
            bone = HIPS
        else:
            chain = bones.chains[parent.limb]
            point, bone = to_pairs(chain.tip), chain.last
        linears = self.linears @ linear_map(np.degrees(self.deformation.posed.turns[:, bone]))
        places = self.carry(bone, point)
        since = np.eye(2) + (linears - linears[parent.frame]) @ np.linalg.pinv(
            linears[parent.frame]
        )
        return affine(since, places[parent.frame], places)


def solve(
    project: Project,
    refined: Collection[str | None] = (),
    earlier: Mapping[str, Track] | None = None,
) -> dict[str, Track]:
    """Groups that are about to be `refined` bend as finely as those that already are.

    `earlier` tracks, of the same shapes, are used again for the groups that have not changed.
    """
    refined = {*refined, *project.refined_groups}
    clock = Clock.of(project)
    numbers = {shape.id: number for number, shape in enumerate(project.shapes)}
    tracks: dict[str, Track] = {}
    earlier = earlier or {}
    for group in project.parents_first():
        known = earlier.get(group.id)
        same_parents = all(
            tracks[p.group] is earlier.get(p.group) for p in group.parents if p.group
        )
        if known and same_parents and (known.motion.group, known.motion.clock) == (group, clock):
            tracks[group.id] = known
            continue
        shapes = tuple(project.shapes[n] for n in sorted(numbers[name] for name in group.shapes))
        parents = tuple(
            tracks[name] for name in sorted({p.group for p in group.parents if p.group})
        )
        tracks[group.id] = _track(group, shapes, clock, project.stage, parents, group.id in refined)
    return tracks


@cached_within(CACHE_BYTES)
def _track(
    group: Group,
    shapes: tuple[Shape, ...],
    clock: Clock,
    stage: Stage,
    parents: tuple[Track, ...],
    is_refined: bool,
) -> Track:
    """Cached, so that an edit works out only the groups that it changes, and their children."""
    tracks = {parent.motion.group.id: parent for parent in parents}
    body = RestGeometry.of(shapes)
    pivot = body.centre if group.pivot is None else np.array(group.pivot)
    poses = interpolate_poses(group.keys, clock.ticks)
    turned = poses[:, 2] + (turn_along(poses[:, :2], body, clock) if group.orient else 0)
    path, bases, carried, shown = _constrained(group, pivot + poses[:, :2], tracks)
    linear = _loop_blended(carried @ linear_map(turned, poses[:, 3], poses[:, 4]), clock)
    bones = Bones.of(group)
    keyed = limb_pose(group, bones, clock)
    motion = KeyedMotion(group, body, clock, stage, pivot, clock.closed(path), linear, bones, keyed)

    layer = AdditiveLayer.none(clock, bones)
    perform_moves(motion, layer)
    if group.follow_through:
        follow_through(motion, layer)
    if group.squash:
        squash(motion, layer)

    linear = linear @ linear_map(0, layer.mirror)
    linears = linear @ linear_map(layer.spin)
    to_stage = affine(np.eye(2), (0, 0), motion.path)
    spun = affine(linear_map(layer.spin), pivot, pivot)
    matrices = to_stage @ layer.lift @ affine(linear, pivot, (0, 0)) @ layer.shape @ spun
    opacities = clock.closed(poses[:, 5] * shown).clip(0, 1)
    pose = with_trunk_keys(layer.pose + keyed, group, bones, clock)
    deformation = Deformation(shapes, bones, pose, layer.warps, is_refined)
    return Track(motion, deformation, poses, bases, matrices, linears, opacities)


def _constrained(
    group: Group, keyed: Floats, tracks: dict[str, Track]
) -> tuple[Floats, Floats, Floats, Floats]:
    """The pivot's path, its basis, the linear map that its parents have added, and their opacity.

    Each hand-over starts from where the last left off, so nothing jumps.
    """
    path, shown = keyed.copy(), np.ones(len(keyed))
    bases = np.tile(np.eye(2), (len(keyed), 1, 1))
    carried = bases.copy()
    for parent in group.parents:
        start = parent.frame
        carry: Floats = np.tile(np.eye(3), (len(keyed), 1, 1))
        shown[start + 1 :] = 1
        if parent.group is not None:
            carry = tracks[parent.group].constraint(parent, path[start])
            shown[start + 1 :] = tracks[parent.group].opacities[start + 1 :]
        path[start:] = transform_point(carry[start:], path[start] + keyed[start:] - keyed[start])
        bases[start + 1 :] = carry[start + 1 :, :2, :2]
        carried[start:] = carry[start:, :2, :2] @ carried[start]
    return path, bases, carried, shown


def _loop_blended(linear: Floats, clock: Clock) -> Floats:
    """Linear maps that end as the identity. Turns are turned back: blending them would shrink."""
    if not clock.cyclic:
        return linear
    degrees = np.degrees(np.arctan2(-linear[-1, 0, 1], linear[-1, 1, 1]))
    blend = clock.loop_blend
    rest = np.eye(2) - linear_map(-degrees) @ linear[-1]
    turning_back = linear_map(-degrees * blend) @ linear
    return turning_back + blend[:, None, None] * linear_map(degrees * (1 - blend)) @ rest
