"""The `animate` command: the whole job, for one input or many."""

from pathlib import Path
from typing import Annotated

import typer

from groupsketch import api
from groupsketch.cli.flags import (
    ExportFlags,
    PlanFlags,
    RefineFlags,
    Remote,
    runner_from_environment,
)
from groupsketch.cli.terminal import gentle_interrupt, say, status_line
from groupsketch.core.errors import InputError
from groupsketch.core.files import read_text
from groupsketch.exporters.formats import FORMATS
from groupsketch.importers.captions import read_captions
from groupsketch.importers.folders import match_key


def animate(
    sources: Annotated[list[Path], typer.Argument(metavar="INPUT...", show_default=False)],
    output: Annotated[
        Path, typer.Option("--output", "-o", help="A file, or a folder for one file per input.")
    ],
    plan_flags: PlanFlags,
    refine_options: RefineFlags,
    export_options: ExportFlags,
    prompt: Annotated[
        list[str] | None, typer.Option(help="Once for all inputs, or once for each in order.")
    ] = None,
    prompts: Annotated[
        Path | None, typer.Option(help="A table of inputs' names and their prompts.")
    ] = None,
    refine: Annotated[
        bool | None, typer.Option(help="Default: with a clip, a model, a remote or a GPU.")
    ] = None,
    remote: Remote = None,
    keep_project: Annotated[
        bool, typer.Option("--keep-project", help="Also write NAME.project.json.")
    ] = False,
    force: Annotated[bool, typer.Option("--force", help="Redo what a folder already has.")] = False,
) -> None:
    """Import, plan, refine and export. In a folder, a rerun skips what is done."""
    jobs = list(zip(sources, _prompts_for(sources, prompt or [], prompts), strict=True))
    is_file = bool(output.suffix) and not output.is_dir()
    if (
        len(jobs) > 1
        and output.suffix.lower() in {entry.extension for entry in FORMATS.values()}
        and is_file
    ):
        raise InputError(
            f"Several inputs need a folder, not {output.name}. --format picks the format."
        )
    with status_line() as show, gentle_interrupt() as should_stop:
        pipeline = api.Pipeline(
            provider=plan_flags.settings(),
            review=plan_flags.review,
            refine=refine,
            refine_options=refine_options,
            remote=remote,
            runner=runner_from_environment(),
            export_options=export_options,
            keep_project=keep_project,
            on_status=show,
            should_stop=should_stop,
        )
        if is_file and len(jobs) == 1:
            say(f"Wrote {api.animate(sources[0], output, jobs[0][1], pipeline)}")
            return
        failed, left = 0, len(jobs)
        for outcome in api.animate_all(jobs, output, pipeline, force):
            left -= 1
            if outcome.error is not None:
                failed += 1
                say(f"Failed {outcome.source}: {outcome.error}")
            else:
                say(f"{'Already done:' if outcome.skipped else 'Wrote'} {outcome.output}")
    if left:
        raise InputError(f"Stopped with {left} of {len(jobs)} inputs not begun. A rerun goes on.")
    if failed:
        raise InputError(f"{failed} of {len(jobs)} inputs failed.")


def _prompts_for(sources: list[Path], given: list[str], table: Path | None) -> list[str]:
    """An empty prompt leaves an input with its own."""
    if len(given) not in (0, 1, len(sources)):
        raise InputError(f"There are {len(given)} prompts for {len(sources)} inputs.")
    prompts = given if len(given) == len(sources) else ["".join(given)] * len(sources)
    if table is None:
        return prompts
    by_name = read_captions(read_text(table), table.name)
    for index, source in enumerate(sources):
        names = (match_key(name) for name in (str(source), source.name, source.stem))
        prompts[index] = next((by_name[name] for name in names if name in by_name), prompts[index])
        if not prompts[index]:
            say(f"{table.name} has no row with {source.stem} and a prompt.")
    return prompts
