"""An animation as SVG and Lottie want it: runs of shapes that stay, move as one, or bend.

Lengths are in grid units, which are fine enough for every coordinate to be a whole number.
"""

import math
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import groupby
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from groupsketch.core.animation import Animation
from groupsketch.core.curves.geometry import Floats
from groupsketch.core.curves.gradients import gradient_poses
from groupsketch.core.curves.layout import Layout
from groupsketch.core.document.sketch import Shape
from groupsketch.core.limits import check_limit
from groupsketch.exporters.options import DEFAULT_SIZE
from groupsketch.exporters.render_job import RenderJob
from groupsketch.exporters.vector.tracks import Track

Complexes = NDArray[np.complexfloating]

MAX_KEYED_POINTS = 4_000_000
_UNITS_PER_PIXEL = 10
_TOLERANCE = 1.0
_FADE_TOLERANCE = 0.004
# Under a transform a line's width is divided by the scale, which must stay well above zero.
_SMALLEST_SCALE = 0.1


@dataclass(frozen=True, eq=False)
class Layer:
    """Its points are scaled, turned and then shifted."""

    name: str
    shapes: tuple[Shape, ...]
    layout: Layout
    points: Track  # of [P, 2]
    shift: Track  # of [2]
    degrees: Track
    scale: Track
    opacity: Track
    width_scale: Track
    gradients: dict[tuple[int, str], Track]  # of `gradient_poses`, by shape and "fill" or "stroke"


class _Motion(NamedTuple):
    """With points as complex numbers: where z is in `frame`, turn * z + shift is in the others."""

    frame: int
    turn: Complexes  # [F]
    shift: Complexes  # [F]


def units_per_pixel(job: RenderJob) -> int:
    """A small export is still a vector picture that someone may enlarge."""
    return math.ceil(_UNITS_PER_PIXEL * max(1, DEFAULT_SIZE / max(job.width, job.height)))


def straight(cubics: Floats) -> NDArray[np.bool_]:
    """[N]: which cubics a line can stand for."""
    thirds = cubics[:, :1] + np.array([[1 / 3], [2 / 3]]) * (cubics[:, 3:] - cubics[:, :1])
    return np.asarray(np.abs(cubics[:, 1:3] - thirds).max(axis=(1, 2)) <= _TOLERANCE)


def layers_of(job: RenderJob) -> tuple[list[Layer], int]:
    """The layers in paint order, and how many of their frames make up the job's duration."""
    animation = job.animation
    # Players blend between keys, so a higher frame rate needs none of its own.
    if job.frames < animation.frames:
        animation = animation.at(job.times)
    frames = np.arange(animation.frames + (animation.cyclic and job.loop)) % animation.frames
    unit = job.scale * units_per_pixel(job)

    def points(first: int, last: int) -> Complexes:
        starts = animation.layout.shape_start
        pairs = animation.points[frames, starts[first] : starts[last + 1]] * unit
        return np.ascontiguousarray(pairs, dtype=np.float32).view(np.complex64)[..., 0]

    motions = list(_motions(animation, (points(n, n) for n in range(len(animation.shapes)))))

    def likeness(index: int) -> object:
        style = animation.opacity[:, index].tobytes(), animation.width_scale[:, index].tobytes()
        return animation.shape_groups[index], id(motions[index]), style

    layers, keyed = [], 0
    for _, run in groupby(range(len(motions)), likeness):
        members = list(run)
        first, last = members[0], members[-1]
        layer = _layer(
            job.group_names.get(animation.shape_groups[first] or "", ""),
            animation.shapes[first : last + 1],
            points(first, last),
            motions[first],
            animation.opacity[frames, first],
            animation.width_scale[frames, first],
            unit,
        )
        keyed += layer.points.values.size // 2 + len(layer.shift.frames) + len(layer.degrees.frames)
        keyed += sum(track.values.size for track in layer.gradients.values())
        check_limit(keyed, MAX_KEYED_POINTS, "keyed points for a vector animation")
        layers.append(layer)
    return layers, animation.frames


