"""The bake's entry to the moves."""

from groupsketch.core.behaviour import MOVES, Behaviour
from groupsketch.motion.moves.additive import AdditiveLayer, KeyedMotion
from groupsketch.motion.moves.perform import perform_moves

RECIPES = MOVES


def perform(behaviour: Behaviour, motion: KeyedMotion, layer: AdditiveLayer) -> None:
    if behaviour is motion.group.behaviours[0]:
        perform_moves(motion, layer)
