"""Follow-through, and squash and stretch: what a group's own motion does to its shape."""

import numpy as np

from groupsketch.core.curves.easing import smoothstep
from groupsketch.core.curves.geometry import Floats, affine, transform_point
from groupsketch.motion.clock import Clock
from groupsketch.motion.moves.additive import AdditiveLayer, KeyedMotion
from groupsketch.rig.plane import Complexes, to_complex, to_pairs

SPRING_HERTZ = 1.8
SPRING_DAMPING = 4.5  # per second
SPRING_DRAG = 0.5  # how much a steady speed bends things back


def follow_through(motion: KeyedMotion, layer: AdditiveLayer) -> None:
    """Loose parts trail the motion, and swing on when it stops."""
    amount, body = motion.group.follow_through, motion.body
    for limb in motion.bones.of_kind("limb", "arm", "wing", "tail", "head"):
        sideways = (_trailing(motion, to_pairs(limb.tip)) / limb.span).imag
        stiffness = 3 if limb.kind == "head" else 1
        layer.swing(limb, np.outer(np.tanh(amount * sideways), [0.25, 0.25, 0.2]) / stiffness)
    top = np.array([body.centre[0], body.low[1]])
    lean = 0.14 * body.height * np.tanh(3 * amount * _trailing(motion, top).real / body.height)

    def bend(points: Complexes) -> Complexes:
        return np.outer(lean, ((body.high[1] - points.imag) / body.height).clip(0, 1.5) ** 2) + 0j

    layer.warps.append(bend)


def _trailing(motion: KeyedMotion, point: Floats) -> Complexes:
    """How far a weight on a spring lags behind this point, in the drawing's directions."""
    places = to_complex(transform_point(affine(motion.linear, motion.pivot, motion.path), point))
    return to_complex(motion.in_drawing(to_pairs(trail(places, motion.clock))))


def trail(places: Complexes, clock: Clock) -> Complexes:
    """[F]: how far a weight on a spring lags behind these places."""
    seconds = clock.ticks / clock.fps
    angle = 2 * np.pi * SPRING_HERTZ * seconds
    response = np.exp(-SPRING_DAMPING * seconds) * (np.cos(angle) + SPRING_DRAG * np.sin(angle))
    lag = -np.convolve(np.diff(places, prepend=places[0]), response)[: len(places)]
    return clock.closed(lag)


def squash(motion: KeyedMotion, layer: AdditiveLayer) -> None:
    """Stretch along the way when fast, and flatten against a sudden stop. The area is kept."""
    clock, size = motion.clock, motion.body.size
    steps = np.diff(to_complex(motion.path)) * clock.fps / size  # body sizes a second
    arriving, leaving = np.append(0, steps), np.append(steps, steps[-1])
    velocity, jolt = (arriving + leaving) / 2, leaving - arriving
    # A jolt that speeds it up is a take-off, not a blow.
    blow = np.maximum(-(arriving * np.conj(_unit(jolt))).real, 0)
    hit = np.tanh(np.minimum(abs(jolt), 2 * blow) ** 2 / 40)
    # As complex numbers of twice the axis's angle, strains along different axes simply add.
    stretch = 0.16 * np.tanh(abs(velocity) / 7) * (1 - hit) * _unit(velocity) ** 2
    flatten = 0.3 * np.convolve(hit * _unit(jolt) ** 2, [1, 0.3])[: len(hit)]
    awake = smoothstep(clock.ticks / 2) * (1 - smoothstep(2 * clock.loop_blend - 1))
    amount = min(motion.group.squash, 3) * awake
    strain = amount * (stretch - flatten)
    cos, sin = to_pairs(_unit(strain)).T
    mirror = np.stack([cos, sin, sin, -cos], axis=1).reshape(-1, 2, 2)
    depth = abs(strain)[:, None, None]
    linear = np.cosh(depth) * np.eye(2) + np.sinh(depth) * mirror
    # It flattens against what it hits, so the side that touches stays put.
    centre = motion.linear @ (motion.body.centre - motion.pivot)
    radius = to_pairs(_unit(jolt) * hit) * [motion.body.width / 2, motion.body.height / 2]
    contact = centre - radius * np.sqrt(abs(np.linalg.det(motion.linear)))[:, None]
    layer.lift = layer.lift @ affine(linear, contact, contact)


def _unit(vectors: Complexes) -> Complexes:
    return vectors / np.maximum(abs(vectors), 1e-9)
