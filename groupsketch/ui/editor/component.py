"""The editor as a Gradio component. Its document lives in the browser, so it has no value."""

import json
from pathlib import Path
from typing import Any
from urllib.parse import quote

import gradio as gr

WEB = Path(__file__).resolve().parent.parent / "web"


def web_url(name: str) -> str:
    """A JavaScript expression for the address of a file under `ui/web`."""
    path = f"/gradio_api/file={quote((WEB / name).as_posix())}"
    return f"(window.gradio_config.root.replace(/[/]$/, '') + {json.dumps(path)})"


def editor_js(body: str) -> str:
    """A function for an event's `js`, in which `editor` is the facade and `args` the inputs."""
    ready = f"(await import({web_url('editor/ready.js')})).editorReady"
    return f"async (...args) => {{ const editor = await {ready}; {body} }}"


class Editor(gr.HTML):
    def __init__(self, **kwargs: Any) -> None:
        gr.set_static_paths([WEB])
        defaults = {
            "elem_id": "editor",
            "html_template": "",
            "apply_default_css": False,
            "js_on_load": f"import({web_url('editor/main.js')}).then((m) => m.mount(element));",
        }
        super().__init__(**defaults | kwargs)
