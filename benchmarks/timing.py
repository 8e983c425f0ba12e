"""How the benchmarks take a time or a peak of memory, and print a table."""

import timeit
import tracemalloc
from collections.abc import Callable, Iterable, Sequence
from itertools import chain


def best_seconds(work: Callable[[], object], repeats: int = 5) -> float:
    """The quickest of several runs, which leaves out warm-up and other programs' interference."""
    return min(timeit.repeat(work, number=1, repeat=repeats))


def traced_megabytes(work: Callable[[], object]) -> float:
    """The peak that Python and NumPy allocate."""
    tracemalloc.start()
    work()
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    return peak / 1e6


def print_table(header: Sequence[str], rows: Iterable[Sequence[object]]) -> None:
    """As Markdown, the form in which the docs hold it."""
    for row in chain([header, ["---"] * len(header)], rows):
        print("| " + " | ".join(map(str, row)) + " |", flush=True)
