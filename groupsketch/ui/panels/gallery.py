"""The examples, and what the page shows first: a shared link, saved work or the first example."""

import gradio as gr

from groupsketch.ui.scripts import file_url, widget
from groupsketch.workflow.examples import examples


def gallery() -> None:
    gr.set_static_paths([example.drawing_path for example in examples()])
    cards = [
        {"name": example.name, "title": example.title, "url": file_url(example.drawing_path)}
        for example in examples()
    ]
    widget("gallery", "gallery", cards=cards)
