"""Caches for what is derived from a drawing. They are keyed by content and bounded by size."""

import threading
from collections.abc import Callable
from typing import Protocol, TypeVar, cast

from cachetools import LRUCache, cached

Function = TypeVar("Function", bound=Callable[..., "Weighed"])


class Weighed(Protocol):
    @property
    def nbytes(self) -> int:
        """Roughly the memory that it holds, with that of the arguments it was made from."""


def cached_within(most_bytes: int) -> Callable[[Function], Function]:
    """Keep the most recently used results that fit."""
    cache: LRUCache[object, Weighed] = LRUCache(most_bytes, getsizeof=lambda value: value.nbytes)
    return cast(Callable[[Function], Function], cached(cache, lock=threading.Lock()))
