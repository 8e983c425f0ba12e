"""All the moves of one group, as a layer under its keys."""

import numpy as np

from groupsketch.core.curves.geometry import affine, linear_map
from groupsketch.core.document.behaviour import MOVES, Behaviour, BehaviourKind
from groupsketch.motion.moves.additive import AdditiveLayer, KeyedMotion
from groupsketch.motion.moves.clip import Clip, find_clip
from groupsketch.motion.moves.controls import Controls, Take
from groupsketch.motion.moves.figure import Figure
from groupsketch.motion.moves.oscillators import OSCILLATORS, oscillate
from groupsketch.motion.moves.room import step_back
from groupsketch.motion.moves.solver import solve_pose
from groupsketch.motion.moves.timing import Timing
from groupsketch.motion.moves.turning import mirror_along, turning_hop

GAITS = ("walk", "run", "gallop")
# These turn a figure round too, once a skeleton has told which way it faces.
OTHER_TRAVEL = ("jump", "fly", "swim", "flap")


def perform_moves(motion: KeyedMotion, layer: AdditiveLayer) -> None:
    behaviours = [
        behaviour
        for behaviour in motion.group.behaviours
        if behaviour.amount and behaviour.start < motion.clock.frames
    ]
    if not behaviours:
        return
    figure = Figure(motion)
    travelling = np.zeros(len(motion.path), dtype=bool)
    for behaviour in behaviours:
        if behaviour.kind in GAITS or (behaviour.kind in OTHER_TRAVEL and motion.bones.facing):
            travelling |= Timing(behaviour, motion).active
    if travelling.any():
        layer.mirror = mirror_along(motion, travelling)
        if figure.legs and not motion.group.parents:
            layer.raise_by(turning_hop(motion, layer.mirror))
    steps = motion.steps.real * np.sign(layer.mirror) + 1j * motion.steps.imag

    controls = Controls(len(steps))
    for behaviour in behaviours:
        clip = _clip_for(behaviour, figure)
        if clip:
            take = Take(figure, behaviour, clip, steps)
            take.add_to(controls)
            if clip.leap and not take.arcs:
                _travel_in_the_air(take, layer)
        else:
            oscillate(behaviour, figure, layer)
    for behaviour in _accompaniment(behaviours, figure):
        oscillate(behaviour, figure, layer)
    if controls.channels:
        solve_pose(figure, controls, layer)
        step_back(figure, layer, controls["presence"].clip(0, 1))


def _accompaniment(behaviours: list[Behaviour], figure: Figure) -> list[Behaviour]:
    """Wings beat in flight, and a fish keeps swimming whatever else it does."""
    if not figure.is_aloft and figure.plan != "fish":
        flights = [move for move in behaviours if move.kind == "fly"]
        return [move.changed(kind="flap") for move in flights if figure.bones.of_kind("wing")]
    own: BehaviourKind = "flap" if figure.is_aloft else "swim"
    lively = [
        move for move in behaviours if MOVES[move.kind].rigs and MOVES[move.kind].timing != "hold"
    ]
    spans: list[Behaviour] = []
    for move in sorted(lively, key=lambda move: move.start):
        if move.kind == own:
            continue
        if spans and move.start <= (spans[-1].end or move.start):
            spans[-1] = spans[-1].changed(
                end=spans[-1].end and move.end and max(spans[-1].end, move.end)
            )
        else:
            spans.append(move.changed(kind=own, limbs=(), amount=min(move.amount, 1)))
    return spans


def _clip_for(behaviour: Behaviour, figure: Figure) -> Clip | None:
    """None for a move that an oscillator makes."""
    kind, group = behaviour.kind, figure.motion.group
    if kind == "wave":
        leading = [
            name
            for name, roles in figure.cast(behaviour.limbs).roles.items()
            if "2" not in roles[0]
        ]
        is_posed = any(
            limb.keys and limb.id in leading and limb.kind != "leg" for limb in group.limbs
        )
        is_other = not set(behaviour.limbs) <= {limb.id for limb in figure.arms + figure.fore}
        if is_posed or is_other or figure.bones.plan == "none" or figure.is_aloft:
            return None
    if kind == "swim" and figure.bones.plan == "none":
        return None
    if kind == "wag" and figure.tails:
        return find_clip(kind, ("quadruped",))
    clip = find_clip(kind, figure.libraries)
    if clip and clip.gait and not figure.legs:
        return find_clip(kind, ("whole",))
    return clip if clip or kind in OSCILLATORS else find_clip(kind, ("whole",))


def _travel_in_the_air(take: Take, layer: AdditiveLayer) -> None:
    """Hold a hopping figure still while it is on the ground, and let it catch up in flight."""
    motion, timing = take.figure.motion, take.timing
    ticks = motion.clock.ticks
    ahead = (take.flight - take.phase) * motion.clock.fps / max(timing.beats_a_second, 1e-9)
    moments = ticks + ahead * timing.active
    places = np.column_stack([np.interp(moments, ticks, axis) for axis in motion.path.T])
    layer.lift = affine(linear_map(0 * ticks), motion.path, places) @ layer.lift
