"""The conversation with a model: ask, feed failed checks back, and perhaps show it the result."""

from collections.abc import Callable, Generator, Sequence
from concurrent.futures import Future, wait
from dataclasses import replace
from functools import partial
from threading import Thread

from groupsketch.planning.prompt.context import PromptContext
from groupsketch.planning.prompt.picture import frames_picture, request_picture
from groupsketch.planning.prompt.reply import Rigger, propose
from groupsketch.planning.proposal import Proposal
from llm_priors.conversation import Message, Provider
from llm_priors.errors import InvalidReplyError, LLMError
from llm_priors.prompts import plan_request, repair_request, review_request
from llm_priors.reply import MAX_REPLY_LENGTH
from llm_priors.schema import plan_schema

MAX_REPAIRS = 2
_TICK_SECONDS = 0.5


def opening_message(context: PromptContext, request: str) -> Message:
    return Message("user", plan_request(context.scene(), request), request_picture(context))


def converse(
    context: PromptContext, request: str, provider: Provider, rig: Rigger, review: bool
) -> Generator[str, None, Proposal]:
    """Yields what it is doing. It can be closed at any yield, and changes nothing."""
    messages = [opening_message(context, request)]
    accept = partial(propose, context, request, rig=rig)
    proposal = yield from _checked(accept, provider, messages, "is planning")
    if not review:
        return proposal
    messages.append(Message("user", review_request(), frames_picture(proposal.project)))
    try:
        return (yield from _checked(accept, provider, messages, "is reviewing"))
    except LLMError as error:
        note = f"The review failed, so this is the first plan. {error}"
        return replace(proposal, notes=(*proposal.notes, note[:400]))


def _checked(
    accept: Callable[[str], Proposal], provider: Provider, messages: list[Message], doing: str
) -> Generator[str, None, Proposal]:
    repairs = 0
    while True:
        reply = yield from _waiting(provider, messages, f"{provider.label} {doing}")
        # Providers refuse an empty message.
        messages.append(Message("assistant", reply[:MAX_REPLY_LENGTH] or "(nothing)"))
        yield "Checking the plan"
        try:
            return accept(reply)
        except InvalidReplyError as error:
            if repairs == MAX_REPAIRS:
                raise InvalidReplyError(
                    f"{provider.label} gave no valid plan after {MAX_REPAIRS} repairs.",
                    *error.problems[:2],
                ) from None
            messages.append(Message("user", repair_request(error.problems)))
            repairs += 1
            doing = f"is mending its plan (repair {repairs} of {MAX_REPAIRS})"


def _waiting(
    provider: Provider, messages: Sequence[Message], activity: str
) -> Generator[str, None, str]:
    """The call runs in a daemon thread, so that neither a cancel nor an exit waits for it."""
    answer: Future[str] = Future()

    def ask() -> None:
        try:
            answer.set_result(provider.complete(tuple(messages), plan_schema()))
        except BaseException as error:
            answer.set_exception(error)

    yield activity
    Thread(target=ask, daemon=True).start()
    while not wait([answer], _TICK_SECONDS).done:
        yield activity
    return answer.result()