def _motions(animation: Animation, paths: Iterator[Complexes]) -> Iterator[_Motion | None]:
    """For each shape the motion that carries it whole, its neighbour's if that fits, or None."""
    motion = None
    for shape, points in zip(animation.shapes, paths, strict=True):
        if motion is None or not _carries(motion, shape, points):
            fitted = _fitted_motion(points)
            motion = fitted if _carries(fitted, shape, points) else None
        yield motion


def _fitted_motion(points: Complexes) -> _Motion:
    centres = points.mean(axis=1, dtype=complex)
    spokes = points - centres[:, None]
    spread = (np.abs(spokes) ** 2).sum(axis=1)
    # Rounding shows least if the shape is written at its largest.
    frame = int(spread.argmax()) if spread.max() > 1.1 * spread[0] else 0
    turn = np.ones_like(centres)
    if spread[frame] > _TOLERANCE:
        turn = (spokes * spokes[frame].conj()).sum(axis=1) / spread[frame]
    return _Motion(frame, turn, centres - turn * centres[frame])


def _carries(motion: _Motion, shape: Shape, points: Complexes) -> bool:
    scale = np.abs(motion.turn)
    # A transform would stretch dashes, which keep their length.
    dashed = shape.stroke is not None and bool(shape.stroke.dashes)
    if scale.min() < _SMALLEST_SCALE or (dashed and np.ptp(scale) > 1e-3):
        return False
    carried = motion.turn[:, None] * points[motion.frame] + motion.shift[:, None]
    return bool(np.abs(carried - points).max() <= _TOLERANCE / 2)


def _pivot(motion: _Motion, points: Complexes) -> complex:
    """The point whose path bends least, such as a wheel's hub: it needs the fewest keys."""
    centre = points.mean(dtype=complex)
    turn, path = np.diff(motion.turn, 2), np.diff(motion.turn * centre + motion.shift, 2)
    offset = -np.vdot(turn, path) / (np.vdot(turn, turn).real + 1e-6)
    nearby = abs(offset) < DEFAULT_SIZE * _UNITS_PER_PIXEL
    return complex(np.round(centre + offset * nearby))


def _layer(
    name: str,
    shapes: tuple[Shape, ...],
    points: Complexes,
    motion: _Motion | None,
    opacity: Floats,
    width_scale: Floats,
    unit: float,
) -> Layer:
    turn, shift = np.ones(len(points), complex), np.zeros(len(points), complex)
    if np.abs(points - points[0]).max() <= _TOLERANCE / 2:
        points = points[:1]
    elif motion is not None:
        pivot = _pivot(motion, points[motion.frame])
        turn, shift = motion.turn, motion.turn * pivot + motion.shift
        points = points[motion.frame, None] - pivot
    radius = max(float(np.abs(points).max()), 1)
    widest = max(max(shape.stroke.width if shape.stroke else 0 for shape in shapes) * unit, 1)
    layout, pairs = Layout.of(shapes), np.stack([points.real, points.imag], axis=-1)
    return Layer(
        name=name,
        shapes=shapes,
        layout=layout,
        points=Track.through(pairs, _TOLERANCE),
        shift=Track.through(np.stack([shift.real, shift.imag], axis=-1), _TOLERANCE),
        degrees=Track.through(
            np.degrees(np.unwrap(np.angle(turn))), math.degrees(_TOLERANCE / radius)
        ),
        scale=Track.through(np.abs(turn), _TOLERANCE / max(radius, widest)),
        opacity=Track.through(opacity, _FADE_TOLERANCE),
        width_scale=Track.through(width_scale / np.abs(turn), _TOLERANCE / widest),
        gradients=dict(gradient_tracks(shapes, layout, pairs)),
    )


def gradient_tracks(
    shapes: tuple[Shape, ...], layout: Layout, points: Floats
) -> Iterator[tuple[tuple[int, str], Track]]:
    """For the shapes' points [F, P, 2], under the keys of `Layer.gradients`."""
    for index, shape in enumerate(shapes):
        for part, paint in (("fill", shape.fill), ("stroke", shape.stroke)):
            if paint and paint.gradient:
                own = layout.points_of(index)
                poses = gradient_poses(paint, layout.rest[own], points[:, own])
                # Every frame is a key: Lottie wants other measures, which blend in other ways.
                poses = poses[:1] if np.allclose(poses, poses[0], atol=1e-3) else poses
                yield (index, part), Track(list(range(len(poses))), poses)
