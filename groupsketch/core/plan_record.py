"""What the planner keeps in a project, so that a follow-up can edit its last plan."""

from typing import Annotated, Literal

from pydantic import Field, StringConstraints

from groupsketch.core.limits import MAX_GROUPS, MAX_PROMPT_LENGTH
from groupsketch.core.values import Id, Name, Point, Value

MAX_PLAN_LENGTH = 100_000
MAX_REQUESTS = 6

# The sides of a group that the user and the planner can own separately.
Aspect = Literal["shapes", "keys", "limbs", "behaviours", "parents", "feel"]
Digest = Annotated[str, StringConstraints(max_length=16)]
Request = Annotated[str, StringConstraints(max_length=MAX_PROMPT_LENGTH)]


class PlannedGroup(Value):
    id: Id
    name: Name  # what the plan calls it, which the user may have changed since
    written: dict[Aspect, Digest]  # an aspect that now differs holds an edit of the user's
    bounds: tuple[Point, Point]  # of its drawing then, to which the plan's points refer


class PlanRecord(Value):
    requests: Annotated[tuple[Request, ...], Field(max_length=MAX_REQUESTS)] = ()  # oldest first
    # The plan as JSON, with coordinates in place of the piece numbers and letters of its picture.
    plan: Annotated[str, StringConstraints(max_length=MAX_PLAN_LENGTH)] = ""
    groups: Annotated[tuple[PlannedGroup, ...], Field(max_length=MAX_GROUPS)] = ()
