"""A whole refinement as a generator of reports: set-up, steps, the time budget and stopping."""

import math
from collections.abc import Callable, Iterator
from time import monotonic

import torch

from groupsketch.core.errors import UnavailableError
from groupsketch.core.project import Project
from groupsketch.refine.devices import is_out_of_memory, wait_for
from groupsketch.refine.job import Job
from groupsketch.refine.models import Models, load_models
from groupsketch.refine.options import RefineOptions
from groupsketch.refine.pacing import Pacing
from groupsketch.refine.progress import Progress
from groupsketch.refine.state import restore_state, save_state, state_bytes

_REPORT_SECONDS = 1.0
_WORK_PER_REPORT = 4  # a huge drawing is reported less often, so that most time goes to steps
_SAVED_BYTES_PER_SECOND = 150e6


def run(
    project: Project,
    options: RefineOptions,
    should_stop: Callable[[], bool] = lambda: False,
    *,
    models: Models | None = None,
    started: float | None = None,
) -> Iterator[Progress]:
    """`models` that are given are used as they are. `started` is on the monotonic clock."""
    started = monotonic() if started is None else started
    try:
        if models is None:
            wanted = "DINOv2" if options.clip is not None else "the video model"
            yield Progress(project, f"Loading {wanted}", seconds=monotonic() - started)
            models = load_models(options)
        yield Progress(project, "Preparing the network", seconds=monotonic() - started)
        yield from _train(Job(project, options, models), should_stop, started)
        return
    except (MemoryError, RuntimeError) as error:
        if not is_out_of_memory(error):
            raise
    # Raised out here, where no traceback holds on to the tensors.
    torch.cuda.empty_cache()
    raise UnavailableError(f"Refinement ran out of memory. {_memory_advice(options)}")


def _train(job: Job, should_stop: Callable[[], bool], started: float) -> Iterator[Progress]:
    options, trainer = job.options, job.trainer
    position = 0.0 if options.state is None else restore_state(job, options.state)
    began = monotonic()
    # Until a step is taken, a refinement that the project already has must not be replaced.
    result = job.result()
    report_seconds = monotonic() - began
    result = job.project if job.recipe.steps else result
    closing = 0.1 + 3 * report_seconds + state_bytes(job) / _SAVED_BYTES_PER_SECOND
    deadline = started + (options.seconds or math.inf) - closing
    # A finished run goes through its schedule again.
    pacing = Pacing(job.recipe.steps, position % 1, monotonic(), deadline)
    first_step, reported = pacing.step, -math.inf

    def report(activity: str, state: bytes | None = None) -> Progress:
        done, stepped = state is not None, pacing.step > first_step
        return Progress(
            job.result() if stepped else result,
            activity,
            step=pacing.step,
            steps=pacing.step if done and activity != "Stopped" else pacing.steps,
            skipped=int(trainer.skipped),
            seconds=monotonic() - started,
            seconds_left=0 if done else pacing.seconds_left,
            notes=job.notes,
            done=done,
            state=state,
        )

    stopped = False
    while pacing.has_room(began := monotonic()) and not (stopped := should_stop()):
        try:
            trainer.step(pacing.position)
        except (MemoryError, RuntimeError) as error:
            if is_out_of_memory(error) and pacing.step > first_step:
                error.__traceback__ = None  # frees the step's tensors
                yield report("Out of memory")
            raise
        wait_for(trainer.scene.device)
        pacing.record(began, monotonic())
        due = reported + max(_REPORT_SECONDS, _WORK_PER_REPORT * report_seconds)
        if monotonic() >= due and pacing.has_room(monotonic()):
            reported = monotonic()
            yield report("Refining")
    if pacing.step == first_step < job.recipe.steps and not stopped:
        raise UnavailableError(
            f"Setting up took all of the {options.seconds:g} s allowed: give more with --seconds."
        )
    yield report(
        "Stopped" if stopped else "Refined", save_state(job, pacing.position if stopped else 1)
    )


def _memory_advice(options: RefineOptions) -> str:
    if options.clip is not None:
        return "Lock some groups, or close other programs."
    if not options.low_memory:
        return "Try again with --low-memory or --preset quick."
    return "Try again with --preset quick, or follow a video with --clip."
