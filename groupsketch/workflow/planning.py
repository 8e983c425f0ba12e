"""From a sentence to a story: by the built-in reader, a language model, or a pasted reply."""

from collections.abc import Generator, Iterator, Mapping, Sequence
from contextlib import closing, contextmanager
from dataclasses import dataclass, field, replace
from functools import partial
from typing import TYPE_CHECKING, Any, Literal

from groupsketch.core.document.project import Project
from groupsketch.core.document.skeleton import BodyPlan
from groupsketch.core.errors import InputError, UnavailableError
from groupsketch.core.limits import MAX_PROMPT_LENGTH, check_limit
from groupsketch.planning.draft import Draft, Question
from groupsketch.workflow.rigging import with_skeletons
from groupsketch.workflow.running.pools import result_of
from groupsketch.workflow.running.runner import HERE, Runner
from llm_priors.conversation import Provider
from llm_priors.errors import InvalidReplyError, KeyRejectedError, LLMError, SettingsError
from llm_priors.prompts import repair_request
from llm_priors.providers import (
    PROVIDER_NAMES,
    SERVICES,
    ProviderName,
    ProviderSettings,
    default_provider,
    provider_from,
)
from llm_priors.reply import MAX_REPLY_LENGTH

# The planner loads SciPy and the painter, so each function imports it when called.
if TYPE_CHECKING:
    from groupsketch.planning.prompt.context import PromptContext
    from groupsketch.planning.proposal import Proposal

__all__ = [
    "PROVIDER_NAMES",
    "SERVICES",
    "PlanProgress",
    "PlanRejectedError",
    "PlanRequest",
    "Provider",
    "ProviderName",
    "ProviderSettings",
    "apply_reply",
    "default_provider",
    "make_provider",
    "plan",
    "write_request",
]


# None finds groups and gives them idle motion, with no model of any kind.
Planner = Provider | Literal["builtin"] | None
# For each noun that the built-in reader asked about, the ids of shapes that the user pointed at.
Answers = Mapping[str, Sequence[str]]


@dataclass(frozen=True)
class PlanProgress:
    """The last of a run has a project and a summary, or else a question."""

    message: str
    project: Project | None = field(default=None, repr=False)
    summary: tuple[str, ...] = ()
    notes: tuple[str, ...] = ()  # the summary's last lines: what was not understood, or replaced
    question: Question | None = None
    is_changed: bool = False


@dataclass(frozen=True)
class PlanRequest:
    text: str
    picture: bytes = field(repr=False)  # a PNG
    code: str = ""  # of the drawing as it was then, for `apply_reply`


class PlanRejectedError(InputError):
    """A pasted reply failed its checks. `feedback` is the text to paste back into the chat."""

    def __init__(self, problems: Sequence[str]) -> None:
        super().__init__(problems)
        self.problems = tuple(problems)
        self.feedback = repair_request(problems)

    def __str__(self) -> str:
        more = f" ({len(self.problems) - 1} more.)" if len(self.problems) > 1 else ""
        return " ".join(f"The reply cannot be used. {self.problems[0]}{more}".split())


def make_provider(settings: ProviderSettings) -> Planner:
    with _our_errors():
        return "builtin" if settings.name == "builtin" else provider_from(settings)


def plan(
    project: Project,
    prompt: str = "",
    provider: Planner = None,
    *,
    review: bool = False,
    answers: Answers | None = None,
    runner: Runner = HERE,
) -> Generator[PlanProgress, None, None]:
    """Plan, or follow up on the project's story. To cancel, close the generator."""
    report = PlanProgress("Looking at the drawing")
    yield report
    if provider is None:
        from groupsketch.planning.idle import propose_without_a_model

        plannable = _plannable(project)
        yield _compiled(
            project, plannable, propose_without_a_model(plannable, _request(project, prompt))
        )
    elif provider == "builtin":
        with closing(runner.with_models(_read, project, prompt, answers or {})) as reports:
            for news in reports:
                yield (report := news or report)
    else:
        from groupsketch.planning.prompt.dialogue import converse

        dialogue = converse(
            *_context(project, prompt), provider, partial(rig_figures, runner=runner), review
        )
        with _our_errors():
            proposal = yield from _reported(dialogue)
        yield _finished(project, proposal)


