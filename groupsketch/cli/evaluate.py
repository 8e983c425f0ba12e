"""The `evaluate` command."""

from pathlib import Path
from typing import Annotated

import typer

from groupsketch.cli.flags import RefineFlags
from groupsketch.cli.terminal import status_line
from groupsketch.core.files import check_writable, written_whole

Scorer = Annotated[str | None, typer.Option(help="A hub id, a folder, or none.")]


def evaluate(
    sources: Annotated[
        list[Path], typer.Argument(metavar="INPUT...", help="Scenes, or folders of them.")
    ],
    refine_options: RefineFlags,
    output: Annotated[
        Path | None, typer.Option("--output", "-o", help="Each scene's scores, as JSON.")
    ] = None,
    refine: Annotated[bool, typer.Option(help="Refine the scenes that are not refined.")] = True,
    ablations: Annotated[
        bool, typer.Option("--ablations", help="Also refine with each part left out.")
    ] = False,
    keep: Annotated[
        Path | None,
        typer.Option(help="Where refinements wait for a rerun. Default: refined-scenes."),
    ] = None,
    clip_model: Scorer = None,
    xclip_model: Scorer = None,
) -> None:
    """Score animations, always beside their stills and their coarse versions."""
    from groupsketch.workflow import evaluating

    if output is not None:
        check_writable(output, *sources, refine_options.clip)
    given = {"keep": keep, "clip_model": clip_model, "xclip_model": xclip_model}
    options = evaluating.EvaluateOptions.checked(
        {name: None if value == "none" else value for name, value in given.items() if value}
        | {"refine": refine_options if refine else None, "ablations": ablations},
        "Invalid option",
    )
    with status_line() as show:
        for progress in evaluating.evaluate(sources, options):
            show(progress.message)
    assert progress.report is not None
    print(progress.report.as_markdown())
    if output is not None:
        with written_whole(output) as scratch:
            scratch.write_text(progress.report.as_json(), encoding="utf-8")
