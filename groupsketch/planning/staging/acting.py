"""The verbs that the doer performs where it stands."""

from dataclasses import replace
from typing import cast

import numpy as np

from groupsketch.core.document.behaviour import MOVES
from groupsketch.core.document.story import read_spot
from groupsketch.core.document.verbs import VERBS
from groupsketch.planning.compiler.cast import StagingError, nearest_limb
from groupsketch.planning.compiler.steps import Kind
from groupsketch.planning.staging.blocking import Blocking, Cue

# A wave moves the named limbs alone, where a sway leans the whole body too.
_WAVE_AMOUNT_FOR_SWAY, _WAVE_SPEED_FOR_SWAY = 0.5, 0.45


def perform(cue: Cue, blocking: Blocking) -> None:
    """Every verb that is one of the body's moves and nothing more."""
    action, move = cue.action, VERBS[cue.action.do].move
    assert move
    if cue.other:
        blocking.face(cue, blocking.way(cue.who, blocking.centre(cue.other, cue.start), cue.start))
    words = [] if read_spot(action.part) else action.part.split(",")
    limbs = [*dict.fromkeys(limb.id for limb in map(cue.who.limb, words) if limb)]
    amount, speed = action.amount or 1, action.speed or 1
    if move == "sway" and limbs:
        move, amount, speed = "wave", amount * _WAVE_AMOUNT_FOR_SWAY, speed * _WAVE_SPEED_FOR_SWAY
    goes_on = cue.end >= blocking.last_frame and MOVES[move].timing != "shot"
    end = {"end": None} if goes_on else {}
    blocking.perform(cue, move, amount=amount, speed=speed, limbs=limbs, **end)


def pose(cue: Cue, blocking: Blocking) -> None:
    """Every verb that is a step of the same name."""
    blocking.add(cue, cast(Kind, cue.action.do))


def face(cue: Cue, blocking: Blocking) -> None:
    blocking.turn_round(replace(cue, offset=np.array(cue.direction)) if cue.direction else cue)


def reach(cue: Cue, blocking: Blocking) -> None:
    who = cue.who
    limb = who.limb(cue.action.part)
    if not cue.action.part:
        goal = blocking.spot(cue.target or who.whole, cue.end) - blocking.centre(who, cue.start)
        limb = nearest_limb(who.limbs_of("arm", "limb", "head", "leg"), who.whole.drawn + goal)
    if limb is None:
        known = ", ".join(limb.id for limb in who.group.limbs) or "none"
        raise StagingError(f"needs one of its limbs. It has: {known}.")
    earlier = (s for s in blocking.steps if (s.kind, s.group) == ("reach", who.id))
    if any(step.part.limb == limb.id and step.end > cue.start for step in earlier):
        raise StagingError("starts before the last reach of that limb has ended.")
    if cue.direction and not cue.offset.any():
        length = np.linalg.norm(np.subtract(limb.tip, limb.root))
        cue = replace(cue, offset=np.add(limb.root, length * np.array(cue.direction)) - limb.tip)
    blocking.add(cue, "reach", part=who.tip(limb))
