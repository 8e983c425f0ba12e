"""The flags of each step, and the options that they stand for."""

import os
from dataclasses import asdict, dataclass
from pathlib import Path
from typing import Annotated, Any

import typer

from groupsketch.exporters.formats import FORMATS
from groupsketch.exporters.options import DEFAULT_SIZE, ExportOptions
from groupsketch.perception.model_files import TINY_ENCODER
from groupsketch.refine.options import RefineOptions
from llm_priors.providers import PROVIDER_NAMES, ProviderSettings, default_provider

Source = Annotated[
    Path,
    typer.Argument(metavar="INPUT", help="A drawing, a picture, a project file or a scene folder."),
]
Output = Annotated[Path, typer.Option("--output", "-o", help="Its extension picks the format.")]
Prompt = Annotated[str, typer.Option(help="What happens, in a sentence.", show_default=False)]


def _flag(panel: str, help_text: str, *names: str, **settings: Any) -> Any:
    return typer.Option(*names, help=help_text, rich_help_panel=panel, **settings)


@dataclass(frozen=True)
class PlanFlags:
    provider: Annotated[
        str | None,
        _flag("Planning", f"{', '.join(PROVIDER_NAMES)}. Default: the one whose key is set."),
    ] = None
    llm_model: Annotated[str | None, _flag("Planning", "The language model's id.")] = None
    base_url: Annotated[
        str | None,
        _flag("Planning", "An OpenAI-compatible server. Its key, if any: GROUPSKETCH_API_KEY."),
    ] = None
    review: Annotated[
        bool,
        _flag("Planning", "Show the model its own frames, and let it correct them.", "--review"),
    ] = False

    def settings(self) -> ProviderSettings | None:
        if not (self.provider or self.llm_model or self.base_url):
            return None
        name: Any = (
            self.provider or ("compatible" if self.base_url else default_provider())
        ).lower()
        key = os.environ.get("GROUPSKETCH_API_KEY", "") if self.base_url else ""
        return ProviderSettings(
            name, self.llm_model or "", key, self.base_url or "", use_environment=True
        )


@dataclass(frozen=True)
class RefineFlags:
    clip: Annotated[Path | None, _flag("Refinement", "A video or GIF to follow. Needs no GPU.")] = (
        None
    )
    model: Annotated[str | None, _flag("Refinement", "The video model's hub id or folder.")] = None
    preset: Annotated[str, _flag("Refinement", "paper or quick, for text guidance.")] = "paper"
    steps: Annotated[int | None, _flag("Refinement", "Default: the preset's.")] = None
    seconds: Annotated[float | None, _flag("Refinement", "Finish within this time.")] = None
    strength: Annotated[float, _flag("Refinement", "How far it may stray, from 0 to 4.")] = 1
    seed: Annotated[int, _flag("Refinement", "The same seed gives the same result.")] = 0
    resume: Annotated[
        bool, _flag("Refinement", "Go on from the project's refinement.", "--continue")
    ] = False
    remote: Annotated[
        str | None,
        _flag(
            "Refinement",
            "Refine on another copy: a URL, or a Space as owner/name.",
            envvar="GROUPSKETCH_REMOTE",
        ),
    ] = None
    low_memory: Annotated[bool, _flag("Refinement", "For an 8 GB card.", "--low-memory")] = False
    rasterizer: Annotated[str, _flag("Refinement", "auto, numba, triton, torch or diffvg.")] = (
        "auto"
    )
    device: Annotated[str, _flag("Refinement", "auto, cpu, cuda or mps.")] = "auto"
    without: Annotated[
        list[str] | None,
        _flag(
            "Refinement", "Leave out trajectory, grouping, context or frame-encoding. Repeatable."
        ),
    ] = None
    tiny_encoder: Annotated[
        str, _flag("Refinement", "The quick preset's encoder: a hub id, a folder, or none.")
    ] = TINY_ENCODER

    def options(self) -> RefineOptions:
        values = asdict(self) | {
            "without": self.without or (),
            "tiny_encoder": None if self.tiny_encoder == "none" else self.tiny_encoder,
        }
        del values["remote"]
        return RefineOptions.checked(values, "Invalid option")


@dataclass(frozen=True)
class ExportFlags:
    size: Annotated[
        int | None, _flag("Export", f"Pixels on the long side. Default: {DEFAULT_SIZE}.")
    ] = None
    fps: Annotated[float | None, _flag("Export", "Frame rate. The duration stays.")] = None
    loop: Annotated[bool, _flag("Export", "Whether the file repeats.")] = True
    background: Annotated[
        str | None, _flag("Export", "A CSS colour, or transparent. Default: the paper.")
    ] = None
    frame: Annotated[int | None, _flag("Export", "One frame, from 0, as .png or .svg.")] = None
    format: Annotated[
        str | None, _flag("Export", f"Where the extension is not enough: {', '.join(FORMATS)}.")
    ] = None

    def options(self) -> ExportOptions:
        return ExportOptions(**asdict(self))
