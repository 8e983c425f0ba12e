"""What a bake will cost, known before it starts."""

from groupsketch.core.document.groups import Group
from groupsketch.core.document.project import Project
from groupsketch.core.errors import LimitError
from groupsketch.core.limits import MAX_BAKED_POINTS
from groupsketch.motion.clock import Clock
from groupsketch.rig.rest_geometry import RestGeometry

MAX_BAKE_SECONDS = 30
# Over the frames wanted. Cutting figures may double the points that a project is allowed.
MAX_POSED_POINTS = 2 * MAX_BAKED_POINTS

# Seconds on one core with cold caches: for each thing, and for each thing at each frame.
_POINT, _POINT_FRAME = 2e-6, 2.5e-8
_GROUP, _GROUP_FRAME = 1e-3, 2e-6
_HAND_OVER, _HAND_OVER_FRAME = 4e-4, 1.5e-6
_KEY = 2e-5
_LIMB, _LIMB_FRAME = 1e-3, 4e-6
_MOVE, _MOVE_FRAME = 1e-3, 3e-6  # for each limb, and once more for the body
_SOLID, _FIGURE, _PART = 0.03, 0.08, 0.025
_POINT_CUT = 1.5e-5  # and again for every few limbs
_LIMBS_PER_CUT = 6
# A *span* is curve as long as the figure is large. Cutting adds points for each, and for each part.
_SPAN_CUT = 2e-3
_POINTS_PER_SPAN, _POINTS_PER_PART = 90, 300


def bake_seconds(project: Project) -> float:
    """An estimate of the time to bake every frame."""
    frames = Clock.of(project).frames * (2 if project.loop == "ping-pong" else 1)
    sizes = {shape.id: shape.point_count for shape in project.shapes}
    seconds, points = 0.0, sum(sizes.values())
    refined = project.refined_groups
    for group in project.groups:
        own, parts = sum(sizes[name] for name in group.shapes), len(group.limbs) + 1
        seconds += _track_seconds(group, frames) + _SOLID * group.solid
        if group.limbs and (
            group.behaviours or group.follow_through or _is_posed(group) or group.id in refined
        ):
            seconds += _FIGURE + _PART * parts + _POINT_CUT * own * (1 + parts / _LIMBS_PER_CUT)
            body = RestGeometry.of(project.shapes_of(group))
            seconds += _SPAN_CUT * body.length / body.size
            points += _POINTS_PER_PART * parts + round(_POINTS_PER_SPAN * body.length / body.size)
    transitions = [project.entrance, *(x for g in project.groups for x in (g.entrance, g.exit))]
    # Each of these goes over all the points again.
    passes = 1 + bool(project.boil) + 2 * bool(project.refinement) + bool(project.camera.keys)
    passes += sum(1 for transition in transitions if transition and transition.kind == "draw")
    return seconds + points * passes * (_POINT + _POINT_FRAME * frames)


def check_cost(project: Project) -> None:
    if (seconds := bake_seconds(project)) > MAX_BAKE_SECONDS:
        raise LimitError(
            f"This animation would take about {seconds:.0f} s to work out, and the limit is "
            f"{MAX_BAKE_SECONDS}. Use fewer frames, figures with limbs, moves or hand-overs."
        )


def _is_posed(group: Group) -> bool:
    return any(limb.keys for limb in group.limbs) or bool(group.skeleton and group.skeleton.keys)


def _track_seconds(group: Group, frames: int) -> float:
    keys = len(group.keys) + sum(len(limb.keys) for limb in group.limbs)
    return (
        (_GROUP + _GROUP_FRAME * frames)
        + (_HAND_OVER + _HAND_OVER_FRAME * frames) * len(group.parents)
        + (_LIMB + _LIMB_FRAME * frames) * len(group.limbs)
        + (_MOVE + _MOVE_FRAME * frames) * len(group.behaviours) * (len(group.limbs) + 1)
        + _KEY * keys
    )
