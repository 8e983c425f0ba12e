"""Tracked vertices as what a person can edit: travel as keys, and a skeleton's motion as poses."""

from dataclasses import dataclass

import numpy as np

from groupsketch.core.curves.geometry import Floats
from groupsketch.core.document.groups import Group, Key
from groupsketch.guidance.mesh import Mesh, similarity
from groupsketch.motion.hierarchy import Track
from groupsketch.motion.keys.interpolation import interpolate_poses
from groupsketch.motion.keys.posing import keyed_with
from groupsketch.motion.keys.reduction import linear_key_frames
from groupsketch.rig.bones import Bones
from groupsketch.rig.inverse_kinematics import aim, place_trunk
from groupsketch.rig.plane import Complexes, nearest_on_segments
from groupsketch.rig.pose import Pose

# In pixels:
_KEY_ERROR, _POSE_ERROR = 1.0, 1.5  # that the keys may leave to the refinement
_TRAVEL_AGREES, _LIMBS_AGREE = 8.0, 16.0  # a group's own motion is kept if it is this near
_MOSTLY = 0.9  # of the frames, since a thing that passes by may mislead the tracker in a few
_SLIGHT = 2.5  # a turn or a growth that moves the group's ink by less gets no keys
_RIGID_CORE = 2.0  # a vertex that strays farther from its group's motion counts less in it
_HOME = 8.0  # a loop that ends this near to the drawing ends on it
_DECIMALS = 3


@dataclass(frozen=True, eq=False)
class Followed:
    """One group's V vertices at K moments, in pixels of the stage."""

    mesh: Mesh
    own: np.ndarray  # which of the mesh's vertices are the group's
    places: Complexes  # [K, all V] as the clip has them
    coarse: Complexes  # [K, all V] as the project had them
    known: np.ndarray  # [K]
    times: Floats  # [K] frame numbers

    @property
    def agrees(self) -> bool:
        apart = (self.places - self.coarse)[self.known][:, self.own]
        travel, limbs = abs(apart.mean(axis=1)), np.percentile(abs(apart), 95, axis=1)
        return bool(((travel < _TRAVEL_AGREES) & (limbs < _LIMBS_AGREE)).mean() > _MOSTLY)


def bridged(values: np.ndarray, known: Floats, wanted: Floats) -> np.ndarray:
    """Values [K, ...] at the known moments, joined by straight lines. The last one holds."""
    weights = np.array([np.interp(wanted, known, row) for row in np.eye(len(known))])
    return np.tensordot(weights.T, values, axes=1)


def with_motion(group: Group, track: Track, followed: Followed, frames: int, loops: bool) -> Group:
    """The group with the clip's motion in place of its own, but for its fading."""
    travelling = group.stilled().changed(keys=_keys(group, track, followed, frames, loops))
    if not group.limbs:
        return travelling
    pose = _pose(travelling, track.pivot, followed, frames)
    if loops and travelling.keys[-1:] in ((), (Key(frame=frames - 1),)):
        pose = pose * (np.arange(frames) < frames - 1)
    return keyed_with(travelling, pose, _POSE_ERROR / followed.mesh.scale)


def _keys(group: Group, track: Track, followed: Followed, frames: int, loops: bool) -> list[Key]:
    scale, known, times = followed.mesh.scale, followed.known, followed.times
    rest, pivot = followed.mesh.rest[followed.own], complex(*track.pivot) * scale
    lever = float(np.sqrt(np.mean(abs(rest - rest.mean()) ** 2)))
    weights = _trunk_weights(group, rest / scale)
    old, new = (
        _rigid_motion(rest, places[:, followed.own], weights, pivot)
        for places in (followed.coarse, followed.places)
    )
    change = (new - old)[known]
    change[:, 2] = np.unwrap(change[:, 2])
    # Where it was not followed it goes on with its coarse motion, from where it was last seen.
    motion = old + bridged(change, times[known], times)
    motion[:, 2:] *= lever * abs(motion[:, 2:]).max(axis=0) > _SLIGHT
    ticks = np.arange(frames, dtype=float)
    fading = 1 - track.opacity[:frames]
    rows = np.column_stack([bridged(motion, times, ticks), fading])
    pixels = np.array([1, 1, lever, lever, 20 * _KEY_ERROR])
    rows[0] = 0
    if loops and np.abs(rows[-1] * pixels).max() < _HOME:
        rows[-1] = 0
    chosen = linear_key_frames(rows * pixels, _KEY_ERROR)[1:]
    x, y, angle, growth, fading = rows[chosen].T
    columns = [x / scale, y / scale, np.degrees(angle), np.exp(growth).clip(max=100), 1 - fading]
    values = (np.column_stack(columns).round(_DECIMALS) + 0.0).tolist()
    return [
        Key(frame=frame, x=x, y=y, rotation=turn, scale_x=size, scale_y=size, opacity=opacity)
        for frame, (x, y, turn, size, opacity) in zip(chosen, values, strict=True)
    ]


def _trunk_weights(group: Group, drawn: Complexes) -> Floats:
    if group.skeleton is None or not group.limbs:
        return np.ones(len(drawn))
    hips, chest = complex(*group.skeleton.hips), complex(*group.skeleton.chest)
    distance = abs(nearest_on_segments(drawn, hips, chest) - drawn)
    return 1 / (1 + (distance / (np.percentile(distance, 25) + 1e-9)) ** 4)


def _rigid_motion(rest: Complexes, places: Complexes, weights: Floats, pivot: complex) -> Floats:
    """[K, 4]: the pivot's x and y, the angle and the logarithm of the scale, that most agree on."""
    trust = weights
    for _ in range(4):
        factors, shifts = similarity(rest, places, trust)
        strays = abs(factors[:, None] * rest + shifts[:, None] - places).mean(axis=0)
        trust = weights / (1 + (strays / _RIGID_CORE) ** 2)
    travel, size = (factors - 1) * pivot + shifts, np.maximum(abs(factors), 1e-3)
    return np.column_stack([travel.real, travel.imag, np.unwrap(np.angle(factors)), np.log(size)])


def _pose(group: Group, pivot: Floats, followed: Followed, frames: int) -> Pose:
    mesh, bones, times = followed.mesh, Bones.of(group), followed.times[followed.known]
    x, y, rotation, size = interpolate_poses(group.keys, times).T[:4]
    undo = (1 / (size * np.exp(1j * np.radians(rotation))))[:, None]
    centre = complex(*pivot)
    patches = {p.owner[1]: n for n, p in enumerate(mesh.patches) if p.owner[0] == group.id}
    moves = (followed.places[followed.known] - mesh.rest) / mesh.scale

    def joints(part: str | None, drawn: Complexes) -> Complexes:
        """[K, N] in the group's own space."""
        patch = patches.get(part, patches.get(None, min(patches.values())))
        on_stage = mesh.carried(patch, moves, drawn)
        return centre + (on_stage - centre - (x + 1j * y)[:, None]) * undo

    pose = Pose.rest(bones, len(times))
    if group.skeleton is not None:
        place_trunk(bones, pose, *joints(None, np.array([bones.hips, bones.chest])).T)
    for chain in bones.chains.values():
        aim(bones, pose, chain, np.diff(joints(chain.id, chain.joints), axis=1))
    ticks = np.arange(frames, dtype=float)
    return Pose(*(bridged(values, times, ticks) for values in vars(pose).values()))
