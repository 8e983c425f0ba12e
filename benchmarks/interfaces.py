"""Start-up, and each step of the main job through the Python API, the command line and the page.

python -m benchmarks.interfaces [SVG...] [--photo FILE] [--steps 20] [--figure FILE SENTENCE VIDEO]

A command is timed whole, with Python's start. In the page the clock runs from the click until the
result is there, while the stage plays. Each figure is the best of two, so nothing is compiled or
downloaded on the clock.
"""

import argparse
import logging
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable
from functools import partial
from pathlib import Path

from playwright.sync_api import Page

from benchmarks.known_motion import bent, film
from benchmarks.serving import laptop_browser, running_copy, visit
from benchmarks.timing import best_seconds, print_table
from groupsketch import api
from groupsketch.core.saving.link import project_to_fragment

REPEATS = 2
Work = Callable[[], object]


def command(*arguments: object) -> Work:
    line = [sys.executable, "-m", "groupsketch", *map(str, arguments)]
    return partial(subprocess.run, line, check=True, capture_output=True)


class Panels:
    """Each method does what leads up to a step, and gives the step itself."""

    def __init__(self, page: Page) -> None:
        self._page = page
        page.set_default_timeout(120_000)

    def opening(self, file: Path, panel: str = "draw") -> Work:
        self._page.evaluate("document.getElementById('photo-cancel')?.click()")
        self._tab("Draw")
        with self._page.expect_file_chooser() as chooser:
            self._page.get_by_role("button", name="Open a drawing").click()
        return partial(self._job, panel, partial(chooser.value.set_files, file))

    def pressing(self, button: str, tab: str, project: Path, prepare: Work = tuple) -> Work:
        self.opening(project)()
        self._tab(tab)
        prepare()
        click = self._page.get_by_role("button", name=button, exact=True).click
        return partial(self._job, tab.lower(), click)

    def choose_planner(self, name: str) -> None:
        self._page.get_by_label("Planner").select_option(name)

    def choose_video(self, video: Path) -> None:
        self._page.get_by_text("Copy a move").click()
        with self._page.expect_response("**/upload*"):
            self._page.locator("#performance input[type=file]").set_input_files(video)

    def choose_refinement(self, clip: Path, steps: int) -> None:
        panel = self._page.locator("#refine")
        panel.get_by_text("Follow a clip").click()
        if panel.locator("#clip .file-preview").count():
            panel.locator("#clip").get_by_label("Clear").click()
        panel.locator("#clip input[type=file]").set_input_files(clip)
        panel.locator("#clip .file-preview").wait_for()
        if not panel.get_by_label("Steps").is_visible():
            panel.get_by_role("button", name="Advanced").click()
        panel.get_by_label("Steps").fill(str(steps))

    def _tab(self, name: str) -> None:
        self._page.get_by_role("tab", name=name).click()

    def _job(self, panel: str, start: Work) -> None:
        report = f"#{panel}-status .report"
        self._page.evaluate(f"document.querySelector('{report}')?.classList.add('empty')")
        start()
        ended = f"{report}:not(.empty) > progress[hidden]"
        self._page.wait_for_function(f"document.querySelector('{ended}')")
        if self._page.locator(f"{report}.failed").count():
            raise RuntimeError(self._page.locator(report).inner_text())


def row(name: str, call: Work, whole_command: Work, in_page: Callable[[], Work]) -> list[str]:
    seconds = [best_seconds(work, REPEATS) for work in (call, whole_command)]
    seconds.append(min(best_seconds(in_page(), 1) for _ in range(REPEATS)))
    print(name, *(f"{value:.2f}" for value in seconds), file=sys.stderr)
    return [name, *(f"{value:.2f}" for value in seconds)]


