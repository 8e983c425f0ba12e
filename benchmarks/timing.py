"""How the benchmarks take a time and print a table."""

import timeit
from collections.abc import Callable, Iterable, Sequence


def best_seconds(work: Callable[[], object], repeats: int = 5) -> float:
    """The quickest of several runs, which leaves out warm-up and other programs' interference."""
    return min(timeit.repeat(work, number=1, repeat=repeats))


def print_table(header: Sequence[str], rows: Iterable[Sequence[object]]) -> None:
    """As Markdown, the form in which the docs hold it."""
    for row in (header, ["---"] * len(header), *rows):
        print("| " + " | ".join(map(str, row)) + " |", flush=True)
