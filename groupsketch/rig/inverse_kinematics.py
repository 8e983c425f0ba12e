"""The angles that put joints where they are wanted. Each function changes a pose in place."""

import numpy as np
from numpy.typing import ArrayLike

from groupsketch.core.curves.geometry import Floats
from groupsketch.rig.bones import CHEST, HIPS, Bones, Chain
from groupsketch.rig.plane import Complexes, wrapped
from groupsketch.rig.pose import Pose, forward_kinematics


def reach(
    bones: Bones,
    pose: Pose,
    chain: Chain,
    target: ArrayLike,
    side: ArrayLike | None = None,
    most_stretch: float = 1,
) -> None:
    """Put the tip at `target` [F], from wherever the pose has put the root: pose the trunk first.

    This is two-bone IK by the law of cosines, about the chain's middle joint. `side` is one sign
    or [F], and by default the chain's own. A value between -1 and 1 shortens the bones instead, as
    of a knee that points at the viewer. A target that is too far is pointed at.
    """
    posed = forward_kinematics(bones, pose)
    wanted = np.asarray(target) - posed.starts[:, chain.first]
    wanted = wanted * np.exp(-1j * posed.turns[:, chain.parent])
    fold(pose, chain, abs(wanted), chain.side if side is None else side, most_stretch)
    point(pose, chain, np.unwrap(np.angle(wanted / chain.span)))


def fold(
    pose: Pose, chain: Chain, distance: Floats, side: ArrayLike, most_stretch: float = 1
) -> None:
    """Turn the middle joint so that the tip lies at `distance` [F] from the root."""
    vectors = bone_vectors(pose, chain)
    middle = (vectors.shape[1] + 1) // 2
    upper, lower = vectors[:, :middle].sum(axis=1), vectors[:, middle:].sum(axis=1)
    cosine = (distance**2 - abs(upper) ** 2 - abs(lower) ** 2) / (2 * abs(upper * lower) + 1e-30)
    bend = np.asarray(side) * np.arccos(cosine.clip(-1, 1))
    joint = pose.angles[:, chain.first + middle]
    joint[:] = bend - wrapped(np.angle(lower * upper.conj()) - joint)
    reached = abs(abs(upper) + abs(lower) * np.exp(1j * bend))
    scale = np.clip(distance / (reached + 1e-30), 1 / 4, most_stretch)
    pose.stretch[:, chain.bones] += np.log(scale)[:, None]


def point(pose: Pose, chain: Chain, radians: ArrayLike) -> None:
    """Turn the root so that the tip lies `radians` [F] from its drawn direction on its parent."""
    pose.angles[:, chain.first] = 0
    pose.angles[:, chain.first] = np.asarray(radians) - np.angle(chord(pose, chain) / chain.span)


def tip_angle(pose: Pose, chain: Chain) -> Floats:
    """[F]: what `point` was given. Whole turns count."""
    root = pose.angles[:, chain.first]
    return root + np.angle(chord(pose, chain) * np.exp(-1j * root) / chain.span)


def bone_vectors(pose: Pose, chain: Chain) -> Complexes:
    """[F, n]: each of the chain's bones from start to end, as if its parent were at rest."""
    turns = pose.angles[:, chain.bones].cumsum(axis=1)
    return np.diff(chain.joints) * np.exp(pose.stretch[:, chain.bones] + 1j * turns)


def chord(pose: Pose, chain: Chain) -> Complexes:
    """[F]: from the root to the tip, as if its parent were at rest."""
    return bone_vectors(pose, chain).sum(axis=1)


def aim(bones: Bones, pose: Pose, chain: Chain, directions: ArrayLike) -> None:
    """Lay the chain's n bones along `directions` [F, n] of the drawing. Pose the trunk first."""
    turns = np.angle(np.asarray(directions) / np.diff(chain.joints))
    parent = forward_kinematics(bones, pose).turns[:, [chain.parent]]
    pose.angles[:, chain.bones] = np.unwrap(wrapped(np.diff(turns, prepend=parent)), axis=0)


def place_trunk(bones: Bones, pose: Pose, hips: ArrayLike, chest: ArrayLike) -> None:
    """Put the hips at `hips` [F], and lean a straight spine toward `chest` [F]."""
    pose.shift[:] = np.asarray(hips) - bones.hips
    spine = np.subtract(chest, hips) * np.conj(bones.chest - bones.hips)
    pose.angles[:, HIPS], pose.angles[:, CHEST] = np.unwrap(np.angle(np.atleast_1d(spine))), 0
