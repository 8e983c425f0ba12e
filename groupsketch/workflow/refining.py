"""Refinement as the page and the command line call it. Importing this does not import torch."""

from collections.abc import Callable, Iterator
from time import monotonic

from groupsketch.core.document.project import Project
from groupsketch.guidance.devices import has_gpu
from groupsketch.refine.options import RefineOptions
from groupsketch.refine.preflight import check
from groupsketch.refine.progress import Progress
from groupsketch.workflow.rigging import with_skeletons

__all__ = ["Progress", "RefineOptions", "check", "has_gpu", "preload", "refine"]


def preload(options: RefineOptions) -> None:
    """Load the models that these options need onto their device, for later calls to reuse."""
    # By way of the whole engine, so that a call on a borrowed GPU spends no time on imports.
    from groupsketch.refine.run import load_models

    load_models(options)


def refine(
    project: Project, options: RefineOptions, should_stop: Callable[[], bool] = lambda: False
) -> Iterator[Progress]:
    """Report about once a second. Each report holds a whole result, so any may be the last.

    When `should_stop` returns true the run ends after its step, with a last report.
    """
    started = monotonic()
    check(project, options)
    yield Progress(project, "Starting")
    from groupsketch.refine.run import run

    yield from run(project, options, should_stop, started=started, rig=with_skeletons)
