"""The dialog that turns a photo into a drawing: crop, erase, and see the trace as it will be.

`web/page/photo.js` is its other half.
"""

from functools import lru_cache, partial
from pathlib import Path
from typing import Any

import gradio as gr

from groupsketch.core.errors import InputError
from groupsketch.ui.panels.heading import heading
from groupsketch.ui.panels.imported import counted, imported_report
from groupsketch.ui.scratch import new_folder, uploaded
from groupsketch.ui.scripts import call_js, file_url, widget
from groupsketch.ui.status import Call, Report, Status
from groupsketch.workflow.exporting import ExportOptions, export
from groupsketch.workflow.opening import Imported, read_picture, trace_picture
from groupsketch.workflow.running.pools import IMPORTS

# The picture goes up again after every edit, and tracing needs no more.
_LONG_SIDE = 1600
_PREVIEW_SIDE = 800


class PhotoDialog:
    def __init__(self) -> None:
        # Its value names the uploaded picture as it now stands.
        self.source = widget("photo", "photo-source", is_source=True)
        with gr.Column(elem_id="photo", visible=False) as self._dialog, gr.Column(elem_id="sheet"):
            heading(
                "Trace a photo", "Drag the corners to crop it. Brush over anything to leave it out."
            )
            with gr.Row(elem_id="photo-views"):
                self._chooser = gr.Image(
                    show_label=False,
                    placeholder="Choose a photo, or drop or paste one",
                    buttons=[],
                    webcam_options=gr.WebcamOptions(mirror=False),
                    height="100%",
                    interactive=True,
                    elem_id="chooser",
                )
                self._picture = widget("photo", "picture", visible=False)
                self._preview = Status("photo")
            with gr.Row(elem_id="photo-controls"):
                self._sensitivity = gr.Slider(0, 1, 0.5, step=0.05, label="Sensitivity", buttons=[])
                self._cancel = gr.Button("Cancel", elem_id="photo-cancel")
                self._add = gr.Button("Add to the scene", elem_classes="needs-trace")
                self._use = gr.Button("Use drawing", variant="primary", elem_classes="needs-trace")

    def showing(self, path: Path, adding: bool = False) -> Report:
        """Opens the dialog on a picture, which the browser might not decode or turn upright."""
        copy = IMPORTS.run(_editable_copy, path, new_folder())
        source = {"file": str(copy), "url": file_url(copy), "adding": adding}
        return Report(updates={self.source: source})

    def connect(self, opener: gr.Button, status: Status) -> None:
        """The finished drawing is reported to `status`, which stays when the dialog goes."""
        for trigger, with_source in ((opener.click, "false"), (self.source.upload, "true")):
            parts = [self._dialog, self._chooser, self._picture, self._add, self._use]
            shown = trigger(None, None, parts, js=call_js("photo", "opening", with_source))
            shown.then(None, js=call_js("photo", "opened"))
        self._preview.run(
            lambda _, file: self.showing(uploaded(file["path"])) if file else Report(),
            [self._chooser.input],
            [self._chooser],
            [self.source],
            starting="Reading…",
            preprocess=False,  # Gradio would decode it with no limit on pixels
        )
        leaving = [self._cancel.click, self._add.click, self._use.click]
        gr.on(leaving, None, None, self._dialog, js=call_js("photo", "closing"))
        inputs = [self.source, self._sensitivity]
        changes = [self.source.edit, self._sensitivity.change]
        self._preview.run(
            _preview, changes, inputs, trigger_mode="always_last", starting="Tracing…"
        )

        def finish(call: Call, source: Any, sensitivity: float, onto_scene: bool) -> Report:
            scene = call.project if onto_scene else None
            return imported_report(_traced(source, sensitivity), scene)

        for button, onto_scene in ((self._use, False), (self._add, True)):
            status.run(
                partial(finish, onto_scene=onto_scene), [button.click], inputs, starting="Tracing…"
            )


def _editable_copy(path: Path, folder: Path) -> Path:
    picture = read_picture(path)
    picture.thumbnail((_LONG_SIDE, _LONG_SIDE))
    picture.save(copy := folder / "photo.webp", quality=98, method=1)
    return copy


def _traced(source: Any, sensitivity: float) -> Imported:
    if not source:
        raise InputError("Choose a photo first.")
    return IMPORTS.run(_trace_file, uploaded(source["file"]), sensitivity)


@lru_cache(maxsize=4)
def _trace_file(path: Path, sensitivity: float) -> Imported:
    """The preview is kept for the button that follows it. An upload's path holds its hash."""
    return trace_picture(read_picture(path), sensitivity)


def _preview(call: Call, source: Any, sensitivity: float) -> Report:
    if not source:
        return Report()
    drawing, options = _traced(source, sensitivity).project, ExportOptions(size=_PREVIEW_SIDE)
    still = IMPORTS.run(export, drawing, new_folder() / "trace.png", options)
    offer = {"kind": "picture", "url": file_url(still), "name": "The traced drawing"}
    return Report(counted(len(drawing.shapes), "shape"), offers=[offer])
