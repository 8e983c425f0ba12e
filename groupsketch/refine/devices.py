"""Where a refinement runs, and what differs from one kind of device to another."""

from collections.abc import Callable
from typing import Any

import torch

from groupsketch.core.errors import UnavailableError
from groupsketch.refine.options import RefineOptions

_EAGER_CALLS = 2  # they compile kernels and fill caches, which a capture may not do


def best_device() -> str:
    if torch.cuda.is_available():
        return "cuda"
    return "mps" if torch.backends.mps.is_available() else "cpu"


def device_for(options: RefineOptions) -> str:
    if options.device == "auto":
        return "cpu" if options.clip is not None else best_device()
    if options.device not in ("cpu", best_device()):
        raise UnavailableError(f"This machine has no {options.device} device that torch can use.")
    return options.device


def wait_for(device: torch.device) -> None:
    if device.type != "cpu":
        torch.accelerator.synchronize()


def is_out_of_memory(error: BaseException) -> bool:
    """Only CUDA's allocator has an error type of its own."""
    words = ("out of memory", "can't allocate memory", "alloc_failed")
    return isinstance(error, MemoryError | torch.OutOfMemoryError) or (
        isinstance(error, RuntimeError) and any(word in str(error).lower() for word in words)
    )


class Graphed:
    """Work on fixed tensors, replayed as a CUDA graph after its first calls.

    Graphs that share a `pool` share memory, so each result must be used before the next call.
    """

    def __init__(self, work: Callable[[], Any], pool: Any, stream: torch.cuda.Stream) -> None:
        self._work, self._pool, self._stream, self._calls = work, pool, stream, 0
        self._graph: torch.cuda.CUDAGraph | None = None
        self._result = None

    def __call__(self) -> Any:
        self._calls += 1
        if self._calls <= _EAGER_CALLS:
            return self._warm_up()
        if self._graph is None:
            self._graph = torch.cuda.CUDAGraph()
            # A server's other threads may go on using the GPU meanwhile.
            with torch.cuda.graph(
                self._graph, self._pool, self._stream, capture_error_mode="thread_local"
            ):
                self._result = self._work()
        self._graph.replay()
        return self._result

    def _warm_up(self) -> Any:
        """On the stream of the capture, since libraries keep a workspace for each."""
        self._stream.wait_stream(torch.cuda.current_stream())
        with torch.cuda.stream(self._stream):
            result = self._work()
        torch.cuda.current_stream().wait_stream(self._stream)
        return result
