"""Step 4: a file in any format, or a link that holds the whole project."""

from collections.abc import Generator
from functools import partial
from typing import Any

import gradio as gr

from groupsketch.core.errors import LimitError
from groupsketch.core.saving.link import project_to_fragment
from groupsketch.ui.deployment import Deployment
from groupsketch.ui.downloads import CONCURRENCY, exporting
from groupsketch.ui.panels.heading import heading
from groupsketch.ui.scripts import download_offer, show_by_choice
from groupsketch.ui.status import Call, Report, Status
from groupsketch.workflow.exporting import DESTINATIONS, FORMATS, ExportOptions
from groupsketch.workflow.running.pools import result_of

_SIZES = (256, 480, 720, 1080, 1440, 2160)
_RATES = (8, 12, 15, 24, 25, 30, 50, 60)
_BACKGROUNDS = {"Paper": "", "Transparent": "transparent", "White": "white", "Black": "black"}


def share_panel(deployment: Deployment) -> None:
    heading("Share", "Make it fit where it is going, save any file, or send a link to remix.")
    with gr.Row(elem_classes=["pairs", "when-idle"], elem_id="destinations"):
        places = {name: gr.Button(place.label) for name, place in DESTINATIONS.items()}
    kind = _menu("Format", {entry.label: entry.name for entry in FORMATS.values()}, "mp4")
    with gr.Accordion("Size, frame rate, loop and background", open=False) as settings:
        with gr.Row(elem_classes="pairs"):
            size = _menu("Long side", {f"{side} px": side for side in _SIZES}, 720)
            fps = _menu("Frame rate", {"As edited": 0} | {f"{n} fps": n for n in _RATES}, 0)
        background = gr.Dropdown(
            list(_BACKGROUNDS),
            value="Paper",
            label="Background",
            info="Or type any colour, such as #ffe8b0.",
            allow_custom_value=True,
        )
        loop = gr.Checkbox(True, label="Loop forever")
    moving = [name for name, entry in FORMATS.items() if not entry.still]
    show_by_choice(kind, {settings: FORMATS.keys() - {"project"}, fps: moving, loop: moving})
    with gr.Row(elem_classes="actions"):
        export = gr.Button("Export", variant="primary", elem_classes="when-idle")
        link = gr.Button("Get a link", elem_classes="when-idle")
        cancel = gr.Button("Cancel", elem_classes="when-busy")
    status = Status("share")

    def make_link(call: Call) -> Report:
        try:
            fragment = project_to_fragment(call.project)
        except LimitError:
            page = result_of(
                exporting(call.project_json, ExportOptions(format="html"), deployment.public)
            )
            message = "This is too large for a link. Send this page instead: it plays anywhere."
            return Report(message, offers=[download_offer(page.path)])
        offer = {
            "kind": "link",
            "name": "Copy the link",
            "text": fragment,
            "url": deployment.link_base,
        }
        return Report("The link holds the whole project. Nothing is stored here.", offers=[offer])

    running: dict[str, Any] = {"stop": cancel, "stopped": "Cancelled.", "at_once": CONCURRENCY}
    fields = [kind, size, fps, loop, background]
    status.run(
        partial(_export, public=deployment.public),
        [export.click],
        fields,
        starting="Exporting…",
        **running,
    )
    for name, button in places.items():
        job = partial(_reports, options=ExportOptions(destination=name), public=deployment.public)
        status.run(job, [button.click], starting="Exporting…", **running)
    status.run(make_link, [link.click], starting="Packing the link…", **running)


def _menu(label: str, choices: dict[str, object], value: str | int) -> gr.Dropdown:
    return gr.Dropdown(list(choices.items()), value=value, label=label, filterable=False)  # type: ignore[arg-type]


def _export(
    call: Call, kind: str, size: int, fps: int, loop: bool, background: str, public: bool
) -> Generator[Report, None, None]:
    still = FORMATS[kind].still
    options = ExportOptions(
        format=kind,
        size=size,
        fps=None if still else fps or None,
        loop=loop,
        background=_BACKGROUNDS.get(background, background) or None,
        frame=call.frame if still else None,
    )
    return _reports(call, options, public)


def _reports(call: Call, options: ExportOptions, public: bool) -> Generator[Report, None, None]:
    message = "" if options.frame is None else f"Frame {call.frame}, as on the stage."
    for file in exporting(call.project_json, options, public):
        if file:
            yield Report(message, file.notes, offers=[download_offer(file.path)])
        else:
            yield Report("Exporting…", busy=True)
