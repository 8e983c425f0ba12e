"""The project's sentence, which more than one panel shows and edits."""

import gradio as gr

from groupsketch.core.limits import MAX_PROMPT_LENGTH
from groupsketch.ui.scripts import call_js, widget


class Prompt:
    def __init__(self) -> None:
        self._boxes: list[gr.Textbox] = []

    def box(self) -> gr.Textbox:
        box = gr.Textbox(
            label="What happens?",
            placeholder="The player throws the ball through the hoop.",
            lines=3,
            max_lines=6,
            max_length=MAX_PROMPT_LENGTH,
            interactive=True,
            elem_id=f"prompt-{len(self._boxes)}",
        )
        self._boxes.append(box)
        return box

    def keep_in_step(self) -> None:
        """Call it once every box exists."""
        names = str([box.elem_id for box in self._boxes])
        scene = widget("scene", "scene")
        scene.edit(None, None, self._boxes, js=call_js("scene", "promptUpdates", names))
