"""Work on frames in several threads, in order, with only a few frames in memory."""

import os
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import Future, ThreadPoolExecutor
from typing import TypeVar

Item = TypeVar("Item")
Result = TypeVar("Result")

# Each thread that paints or encodes holds frames of its own.
THREADS = min(os.cpu_count() or 1, 4)


def results_of(jobs: Iterable[Future[Result]]) -> Iterator[Result]:
    """Taking a job from `jobs` starts it. They are taken just enough ahead to keep threads busy."""
    ahead: deque[Future[Result]] = deque()
    for job in jobs:
        ahead.append(job)
        if len(ahead) > THREADS:
            yield ahead.popleft().result()
    while ahead:
        yield ahead.popleft().result()


def in_threads(work: Callable[[Item], Result], items: Iterable[Item]) -> Iterator[Result]:
    with ThreadPoolExecutor(THREADS) as pool:
        yield from results_of(pool.submit(work, item) for item in items)
