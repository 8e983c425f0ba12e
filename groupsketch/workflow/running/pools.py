"""The server's worker processes, by the kind of work. None starts before it is needed."""

import threading
from collections.abc import Callable, Generator
from contextlib import closing
from dataclasses import replace
from typing import Any, TypeVar

from groupsketch.core.errors import GroupSketchError
from groupsketch.workflow.running.worker import TICK_SECONDS, UNLIMITED, Limits, Worker

Result = TypeVar("Result")


class Pool:
    """Like workers. The first that is free takes a job, so that its caches stay warm."""

    def __init__(self, size: int, worker: Worker) -> None:
        self._workers = [replace(worker) for _ in range(size)]
        self._busy: set[Worker] = set()
        self._turns = threading.Semaphore(size)
        self._choosing = threading.Lock()

    def stream(
        self, job: Callable[..., Any], *arguments: Any, limits: Limits = UNLIMITED
    ) -> Generator[Any, None, None]:
        """What `job` yields or returns, and None while it is quiet. Closing this stops the job."""
        while not self._turns.acquire(timeout=TICK_SECONDS):
            yield None
        with self._choosing:
            worker = next(each for each in self._workers if each not in self._busy)
            self._busy.add(worker)
        try:
            yield from worker.stream(job, arguments, limits)
        finally:
            self._busy.remove(worker)
            self._turns.release()

    def run(self, job: Callable[..., Result], *arguments: Any) -> Result:
        """For a job that is short by its own limits, since nothing can stop it."""
        return result_of(self.stream(job, *arguments))

    def close(self) -> None:
        for worker in self._workers:
            worker.close()


def result_of(stream: Generator[Any, None, None]) -> Any:
    """The last item that is not a mere tick."""
    result = None
    with closing(stream):
        for item in stream:
            result = result if item is None else item
    return result


class TooCostlyError(GroupSketchError):
    """A job in the quick lane found that it belongs in the slow one."""


class Lanes:
    """Two pools, so that small jobs never wait for large ones.

    Only reading a project tells its cost, and that is itself work for a worker. So every job starts
    in the quick lane, with `quick=True` as its first argument, and may raise TooCostlyError.
    """

    def __init__(self, quick: Pool, slow: Pool) -> None:
        self._quick, self._slow = quick, slow

    def stream(
        self, job: Callable[..., Any], *arguments: Any, limits: Limits = UNLIMITED
    ) -> Generator[Any, None, None]:
        try:
            yield from self._quick.stream(job, True, *arguments, limits=limits)
        except TooCostlyError:
            yield from self._slow.stream(job, False, *arguments, limits=limits)


_LOWEST_PRIORITY = 19
# A quick edit is left to finish, which costs less than a new process. An export has no yield at
# which to stop. A model's job that is not at its next yield in 15 s is downloading or stuck.
EDITS = Lanes(
    Pool(2, Worker("edit", stop_seconds=1.2, niceness=0)),
    Pool(2, Worker("edit", stop_seconds=1.2)),
)
EXPORTS = Lanes(
    Pool(1, Worker("export", stop_seconds=0)),
    Pool(2, Worker("export", stop_seconds=0, niceness=_LOWEST_PRIORITY)),
)
IMPORTS = Pool(2, Worker("import", stop_seconds=0))
# Skeletons and sentences take seconds, so they do not queue behind refinements, which take minutes.
MODELS = Pool(1, Worker("model", stop_seconds=15, spare_cores=0))
REFINEMENTS = Pool(1, Worker("refinement", stop_seconds=15))
