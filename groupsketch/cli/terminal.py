"""Messages, the status line and Ctrl-C. All of it goes to standard error."""

import logging
import signal
import sys
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from threading import Event

# A log file gets a status line this often.
_PLAIN_STATUS_SECONDS = 10


def say(text: str) -> None:
    print(_printable(text), file=sys.stderr)


def _printable(text: str) -> str:
    """Names come from files and models, and must not steer the terminal."""
    return "".join(character if character.isprintable() else " " for character in text)


class _LogToTerminal(logging.Handler):
    def emit(self, record: logging.LogRecord) -> None:
        say(record.getMessage())


def show_log() -> None:
    log = logging.getLogger("groupsketch")
    log.handlers, log.propagate = [_LogToTerminal()], False
    log.setLevel(logging.INFO)


@contextmanager
def status_line() -> Iterator[Callable[[str], None]]:
    if sys.stderr.isatty():
        from rich.console import Console
        from rich.text import Text

        with Console(stderr=True).status("Working") as status:
            yield lambda line: status.update(Text(_printable(line)))
        return
    shown = time.monotonic()

    def show_now_and_then(line: str) -> None:
        nonlocal shown
        if time.monotonic() - shown > _PLAIN_STATUS_SECONDS:
            shown = time.monotonic()
            say(line)

    yield show_now_and_then


@contextmanager
def gentle_interrupt() -> Iterator[Callable[[], bool]]:
    """The first Ctrl-C or SIGTERM asks the work to stop and keep its result. A second ends it."""
    asked = Event()

    def ask(*_: object) -> None:
        if asked.is_set():
            raise KeyboardInterrupt
        asked.set()
        say("Stopping, and keeping the result so far. Press Ctrl-C again to quit at once.")

    previous = {number: signal.signal(number, ask) for number in (signal.SIGINT, signal.SIGTERM)}
    try:
        yield asked.is_set
    finally:
        for number, handler in previous.items():
            signal.signal(number, handler)
