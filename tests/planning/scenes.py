"""A small court, and replies about it as a model would write them."""

import json

import numpy as np

from groupsketch.core.document.groups import Group
from groupsketch.core.document.skeleton import Limb, Skeleton
from groupsketch.motion.bake import bake
from groupsketch.planning.compiler.compile import compile_draft
from groupsketch.planning.draft import Draft
from groupsketch.planning.merge.ownership import without_guesses
from groupsketch.planning.prompt.context import PromptContext
from groupsketch.workflow.planning import apply_reply
from tests.builders import ellipse, line, polygon, project_of

UNIT = 2.56
PARTS = {
    "player": ("head", "trunk", "arm", "legs"),
    "ball": ("ball",),
    "hoop": ("rim", "post"),
    "box": ("box",),
}
ARM = {"name": "hand", "kind": "arm", "root": "15.6,58.6", "tip": "27.3,58.6"}


def court(grouped=False, **fields):
    return project_of(
        line("ground", (5, 221), (251, 221)),
        polygon("box", (120, 190), (150, 190), (150, 220), (120, 220)),
        ellipse("rim", 200, 100, 16, 4),
        line("post", (216, 100), (216, 220)),
        ellipse("head", 40, 128, 12),
        line("trunk", (40, 140), (40, 185)),
        line("arm", (40, 150), (70, 150)),
        line("legs", (28, 220), (40, 185), (52, 220)),
        ellipse("ball", 80, 146, 9),
        groups=[Group(id=name, name=name, shapes=own) for name, own in PARTS.items() if grouped],
        **fields,
    )


def pieces(project, *shapes):
    cut = PromptContext(without_guesses(project)).pieces
    return [number for number, piece in enumerate(cut, 1) if piece[0].id in shapes]


def act(who, do, start=0, end=1, **fields):
    return {"who": who, "do": do, "start": start, "end": end, **fields}


def first_reply(project, *actions, traits=None, **fields):
    traits = {"player": {"limbs": [ARM], "faces": "right"}} | (traits or {})
    objects = [
        {"name": name, "pieces": pieces(project, *own), **traits.get(name, {})}
        for name, own in PARTS.items()
    ]
    plan = {"objects": objects, "background": pieces(project, "ground"), "actions": actions}
    return json.dumps(plan | fields)


def planned(*actions, **fields):
    project = court(frames=101)
    return apply_reply(project, "A game.", first_reply(project, *actions, **fields)).project


def followed_up(project, *actions, **fields):
    return apply_reply(project, "Change it.", json.dumps({"actions": actions, **fields}))


def points(project, shape):
    """[F, P, 2] the shape's control points as they play."""
    animation = bake(project)
    index = [each.id for each in animation.shapes].index(shape)
    return animation.points[:, animation.layout.points_of(index)]


def centres(project, shape):
    moved = points(project, shape)
    return (moved.min(axis=1) + moved.max(axis=1)) / 2


def gap(a, b):
    return float(np.linalg.norm(np.subtract(a, b)))


def figures(**fields):
    """The court with its groups, and a skeleton for the player, who looks to the right."""
    project = court(grouped=True, **fields)
    limbs = [
        Limb(id="arm", kind="arm", root=(40, 150), tip=(70, 150), attachment="chest"),
        Limb(id="head", kind="head", root=(40, 140), tip=(40, 116), attachment="chest"),
        Limb(id="near leg", kind="leg", root=(40, 185), tip=(52, 220), attachment="hips"),
        Limb(id="far leg", kind="leg", root=(40, 185), tip=(28, 220), attachment="hips"),
    ]
    skeleton = Skeleton(plan="biped", facing="right", hips=(40, 185), chest=(40, 148))
    return project.with_group(project.group("player").changed(skeleton=skeleton, limbs=limbs))


def told(project, *actions, **fields):
    compiled = compile_draft(Draft(project, actions, **fields))
    assert not compiled.problems, compiled.problems
    return compiled.project
