"""What the planner keeps in a project, so that a follow-up can edit its last plan."""

from groupsketch.core.values import Value


class PlanRecord(Value):
    pass
