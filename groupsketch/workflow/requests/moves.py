"""Giving a group a move, and showing it each move before one is chosen."""

import base64
import io
import math
from dataclasses import replace
from typing import Annotated, ClassVar

import numpy as np
from PIL import Image
from pydantic import Field, JsonValue

from groupsketch.core.document.behaviour import MOVES, Behaviour, BehaviourKind
from groupsketch.core.document.groups import Group
from groupsketch.core.document.project import Project
from groupsketch.core.document.sketch import Stage
from groupsketch.core.values import Id, Value
from groupsketch.exporters.painting import paint_frames
from groupsketch.exporters.render_job import RenderJob
from groupsketch.motion.bake import bake
from groupsketch.motion.moves.timing import FADE_SECONDS
from groupsketch.workflow.rigging import with_skeletons

PREVIEW_PIXELS = 120
PREVIEW_FPS = 14
MOST_PREVIEWS = 4  # in one call, so that an edit never waits long behind it
HELD_SECONDS = 0.7
THINNEST_LINE_PIXELS = 1.6


def with_behaviour(project: Project, group_id: str, behaviour: Behaviour) -> Project:
    """Add it, first finding a skeleton if it can use one and the group has no limbs."""
    if MOVES[behaviour.kind].rigs and not project.group(group_id).limbs:
        project = with_skeletons(project, [group_id])
    group = project.group(group_id)
    return project.with_group(group.changed(behaviours=(*group.behaviours, behaviour)))


class FindSkeleton(Value):
    """The skeleton and the limbs that a group's drawing shows, whatever it has now."""

    uses_models: ClassVar[bool] = True

    project: Project
    group: Id

    def answer(self) -> JsonValue:
        group = self.project.group(self.group)
        bare = Group(id=group.id, name=group.name, shapes=group.shapes)
        alone = Project(stage=self.project.stage, shapes=self.project.shapes, groups=(bare,))
        found = with_skeletons(alone, [group.id]).group(group.id)
        return found.model_dump(mode="json", include={"skeleton", "limbs"})


class PreviewMoves(Value):
    """For each kind, a row of frames in which the group performs it once, as a data URL."""

    project: Project
    group: Id
    kinds: Annotated[tuple[BehaviourKind, ...], Field(max_length=MOST_PREVIEWS)]

    def answer(self) -> JsonValue:
        group = self.project.group(self.group)
        return {kind: _preview(self.project, group, kind) for kind in self.kinds}


def _preview(project: Project, group: Group, kind: BehaviourKind) -> dict[str, JsonValue]:
    facts = MOVES[kind]
    is_cycle = facts.timing == "cycle"
    # Slow bodies take two of the usual cycles for a stroke of flying or swimming.
    seconds = facts.seconds * (2 if kind in ("fly", "swim") else 1)
    seconds += HELD_SECONDS * (facts.timing == "hold")
    count = round(seconds * PREVIEW_FPS)
    fps = count / seconds
    lead_in = math.ceil(FADE_SECONDS * fps) + 1 if is_cycle else 0
    alone = Group(
        id=group.id,
        name=group.name,
        shapes=group.shapes,
        pivot=group.pivot,
        skeleton=group.skeleton and group.skeleton.changed(keys=()),
        limbs=tuple(limb.changed(keys=()) for limb in group.limbs),
        behaviours=(Behaviour(kind=kind),),
    )
    shapes, frames = tuple(project.shapes_of(group)), lead_in + count
    animation = bake(
        Project(
            stage=project.stage, shapes=shapes, groups=(alone,), frames=frames, fps=fps, loop="once"
        )
    )
    shown = animation.points[lead_in:]
    low, high = shown.min(axis=(0, 1)), shown.max(axis=(0, 1))
    scale = 0.92 * PREVIEW_PIXELS / max(float((high - low).max()), 1e-6)
    widths = np.array([shape.stroke.width if shape.stroke else 1 for shape in animation.shapes])
    thickening = np.maximum(scale, THINNEST_LINE_PIXELS / np.maximum(widths, 1e-6))
    framed = replace(
        animation,
        stage=Stage(width=PREVIEW_PIXELS, height=PREVIEW_PIXELS, paper=project.stage.paper),
        points=(animation.points - (low + high) / 2) * scale + PREVIEW_PIXELS / 2,
        width_scale=(animation.width_scale * thickening).astype(np.float32),
    )
    job = RenderJob.of(framed, PREVIEW_PIXELS).showing(*range(lead_in, frames))
    file = io.BytesIO()
    Image.fromarray(np.hstack(list(paint_frames(job)))[..., :3]).save(file, "JPEG", quality=88)
    url = "data:image/jpeg;base64," + base64.b64encode(file.getvalue()).decode()
    return {"url": url, "frames": count, "seconds": seconds}
