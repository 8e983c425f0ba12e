"""The command line. `groupsketch` and `python -m groupsketch` both call `main`."""

import signal
import sys

import typer

from groupsketch.cli.commands import app
from groupsketch.cli.terminal import say, show_log
from groupsketch.core.errors import GroupSketchError


def main() -> None:
    show_log()
    # As with Ctrl-C, so that a half-written output is removed on the way out.
    signal.signal(signal.SIGTERM, signal.default_int_handler)
    try:
        status = app(sys.argv[1:] or ["--help"], prog_name="groupsketch", standalone_mode=False)
    except GroupSketchError as error:
        say(f"Error: {error}")
        status = 1
    except typer.TyperException as error:
        say(f"Error: {error.format_message()} See --help.")
        status = error.exit_code
    sys.exit(status or 0)
