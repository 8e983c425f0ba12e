"""The commands."""

from pathlib import Path
from typing import Annotated

import typer

from groupsketch import api
from groupsketch.cli.animate import animate
from groupsketch.cli.evaluate import evaluate
from groupsketch.cli.flag_sets import with_flag_sets
from groupsketch.cli.flags import (
    ExportFlags,
    Output,
    PlanFlags,
    Prompt,
    RefineFlags,
    Remote,
    Source,
    runner_from_environment,
)
from groupsketch.cli.terminal import gentle_interrupt, say, status_line
from groupsketch.core.errors import InputError
from groupsketch.core.files import read_text
from groupsketch.workflow.steps import check_output

app = typer.Typer(
    help="Animate a drawing of several things.",
    add_completion=False,
    pretty_exceptions_enable=False,
)


@app.command("import")
def import_(
    source: Source,
    output: Output,
    add: Annotated[
        list[Path] | None, typer.Option(help="Another drawing for the same scene. Repeatable.")
    ] = None,
    fit: Annotated[bool, typer.Option("--fit", help="Fit the stage to the drawing.")] = False,
    sensitivity: Annotated[
        float, typer.Option(min=0, max=1, help="For pictures: higher keeps fainter lines.")
    ] = 0.5,
) -> None:
    """Turn a drawing into a project file, and list what was approximated."""
    from groupsketch.workflow.opening import add_drawing, fit_stage, notes_on_adding, open_input

    check_output(output, source, *add or ())
    project = api.load(source, sensitivity)
    for path in add or ():
        other = open_input(path, sensitivity)
        for note in notes_on_adding(project, other):
            say(note)
        project = add_drawing(project, other.project)
    _save(fit_stage(project) if fit else project, output)


@app.command()
@with_flag_sets
def plan(
    source: Source,
    flags: PlanFlags,
    output: Annotated[Path | None, typer.Option("--output", "-o", help="The project file.")] = None,
    prompt: Prompt = "",
    request: Annotated[
        Path | None,
        typer.Option(help="Only write the request for a chat assistant: FILE and FILE.png."),
    ] = None,
    reply: Annotated[
        Path | None, typer.Option(help="Use this saved reply to that request, not a provider.")
    ] = None,
) -> None:
    """Suggest groups and motion. On a planned project, the prompt is a follow-up."""
    from groupsketch.workflow import planning
    from groupsketch.workflow.files import save_request

    project = api.load(source)
    if request is not None:
        picture = save_request(project, prompt, request, source)
        say(f"Give {request} and {picture} to a chat assistant, then pass its reply as --reply.")
        return
    if output is None:
        raise InputError("Name the project file to write with -o, or ask for a --request.")
    check_output(output, source, reply)
    if reply is None:
        with status_line() as show:
            project = api.plan(
                project, prompt, flags.settings(), review=flags.review, on_progress=show
            )
    else:
        try:
            project = api.plan_from_reply(project, prompt, read_text(reply))
        except planning.PlanRejectedError as error:
            # On standard output, to be pasted back into the same chat.
            print(error.feedback)
            raise
    _save(project, output)


@app.command()
@with_flag_sets
def refine(
    source: Source,
    output: Output,
    options: RefineFlags,
    prompt: Prompt = "",
    remote: Remote = None,
    state: Annotated[
        Path | None,
        typer.Option(help="Save the network and the optimiser here. --continue reads them."),
    ] = None,
) -> None:
    """Follow a clip of the drawing, or refine against the video model on a GPU."""
    from groupsketch.workflow.files import refine_file

    with status_line() as show, gentle_interrupt() as should_stop:
        pipeline = api.Pipeline(
            refine_options=options,
            remote=remote,
            runner=runner_from_environment(),
            on_status=show,
            should_stop=should_stop,
        )
        _say_saved(refine_file(source, output, prompt, pipeline, state), output)


@app.command()
def mimic(
    source: Source,
    output: Output,
    video: Annotated[Path, typer.Option(help="A video or GIF of a person, animal or character.")],
    group: Annotated[
        str | None, typer.Option(help="The figure that copies it. Default: the largest.")
    ] = None,
    start: Annotated[float, typer.Option(help="Copy from this second of the video.")] = 0,
    end: Annotated[float | None, typer.Option(help="Copy up to this second.")] = None,
) -> None:
    """Give a figure the move of whoever is in a video."""
    check_output(output, source, video)
    project = api.load(source)
    with status_line() as show, gentle_interrupt() as should_stop:
        project = api.mimic(
            project, video, group, start=start, end=end, on_progress=show, should_stop=should_stop
        )
    _save(project, output)


@app.command()
@with_flag_sets
def export(source: Source, output: Output, options: ExportFlags) -> None:
    """Write a video, a GIF, a sticker, an animated SVG, Lottie, frames or a web page."""
    check_output(output, source, options=options)
    say(f"Wrote {api.export(api.load(source), output, options)}")


app.command()(with_flag_sets(animate))
app.command()(with_flag_sets(evaluate))


@app.command()
def link(
    source: Source,
    address: Annotated[
        str, typer.Option(help="Where GroupSketch runs.")
    ] = "http://127.0.0.1:7860/",
) -> None:
    """Print a share link, which holds the whole project."""
    from groupsketch.core.saving.link import project_to_fragment

    print(f"{address}#{project_to_fragment(api.load(source))}")


@app.command()
def serve(
    host: Annotated[str | None, typer.Option(help="Default: this machine alone.")] = None,
    port: Annotated[int | None, typer.Option(help="Default: the first free one from 7860.")] = None,
) -> None:
    """Run the page."""
    from groupsketch.ui.launch import launch

    launch(host, port)


def _save(project: api.Project, output: Path) -> None:
    api.export(project, output)
    _say_saved(project, output)


def _say_saved(project: api.Project, output: Path) -> None:
    say(f"Wrote {output}: {len(project.shapes)} shapes, {len(project.groups)} groups.")
