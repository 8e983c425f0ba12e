"""How Python reaches the page's own scripts, which are the modules in `web/page`."""

import json
from collections.abc import Collection, Mapping
from pathlib import Path
from typing import Any
from urllib.parse import quote

import gradio as gr

from groupsketch.ui.editor.component import web_url


def widget(module: str, elem_id: str, **props: Any) -> gr.HTML:
    """An element that the module's `mount` draws. Its template is empty: templates run code."""
    return gr.HTML(
        html_template="",
        js_on_load=f"import({web_url(f'page/{module}.js')})"
        ".then((m) => m.mount({element, props, watch, trigger, server, upload}));",
        apply_default_css=False,
        elem_id=elem_id,
        **props,
    )


def call_js(module: str, function: str, *arguments: str) -> str:
    """An event's `js`. The arguments are JavaScript, in which `args` holds the event's inputs."""
    imported = f"(await import({web_url(f'page/{module}.js')}))"
    return f"async (...args) => {imported}.{function}({', '.join(arguments)})"


def show_by_choice(choice: Any, shown_for: Mapping[Any, Collection[str]]) -> None:
    """Show each component only for these values of `choice`, without asking the server."""
    for component, values in shown_for.items():
        component.visible = choice.value in values
    table = json.dumps([list(values) for values in shown_for.values()])
    update = "({__type__: 'update', visible: values.includes(choice)})"
    choice.change(
        None, choice, list(shown_for), js=f"(choice) => {table}.map((values) => {update})"
    )


def file_url(path: Path) -> str:
    """From the app's root, which only the browser knows behind a proxy."""
    return f"/gradio_api/file={quote(path.as_posix())}"


def download_offer(path: Path) -> dict[str, Any]:
    return {"kind": "file", "url": file_url(path), "name": path.name, "bytes": path.stat().st_size}
