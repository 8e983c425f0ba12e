"""The reasons to refuse a refinement that are known before any model is fetched."""

from groupsketch.core.errors import InputError, UnavailableError
from groupsketch.core.files import read_bytes
from groupsketch.core.project import Project
from groupsketch.refine.options import RefineOptions


def check_request(project: Project, options: RefineOptions) -> None:
    if not project.shapes:
        raise InputError("There is nothing to refine: the drawing has no shapes.")
    if not movable_groups(project):
        raise InputError("There is nothing to refine: every group is locked, hidden or empty.")
    if options.clip is not None:
        read_bytes(options.clip)
    elif options.model is None and not _has_gpu():
        raise UnavailableError(
            "Refining from text needs a GPU, and this machine has none. Give a video or GIF to "
            "follow (--clip), which works on any machine, or export the animation as it is."
        )
    elif not project.prompt.strip():
        raise InputError("Refining from text needs a prompt that says what happens (--prompt).")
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


def _has_gpu() -> bool:
    from groupsketch.refine.devices import best_device

    return best_device() != "cpu"
