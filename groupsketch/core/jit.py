"""Compiling a numba kernel, with a disk cache wherever there is a folder to keep one in."""

from collections.abc import Callable
from typing import Any

import numba

njit: Any = numba.njit  # its overloads take no forwarded arguments


def cached_kernel(*signature: Any, **options: Any) -> Callable[[Callable[..., Any]], Any]:
    """`njit(cache=True)`, but under a read-only install and home each process compiles anew."""

    def compiled(function: Callable[..., Any]) -> Any:
        try:
            return njit(*signature, cache=True, **options)(function)
        except RuntimeError as error:
            if "no locator available" not in str(error):
                raise
            return njit(*signature, **options)(function)

    return compiled
