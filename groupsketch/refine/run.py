"""A whole refinement as a generator of reports: set-up, steps, the time budget and stopping."""

import math
from collections.abc import Callable, Iterator
from dataclasses import replace
from time import monotonic
from typing import Any

import torch
from safetensors import SafetensorError

from groupsketch.core.document.project import Project
from groupsketch.core.errors import UnavailableError
from groupsketch.guidance.source import Preparation, Rigger, unrigged
from groupsketch.refine.devices import is_out_of_memory, wait_for
from groupsketch.refine.job import Job, trained_groups
from groupsketch.refine.models import Models, load_models
from groupsketch.refine.options import RefineOptions
from groupsketch.refine.pacing import Pacing
from groupsketch.refine.progress import Progress
from groupsketch.refine.state import restore_state, save_state, state_bytes

_REPORT_SECONDS = 1.0
_WORK_PER_REPORT = 4  # a huge drawing is reported less often, so that most time goes to steps
_CLOSING_SECONDS = 0.1
_SAVED_BYTES_PER_SECOND = 150e6


def run(
    project: Project,
    options: RefineOptions,
    should_stop: Callable[[], bool] = lambda: False,
    *,
    models: Models | None = None,
    started: float | None = None,
    rig: Rigger = unrigged,
) -> Iterator[Progress]:
    """`models` that are given are used as they are. `started` is on the monotonic clock."""
    started = monotonic() if started is None else started
    try:
        if models is None:
            yield Progress(project, options.guidance.loading, seconds=monotonic() - started)
            models = load_models(options)
        yield from _Run(project, options, models, should_stop, started).reports(rig)
        return
    except (MemoryError, RuntimeError) as error:
        if not is_out_of_memory(error):
            raise
    # Raised out here, where no traceback holds on to the tensors.
    torch.cuda.empty_cache()
    raise UnavailableError(f"Refinement ran out of memory. {options.guidance.memory_advice}")


class _Run:
    def __init__(
        self,
        project: Project,
        options: RefineOptions,
        models: Models,
        should_stop: Callable[[], bool],
        started: float,
    ) -> None:
        self._options, self._models, self._should_stop = options, models, should_stop
        self._started, self._deadline = started, started + (options.seconds or math.inf)
        self._last = Progress(project, "Starting", notes=models.notes)
        self._due = -math.inf

    def reports(self, rig: Rigger) -> Iterator[Progress]:
        options, given = self._options, self._last.project
        preparation = Preparation("Starting")
        for preparation in options.guidance.prepare(given, rig):
            if preparation.start and preparation.step == preparation.steps:
                break
            if (stopped := self._should_stop()) or monotonic() > self._deadline:
                if preparation.start is None and not stopped:
                    raise self._out_of_time()
                yield self._prepared(preparation, "Stopped" if stopped else "Out of time", True)
                return
            if monotonic() >= self._due:
                yield self._prepared(preparation, preparation.activity)
        assert preparation.start is not None
        start = preparation.start()
        preparation = replace(preparation, start=lambda: start)
        yield self._prepared(preparation, "Preparing the network")
        if trained_groups(start):
            yield from self._train(Job(given, options, self._models, start=start), preparation.step)
        else:
            yield self._report("Refined", lambda: start.project, steps=preparation.step, done=True)

    def _prepared(self, preparation: Preparation, activity: str, done: bool = False) -> Progress:
        def result() -> Project:
            if preparation.start is None:
                return self._last.project
            start = preparation.start()
            self._last = replace(self._last, notes=self._models.notes + start.notes)
            return start.project if preparation.step else self._last.project

        steps = preparation.steps and preparation.steps + self._options.recipe.steps
        return self._report(activity, result, step=preparation.step, steps=steps, done=done)

    def _train(self, job: Job, prepared: int) -> Iterator[Progress]:
        options, trainer = self._options, job.trainer
        position = 0.0 if options.state is None else restore_state(job, options.state)
        keeps_state = options.keep_state or options.state is not None
        began = monotonic()
        untrained = job.result()
        closing = _CLOSING_SECONDS + 3 * (monotonic() - began)
        closing += keeps_state * state_bytes(job) / _SAVED_BYTES_PER_SECOND
        # Until a step is taken, a refinement that the project already has must not be replaced.
        if job.recipe.steps and not prepared:
            untrained = self._last.project
        # A finished run goes through its schedule again.
        pacing = Pacing(job.recipe.steps, position % 1, monotonic(), self._deadline - closing)
        first_step = pacing.step

        def report(activity: str, done: bool = False) -> Progress:
            return self._report(
                activity,
                job.result if pacing.step > first_step else lambda: untrained,
                step=prepared + pacing.step,
                steps=prepared + (pacing.step if activity == "Refined" else pacing.steps),
                skipped=int(trainer.skipped),
                seconds_left=0 if done else pacing.seconds_left,
                done=done,
            )

        stopped, self._due = False, -math.inf
        while pacing.has_room(began := monotonic()) and not (stopped := self._should_stop()):
            try:
                trainer.step(pacing.position)
            except (MemoryError, RuntimeError) as error:
                if is_out_of_memory(error) and pacing.step > first_step:
                    error.__traceback__ = None  # frees the step's tensors
                    yield report("Out of memory")
                raise
            wait_for(trainer.scene.device)
            pacing.record(began, monotonic())
            if monotonic() >= self._due and pacing.has_room(monotonic()):
                yield report("Refining")
        if pacing.step == first_step < job.recipe.steps and not stopped and not prepared:
            raise self._out_of_time()
        last = report("Stopped" if stopped else "Refined", done=True)
        yield _with_state(last, job, pacing.position if stopped else 1) if keeps_state else last

    def _report(self, activity: str, result: Callable[[], Project], **fields: Any) -> Progress:
        began, project, now = monotonic(), result(), monotonic()
        self._due = began + max(_REPORT_SECONDS, _WORK_PER_REPORT * (now - began))
        self._last = replace(
            self._last, project=project, activity=activity, seconds=now - self._started, **fields
        )
        return self._last

    def _out_of_time(self) -> UnavailableError:
        allowed = self._options.seconds
        return UnavailableError(
            f"Setting up took all of the {allowed:g} s allowed. Allow more time."
        )


def _with_state(report: Progress, job: Job, position: float) -> Progress:
    """The result is worth more than the state, so a failure here only adds a note."""
    try:
        return replace(report, state=save_state(job, position))
    except (MemoryError, RuntimeError, SafetensorError) as error:
        cause = "there is not enough memory" if is_out_of_memory(error) else str(error)
        note = f"The result is whole, but the network's state could not be kept: {cause}."
        return replace(report, notes=(*report.notes, note))
