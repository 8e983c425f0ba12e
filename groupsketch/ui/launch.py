"""Serving the page, with everything off that Gradio would otherwise record or reach out to."""

import json
import signal
import threading

import gradio as gr
from starlette.middleware import Middleware

from groupsketch.core.errors import UnavailableError
from groupsketch.core.limits import MAX_FILE_BYTES
from groupsketch.ui.deployment import Deployment
from groupsketch.ui.downloads import exporting
from groupsketch.ui.editor.component import WEB
from groupsketch.ui.editor.routes import answering, editor_route
from groupsketch.ui.gate import Gate
from groupsketch.ui.page import build_page
from groupsketch.ui.scratch import scratch_root
from groupsketch.ui.theme import theme
from groupsketch.workflow.examples import examples
from groupsketch.workflow.exporting import ExportOptions
from groupsketch.workflow.running.pools import result_of

# Gradio keeps each session's last outputs, a whole project among them. The page needs none of them.
_SESSIONS_KEPT = 48


def launch(host: str | None = None, port: int | None = None, block: bool = True) -> gr.Blocks:
    return serve(Deployment.from_environment(host), port, block)


def serve(deployment: Deployment, port: int | None = None, block: bool = True) -> gr.Blocks:
    scratch_root()
    if block:
        threading.Thread(target=_warm_up, daemon=True).start()
    page = build_page(deployment)
    try:
        page.launch(
            server_name=deployment.host,
            server_port=port,
            prevent_thread_lock=True,
            quiet=True,
            theme=theme(),
            head=_stylesheets(),
            favicon_path=WEB / "page" / "logo.svg",
            footer_links=[],
            app_kwargs={
                "middleware": [Middleware(Gate, public=deployment.public)],
                "routes": [editor_route()],
            },
            max_file_size=MAX_FILE_BYTES,
            state_session_capacity=_SESSIONS_KEPT,
            share=False,
            ssr_mode=False,
            pwa=False,
            mcp_server=False,
            run_history=False,
            enable_monitoring=False,
        )
    except OSError:
        where = f"{deployment.host}, port {port}" if port else deployment.host
        raise UnavailableError(f"Cannot listen on {where}. Choose another port or host.") from None
    if block:
        print(f"GroupSketch is running at {page.local_url}", flush=True)
        # As with Ctrl+C, so that visitors' files are removed on the way out.
        signal.signal(signal.SIGTERM, signal.default_int_handler)
        page.block_thread()
    return page


def _warm_up() -> None:
    """A first bake, row and export import large libraries. No visitor need wait for that."""
    example = examples()[0].project_path.read_text(encoding="utf-8")
    result_of(answering("bake", json.dumps({"project": json.loads(example), "bulk": {}}).encode()))
    result_of(answering("retell", json.dumps({"project": json.loads(example)}).encode()))
    result_of(exporting(example, ExportOptions(format="mp4", size=16, fps=1), public=False))


def _stylesheets() -> str:
    """For the head, since Gradio rewrites and doubles the rules that it is given as `css`."""
    sheets = sorted((WEB / "page").glob("*.css"))
    return f"<style>{''.join(sheet.read_text(encoding='utf-8') for sheet in sheets)}</style>"
