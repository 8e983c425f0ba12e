"""Where a refinement runs, and what differs from one kind of device to another."""

import warnings
from collections import Counter
from collections.abc import Callable
from typing import Any

import torch

from groupsketch.core.errors import UnavailableError
from groupsketch.guidance import devices
from groupsketch.refine.options import RefineOptions

_EAGER_CALLS = 2  # they compile kernels and fill caches, which a capture may not do


def device_for(options: RefineOptions) -> str:
    if options.device == "auto":
        return devices.best_device() if options.guidance.needs_gpu else "cpu"
    if options.device != "cpu" and options.device != devices.best_device():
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


class Graphs:
    """Work on fixed tensors, replayed as a CUDA graph after its first calls under a name.

    The graphs share their memory, so each result must be used before the next call.
    """

    def __init__(self) -> None:
        self._pool, self._stream = torch.cuda.graph_pool_handle(), torch.cuda.Stream()
        self._calls: Counter[str] = Counter()
        self._captured: dict[str, tuple[torch.cuda.CUDAGraph, Any]] = {}

    def run(self, name: str, work: Callable[[], Any]) -> Any:
        self._calls[name] += 1
        if self._calls[name] == _EAGER_CALLS + 1:
            self._capture(name, work)
        if name not in self._captured:
            return self._eagerly(work)
        graph, result = self._captured[name]
        graph.replay()
        return result

    def _capture(self, name: str, work: Callable[[], Any]) -> None:
        graph, stream = torch.cuda.CUDAGraph(), self._stream
        try:
            # The outer context restores the stream even when ending the capture fails. The mode
            # lets a server's other threads go on using the GPU.
            with (
                torch.cuda.stream(torch.cuda.current_stream()),
                torch.cuda.graph(graph, self._pool, stream, capture_error_mode="thread_local"),
            ):
                result = work()
        except RuntimeError as error:
            if is_out_of_memory(error):
                raise
            warnings.warn(f"Refining without CUDA graphs, which is slower: {error}", stacklevel=1)
        else:
            self._captured[name] = graph, result

    def _eagerly(self, work: Callable[[], Any]) -> Any:
        """On the stream of the capture, since libraries keep a workspace for each."""
        self._stream.wait_stream(torch.cuda.current_stream())
        with torch.cuda.stream(self._stream):
            result = work()
        torch.cuda.current_stream().wait_stream(self._stream)
        return result
