"""Suggesting groups and motion: with a provider, with a pasted reply, or with no model."""

from collections.abc import Generator, Iterator, Sequence
from contextlib import closing, contextmanager
from dataclasses import dataclass, field
from typing import TYPE_CHECKING

from groupsketch.core.errors import InputError, UnavailableError
from groupsketch.core.limits import MAX_PROMPT_LENGTH, check_limit
from groupsketch.core.project import Project
from llm_priors.conversation import Provider
from llm_priors.errors import InvalidReplyError, KeyRejectedError, LLMError, SettingsError
from llm_priors.prompts import repair_request
from llm_priors.providers import (
    PROVIDER_NAMES,
    SERVICES,
    ProviderSettings,
    default_provider,
    provider_from,
)
from llm_priors.reply import MAX_REPLY_LENGTH

# The planner loads SciPy and the painter, so each function imports it when called.
if TYPE_CHECKING:
    from groupsketch.planning.prompt.context import PromptContext

__all__ = [
    "PROVIDER_NAMES",
    "SERVICES",
    "PlanProgress",
    "PlanRejectedError",
    "PlanRequest",
    "Provider",
    "ProviderSettings",
    "apply_reply",
    "default_provider",
    "make_provider",
    "plan",
    "write_request",
]


@dataclass(frozen=True)
class PlanProgress:
    """Only the last of a run has a project and a summary."""

    message: str
    project: Project | None = field(default=None, repr=False)
    summary: tuple[str, ...] = ()


@dataclass(frozen=True)
class PlanRequest:
    text: str
    picture: bytes = field(repr=False)  # a PNG


class PlanRejectedError(InputError):
    """A pasted reply failed its checks. `feedback` is the text to paste back into the chat."""

    def __init__(self, problems: Sequence[str]) -> None:
        super().__init__(problems)
        self.problems = tuple(problems)
        self.feedback = repair_request(problems)

    def __str__(self) -> str:
        more = f" ({len(self.problems) - 1} more.)" if len(self.problems) > 1 else ""
        return " ".join(f"The reply cannot be used. {self.problems[0]}{more}".split())


def make_provider(settings: ProviderSettings) -> Provider | None:
    with _our_errors():
        return provider_from(settings)


def plan(
    project: Project, prompt: str = "", provider: Provider | None = None, *, review: bool = False
) -> Generator[PlanProgress, None, None]:
    """Plan, or follow up on the project's last plan. To cancel, close the generator."""
    yield PlanProgress("Looking at the drawing")
    if provider is None:
        from groupsketch.planning.idle import propose_without_a_model

        proposal = propose_without_a_model(_plannable(project), _request(project, prompt))
    else:
        from groupsketch.planning.prompt.dialogue import converse

        dialogue = converse(*_brief(project, prompt), provider, review)
        with _our_errors(), closing(dialogue):
            try:
                while True:
                    yield PlanProgress(next(dialogue))
            except StopIteration as finished:
                proposal = finished.value
    yield PlanProgress("Done", proposal.project, proposal.summary)


def write_request(project: Project, prompt: str = "") -> PlanRequest:
    """What a provider would be sent, to give to any chat assistant."""
    from groupsketch.planning.prompt.dialogue import opening_message

    message = opening_message(*_brief(project, prompt))
    return PlanRequest(message.text, message.picture or b"")


def apply_reply(project: Project, prompt: str, reply: str) -> PlanProgress:
    """Apply the answer to `write_request` for the same project and prompt."""
    from groupsketch.planning.proposal import propose

    check_limit(len(reply), MAX_REPLY_LENGTH, "characters in the reply")
    try:
        proposal = propose(*_brief(project, prompt), reply)
    except InvalidReplyError as error:
        raise PlanRejectedError(error.problems) from None
    return PlanProgress("Done", proposal.project, proposal.summary)


def _brief(project: Project, prompt: str) -> tuple["PromptContext", str]:
    from groupsketch.planning.prompt.context import PromptContext

    briefing = PromptContext(_plannable(project))
    if not (request := _request(project, prompt)):
        raise InputError("Say what should happen: the model needs a prompt.")
    return briefing, request


def _plannable(project: Project) -> Project:
    from groupsketch.planning.merge.ownership import without_guesses

    if len(project.shapes) == sum(len(group.shapes) for group in project.groups if group.hidden):
        raise InputError("There is nothing to animate: the drawing is empty or hidden.")
    return without_guesses(project)


def _request(project: Project, prompt: str) -> str:
    check_limit(len(prompt), MAX_PROMPT_LENGTH, "characters in the prompt")
    return project.changed(prompt=prompt.strip() or project.prompt.strip()).prompt


@contextmanager
def _our_errors() -> Iterator[None]:
    try:
        yield
    except (SettingsError, KeyRejectedError) as error:
        raise InputError(str(error)) from None
    except LLMError as error:
        raise UnavailableError(str(error)) from None
