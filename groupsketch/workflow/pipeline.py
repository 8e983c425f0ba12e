"""The whole job, from inputs to animations."""

import hashlib
from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field
from pathlib import Path

from groupsketch.core.document.project import Project
from groupsketch.core.errors import GroupSketchError
from groupsketch.core.files import read_bytes, written_whole
from groupsketch.exporters.options import ExportOptions
from groupsketch.refine.options import RefineOptions
from groupsketch.workflow import steps
from groupsketch.workflow.running.runner import HERE, Runner, has_nvidia_driver
from groupsketch.workflow.steps import RefinementCutShortError, log
from llm_priors.providers import ProviderSettings

# Beside a batch's outputs: for each, a digest of what it was made from.
DONE_FOLDER = ".groupsketch-done"


@dataclass(frozen=True)
class Pipeline:
    """An input that already moves is planned anew only if a `provider` is named."""

    provider: ProviderSettings | None = None
    review: bool = False
    refine: bool | None = None  # None: if there is a clip, a model, a remote, or CUDA and a prompt
    refine_options: RefineOptions = field(default_factory=RefineOptions)
    remote: str | None = None
    runner: Runner = HERE
    export_options: ExportOptions = field(default_factory=ExportOptions)
    keep_project: bool = False  # also write NAME.project.json
    on_status: Callable[[str], None] = field(default=lambda line: None, repr=False)
    should_stop: Callable[[], bool] = field(default=lambda: False, repr=False)


@dataclass(frozen=True)
class Outcome:
    source: Path
    output: Path
    skipped: bool = False
    error: GroupSketchError | None = None


def animate(
    source: Path | str, output: Path | str, prompt: str = "", pipeline: Pipeline | None = None
) -> Path:
    """Open, plan, refine where that is possible, and export."""
    source, output, pipeline = Path(source), Path(output), pipeline or Pipeline()
    _check_output(output, pipeline, source)
    return _finish(_opened(source, prompt, pipeline), output, pipeline)


def animate_all(
    sources: Sequence[tuple[Path | str, str]],
    folder: Path | str,
    pipeline: Pipeline | None = None,
    force: bool = False,
) -> Iterator[Outcome]:
    """Animate each (input, prompt) into the folder. A failure is an outcome like any other.

    An output that was already made from the same input, prompt and settings is skipped.
    """
    pipeline = pipeline or Pipeline()
    extension = pipeline.export_options.usual_format.extension
    paths = [Path(source) for source, _ in sources]
    for source, name, (_, prompt) in zip(paths, _distinct_names(paths), sources, strict=True):
        output = Path(folder, name + extension)
        receipt = Path(folder, DONE_FOLDER, output.name)
        try:
            _check_output(output, pipeline, source, *paths)
            project = _opened(source, prompt, pipeline)
            digest = _digest(project, pipeline)
            files = [output, receipt] + ([_project_beside(output)] if pipeline.keep_project else [])
            done = all(map(Path.exists, files)) and receipt.read_bytes() == digest
            if force or not done:
                _finish(project, output, pipeline)
                with written_whole(receipt) as scratch:
                    scratch.write_bytes(b"stopped" if pipeline.should_stop() else digest)
            yield Outcome(source, output, skipped=done and not force)
        except GroupSketchError as error:
            yield Outcome(source, output, error=error)
        if pipeline.should_stop():
            return


def _check_output(output: Path, pipeline: Pipeline, source: Path, *others: Path) -> None:
    clip = pipeline.refine_options.clip
    steps.check_output(output, source, clip, *others, options=pipeline.export_options)


def _project_beside(output: Path) -> Path:
    return output.with_suffix(".project.json")


def _opened(source: Path, prompt: str, pipeline: Pipeline) -> Project:
    project = steps.load(source)
    if prompt and project.moves and pipeline.provider is None:
        log.warning(f"{source.name} already moves. To plan it from the prompt, name a --provider.")
    return project.changed(prompt=prompt) if prompt else project


def _finish(project: Project, output: Path, pipeline: Pipeline) -> Path:
    if pipeline.provider is not None or not project.moves:
        project = steps.plan(
            project, "", pipeline.provider, review=pipeline.review, on_progress=pipeline.on_status
        )
    saved = _project_beside(output)
    if _wants_refinement(project, pipeline):
        try:
            project = steps.refine(
                project,
                pipeline.refine_options,
                remote=pipeline.remote,
                runner=pipeline.runner,
                on_progress=lambda progress: pipeline.on_status(progress.summary),
                should_stop=pipeline.should_stop,
            )
        except RefinementCutShortError as error:
            steps.export(error.project, saved)
            raise RefinementCutShortError(
                f"{error} The result so far is in {saved}.", error.project
            ) from None
    if pipeline.keep_project:
        steps.export(project, saved)
    pipeline.on_status("Exporting")
    return steps.export(project, output, pipeline.export_options)


def _wants_refinement(project: Project, pipeline: Pipeline) -> bool:
    from groupsketch.workflow.refining import has_gpu

    options = pipeline.refine_options
    if pipeline.refine is not None:
        return pipeline.refine
    if options.clip or options.model or options.resume or pipeline.remote:
        return True
    if project.refinement is not None and not project.refinement_is_stale:
        return False
    # Apple's GPUs are too slow for the video model to be worth its download unasked.
    if project.prompt and (pipeline.runner.text_remote or (has_nvidia_driver() and has_gpu())):
        return True
    lacking = "there is no NVIDIA GPU" if project.prompt else "there is no prompt"
    log.warning(f"Not refined: {lacking}. A clip to follow (--clip) works on any machine.")
    return False


def _digest(project: Project, pipeline: Pipeline) -> bytes:
    clip = pipeline.refine_options.clip
    recipe = (project.model_dump_json() + repr(pipeline)).encode(errors="backslashreplace")
    return hashlib.sha256(recipe + (read_bytes(clip) if clip else b"")).hexdigest().encode()


def _distinct_names(sources: list[Path]) -> list[str]:
    """Inputs of one name, such as a/cat.svg and b/cat.png, must not overwrite each other."""
    paths = [source.resolve() if source.is_dir() else source.absolute() for source in sources]
    stems = [path.name if path.is_dir() else path.stem for path in paths]
    # From the plainest. A number comes last, since it would change with the order of the inputs.
    ways = [
        stems,
        [f"{path.parent.name}-{stem}" for path, stem in zip(paths, stems, strict=True)],
        [f"{path.parent.name}-{path.name}" for path in paths],
    ]
    counts = [Counter(map(str.casefold, way)) for way in ways]
    names: dict[str, str] = {}
    for number, choices in enumerate(zip(*ways, strict=True), 1):
        free = (n for n, uses in zip(choices, counts, strict=True) if uses[n.casefold()] == 1)
        name = next(free, f"{choices[0]}-{number}")
        while name.casefold() in names:
            name += f"-{number}"
        names[name.casefold()] = name
    return list(names.values())