def main_job(drawing: Path, panels: Panels, folder: Path, steps: int) -> list[list[str]]:
    still, moving, out = (folder / name for name in ("still.json", "moving.json", "out.json"))
    project, no_model = api.load(drawing), api.ProviderSettings("none")
    planned = api.plan(project, provider=no_model)
    api.export(project, still)
    api.export(planned, moving)
    options = api.RefineOptions(clip=(clip := film(bent(planned), folder)), steps=steps)
    rows = [
        row(
            f"Open {drawing.name} ({len(project.shapes):,} shapes)",
            partial(api.load, drawing),
            command("import", drawing, "-o", out),
            partial(panels.opening, drawing),
        ),
        row(
            "Plan with no model",
            partial(api.plan, project, provider=no_model),
            command("plan", still, "--provider", "none", "-o", out),
            partial(
                panels.pressing, "Animate", "Story", still, partial(panels.choose_planner, "none")
            ),
        ),
        row(
            "Export MP4",
            partial(api.export, planned, folder / "out.mp4"),
            command("export", moving, "-o", folder / "out.mp4"),
            partial(panels.pressing, "Export", "Share", moving),
        ),
    ]
    choosing = partial(panels.choose_refinement, clip, steps)
    refining = row(
        f"Refine from a clip, {steps} steps",
        partial(api.refine, planned, options),
        command("refine", moving, "--clip", clip, "--steps", steps, "-o", out),
        partial(panels.pressing, "Refine", "Refine", moving, choosing),
    )
    try:
        project_to_fragment(planned)
    except api.GroupSketchError:
        return [*rows, refining, ["Make a link", *["too large"] * 3]]
    linking = row(
        "Make a link",
        partial(project_to_fragment, planned),
        command("link", moving, "--address", "http://127.0.0.1"),
        partial(panels.pressing, "Get a link", "Share", moving),
    )
    return [*rows, refining, linking]


def figure_job(
    drawing: Path, sentence: str, video: Path, panels: Panels, folder: Path
) -> list[list[str]]:
    """The steps that use the small models."""
    still, moving, out = (folder / name for name in ("still.json", "moving.json", "out.json"))
    project, builtin = api.load(drawing).changed(prompt=sentence), api.ProviderSettings("builtin")
    planned, sticker = api.plan(project, provider=builtin), folder / "sticker.webp"
    api.export(project, still)
    api.export(planned, moving)
    choosing_planner = partial(panels.choose_planner, "builtin")
    choosing_video = partial(panels.choose_video, video)
    return [
        row(
            f"Plan a sentence for {drawing.name}",
            partial(api.plan, project, provider=builtin),
            command("plan", still, "--provider", "builtin", "-o", out),
            partial(panels.pressing, "Animate", "Story", still, choosing_planner),
        ),
        row(
            "Export a WhatsApp sticker",
            partial(api.export, planned, sticker, api.ExportOptions(destination="whatsapp")),
            command("export", moving, "--for", "whatsapp", "-o", sticker),
            partial(panels.pressing, "WhatsApp sticker", "Share", moving),
        ),
        row(
            f"Copy the move in {video.name}",
            partial(api.mimic, project, video),
            command("mimic", still, "--video", video, "-o", out),
            partial(panels.pressing, "Copy the move", "Refine", still, choosing_video),
        ),
    ]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("drawings", nargs="*", type=Path, metavar="SVG")
    parser.add_argument("--photo", type=Path)
    parser.add_argument("--steps", type=int, default=20)
    parser.add_argument("--figure", nargs=3, metavar=("FILE", "SENTENCE", "VIDEO"))
    asked = parser.parse_args()
    logging.disable(logging.WARNING)
    importing = partial(subprocess.run, [sys.executable, "-c", "import groupsketch.api"])
    starts = [f"{best_seconds(work):.2f}" for work in (importing, command("--help"))]
    with laptop_browser() as page, tempfile.TemporaryDirectory() as scratch:
        folder, began = Path(scratch), time.perf_counter()
        with running_copy() as (address, _):
            listening = time.perf_counter() - began
            loading = best_seconds(partial(visit, page, address), 1)
            rows = [["Start", *starts, f"{listening:.2f} to listen, {loading:.2f} to load"]]
            panels = Panels(page)
            for drawing in asked.drawings:
                rows += main_job(drawing, panels, folder, asked.steps)
            if asked.figure:
                figure, sentence, video = asked.figure
                rows += figure_job(Path(figure), sentence, Path(video), panels, folder)
            if photo := asked.photo:
                tracing = command("import", photo, "-o", folder / "out.json")
                preview = partial(panels.opening, photo, "photo")
                rows.append(row(f"Trace {photo.name}", partial(api.load, photo), tracing, preview))
    print_table(["Seconds", "Python API", "Command", "Page"], rows)


if __name__ == "__main__":
    main()
