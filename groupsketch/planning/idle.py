"""The plan that needs no model: automatic groups, each with gentle motion."""

from groupsketch.core.document.groups import Group
from groupsketch.core.document.project import Project
from groupsketch.core.document.story import Action
from groupsketch.core.limits import MAX_GROUPS
from groupsketch.core.values import unused_id
from groupsketch.planning.draft import Draft
from groupsketch.planning.segmentation.grouping import find_objects

_MOST_IDLING = 24  # a crowd needs no more
_STIFF_AMOUNT = 2.5  # a thing with no limbs must rock further to be seen to move
IDLE_SPEEDS = (1.0, 1.15, 1.3)  # so that a crowd does not breathe in step


def propose_without_a_model(project: Project, request: str) -> Draft:
    """Groups that exist are kept, and so is any motion that they have."""
    groups = list(project.groups)
    # What an earlier plan left loose is its background.
    found = [] if project.story.requests else find_objects(project)[: MAX_GROUPS - len(groups)]
    for shapes in found:
        groups.append(
            Group(
                id=unused_id("g", (group.id for group in groups)),
                name=unused_id("object ", (group.name for group in groups)),
                shapes=tuple(shape.id for shape in shapes),
            )
        )
    still = sorted(filter(_is_still, groups), key=lambda group: -len(group.shapes))
    idling = [
        Action(
            who=group.id,
            do="idle",
            end=project.frames / project.fps,
            amount=1 if group.limbs else _STIFF_AMOUNT,
            speed=IDLE_SPEEDS[index % len(IDLE_SPEEDS)],
        )
        for index, group in enumerate(still[:_MOST_IDLING])
    ]
    unread = ("The prompt was not used, because no planner was chosen.",) if request else ()
    actions = (*project.story.actions, *idling)
    return Draft(project.changed(groups=groups), actions, caption=request, unread=unread)


def _is_still(group: Group) -> bool:
    moves = group.last_frame or group.behaviours or group.parents
    return bool(group.shapes) and not (moves or group.locked or group.hidden)
