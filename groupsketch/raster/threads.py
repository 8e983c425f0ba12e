"""Sharing work among as many threads as torch is allowed.

After each of torch's operations its OpenMP workers spin for milliseconds, and would fight any other
threads for the cores. So the work goes to those same workers wherever they can be reached. Numba's
own pools will not do: one aborts when two callers overlap, and another after a fork.
"""

import ctypes
from collections.abc import Callable
from threading import Thread

import torch

_Task = ctypes.CFUNCTYPE(None, ctypes.c_void_p)
_start_openmp_team = getattr(ctypes.CDLL(torch._C.__file__), "GOMP_parallel", None)


def for_each(work: Callable[[int], object], count: int) -> None:
    """Call `work` with each number below `count`. It has to release the GIL to gain anything."""
    waiting, errors = iter(range(count)), []

    def drain(_: object = None) -> None:
        try:
            for index in waiting:
                work(index)
        except BaseException as error:  # it cannot pass through OpenMP or out of a thread
            errors.append(error)

    # Always the whole team, since OpenMP ends the workers that a smaller one leaves out.
    threads = torch.get_num_threads() if count > 1 else 1
    if threads > 1 and _start_openmp_team is not None:
        _start_openmp_team(_Task(drain), None, threads, 0)
    else:
        helpers = [Thread(target=drain) for _ in range(min(threads, count) - 1)]
        for helper in helpers:
            helper.start()
        drain()
        for helper in helpers:
            helper.join()
    if errors:
        raise errors[0]
