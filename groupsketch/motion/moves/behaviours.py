"""The one-click behaviours. Each has a way to move a body that has no limbs for it."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from groupsketch.core.behaviour import Behaviour, BehaviourKind
from groupsketch.core.geometry import linear_map
from groupsketch.core.skeleton import Limb, LimbKind
from groupsketch.motion.moves.additive import AdditiveLayer, KeyedMotion, Warp, span_of
from groupsketch.motion.moves.cycle import Cycle
from groupsketch.motion.moves.gaits import run, walk
from groupsketch.rig.plane import Complexes, to_complex, turn

# Each joint trails the one before it, which makes a limb look supple.
WHIP = np.array([0, 0.9, 1.8])


def _flap(gesture: AdditiveLayer, actor: KeyedMotion, cycle: Cycle, wings: list[Limb]) -> None:
    body = actor.body
    for wing in wings:
        direction = np.exp(1j * np.angle(span_of(wing)))
        upright = direction.imag**2
        down = 1 if direction.real > 0 else -1
        swing = cycle.wave(WHIP) * [0.5, 0.26, 0.18]
        gesture.swing(wing, down * (1 - 0.45 * upright) * swing)
        # A raised wing beats toward the viewer, and so looks shorter.
        gesture.shrink(wing, 0.45 * upright * cycle.shaped(np.sin(cycle.phase / 2) ** 2))
    if not wings:

        def beat(points: Complexes) -> Complexes:
            outward = abs(points.real - body.centre[0]) / (body.width / 2)
            return 0.16j * body.width * outward**2 * cycle.wave(outward)

        gesture.warps.append(beat)
    gesture.raise_by(0.025 * body.size * cycle.wave(0.6))


def _ripple(actor: KeyedMotion, cycle: Cycle, backward: complex, height: float) -> Warp:
    """A wave that runs along the body and grows toward its back."""
    extent = (actor.body.ink / backward).real
    length = max(float(np.ptp(extent)), 1e-9)

    def ripple(points: Complexes) -> Complexes:
        place = (points - to_complex(actor.body.centre)) / backward
        along = (place.real - extent.min()) / length
        swell, swelling = height * (0.15 + 0.85 * along**2), height * 1.7 * along
        wave, rising = cycle.wave(4.5 * along), cycle.wave(4.5 * along + np.pi / 2)
        # Cross-sections turn with the spine. Merely sliding them would shear the body.
        slope = np.arctan(swelling * wave + 4.5 * swell * rising)
        across = 1j * np.clip(place.imag, -0.2 * length, 0.2 * length)
        return backward * (1j * length * swell * wave + across * (turn(0.7 * slope) - 1))

    return ripple


def _swim(gesture: AdditiveLayer, actor: KeyedMotion, cycle: Cycle, fins: list[Limb]) -> None:
    axis = actor.body.axis if abs(actor.body.elongation) > 0.15 else 1
    forward = (actor.travel / axis).real or actor.facing
    gesture.warps.append(_ripple(actor, cycle, -np.sign(forward) * axis, height=0.07))
    for index, fin in enumerate(fins):
        gesture.swing(fin, 0.1 * cycle.wave(WHIP + 2 * index))


def _wave(gesture: AdditiveLayer, actor: KeyedMotion, cycle: Cycle, limbs: list[Limb]) -> None:
    for limb in limbs:
        gesture.swing(limb, cycle.wave(WHIP * 0.7) * [0.26, 0.32, 0.2])
    if not limbs:
        # Like a flag, from the side that the pivot is on.
        away = 1 if actor.pivot[0] <= actor.body.centre[0] else -1
        gesture.warps.append(_ripple(actor, cycle, away, height=0.07))


def _sway(gesture: AdditiveLayer, actor: KeyedMotion, cycle: Cycle, limbs: list[Limb]) -> None:
    foot = to_complex(actor.body.base if actor.group.pivot is None else actor.pivot)
    reach = max(abs(actor.body.ink + to_complex(actor.body.centre) - foot).max(), 1e-9)
    stands = actor.group.pivot is None

    def lean(points: Complexes) -> Complexes:
        # Something wide that stands, like grass, bends all along its lower edge.
        arms = 1j * (points - foot).imag if stands else points - foot
        outward = abs(arms) / (actor.body.height if stands else reach)
        return arms * (turn(0.13 * (0.35 + 0.65 * outward) * cycle.wave(0.7 * outward)) - 1)

    gesture.warps.append(lean)
    for index, limb in enumerate(limbs):
        gesture.swing(limb, 0.07 * cycle.wave(WHIP + 0.8 + 0.9 * index))


def _bounce(gesture: AdditiveLayer, actor: KeyedMotion, cycle: Cycle, _: list[Limb]) -> None:
    contact = 0.22
    beat = cycle.phase / (2 * np.pi) % 1
    flight = np.clip((beat - contact) / (1 - contact), 0, 1)
    height = min(0.7 * actor.body.height, 0.5 * actor.body.size)
    gesture.raise_by(cycle.amount * height * 4 * flight * (1 - flight))
    squashed = np.sin(np.pi * np.minimum(beat / contact, 1))
    stretched = np.sin(2 * np.pi * flight) ** 2
    tallness = np.exp(min(cycle.amount, 2) * (0.05 * stretched - 0.18 * squashed))
    gesture.reshape(linear_map(0, 1 / tallness, tallness), about=actor.body.base)


def _spin(gesture: AdditiveLayer, actor: KeyedMotion, cycle: Cycle, _: list[Limb]) -> None:
    _turn_by(gesture, actor, cycle.amount * np.degrees(cycle.phase))


def _roll(gesture: AdditiveLayer, actor: KeyedMotion, cycle: Cycle, _: list[Limb]) -> None:
    steps = np.diff(actor.path, axis=0, prepend=actor.path[:1])
    # Gentle slopes count in full, and a vertical drop not at all.
    distance = np.minimum(np.linalg.norm(steps, axis=1), 2 * abs(steps[:, 0])) * np.sign(
        steps[:, 0]
    )
    determinant = np.linalg.det(actor.linear)
    radius = (actor.body.width + actor.body.height) / 4 * np.sqrt(abs(determinant).clip(1e-4))
    turned = np.cumsum(distance * np.sign(determinant) / radius * cycle.active)
    _turn_by(gesture, actor, cycle.amount * np.degrees(turned))


def _turn_by(gesture: AdditiveLayer, actor: KeyedMotion, degrees: np.ndarray) -> None:
    """A loop closes on whole turns. The difference is shared out in step with the turning."""
    effort = np.cumsum(abs(np.diff(degrees, prepend=0)))
    if actor.clock.cyclic and effort[-1] > 0:
        degrees = degrees - ((degrees[-1] + 180) % 360 - 180) * effort / effort[-1]
    gesture.spin = gesture.spin + degrees


def _breathe(gesture: AdditiveLayer, actor: KeyedMotion, cycle: Cycle, limbs: list[Limb]) -> None:
    breath = cycle.shaped(np.sin(cycle.phase / 2) ** 2)
    gesture.reshape(linear_map(0, 1 + 0.02 * breath, 1 + 0.045 * breath), about=actor.body.base)
    for index, limb in enumerate(limbs):
        gesture.swing(limb, (0.1 if limb.kind == "tail" else 0.03) * cycle.wave(WHIP + 2 * index))


@dataclass(frozen=True)
class Recipe:
    perform: Callable[[AdditiveLayer, KeyedMotion, Cycle, list[Limb]], None]
    hertz: float
    # The first of these sets of kinds that the group has gives the limbs to move.
    suited: tuple[tuple[LimbKind, ...], ...] = ()
    most_limbs: int | None = None  # the highest are taken


LOOSE: tuple[LimbKind, ...] = ("limb", "arm", "wing", "tail")
RECIPES: dict[BehaviourKind, Recipe] = {
    "walk": Recipe(walk, 1.1, (("leg",),)),
    "run": Recipe(run, 1.9, (("leg",),)),
    "flap": Recipe(_flap, 1.7, (("wing",), ("arm", "limb")), most_limbs=4),
    "swim": Recipe(_swim, 1.2, ((*LOOSE, "leg"),)),
    "wave": Recipe(_wave, 1.6, (("arm",), ("tail",), ("wing", "limb")), most_limbs=1),
    "sway": Recipe(_sway, 0.5, (LOOSE,)),
    "bounce": Recipe(_bounce, 1.3),
    "spin": Recipe(_spin, 0.67),
    "roll": Recipe(_roll, 0),
    "breathe": Recipe(_breathe, 0.5, ((*LOOSE, "head"),)),
}


def perform(behaviour: Behaviour, actor: KeyedMotion, gesture: AdditiveLayer) -> None:
    recipe = RECIPES.get(behaviour.kind, RECIPES["bounce"])
    limbs = [limb for limb in actor.group.limbs if limb.id in behaviour.limbs]
    if not limbs:
        suited = next(filter(None, (actor.limbs(*kinds) for kinds in recipe.suited)), [])
        limbs = sorted(suited, key=lambda limb: limb.tip[1])[: recipe.most_limbs]
    recipe.perform(gesture, actor, Cycle(behaviour, actor.clock, recipe.hertz), limbs)
