"""Step 3: the network adds the motion that keys cannot, guided by the prompt or by a clip."""

from collections.abc import Generator
from functools import partial
from pathlib import Path

import gradio as gr

from groupsketch.core.errors import InputError
from groupsketch.core.project import Project
from groupsketch.ui.deployment import Deployment
from groupsketch.ui.panels.heading import heading, hint
from groupsketch.ui.panels.story import sentence_box
from groupsketch.ui.refining.refiner import CONCURRENCY, Refiner
from groupsketch.ui.scratch import uploaded
from groupsketch.ui.scripts import file_url, show_by_choice, widget
from groupsketch.ui.status import Call, Edit, Report, Status
from groupsketch.workflow.examples import examples
from groupsketch.workflow.refining import Progress, RefineOptions

_NO_GPU = (
    "This machine has no GPU, which the video model needs. A clip works here, and so do limbs and "
    "behaviours on the canvas."
)


def refine_panel(step: gr.Tab, refiner: Refiner, deployment: Deployment) -> None:
    heading("Refine", "A small network bends each group to make the motion natural.")
    guidance = gr.Radio(
        [("From the prompt", "text"), ("From a clip", "clip")],
        value="text" if refiner.is_set_up_for_text else "clip",
        show_label=False,
        label="Guidance",
        elem_classes="segments",
    )
    with gr.Column() as by_text:
        sentence_box("refine")
        no_gpu = hint(
            _NO_GPU + ("" if deployment.public else " Or name another copy under Advanced."),
            "notice",
        )
        no_gpu.visible = False
        if deployment.zero_gpu:
            hint("A run takes about a minute of your daily GPU time on Hugging Face.")
    with gr.Column(elem_id="by-clip") as by_clip:
        note = _example_clips()
        clip = gr.File(label="Clip", show_label=False, elem_id="clip")
    note.clear(None, None, clip, js="() => null")
    show_by_choice(guidance, {by_text: ["text"], by_clip: ["clip"]})
    strength = gr.Slider(
        0.2, 2, 1, step=0.1, label="Strength", info="How far it may stray.", buttons=[]
    )
    with gr.Row(elem_classes="actions"):
        go = gr.Button("Refine", variant="primary", elem_classes="when-idle")
        more = gr.Button("Refine more", elem_classes=["when-idle", "when-refined"])
        stop = gr.Button("Stop and keep the result", elem_classes="when-busy")
    status = Status("refine")
    owner = not deployment.public
    with gr.Accordion("Advanced", open=False):
        advanced = {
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

    for button, resume in ((go, False), (more, True)):
        status.run(
            partial(refine, resume=resume),
            [button.click],
            [guidance, clip, strength, remote, *advanced.values()],
            starting="Waiting to start",
            stop=stop,
            stopped="Stopped.",
            at_once=CONCURRENCY,
        )
    # Only now is it worth starting the worker, which imports torch to find out.
    step.select(
        lambda: gr.update(visible=not refiner.can_follow_text()),
        None,
        no_gpu,
        show_progress="hidden",
        api_visibility="private",
    )


def _report(progress: Progress) -> Report:
    has_result = progress.step > 0 and progress.project.refinement is not None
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