def write_request(project: Project, prompt: str = "") -> PlanRequest:
    """What a provider would be sent, to give to any chat assistant."""
    from groupsketch.planning.prompt.dialogue import opening_message

    context, request = _context(project, prompt)
    message = opening_message(context, request)
    return PlanRequest(message.text, message.picture or b"", context.code)


def apply_reply(
    project: Project, prompt: str, reply: str, *, code: str = "", runner: Runner = HERE
) -> PlanProgress:
    """Apply the answer to `write_request` for the same project and prompt.

    A reply should repeat its request's code. Passing the `code` also guards one that does not.
    """
    from groupsketch.planning.prompt.reply import propose

    check_limit(len(reply), MAX_REPLY_LENGTH, "characters in the reply")
    context, request = _context(project, prompt)
    if code and code != context.code:
        raise InputError(
            "The drawing has changed since the request was written, so the reply would move the "
            "wrong strokes. Undo the change, or write the request again."
        )
    try:
        return _finished(
            project, propose(context, request, reply, partial(rig_figures, runner=runner))
        )
    except InvalidReplyError as error:
        raise PlanRejectedError(error.problems) from None


def _read(project: Project, prompt: str, answers: Answers) -> Iterator[PlanProgress]:
    """The built-in planner's whole run, since it needs torch."""
    from groupsketch.planning.sentence.planner import plan_sentence
    from groupsketch.workflow.rigging import with_skeletons

    plannable, request = _plannable(project), _request(project, prompt)
    draft = yield from _reported(plan_sentence(plannable, request, answers, with_skeletons))
    if draft.question:
        yield PlanProgress(draft.question.text, question=draft.question)
    else:
        yield _compiled(project, plannable, draft, request)


def rig_figures(
    project: Project, plans: Mapping[str, BodyPlan | None], runner: Runner = HERE
) -> Project:
    """Skeletons for the groups that a reply calls figures. Most other replies need no torch."""
    if not plans:
        return project
    return result_of(runner.with_models(with_skeletons, project, [*plans], dict(plans)))


def _reported(job: Generator[str, None, Any]) -> Generator[PlanProgress, None, Any]:
    with closing(job):
        try:
            while True:
                yield PlanProgress(next(job))
        except StopIteration as finished:
            return finished.value


def _compiled(before: Project, given: Project, draft: Draft, request: str = "") -> PlanProgress:
    from groupsketch.planning.compiler.compile import compile_draft
    from groupsketch.planning.merge.ownership import claimed
    from groupsketch.planning.proposal import proposal_of

    draft = replace(draft, project=claimed(given, draft.project))
    return _finished(before, proposal_of(given, draft, compile_draft(draft), request))


def _finished(before: Project, proposal: "Proposal") -> PlanProgress:
    project, notes = proposal.project, proposal.notes
    is_same = project.fingerprint() == before.fingerprint() and all(
        getattr(project, name) == getattr(before, name) for name in ("groups", "entrance", "camera")
    )
    message = "Nothing changed" if is_same else "Partly done" if proposal.is_partial else "Done"
    return PlanProgress(
        message, project, (*proposal.summary, *notes), notes, is_changed=not is_same
    )


def _context(project: Project, prompt: str) -> tuple["PromptContext", str]:
    from groupsketch.planning.prompt.context import PromptContext

    plannable = _plannable(project)
    if not (request := _request(project, prompt)):
        raise InputError("Say what should happen: the model needs a prompt.")
    # After a run that read no sentence, a change is still a change to that sentence.
    is_change = project.story.actions and project.prompt.strip() not in ("", request)
    earlier = project.story.requests or ((project.prompt,) if is_change else ())
    return PromptContext(plannable, earlier), request


def _plannable(project: Project) -> Project:
    from groupsketch.planning.merge.ownership import without_guesses
    from groupsketch.planning.merge.spots import up_to_date

    if len(project.shapes) == sum(len(group.shapes) for group in project.groups if group.hidden):
        raise InputError("There is nothing to animate: the drawing is empty or hidden.")
    return up_to_date(without_guesses(project))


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
