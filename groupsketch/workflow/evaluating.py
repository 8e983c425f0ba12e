"""Evaluation as the command line calls it: from scenes to the paper's table."""

import hashlib
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING, Any

from groupsketch.core.document.project import Project
from groupsketch.core.errors import InputError, UnavailableError
from groupsketch.core.files import check_writable, read_bytes, written_whole
from groupsketch.core.saving.project_file import project_to_json
from groupsketch.core.values import Value
from groupsketch.evaluation.report import Report
from groupsketch.evaluation.scenes import scene_paths
from groupsketch.guidance.source import Ablation
from groupsketch.refine.options import RefineOptions
from groupsketch.workflow.opening import open_input
from groupsketch.workflow.refining import check, refine

if TYPE_CHECKING:
    from groupsketch.evaluation.scoring import Scorer

CLIP_MODEL = "openai/clip-vit-base-patch32"
XCLIP_MODEL = "microsoft/xclip-base-patch32"
ABLATIONS: dict[str, tuple[Ablation, ...]] = {
    "without trajectory": ("trajectory",),
    "without grouping": ("grouping",),
    "without context": ("context",),
    "without frame encoding": ("frame-encoding",),
    "without trajectory and grouping": ("trajectory", "grouping"),
}


class EvaluateOptions(Value):
    refine: RefineOptions | None = RefineOptions()  # for scenes not yet refined; None: leave them
    ablations: bool = False
    keep: Path = Path("refined-scenes")  # holds the refinements made here, for a later run to reuse
    # Hub ids or folders. None leaves that score out.
    clip_model: str | None = CLIP_MODEL
    xclip_model: str | None = XCLIP_MODEL


@dataclass(frozen=True)
class EvaluationProgress:
    message: str
    report: Report | None = None  # in the last only


def evaluate(
    inputs: Sequence[Path | str], options: EvaluateOptions | None = None
) -> Iterator[EvaluationProgress]:
    """Each input is a scene, or a folder of scenes. All are opened and checked before any work."""
    options = options or EvaluateOptions()
    notes: list[str] = []
    projects = _open_all(inputs, options.keep, notes)
    work = {name: _refinements(name, each, options, notes) for name, each in projects.items()}
    yield EvaluationProgress("Loading the models")
    scorer = _scorer(options, notes)
    yield from map(EvaluationProgress, dict.fromkeys(notes))
    scores = {}
    for number, (name, project) in enumerate(projects.items(), start=1):
        subject = f"{name} ({number} of {len(projects)})"
        refined = {"refined": project} if _is_refined(project) else {}
        for version, (settings, kept) in work[name].items():
            if not kept.exists():
                for progress in refine(project, settings):
                    yield EvaluationProgress(f"{subject}, {version}: {progress.summary}")
                notes += progress.notes
                with written_whole(kept) as scratch:
                    scratch.write_text(project_to_json(progress.project), encoding="utf-8")
            refined[version] = open_input(kept).project
        yield EvaluationProgress(f"Scoring {subject}")
        scores[name] = scorer(project, refined)
    if scorer.text_alignment and (mute := [n for n, p in projects.items() if not p.prompt.strip()]):
        notes.append(f"X-CLIP leaves out the scenes that have no prompt: {', '.join(mute)}.")
    yield EvaluationProgress("Evaluated", Report(scores, tuple(dict.fromkeys(notes))))


def _open_all(inputs: Sequence[Path | str], keep: Path, notes: list[str]) -> dict[str, Project]:
    projects = {}
    for given in map(Path, inputs):
        for path in scene_paths(given, keep):
            try:
                projects[str(path)] = open_input(path).project
            except InputError as error:
                if path == given:
                    raise
                notes.append(f"Left out {path}: {error}")
    if not projects:
        raise InputError(" ".join(["There are no scenes to evaluate.", *notes[:1]]))
    return projects


def _is_refined(project: Project) -> bool:
    return project.refinement is not None and not project.refinement_is_stale


def _refinements(
    name: str, project: Project, options: EvaluateOptions, notes: list[str]
) -> dict[str, tuple[RefineOptions, Path]]:
    """The versions that the project does not hold: how each is made, and where it is kept."""
    if options.refine is None:
        return {}
    wanted = {} if _is_refined(project) else {"refined": options.refine}
    if options.ablations:
        wanted |= {label: options.refine.changed(without=part) for label, part in ABLATIONS.items()}
    work = {}
    for version, settings in wanted.items():
        kept = options.keep / f"{Path(name).stem}-{_digest(project, settings)}.json"
        if not kept.exists():
            try:
                check(project, settings)
            except UnavailableError as error:
                notes.append(f"Not every scene is refined. {error}")
                continue
            except InputError as error:
                raise InputError(f"{name}: {error}") from None
            check_writable(kept)
        work[version] = settings, kept
    return work


def _digest(project: Project, settings: RefineOptions) -> str:
    """Changes with anything that would change the refinement."""
    digest = hashlib.sha256(project.model_dump_json().encode())
    digest.update(settings.model_dump_json(exclude={"state"}, exclude_defaults=True).encode())
    digest.update(read_bytes(settings.clip) if settings.clip else b"")
    return digest.hexdigest()[:12]


def _scorer(options: EvaluateOptions, notes: list[str]) -> "Scorer":
    """A default model that cannot be had costs its column, and the report says so."""
    from groupsketch.evaluation.scoring import Scorer

    if options.clip_model is None and options.xclip_model is None:
        return Scorer()
    from groupsketch.evaluation.model_scores import SketchConsistency, TextAlignment

    def load(kind: Any, name: str | None, default: str) -> Any:
        try:
            return name and kind(name)
        except UnavailableError as error:
            if name != default:
                raise
            notes.append(str(error))
            return None

    return Scorer(
        load(SketchConsistency, options.clip_model, CLIP_MODEL),
        load(TextAlignment, options.xclip_model, XCLIP_MODEL),
    )
