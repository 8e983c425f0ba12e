"""Steps that write more than one file."""

from pathlib import Path

from groupsketch.core.document.project import Project
from groupsketch.core.errors import InputError
from groupsketch.core.files import check_writable, written_whole
from groupsketch.refine.progress import Progress
from groupsketch.workflow import steps
from groupsketch.workflow.pipeline import Pipeline
from groupsketch.workflow.planning import write_request


def save_request(project: Project, prompt: str, path: Path, source: Path) -> Path:
    """Write the text for a chat assistant, and return the path of its picture."""
    request = write_request(project, prompt)
    # Not the same stem, which the user's own photo of this drawing may well have.
    picture = path.with_name(f"{path.name}.png")
    for file in (path, picture):
        check_writable(file, source)
    with written_whole(path) as text_file, written_whole(picture) as picture_file:
        text_file.write_text(request.text, encoding="utf-8")
        picture_file.write_bytes(request.picture)
    return picture


def refine_file(
    source: Path, output: Path, prompt: str, pipeline: Pipeline, state: Path | None = None
) -> Project:
    """Whatever result there is gets written. `state` keeps the network and the optimiser."""
    options = pipeline.refine_options
    steps.check_output(output, source, options.clip)
    if state is not None:
        if pipeline.runner.remote_for(options, pipeline.remote):
            raise InputError("Another copy keeps no --state. --continue works without one.")
        check_writable(state, source, options.clip, output)
        options = options.changed(keep_state=True)
        if options.resume and state.is_file():
            options = options.changed(state=state.read_bytes())
        elif options.resume:
            steps.log.warning(f"There is no {state} yet, so a new network goes on from here.")
    project = steps.load(source)
    reports: list[Progress] = []

    def follow(progress: Progress) -> None:
        reports[:] = [progress]
        pipeline.on_status(progress.summary)

    try:
        project = steps.refine(
            project.changed(prompt=prompt or project.prompt),
            options,
            remote=pipeline.remote,
            runner=pipeline.runner,
            on_progress=follow,
            should_stop=pipeline.should_stop,
        )
    except steps.RefinementCutShortError as error:
        steps.export(error.project, output)
        message = f"{error} The result so far is in {output}."
        raise steps.RefinementCutShortError(message, error.project) from None
    # The result first: a state is large, and failing to write it must not lose the project.
    steps.export(project, output)
    if state is not None and reports[0].state is not None:
        with written_whole(state) as scratch:
            scratch.write_bytes(reports[0].state)
    return project
