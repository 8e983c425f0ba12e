"""The project format's defaults, words and limits, so that the browser does not repeat them."""

from dataclasses import asdict
from typing import Any, get_args

from groupsketch.core import limits
from groupsketch.core.document.behaviour import MOVES, Behaviour, suited_moves
from groupsketch.core.document.groups import Group, Key
from groupsketch.core.document.presentation import Aspect, CameraKey, Transition
from groupsketch.core.document.skeleton import (
    MAX_TURN_DEGREES,
    BodyPlan,
    LimbKey,
    LimbKind,
    TrunkKey,
)
from groupsketch.core.document.sketch import Fill, Stroke
from groupsketch.core.document.story import GRID, MAX_ACTIONS, Action
from groupsketch.core.document.text import MAX_TEXT_LENGTH, FontName
from groupsketch.core.document.verbs import VERBS
from groupsketch.core.saving.project_file import project_to_data
from groupsketch.core.values import Ease
from groupsketch.workflow.opening import blank_project
from groupsketch.workflow.requests.editing import MAX_PEN_POINTS


def browser_schema() -> dict[str, Any]:
    samples = {
        "group": Group(id="new", name="", shapes=()),
        "key": Key(frame=1),
        "limbKey": LimbKey(frame=1),
        "trunkKey": TrunkKey(frame=1),
        "behaviour": Behaviour(kind="walk"),
        "transition": Transition(),
        "cameraKey": CameraKey(frame=0),
        "stroke": Stroke(),
        "fill": Fill(),
    }
    return {name: value.model_dump(mode="json") for name, value in samples.items()} | {
        "blank": project_to_data(blank_project()),
        "aspects": get_args(Aspect),
        "fonts": get_args(FontName),
        "eases": get_args(Ease),
        "limbKinds": get_args(LimbKind),
        "moves": {kind: {"label": move.label, "rigs": move.rigs} for kind, move in MOVES.items()},
        "suitedMoves": {plan: suited_moves(plan) for plan in get_args(BodyPlan)},
        "story": {
            "action": Action(who="", do="move").model_dump(mode="json"),
            "verbs": {name: asdict(verb) | {"guide": ""} for name, verb in VERBS.items()},
            "grid": GRID,
            "mostRows": MAX_ACTIONS,
        },
        "limits": {
            "shapes": limits.MAX_SHAPES,
            "points": limits.MAX_POINTS,
            "bakedPoints": limits.MAX_BAKED_POINTS,
            "groups": limits.MAX_GROUPS,
            "limbs": limits.MAX_LIMBS,
            "behaviours": limits.MAX_BEHAVIOURS,
            "turn": MAX_TURN_DEGREES,
            "frames": limits.MAX_FRAMES,
            "coordinate": limits.MAX_COORDINATE,
            "name": limits.MAX_NAME_LENGTH,
            "prompt": limits.MAX_PROMPT_LENGTH,
            "text": MAX_TEXT_LENGTH,
            "penPoints": MAX_PEN_POINTS,
        },
    }
