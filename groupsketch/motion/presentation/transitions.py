"""Entrances and exits: each shape is hidden until it has come, and after it has gone."""

from collections.abc import Iterator
from dataclasses import replace

import numpy as np

from groupsketch.core.animation import Animation
from groupsketch.core.curves.easing import EASINGS, smoothstep
from groupsketch.core.curves.geometry import Floats, Ints
from groupsketch.core.document.groups import Group
from groupsketch.core.document.presentation import Edge, Transition
from groupsketch.core.document.project import Project
from groupsketch.motion.presentation.draw_on import drawn_on

# The axis that a slide runs along, and which way it leaves.
_WAY_OUT: dict[Edge, tuple[int, int]] = {
    "left": (0, -1),
    "right": (0, 1),
    "top": (1, -1),
    "bottom": (1, 1),
}
# Of the view: room for the width of lines beyond its edge.
_SLIDE_MARGIN = 0.03


def with_transitions(
    animation: Animation, project: Project, frames: Floats, views: Floats
) -> Animation:
    """`frames` [F] is the timeline's frame that each of the animation's shows, through `views`."""
    transitions = [*_sets(project, leaving=False), *_sets(project, leaving=True)]
    if not transitions:
        return animation
    animation = replace(
        animation,
        points=animation.points.copy(),
        opacity=animation.opacity.copy(),
        width_scale=animation.width_scale.copy(),
    )
    for transition, leaving, groups in transitions:
        shapes = np.flatnonzero([group in groups for group in animation.shape_groups])
        if not len(shapes):
            continue
        presence = _presence(transition, leaving, frames, project.frames)
        if transition.kind == "draw":
            texts = {group.id for group in project.groups if group.text}
            animation = drawn_on(animation, shapes, presence, texts)
            continue
        if transition.kind == "pop":
            _scale(animation, shapes, EASINGS["overshoot"](presence) * smoothstep(3 * presence))
        elif transition.kind == "slide":
            _slide(animation, shapes, (1 - presence) ** 3, transition.edge, views)
        shown = smoothstep(presence) if transition.kind == "fade" else presence > 0
        animation.opacity[:, shapes] *= shown[:, None]
    return animation


def _sets(project: Project, leaving: bool) -> Iterator[tuple[Transition, bool, set[str | None]]]:
    """Each transition with the groups that make it together. None stands for the background."""
    leaders: dict[str, Group] = {}
    together: dict[str, set[str | None]] = {}
    rest: set[str | None] = {None}
    for group in project.parents_first():
        leader = group if _own(group, leaving) else _leader(group, leaders, leaving)
        if leader:
            leaders[group.id] = leader
        (together.setdefault(leader.id, set()) if leader else rest).add(group.id)
    for name, groups in together.items():
        if transition := _own(leaders[name], leaving):
            yield transition, leaving, groups
    if project.entrance and not leaving:
        yield project.entrance, leaving, rest


def _own(group: Group, leaving: bool) -> Transition | None:
    return group.exit if leaving else group.entrance


def _leader(group: Group, leaders: dict[str, Group], leaving: bool) -> Group | None:
    """A child comes and goes with the parent that it has at that moment."""
    for index, parent in enumerate(group.parents, 1):
        leader = leaders.get(parent.group or "")
        transition = leader and _own(leader, leaving)
        until = group.parents[index].frame if index < len(group.parents) else np.inf
        if transition and parent.frame <= transition.frame < until:
            return leader
    return None


def _presence(transition: Transition, leaving: bool, frames: Floats, timeline: int) -> Floats:
    """[F] from 0, absent, to 1. One that would outlast the timeline is hurried to fit."""
    if transition.kind == "cut":
        done = (frames >= transition.frame).astype(float)
    else:
        length = max(1, min(transition.length, timeline - 1 - transition.frame))
        done = np.clip((frames - transition.frame) / length, 0, 1)
    return 1 - done if leaving else done


def _points_and_bounds(animation: Animation, shapes: Ints) -> tuple[Ints, Floats, Floats]:
    own = np.flatnonzero(np.isin(animation.layout.point_shape, shapes))
    points = animation.points[:, own]
    return own, points.min(axis=1), points.max(axis=1)


def _scale(animation: Animation, shapes: Ints, scales: Floats) -> None:
    own, low, high = _points_and_bounds(animation, shapes)
    centres = (low + high)[:, None] / 2
    animation.points[:, own] += (animation.points[:, own] - centres) * (scales[:, None, None] - 1)
    animation.width_scale[:, shapes] *= scales[:, None]


def _slide(animation: Animation, shapes: Ints, away: Floats, edge: Edge, views: Floats) -> None:
    own, low, high = _points_and_bounds(animation, shapes)
    axis, sign = _WAY_OUT[edge]
    start, extent = views[:, axis], views[:, axis + 2]
    distance = start + extent - low[:, axis] if sign > 0 else high[:, axis] - start
    shift = sign * away * np.maximum(distance + _SLIDE_MARGIN * extent, 0)
    animation.points[:, own, axis] += shift[:, None]
