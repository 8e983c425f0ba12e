"""Step 3: motion from a video, or from the network guided by the prompt."""

from collections.abc import Generator
from functools import partial
from pathlib import Path
from typing import Any

import gradio as gr

from groupsketch.core.document.project import Project
from groupsketch.core.errors import InputError
from groupsketch.ui.deployment import Deployment
from groupsketch.ui.panels.copying import copy_move, performance_chooser
from groupsketch.ui.panels.heading import heading, hint
from groupsketch.ui.panels.story import sentence_box
from groupsketch.ui.refining.refiner import CONCURRENCY, Refiner
from groupsketch.ui.scratch import uploaded
from groupsketch.ui.scripts import file_url, show_by_choice, widget
from groupsketch.ui.status import Call, Edit, Report, Status
from groupsketch.workflow.examples import examples
from groupsketch.workflow.refining import Progress, RefineOptions

_NO_GPU = "Refining from the sentence needs a GPU, and this machine has none."


def refine_panel(step: gr.Tab, refiner: Refiner, deployment: Deployment) -> None:
    owner = not deployment.public
    heading("Refine", "Take the motion from a video, or let a video model add life to it.")
    guidance = gr.Radio(
        [("Copy a move", "move"), ("Follow a clip", "clip"), ("From the sentence", "text")],
        value="text" if refiner.is_set_up_for_text else "move",
        show_label=False,
        label="Guidance",
        elem_id="guidance",
        elem_classes="segments",
    )
    with gr.Column() as by_move:
        performance = performance_chooser()
    with gr.Column() as by_text:
        sentence_box("refine")
        if deployment.zero_gpu:
            hint("A run takes about a minute of your daily GPU time on Hugging Face.")
    with gr.Column(elem_id="by-clip") as by_clip:
        note = _example_clips()
        clip = gr.File(label="Clip", show_label=False, elem_id="clip")
    note.clear(None, None, clip, js="() => null")
    strength = gr.Slider(
        0.2, 2, 1, step=0.1, label="Strength", info="How far it may stray.", buttons=[]
    )
    with gr.Row(elem_classes="actions"):
        copy = gr.Button("Copy the move", variant="primary", elem_classes="when-idle")
        go = gr.Button("Refine", variant="primary", elem_classes="when-idle")
        more = gr.Button("Refine more", elem_classes=["when-idle", "when-refined"])
        stop = gr.Button("Stop and keep the result", elem_classes="when-busy")
    status = Status("refine")
    # While this shows, the styles hide the choice that could only refuse.
    no_gpu = hint(_NO_GPU + (" You can name another copy under Advanced." if owner else ""))
    no_gpu.elem_id, no_gpu.visible = "no-gpu", not refiner.is_set_up_for_text
    with gr.Accordion("Advanced", open=False) as settings:
        advanced: dict[str, Any] = {
            "preset": gr.Radio(
                [("Paper", "paper"), ("Quick", "quick")],
                value="paper",
                label="Preset for prompts",
                visible=not deployment.zero_gpu,
                elem_classes="segments",
            ),
            "steps": gr.Textbox(label="Steps", placeholder="Automatic", max_lines=1),
            "seed": gr.Textbox(label="Seed", placeholder="0", max_lines=1),
            "model": gr.Textbox(label="Video model", placeholder="Hub id or folder", visible=owner),
            "without": gr.CheckboxGroup(
                [("Motion context (DINOv2)", "context")], label="Leave out"
            ),
            "low_memory": gr.Checkbox(label="Use less GPU memory", visible=owner),
        }
        remote = gr.Textbox(
            label="Run on another copy",
            placeholder="owner/space or https://…",
            info="The drawing and the clip are sent there.",
            visible=owner,
        )

    refining = dict.fromkeys((strength, go, more), ("clip", "text"))
    moving = dict.fromkeys((by_move, copy), ("move",))
    everywhere = ("move", "clip", "text") if owner else ("clip", "text")
    show_by_choice(
        guidance, refining | moving | {by_text: ["text"], by_clip: ["clip"], settings: everywhere}
    )

    def refine(
        call: Call,
        kind: str,
        file: str | None,
        strength: float,
        address: str,
        *values: object,
        resume: bool,
    ) -> Generator[Report, None, None]:
        chosen = {name: value for name, value in zip(advanced, values, strict=True) if value}
        if kind == "clip":
            chosen |= {
                "clip": uploaded(file) if file else _example_clip(call.project),
                "model": None,
            }
        chosen |= {"strength": strength, "resume": resume}
        options = RefineOptions.checked(chosen, "Invalid setting")
        for progress in refiner.refine(call.project, options, (address or "").strip()):
            yield _report(progress)

    running: dict[str, Any] = {"stop": stop, "stopped": "Stopped.", "at_once": CONCURRENCY}
    running["starting"] = "Waiting to start"
    status.run(partial(copy_move, refiner.runner), [copy.click], [performance], **running)
    for button, resume in ((go, False), (more, True)):
        fields = [guidance, clip, strength, remote, *advanced.values()]
        status.run(partial(refine, resume=resume), [button.click], fields, **running)

    def offer_what_works(kind: str, address: str, model: str) -> tuple[object, object]:
        works = bool(address or model) or refiner.can_follow_text()
        return gr.update(visible=not works), gr.skip() if works or kind != "text" else "move"

    # Only now is it worth starting the worker, which imports torch to find out.
    gr.on(
        [step.select, remote.input, advanced["model"].input],
        offer_what_works,
        [guidance, remote, advanced["model"]],
        [no_gpu, guidance],
        trigger_mode="always_last",
        show_progress="hidden",
        api_visibility="private",
    )


def _report(progress: Progress) -> Report:
    has_result = progress.step > 0
    return Report(
        progress.summary,
        progress.notes,
        busy=not progress.done,
        fraction=progress.fraction if progress.steps else None,
        edit=Edit("refinement", progress.project) if has_result else None,
    )


def _example_clips() -> gr.HTML:
    clips = {example.title: example.clip_path for example in examples() if example.clip_path}
    gr.set_static_paths(list(clips.values()))
    return widget(
        "example-clip",
        "example-clip",
        clips=[[title, file_url(path)] for title, path in clips.items()],
    )


def _example_clip(project: Project) -> Path:
    """An example is known by its title, which outlasts edits, reloads and links."""
    for example in examples():
        if example.clip_path and example.title == project.title:
            return example.clip_path
    raise InputError("Add a clip first: a video or GIF of the motion, however rough.")
