"""A process of its own for a long job, so that edits stay quick and the page never imports torch.

Both ends are here. They exchange pickles over the child's standard streams: multiprocessing would
import the parent's main module, and Gradio with it, into the child.
"""

import math
import os
import pickle
import subprocess
import sys
import threading
import time
import traceback
from collections.abc import Callable, Generator, Iterator
from contextlib import closing, suppress
from dataclasses import dataclass, field
from queue import Empty, SimpleQueue
from typing import IO, Any

import psutil

from groupsketch.core.errors import GroupSketchError, LimitError, UnavailableError

# How often a quiet job gives its caller the chance to leave.
TICK_SECONDS = 0.5
_MOST_THREADS = 8


@dataclass(frozen=True)
class Limits:
    """A job that passes either loses its process. Time spent waiting for a turn is free."""

    seconds: float = math.inf
    memory_bytes: float = math.inf


UNLIMITED = Limits()


@dataclass(eq=False)
class Worker:
    """Runs one job at a time. The process starts on demand and stays, with its models loaded."""

    work: str  # what messages call its jobs
    stop_seconds: float  # a stopped job that has not reached a yield by then loses its process
    niceness: int = 10
    spare_cores: int = 1  # left to the rest of the server
    _process: subprocess.Popen[bytes] | None = field(default=None, init=False)
    _inbox: SimpleQueue[tuple[str, Any]] = field(default_factory=SimpleQueue, init=False)

    def stream(
        self, job: Callable[..., Any], arguments: tuple[Any, ...], limits: Limits
    ) -> Generator[Any, None, None]:
        ended = False
        try:
            self._start()
            deadline = time.monotonic() + limits.seconds
            self._send("run", (job, arguments))
            while not ended:
                try:
                    kind, content = self._inbox.get(timeout=TICK_SECONDS)
                except Empty:
                    kind, content = "item", None
                    self._enforce(limits, deadline)
                ended = kind != "item"
                if kind == "item":
                    yield content
                elif kind == "closed":
                    self.close()
                    raise UnavailableError(
                        f"The {self.work} stopped unexpectedly, perhaps for lack of memory."
                    )
                elif content is not None:
                    raise content
        finally:
            if not ended and self._process:
                self._stop_job()

    def _enforce(self, limits: Limits, deadline: float) -> None:
        assert self._process
        if time.monotonic() > deadline:
            excess = f"{limits.seconds:.0f} seconds"
        elif psutil.Process(self._process.pid).memory_info().rss > limits.memory_bytes:
            excess = f"{limits.memory_bytes / 1e9:.1f} GB of memory"
        else:
            return
        self.close()
        raise LimitError(
            f"The {self.work} needs more than the {excess} that this server allows. "
            "Make it smaller, shorter or simpler."
        )

    def close(self) -> None:
        process, self._process = self._process, None
        if process is not None:
            with suppress(OSError), process:
                process.kill()

    def _start(self) -> None:
        if self._process is not None and self._process.poll() is None:
            return
        self.close()
        # Off ZeroGPU's books: there it does the CPU's work, and must see the true lack of a GPU.
        environment = {k: v for k, v in os.environ.items() if k != "SPACES_ZERO_GPU"}
        environment = _sharing_the_cores(self.spare_cores) | environment
        environment["PYTHONPATH"] = os.pathsep.join(filter(None, sys.path))
        self._process = subprocess.Popen(
            [sys.executable, "-P", "-m", __name__, str(self.niceness)],
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            env=environment,
            # Ctrl+C is for the server; the child ends with its input. Not a new session, which
            # Linux would schedule as the server's equal whatever its niceness.
            process_group=0,
        )
        assert self._process.stdout
        self._inbox = _messages_from(self._process.stdout)

    def _send(self, kind: str, content: Any = None) -> None:
        if self._process and self._process.stdin:
            _write(self._process.stdin, kind, content)

    def _stop_job(self) -> None:
        self._send("stop")
        deadline, kind = time.monotonic() + self.stop_seconds, "item"
        with suppress(Empty):
            while kind == "item":
                kind, _ = self._inbox.get(timeout=max(0, deadline - time.monotonic()))
        if kind != "end":
            self.close()


def _sharing_the_cores(spare: int) -> dict[str, str]:
    """Torch's threads wait for each other, so one that loses its core to an edit stalls them all.

    With a core to spare, and no spinning, a refinement beside a busy page is many times quicker.
    """
    # A Space sees all of its host's cores, and is told how many are its own.
    cores = int(os.environ.get("CPU_CORES") or psutil.cpu_count(logical=False) or 1)
    threads = max(1, min(cores - spare, _MOST_THREADS))
    return {"OMP_NUM_THREADS": str(threads), "OMP_WAIT_POLICY": "passive"}


def _write(stream: IO[bytes], kind: str, content: Any) -> None:
    with suppress(OSError):  # the other end is gone, which shows in the inbox
        stream.write(pickle.dumps((kind, content)))
        stream.flush()


def _messages_from(
    stream: IO[bytes], on_close: Callable[[], None] = lambda: None
) -> SimpleQueue[tuple[str, Any]]:
    inbox: SimpleQueue[tuple[str, Any]] = SimpleQueue()

    def read() -> None:
        try:
            with suppress(EOFError, OSError, ValueError, pickle.UnpicklingError):
                while True:
                    inbox.put(pickle.load(stream))
        finally:
            inbox.put(("closed", None))
            on_close()

    threading.Thread(target=read, daemon=True).start()
    return inbox


def items_of(job: Callable[..., Any], arguments: tuple[Any, ...]) -> Generator[Any, None, None]:
    result = job(*arguments)
    yield from result if isinstance(result, Iterator) else [result]


def _serve(niceness: int) -> None:
    # Libraries print, so the real standard output is set aside for replies.
    replies = os.fdopen(os.dup(1), "wb")
    os.dup2(2, 1)
    if hasattr(os, "nice"):
        os.nice(niceness)
    inbox = _messages_from(sys.stdin.buffer, on_close=lambda: os._exit(0))
    while True:
        kind, content = inbox.get()
        if kind != "run":
            continue
        failure = None
        try:
            with closing(items_of(*content)) as items:
                for item in items:
                    _write(replies, "item", item)
                    if not inbox.empty():
                        break
        except GroupSketchError as error:
            failure = error
        except Exception:
            traceback.print_exc()
            failure = UnavailableError("Something went wrong on the server. Your drawing is safe.")
        _write(replies, "end", failure)


if __name__ == "__main__":
    _serve(int(sys.argv[1]))
