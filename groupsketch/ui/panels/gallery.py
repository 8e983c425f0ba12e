"""The examples, and what the page shows first: a shared link, saved work or the first example."""

from functools import cache
from typing import Any

import gradio as gr

from groupsketch.core.errors import GroupSketchError
from groupsketch.core.link import is_fragment, project_from_fragment
from groupsketch.core.project_file import project_to_json
from groupsketch.ui.scripts import file_url, widget
from groupsketch.workflow.examples import examples
from groupsketch.workflow.opening import open_input


def gallery() -> None:
    gr.set_static_paths([example.drawing_path for example in examples()])
    cards = [
        {"name": example.name, "title": example.title, "url": file_url(example.drawing_path)}
        for example in examples()
    ]
    # These skip the queue, so that the page opens however long the queue is.
    widget("gallery", "gallery", cards=cards, server_functions=[read_example, read_link])


def read_example(name: Any) -> str | None:
    return _example_json(name) if name in [example.name for example in examples()] else None


def read_link(fragment: Any) -> dict[str, str]:
    try:
        if isinstance(fragment, str) and is_fragment(fragment):
            return {"project": project_to_json(project_from_fragment(fragment))}
    except GroupSketchError as error:
        return {"error": str(error)}
    return {}


@cache
def _example_json(name: str) -> str:
    path = next(example.project_path for example in examples() if example.name == name)
    return project_to_json(open_input(path).project)
