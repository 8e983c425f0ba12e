"""The part of step 4 that copies a move from a video of someone else."""

from collections.abc import Generator
from contextlib import closing
from typing import Any

import gradio as gr

from groupsketch.core.errors import InputError
from groupsketch.core.limits import MAX_FILE_BYTES
from groupsketch.core.values import Name, Value
from groupsketch.ui.panels.heading import hint
from groupsketch.ui.scratch import uploaded
from groupsketch.ui.scripts import widget
from groupsketch.ui.status import Call, Edit, Report
from groupsketch.workflow.mimic import MAX_SECONDS
from groupsketch.workflow.running.runner import Runner


class _Choice(Value):
    """From `web/page/performance.js`."""

    file: str
    group: Name
    start: float
    end: float | None


def performance_chooser() -> gr.HTML:
    hint("Any person, animal or cartoon, seen whole. The video is not kept in your project.")
    return widget("performance", "performance", seconds=MAX_SECONDS, bytes=MAX_FILE_BYTES)


def copy_move(runner: Runner, call: Call, chosen: Any) -> Generator[Report, None, None]:
    if not chosen:
        raise InputError("Choose a video first, or film yourself.")
    choice = _Choice.checked(chosen, "Invalid video")
    video, group = uploaded(choice.file), choice.group or None
    with closing(runner.mimic(call.project, video, group, choice.start, choice.end)) as reports:
        for progress in reports:
            yield Report(
                progress.message,
                progress.notes,
                busy=progress.fraction < 1,
                fraction=progress.fraction or None,
                edit=Edit("refinement", progress.project) if progress.project else None,
            )
