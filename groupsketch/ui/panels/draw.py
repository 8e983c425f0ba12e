"""Step 1: bring a drawing, or start from an example or a blank page."""

from functools import partial

import gradio as gr

from groupsketch.core.document.project import Project
from groupsketch.ui.panels.gallery import gallery
from groupsketch.ui.panels.heading import heading
from groupsketch.ui.panels.imported import imported_report
from groupsketch.ui.panels.photo import PhotoDialog
from groupsketch.ui.panels.story import sentence_box
from groupsketch.ui.scratch import gathered, uploaded
from groupsketch.ui.scripts import call_js, widget
from groupsketch.ui.status import Call, Edit, Report, Status
from groupsketch.workflow.opening import fit_stage, is_picture, open_input
from groupsketch.workflow.running.pools import IMPORTS


def draw_panel(photo: PhotoDialog) -> None:
    heading("Draw or upload", "Bring a drawing of a few things, or start from an example.")
    with gr.Column(elem_id="opener"):
        opened = gr.UploadButton("Open a drawing", file_count="multiple", elem_id="open")
    with gr.Row(elem_classes="pairs"):
        camera = gr.Button("Photo or camera")
        blank = gr.Button("Blank page")
        added = gr.UploadButton("Add a drawing", file_count="multiple", elem_id="add")
        fit = gr.Button("Fit to drawing")
    status = Status("draw")
    sentence_box("draw")
    gallery()
    widget("dropping", "dropping")

    def bring(call: Call, paths: list[str], onto_scene: bool) -> Report:
        path = gathered([uploaded(path) for path in paths])
        if is_picture(path):
            return photo.showing(path, adding=onto_scene)
        scene: Project | None = call.project if onto_scene else None
        return imported_report(IMPORTS.run(open_input, path), scene)

    for button, onto_scene in ((opened, False), (added, True)):
        status.run(
            partial(bring, onto_scene=onto_scene),
            [button.upload],
            [button],
            [photo.source],
            starting="Opening…",
        )
    status.run(_fit, [fit.click], starting="Fitting…")
    blank.click(None, js=call_js("status", "open", "null"))
    photo.connect(camera, status)


def _fit(call: Call) -> Report:
    fitted = fit_stage(call.project)
    if fitted is call.project:
        return Report("The drawing already fills the stage.")
    return Report("The stage now fits the drawing.", edit=Edit("apply", fitted, "Fit to drawing"))
