"""Step 2: groups and motion from a sentence, by a model, any chat assistant, or geometry alone."""

from collections.abc import Generator
from dataclasses import replace
from typing import Any

import gradio as gr

from groupsketch.core.limits import MAX_PROMPT_LENGTH
from groupsketch.ui.deployment import Deployment
from groupsketch.ui.llm_access import LlmAccess
from groupsketch.ui.panels.heading import heading, hint
from groupsketch.ui.panels.prompt import Prompt
from groupsketch.ui.scratch import new_folder
from groupsketch.ui.scripts import download_offer, show_by_choice
from groupsketch.ui.status import Call, Edit, Report, Status
from groupsketch.workflow.planning import (
    PlanProgress,
    PlanRejectedError,
    ProviderSettings,
    apply_reply,
    make_provider,
    plan,
    write_request,
)

CHOICES = {
    "none": "No model (automatic groups)",
    "chat": "Any chat assistant (copy and paste)",
    "huggingface": "Hugging Face",
    "openai": "OpenAI",
    "anthropic": "Anthropic",
    "compatible": "My own server (Ollama, vLLM…)",
}
_MODELS = ("huggingface", "openai", "anthropic", "compatible")
# A plan mostly waits for its model.
CONCURRENCY = 8


def suggest_panel(
    page: gr.Blocks, prompt: Prompt, access: LlmAccess, deployment: Deployment
) -> None:
    heading("Suggest", "Say what happens, and get groups and motion that you can edit.")
    prompt.box()
    offered = [name for name in CHOICES if not (deployment.public and name == "compatible")]
    provider = gr.Dropdown(
        [(CHOICES[name], name) for name in offered],
        value=access.ready_provider,
        label="Planner",
        filterable=False,
        interactive=True,
    )
    no_model = hint(
        "It finds the objects and gives them gentle motion, but cannot read your sentence. "
        "For that, choose a model or any chat assistant."
    )
    with gr.Column(elem_classes="when-planned") as follow_up:
        change = gr.Textbox(
            label="Ask for a change (optional)",
            placeholder="Make the jump higher",
            max_lines=1,
            max_length=MAX_PROMPT_LENGTH,
        )
    address = gr.Textbox(label="Server address", placeholder="http://localhost:11434/v1")
    key = gr.Textbox(
        label="API key",
        type="password",
        placeholder=_key_placeholder(access, deployment),
        info="Used only for this provider, and never saved.",
        html_attributes=gr.InputHTMLAttributes(autocomplete="off"),
    )
    with gr.Accordion("Model settings", open=False) as settings:
        model = gr.Textbox(label="Model", placeholder="The provider's default")
        review = gr.Checkbox(label="Let the model review its own frames")
    with gr.Row(elem_classes="actions"):
        go = gr.Button("Suggest groups and motion", variant="primary", elem_classes="when-idle")
        ask = gr.Button("Write the request", variant="primary", elem_classes="when-idle")
        cancel = gr.Button("Cancel", elem_classes="when-busy")
    status = Status("suggest")
    with gr.Column() as answer:
        reply = gr.Textbox(
            label="The assistant's reply", placeholder="Paste all of it", lines=3, max_lines=3
        )
        use = gr.Button("Use the reply")

    show_by_choice(
        provider,
        {
            no_model: ["none"],
            follow_up: ["chat", *_MODELS],
            address: ["compatible"],
            key: _MODELS,
            settings: _MODELS,
            go: ["none", *_MODELS],
            ask: ["chat"],
            answer: ["chat"],
        },
    )
    # What was typed for one provider must not go to the next.
    provider.change(None, None, [key, model, address], js="() => ['', '', '']")
    # A server of one's own has no default model.
    opened = "(name) => ({__type__: 'update', open: name === 'compatible'})"
    provider.change(None, provider, settings, js=opened)
    if deployment.sign_in:
        page.load(
            _choice_on_arrival, None, provider, api_visibility="private", show_progress="hidden"
        )

    def suggest(
        call: Call, request: str, name: str, model: str, key: str, address: str, review: bool
    ) -> Generator[Report, None, None]:
        project = call.project
        asked = ProviderSettings(name, model or "", key or "", address or "")  # type: ignore[arg-type]
        chosen = make_provider(access.settings(asked, call.request, call.token))
        for progress in plan(project, _follow_up(call, request), chosen, review=review):
            yield finished(progress) if progress.project else Report(progress.message, busy=True)

    def use_reply(call: Call, request: str, text: str) -> Report:
        try:
            done = finished(apply_reply(call.project, _follow_up(call, request), text or ""))
        except PlanRejectedError as rejection:
            offer = {"kind": "text", "name": "Copy the correction", "text": rejection.feedback}
            message = "The plan needs mending. Paste the correction into the same chat."
            return Report(message, rejection.problems, failed=True, offers=[offer])
        return replace(done, updates={change: "", reply: ""})

    def finished(progress: PlanProgress) -> Report:
        assert progress.project
        edit = Edit("apply", progress.project, "Suggestion")
        return Report(progress.message, progress.summary, edit=edit, updates={change: ""})

    running: dict[str, Any] = {"stop": cancel, "stopped": "Cancelled.", "at_once": CONCURRENCY}
    fields = [change, provider, model, key, address, review]
    status.run(suggest, [go.click], fields, [change], starting="Looking…", **running)
    status.run(_request, [ask.click], [change], starting="Writing the request…", **running)
    status.run(
        use_reply, [use.click], [change, reply], [change, reply], starting="Checking…", **running
    )


def _follow_up(call: Call, request: str | None) -> str:
    """Empty stands for the project's own prompt."""
    return (request or "") if call.project.story.actions else ""


def _request(call: Call, change: str) -> Report:
    request = write_request(call.project, _follow_up(call, change))
    picture = new_folder() / "pieces.png"
    picture.write_bytes(request.picture)
    offers = [
        {"kind": "text", "name": "Copy the text", "text": request.text},
        download_offer(picture) | {"kind": "attachment"},
    ]
    return Report("Give both to a chat assistant, then paste its reply below.", offers=offers)


def _key_placeholder(access: LlmAccess, deployment: Deployment) -> str:
    if access.ready_provider != "none":
        return f"Not needed for {CHOICES[access.ready_provider]}"
    return "For Hugging Face, just sign in" if deployment.sign_in else "Paste your key"


def _choice_on_arrival(token: gr.OAuthToken | None) -> object:
    return "huggingface" if token else gr.skip()
