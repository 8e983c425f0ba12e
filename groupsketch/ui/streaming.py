"""Long jobs as streams that a visitor can leave at any moment."""

import asyncio
import contextvars
import threading
from collections.abc import AsyncIterator, Generator
from contextlib import closing, suppress
from typing import TypeVar

Item = TypeVar("Item")


async def latest_of(job: Generator[Item, None, None]) -> AsyncIterator[Item]:
    """Run `job` in a thread, and yield its newest item whenever the reader is ready.

    Given the generator itself, Gradio would close it on the event loop, where the wait for a GPU
    step or a model's reply stalls every visitor. Here a cancel returns at once and the job is
    closed at its next yield. The last item is never skipped, not even before an error.
    """
    loop = asyncio.get_running_loop()
    news = asyncio.Event()
    abandoned = threading.Event()
    waiting: list[Item] = []
    outcome: list[Exception | None] = []

    def post(box: list, content: object) -> None:
        def deliver() -> None:
            box[:] = [content]
            news.set()

        with suppress(RuntimeError):  # the server has shut down
            loop.call_soon_threadsafe(deliver)

    def run() -> None:
        try:
            with closing(job):
                for item in job:
                    if abandoned.is_set():
                        return
                    post(waiting, item)
        except Exception as error:
            post(outcome, error)
        else:
            post(outcome, None)

    # ZeroGPU finds the visitor's request, and so their quota, in the context.
    threading.Thread(target=contextvars.copy_context().run, args=(run,), daemon=True).start()
    try:
        while waiting or not outcome:
            if waiting:
                yield waiting.pop()
            else:
                await news.wait()
                news.clear()
        if outcome[0]:
            raise outcome[0]
    finally:
        abandoned.set()
