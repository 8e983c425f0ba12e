"""The reasons to refuse a refinement that are known before any model is fetched."""

from groupsketch.core.document.project import Project
from groupsketch.core.errors import InputError
from groupsketch.motion.clock import Clock
from groupsketch.refine.options import RefineOptions


def check(project: Project, options: RefineOptions) -> None:
    """Raise at once, before any download, if this refinement cannot start."""
    if not project.shapes:
        raise InputError("There is nothing to refine: the drawing has no shapes.")
    if not movable_groups(project):
        raise InputError("There is nothing to refine: every group is locked, hidden or empty.")
    options.guidance.check(project)
    if options.resume and options.state is None:
        if project.refinement is None:
            raise InputError("There is no refinement to continue: refine the project first.")
        if project.refinement_is_stale:
            raise InputError("The project has changed since it was refined: refine it afresh.")


def movable_groups(project: Project) -> list[str | None]:
    """Their ids. A drawing in which nothing is grouped moves as one group, None."""
    groups = [group for group in project.groups if group.shapes]
    if not groups:
        return [None]
    return [group.id for group in groups if not group.locked and not group.hidden]


def ablated(project: Project, options: RefineOptions) -> Project:
    """Without the trajectory, refinement starts from a still."""
    if "trajectory" not in options.without or options.resume:
        return project
    groups = [group if group.locked else group.stilled() for group in project.groups]
    return project.changed(groups=groups, frames=Clock.of(project).frames)
