"""The reasons to refuse a refinement that are known before any model is fetched."""

from pathlib import Path

from groupsketch.core.errors import InputError, UnavailableError
from groupsketch.core.project import Project
from groupsketch.refine.options import RefineOptions


def check(project: Project, options: RefineOptions) -> None:
    """Raise at once, before any download, if this refinement cannot start."""
    if not project.shapes:
        raise InputError("There is nothing to refine: the drawing has no shapes.")
    if not movable_groups(project):
        raise InputError("There is nothing to refine: every group is locked, hidden or empty.")
    if options.clip is not None:
        _check_clip(options.clip)
    elif options.model is None and not has_gpu():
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


def _check_clip(path: Path) -> None:
    from groupsketch.importers.video import Sampling, read_video

    read_video(path, Sampling(1))


def has_gpu() -> bool:
    """Whether text guidance can run here without naming a model. It imports torch."""
    from groupsketch.refine.devices import best_device

    return best_device() != "cpu"
