"""The commands."""

from pathlib import Path
from typing import Annotated

import typer

from groupsketch import api
from groupsketch.cli.animate import animate
from groupsketch.cli.evaluate import evaluate
from groupsketch.cli.flag_sets import with_flag_sets
from groupsketch.cli.flags import ExportFlags, Output, PlanFlags, Prompt, RefineFlags, Source
from groupsketch.cli.terminal import gentle_interrupt, say, status_line
from groupsketch.core.errors import InputError
from groupsketch.core.files import check_writable, read_text, written_whole
from groupsketch.refine.progress import Progress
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

    project = api.load(source)
    if request is not None:
        asked = planning.write_request(project, prompt)
        # Not the same stem, which the user's own photo of this drawing may well have.
        picture = request.with_name(f"{request.name}.png")
        for file in (request, picture):
            check_writable(file, source)
        with written_whole(request) as text_file, written_whole(picture) as picture_file:
            text_file.write_text(asked.text, encoding="utf-8")
            picture_file.write_bytes(asked.picture)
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
    flags: RefineFlags,
    prompt: Prompt = "",
    state: Annotated[
        Path | None,
        typer.Option(help="Save the network and the optimiser here. --continue reads them."),
    ] = None,
) -> None:
    """Refine the motion against a clip, or against the video model on a GPU."""
    options = flags.options()
    check_output(output, source, options.clip)
    if state is not None:
        if flags.remote:
            raise InputError("Another copy keeps no --state. --continue works without one.")
        check_writable(state, source, options.clip, output)
        options = options.changed(keep_state=True)
        if options.resume and state.is_file():
            options = options.changed(state=state.read_bytes())
        elif options.resume:
            say(f"There is no {state} yet, so a new network goes on from the project's refinement.")
    project = api.load(source)

    with status_line() as show, gentle_interrupt() as should_stop:

        def follow(progress: Progress) -> None:
            show(progress.summary)
            if state is not None and progress.state is not None and progress.step:
                with written_whole(state) as scratch:
                    scratch.write_bytes(progress.state)

        try:
            project = api.refine(
                project.changed(prompt=prompt or project.prompt),
                options,
                remote=flags.remote,
                on_progress=follow,
                should_stop=should_stop,
            )
        except api.RefinementCutShortError as error:
            _save(error.project, output)
            raise
        _save(project, output)


@app.command()
@with_flag_sets
def export(source: Source, output: Output, flags: ExportFlags) -> None:
    """Write a video, a GIF, an animated SVG, Lottie, frames or a web page."""
    options = flags.options()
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
    from groupsketch.core.link import project_to_fragment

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
    say(f"Wrote {output}: {len(project.shapes)} shapes, {len(project.groups)} groups.")
