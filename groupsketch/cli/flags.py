"""The flags of each step, and the options that they stand for."""

import os
from dataclasses import dataclass
from pathlib import Path
from typing import Annotated, Any

import typer
from pydantic import Field

from groupsketch.cli.flag_sets import FlagSet
from groupsketch.exporters.options import ExportOptions
from groupsketch.refine.options import RefineOptions
from groupsketch.workflow.running.runner import Runner
from llm_priors.providers import PROVIDER_NAMES, ProviderSettings, default_provider


@dataclass(frozen=True)
class PlannerChoice:
    """Provider settings as a command line gives them: keys come only from the environment."""

    provider: Annotated[
        str | None,
        Field(description=f"{', '.join(PROVIDER_NAMES)}. Default: one with a key, or builtin."),
    ] = None
    llm_model: Annotated[str | None, Field(description="The language model's id.")] = None
    base_url: Annotated[
        str | None,
        Field(description="An OpenAI-compatible server. Its key, if any: GROUPSKETCH_API_KEY."),
    ] = None
    review: Annotated[
        bool, Field(description="Show the model its own frames, and let it correct them.")
    ] = False

    def settings(self) -> ProviderSettings | None:
        if not (self.provider or self.llm_model or self.base_url):
            return None
        name: Any = self.provider or ("compatible" if self.base_url else default_provider())
        key = os.environ.get("GROUPSKETCH_API_KEY", "") if self.base_url else ""
        return ProviderSettings(
            name.lower(), self.llm_model or "", key, self.base_url or "", use_environment=True
        )


Source = Annotated[
    Path,
    typer.Argument(metavar="INPUT", help="A drawing, a picture, a project file or a scene folder."),
]
Output = Annotated[Path, typer.Option("--output", "-o", help="Its extension picks the format.")]
Prompt = Annotated[str, typer.Option(help="What happens, in a sentence.", show_default=False)]
Remote = Annotated[
    str | None,
    typer.Option(
        help="Refine on another copy: a URL, or a Space as owner/name. GROUPSKETCH_REMOTE does "
        "so for prompts, and never sends a clip.",
        rich_help_panel="Refinement",
    ),
]
PlanFlags = Annotated[PlannerChoice, FlagSet("Planning")]
RefineFlags = Annotated[
    RefineOptions, FlagSet("Refinement", {"resume": "--continue"}, without=("keep_state",))
]
ExportFlags = Annotated[ExportOptions, FlagSet("Export", {"destination": "--for"})]


def runner_from_environment() -> Runner:
    return Runner(text_remote=os.environ.get("GROUPSKETCH_REMOTE") or None)
