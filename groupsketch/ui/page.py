"""The workspace: a header, the steps in their order, and the editor."""

import os
import sys

import gradio as gr

from groupsketch.ui.deployment import Deployment
from groupsketch.ui.editor.component import Editor
from groupsketch.ui.endpoints import add_endpoints
from groupsketch.ui.llm_access import LlmAccess
from groupsketch.ui.panels.draw import draw_panel
from groupsketch.ui.panels.photo import PhotoDialog
from groupsketch.ui.panels.refine import refine_panel
from groupsketch.ui.panels.share import share_panel
from groupsketch.ui.panels.story import story_panel
from groupsketch.ui.refining.refiner import Refiner
from groupsketch.ui.scratch import scratch_root
from groupsketch.ui.scripts import widget

# On ZeroGPU Gradio's default is 1.
MAX_QUEUED = 200


def build_page(deployment: Deployment | None = None) -> gr.Blocks:
    deployment = deployment or Deployment.from_environment()
    scratch_root()
    # Whatever its other settings, the queue would log each event and sum them up with pandas.
    os.environ["GRADIO_ANALYTICS_MAX_EVENTS"] = "1"
    os.environ["GRADIO_ANALYTICS_CACHE_FREQUENCY"] = str(sys.maxsize)
    access, refiner = LlmAccess(deployment), Refiner(deployment)
    with gr.Blocks(title="GroupSketch", analytics_enabled=False, fill_width=True) as page:
        with gr.Row(elem_id="header"):
            widget("header", "brand")
            if deployment.sign_in:
                gr.LoginButton("Sign in", "Sign out {}", icon=None, variant="secondary")
        photo = PhotoDialog()
        with gr.Row(elem_id="workspace"):
            with gr.Tabs(elem_id="steps"):
                with _step("Draw"):
                    draw_panel(photo)
                with _step("Story"):
                    story_panel(page, access, refiner.runner, deployment)
                with _step("Refine") as step:
                    refine_panel(step, refiner, deployment)
                with _step("Share"):
                    share_panel(deployment)
            Editor()
        widget("scene", "scene")
        add_endpoints(access, refiner, deployment.public)
    return page.queue(max_size=MAX_QUEUED, api_open=False)


def _step(name: str) -> gr.Tab:
    # Drawn at once, so that a job can report to its panel while another is on top.
    return gr.Tab(name, elem_id=name.lower(), elem_classes="step", render_children=True)
