"""Follow-through, and squash and stretch: what a group's own motion does to its shape."""

import numpy as np

from groupsketch.core.easing import smoothstep
from groupsketch.core.geometry import Floats, affine, transform_point
from groupsketch.motion.moves.additive import AdditiveLayer, KeyedMotion, span_of
from groupsketch.rig.plane import Complexes, to_complex, to_pairs

SPRING_HERTZ = 1.8
SPRING_DAMPING = 4.5  # per second
SPRING_DRAG = 0.5  # how much a steady speed bends things back


def follow_through(actor: KeyedMotion, gesture: AdditiveLayer) -> None:
    """Loose parts trail the motion, and swing on when it stops."""
    amount, body = actor.group.follow_through, actor.body
    loose = [limb for limb in actor.group.limbs if limb.kind != "leg"]
    for limb in loose:
        sideways = (_trailing(actor, np.array(limb.tip)) / (span_of(limb) or 1)).imag
        stiffness = 3 if limb.kind == "head" else 1
        gesture.swing(limb, np.outer(np.tanh(amount * sideways), [0.25, 0.25, 0.2]) / stiffness)
    top = np.array([body.centre[0], body.low[1]])
    lean = 0.14 * body.height * np.tanh(3 * amount * _trailing(actor, top).real / body.height)

    def bend(points: Complexes) -> Complexes:
        return np.outer(lean, ((body.high[1] - points.imag) / body.height).clip(0, 1.5) ** 2) + 0j

    gesture.warps.append(bend)


def _trailing(actor: KeyedMotion, point: Floats) -> Complexes:
    """How far a weight on a spring lags behind this point, in the drawing's directions."""
    places = to_complex(transform_point(affine(actor.linear, actor.pivot, actor.path), point))
    seconds = actor.clock.ticks / actor.clock.fps
    angle = 2 * np.pi * SPRING_HERTZ * seconds
    response = np.exp(-SPRING_DAMPING * seconds) * (np.cos(angle) + SPRING_DRAG * np.sin(angle))
    lag = -np.convolve(np.diff(places, prepend=places[0]), response)[: len(places)]
    return actor.clock.closed(to_complex(actor.in_drawing(to_pairs(lag))))


def squash(actor: KeyedMotion, gesture: AdditiveLayer) -> None:
    """Stretch along the way when fast, and flatten against a sudden stop. The area is kept."""
    clock, size = actor.clock, actor.body.size
    steps = np.diff(to_complex(actor.path)) * clock.fps / size  # body sizes a second
    arriving, leaving = np.append(0, steps), np.append(steps, steps[-1])
    velocity, jolt = (arriving + leaving) / 2, leaving - arriving
    # A jolt that speeds it up is a take-off, not a blow.
    blow = np.maximum(-(arriving * np.conj(_unit(jolt))).real, 0)
    hit = np.tanh(np.minimum(abs(jolt), 2 * blow) ** 2 / 40)
    # As complex numbers of twice the axis's angle, strains along different axes simply add.
    stretch = 0.16 * np.tanh(abs(velocity) / 7) * (1 - hit) * _unit(velocity) ** 2
    flatten = 0.3 * np.convolve(hit * _unit(jolt) ** 2, [1, 0.3])[: len(hit)]
    awake = smoothstep(clock.ticks / 2) * (1 - smoothstep(2 * clock.loop_blend - 1))
    amount = min(actor.group.squash, 3) * awake
    strain = amount * (stretch - flatten)
    cos, sin = to_pairs(_unit(strain)).T
    mirror = np.stack([cos, sin, sin, -cos], axis=1).reshape(-1, 2, 2)
    depth = abs(strain)[:, None, None]
    linear = np.cosh(depth) * np.eye(2) + np.sinh(depth) * mirror
    # It flattens against what it hits, so the side that touches stays put.
    centre = actor.linear @ (actor.body.centre - actor.pivot)
    radius = to_pairs(_unit(jolt) * hit) * [actor.body.width / 2, actor.body.height / 2]
    contact = centre - radius * np.sqrt(abs(np.linalg.det(actor.linear)))[:, None]
    gesture.lift = gesture.lift @ affine(linear, contact, contact)


def _unit(vectors: Complexes) -> Complexes:
    return vectors / np.maximum(abs(vectors), 1e-9)
