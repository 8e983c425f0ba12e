"""Jobs for the worker process, which finds them by name."""

import itertools
import os
import time

from groupsketch.core.errors import InputError
from groupsketch.workflow.running.pools import TooCostlyError


def chatty(count):
    for number in range(count):
        print("a library's progress bar")
        yield number


def endless(closed_marker):
    try:
        for number in itertools.count():
            yield number
            time.sleep(0.01)
    finally:
        closed_marker.touch()


def stuck():
    yield "started"
    time.sleep(600)


def sized(quick, costly):
    if quick and costly:
        raise TooCostlyError
    return stuck() if costly else os.getpid()


def refused():
    yield "started"
    raise InputError("No such thing.")


def dying():
    yield "started"
    os._exit(9)
