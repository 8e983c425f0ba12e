"""Moves that are a formula and not a clip. Each has a way to move a body with no limbs for it."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from groupsketch.core.curves.geometry import Floats, linear_map
from groupsketch.core.document.behaviour import Behaviour, BehaviourKind
from groupsketch.core.document.skeleton import LimbKind
from groupsketch.motion.moves.additive import AdditiveLayer, KeyedMotion, Warp
from groupsketch.motion.moves.figure import Figure
from groupsketch.motion.moves.room import within_stage
from groupsketch.motion.moves.timing import Timing
from groupsketch.rig.bones import Chain
from groupsketch.rig.plane import Complexes, to_complex, turn, unit

# Radians by which each joint trails the root, which makes a limb look supple.
WHIP = np.array([0, 0.9, 1.8])
# A wing beats about its drawn direction, kept between these angles above the horizontal.
WING_MIDDLES = np.radians([10, 40])
BOUNCE_CONTACT = 0.22  # the share of a bounce that is spent on the ground


def _flap(layer: AdditiveLayer, figure: Figure, timing: Timing, wings: list[Chain]) -> None:
    body = figure.body
    for wing in wings:
        direction = complex(unit(wing.span))
        down = figure.wing_side(wing)
        raised = np.arctan2(-direction.imag, down * direction.real)
        # A wing that is drawn raised beats toward the viewer, and so shortens more than it turns.
        upright = max(-direction.imag, 0) ** 2
        centring = (raised - np.clip(raised, *WING_MIDDLES)) * timing.weight
        swing = timing.wave(WHIP) * [0.68, 0.32, 0.18] * (1 - 0.3 * upright)
        swing[:, 0] += centring * min(timing.amount, 1)
        layer.swing(wing, down * swing)
        layer.pose.stretch[:, wing.bones] -= (
            0.3 * upright * (timing.weight + timing.wave())[:, None]
        )
    if not wings:

        def beat(points: Complexes) -> Complexes:
            outward = abs(points.real - body.centre[0]) / (body.width / 2)
            return 0.16j * body.width * outward**2 * timing.wave(outward)

        layer.warps.append(beat)
    layer.raise_by(0.035 * body.size * timing.wave(0.6))


def _ripple(motion: KeyedMotion, timing: Timing, backward: complex) -> Warp:
    """A wave that runs along the body and grows toward its back."""
    height, radians_long = 0.08, 4.5
    extent = (motion.body.ink / backward).real
    length = max(float(np.ptp(extent)), 1e-9)

    def ripple(points: Complexes) -> Complexes:
        place = (points - to_complex(motion.body.centre)) / backward
        along = (place.real - extent.min()) / length
        swell, swelling = height * (0.15 + 0.85 * along**2), height * 1.7 * along
        wave, rising = (timing.wave(radians_long * along + lag) for lag in (0, np.pi / 2))
        # Cross-sections turn with the spine. Merely sliding them would shear the body.
        slope = np.arctan(swelling * wave + radians_long * swell * rising)
        across = 1j * np.clip(place.imag, -0.2 * length, 0.2 * length)
        return backward * (1j * length * swell * wave + across * (turn(0.7 * slope) - 1))

    return ripple


def _swim(layer: AdditiveLayer, figure: Figure, timing: Timing, fins: list[Chain]) -> None:
    motion = figure.motion
    axis = figure.body.axis if abs(figure.body.elongation) > 0.15 else 1
    forward = figure.bones.facing or (motion.travel / axis).real or figure.forward
    layer.warps.append(_ripple(motion, timing, -np.sign(forward) * axis))
    for index, fin in enumerate(fins):
        beat = min(0.25, 0.07 * figure.body.size / fin.length)
        is_tail = fin.kind == "tail" and figure.plan == "fish"
        layer.swing(
            fin, beat * timing.wave(WHIP + 4) if is_tail else 0.14 * timing.wave(WHIP + index)
        )


def _wave(layer: AdditiveLayer, figure: Figure, timing: Timing, limbs: list[Chain]) -> None:
    for limb in limbs:
        layer.swing(limb, timing.wave(WHIP * 0.7) * [0.35, 0.55, 0.25])
    if not limbs:
        # Like a flag, from the side that the pivot is on.
        away = 1 if figure.motion.pivot[0] <= figure.body.centre[0] else -1
        layer.warps.append(_ripple(figure.motion, timing, away))


def _sway(layer: AdditiveLayer, figure: Figure, timing: Timing, limbs: list[Chain]) -> None:
    body, stands = figure.body, figure.motion.group.pivot is None
    foot = to_complex(body.base if stands else figure.motion.pivot)
    radius = max(abs(body.ink + to_complex(body.centre) - foot).max(), 1e-9)

    def lean(points: Complexes) -> Complexes:
        # Something wide that stands, like grass, bends all along its lower edge.
        arms = 1j * (points - foot).imag if stands else points - foot
        outward = abs(arms) / (body.height if stands else radius)
        return arms * (turn(0.13 * (0.35 + 0.65 * outward) * timing.wave(0.7 * outward)) - 1)

    layer.warps.append(lean)
    for index, limb in enumerate(limbs):
        layer.swing(limb, 0.07 * timing.wave(WHIP + 0.8 + 0.9 * index))


def _bounce(layer: AdditiveLayer, figure: Figure, timing: Timing, _: list[Chain]) -> None:
    body, beat = figure.body, timing.phase % 1 * timing.active
    flight = np.clip((beat - BOUNCE_CONTACT) / (1 - BOUNCE_CONTACT), 0, 1)
    height = min(0.7 * body.height, 0.5 * body.size)
    layer.raise_by(timing.amount * within_stage(figure, height * 4 * flight * (1 - flight)))
    squashed = np.sin(np.pi * np.minimum(beat / BOUNCE_CONTACT, 1))
    stretched = np.sin(2 * np.pi * flight) ** 2
    tallness = np.exp(min(timing.amount, 2) * (0.05 * stretched - 0.18 * squashed))
    layer.reshape(linear_map(0, 1 / tallness, tallness), about=body.base)


def _spin(layer: AdditiveLayer, figure: Figure, timing: Timing, _: list[Chain]) -> None:
    turns = np.cumsum(np.diff(timing.phase, prepend=0) * timing.active)
    _turn_by(layer, timing, 360 * turns)


def _roll(layer: AdditiveLayer, figure: Figure, timing: Timing, _: list[Chain]) -> None:
    motion, body = figure.motion, figure.body
    steps = np.diff(to_complex(motion.path), prepend=to_complex(motion.path[0]))
    # Gentle slopes count in full, and a vertical drop not at all.
    distance = np.minimum(abs(steps), 2 * abs(steps.real)) * np.sign(steps.real)
    determinant = np.linalg.det(motion.linear)
    radius = (body.width + body.height) / 4 * np.sqrt(abs(determinant).clip(1e-4))
    if not steps.any():
        return _spin(layer, figure, timing, [])
    turned = np.cumsum(distance * np.sign(determinant) / radius * timing.active)
    return _turn_by(layer, timing, np.degrees(turned))


def _turn_by(layer: AdditiveLayer, timing: Timing, degrees: Floats) -> None:
    """A loop closes on whole turns. The difference is shared out in step with the turning."""
    degrees = timing.amount * degrees
    effort = np.cumsum(abs(np.diff(degrees, prepend=0)))
    if timing.clock.cyclic and effort[-1] > 0:
        degrees = degrees - ((degrees[-1] + 180) % 360 - 180) * effort / effort[-1]
    layer.spin = layer.spin + degrees


def _breathe(layer: AdditiveLayer, figure: Figure, timing: Timing, limbs: list[Chain]) -> None:
    breath = timing.swell()
    layer.reshape(linear_map(0, 1 + 0.02 * breath, 1 + 0.045 * breath), about=figure.body.base)
    for index, limb in enumerate(limbs):
        layer.swing(limb, (0.1 if limb.kind == "tail" else 0.03) * timing.wave(WHIP + 2 * index))


@dataclass(frozen=True)
class Oscillator:
    run: Callable[[AdditiveLayer, Figure, Timing, list[Chain]], None]
    # The first of these sets of kinds that the group has gives the limbs to move.
    suited: tuple[tuple[LimbKind, ...], ...] = ()
    most_limbs: int | None = None  # the highest are taken


LOOSE: tuple[LimbKind, ...] = ("limb", "arm", "wing", "tail")
OSCILLATORS: dict[BehaviourKind, Oscillator] = {
    "flap": Oscillator(_flap, (("wing",), ("arm", "limb")), most_limbs=4),
    "swim": Oscillator(_swim, ((*LOOSE, "leg"),)),
    "wave": Oscillator(_wave, (("arm",), ("tail",), ("wing", "limb")), most_limbs=1),
    "sway": Oscillator(_sway, (LOOSE,)),
    "bounce": Oscillator(_bounce),
    "spin": Oscillator(_spin),
    "roll": Oscillator(_roll),
    "breathe": Oscillator(_breathe, ((*LOOSE, "head"),)),
}


def oscillate(behaviour: Behaviour, figure: Figure, layer: AdditiveLayer) -> None:
    oscillator, bones = OSCILLATORS[behaviour.kind], figure.bones
    limbs = [bones.chains[name] for name in behaviour.limbs]
    if not limbs:
        suited = next(filter(None, (bones.of_kind(*kinds) for kinds in oscillator.suited)), [])
        keyed = {limb.id for limb in figure.motion.group.limbs if limb.keys}
        suited.sort(key=lambda limb: (limb.id not in keyed, limb.tip.imag))
        limbs = suited[: oscillator.most_limbs]
    oscillator.run(layer, figure, Timing(behaviour, figure.motion), limbs)
