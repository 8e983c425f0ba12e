"""The editor as a Gradio component. Its document lives in the browser, so it has no value."""

import json
from pathlib import Path
from typing import Any
from urllib.parse import quote

import gradio as gr

from groupsketch.ui.editor.schema import browser_schema

WEB = Path(__file__).resolve().parent.parent / "web"
# The editor's own styles are in its shadow root. These reach the boxes that Gradio puts around it.
_HOST_STYLE = """<style>
#editor .html-container, #editor .html-container > div { height: 100%; padding: 0; }
.dark #editor { color-scheme: dark; }
</style>"""


def web_url(name: str) -> str:
    """A JavaScript expression for the address of a file under `ui/web`."""
    path = f"/gradio_api/file={quote((WEB / name).as_posix())}"
    return f"(window.gradio_config.root.replace(/[/]$/, '') + {json.dumps(path)})"


def Editor(**options: Any) -> gr.HTML:
    """Not a subclass, because Gradio would write a stub file into the package at each import."""
    gr.set_static_paths([WEB])
    return gr.HTML(
        elem_id="editor",
        html_template="",
        apply_default_css=False,
        head=_HOST_STYLE,
        js_on_load=_loader(),
        **options,
    )


def _loader() -> str:
    """Asks for all modules at once: found import by import, each level costs a round trip."""
    folder = WEB / "editor"
    modules = sorted(path.relative_to(folder).as_posix() for path in folder.rglob("*.js"))
    return f"""
        const folder = {web_url("editor")} + "/";
        for (const name of {json.dumps(modules)}) {{
          const link = {{ rel: "modulepreload", href: folder + name }};
          document.head.append(Object.assign(document.createElement("link"), link));
        }}
        const schema = {json.dumps(browser_schema())};
        import(folder + "main.js").then((main) => main.mount(element, schema));
    """
