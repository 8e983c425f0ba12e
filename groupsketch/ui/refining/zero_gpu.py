"""Refinement as one call on ZeroGPU, short enough for a visitor who has not signed in."""

from collections.abc import Generator
from contextlib import closing
from dataclasses import replace

import gradio as gr
import spaces

from groupsketch.core.document.project import Project
from groupsketch.core.errors import GroupSketchError, UnavailableError
from groupsketch.workflow.refining import Progress, RefineOptions, check, refine

# The client reserves 1.5 times this, and lets the call work for as long. Two fit in the 120 s a
# day of a visitor who has not signed in.
CALL_SECONDS = 40
# The rest of the 60 s is for moving the weights to the GPU, which counts against the call.
RUN_SECONDS = 52


def fitted_to_one_call(options: RefineOptions) -> RefineOptions:
    return options.changed(preset="quick", seconds=min(options.seconds or RUN_SECONDS, RUN_SECONDS))


def refine_on_zero_gpu(project: Project, options: RefineOptions) -> Generator[Progress, None, None]:
    options = fitted_to_one_call(options)
    check(project, options)  # a refusal must not cost one of the visitor's runs
    yield Progress(project, "Waiting for a GPU")
    try:
        with closing(_gpu_call(project, options)) as reports:
            for report in reports:
                if isinstance(report, GroupSketchError):
                    raise report
                yield report
    except gr.Error as error:
        raise UnavailableError(_next_step(error)) from None


@spaces.GPU(duration=CALL_SECONDS)
def _gpu_call(
    project: Project, options: RefineOptions
) -> Generator[Progress | GroupSketchError, None, None]:
    try:
        for report in refine(project, options):
            yield replace(report, state=None)
    except GroupSketchError as error:
        # Of a raised error, only the name of its class would cross the fork.
        yield error


def _next_step(error: gr.Error) -> str:
    title = error.title.lower()
    if "quota" in title or "credits" in title or "duration" in title:
        return (
            "Your GPU time is used up for now. Sign in to Hugging Face for more, come back "
            "tomorrow, or refine with a clip, which needs no GPU."
        )
    # The other titles are shared by several causes, which only the message tells apart.
    message = str(error.message).lower()
    if "queue" in title or "no gpu" in message:
        return "No GPU came free. Try again in a few minutes, or refine with a clip."
    if "token" in message:
        return "This page has been open too long to ask for a GPU. Reload it: your work is saved."
    if "task aborted" in message:
        return (
            "The GPU was taken away before the end. Press Refine more to go on from the last "
            "result."
        )
    return "The refinement failed on the server. Your drawing and any result so far are kept."
