"""The editor in Chromium, on a copy that this starts on loopback: playback, drags and previews.

python -m benchmarks.editor [--shapes 100 300 3000] [--figures PICTURE...] [--no-refinement]
"""

import argparse
import statistics
from contextlib import closing
from functools import reduce
from pathlib import Path

import numpy as np
from playwright.sync_api import Page

from benchmarks.serving import endless_refinement, laptop_browser, running_copy, visit
from benchmarks.timing import print_table
from groupsketch.core.document.behaviour import Behaviour
from groupsketch.core.document.groups import Group, Key
from groupsketch.core.document.project import Project
from groupsketch.core.document.sketch import Contour, Shape, Stage, Stroke
from groupsketch.core.saving.project_file import project_to_data
from groupsketch.workflow.opening import add_drawing, open_input
from groupsketch.workflow.requests.moves import with_behaviour
from groupsketch.workflow.running.remote import refine_remotely

ANIMALS = 5
ADDED_LATENCY_MS = 200
MOVES, EDITS, PLAY_SECONDS = 20, 7, 2

HELPERS = """() => {
  const { editor } = groupsketchEditor.internals;
  const frame = () => new Promise(requestAnimationFrame);
  // A task queued in an animation frame runs once that frame has been painted.
  const painted = async () => { await frame(); await new Promise((done) => setTimeout(done)); };
  const baked = async () => {
    while (!editor.baker.hasBaked(editor.project)) {
      if (editor.baker.problem) throw new Error(editor.baker.problem);
      await new Promise((done) => editor.addEventListener("document", done, { once: true }));
    }
    await painted();
  };
  const lags = [];
  addEventListener("pointermove", async ({ buttons, timeStamp }) => {
    await painted();
    if (buttons) lags.push(performance.now() - timeStamp);
  });
  window.bench = {
    editor, baked, painted, lags,
    async rate(seconds, playing) {
      const start = await frame();
      let [now, count, shown] = [start, 0, editor.frame];
      while (now - start < 1000 * seconds) {
        now = await frame();
        count += !playing || editor.frame !== shown;
        shown = editor.frame;
      }
      return (1000 * count) / (now - start);
    },
    async edit() {
      const start = performance.now();
      editor.commit("Edit", ({ groups: [first, ...others], ...project }) => {
        const keys = first.keys.map((key) => ({ ...key, y: key.y - Math.random() }));
        return { ...project, groups: [{ ...first, keys }, ...others] };
      });
      await baked();
      return performance.now() - start;
    },
  };
}"""


def herd(shapes: int) -> Project:
    """Five scribbled animals that walk: every stroke bends at every frame."""
    random = np.random.default_rng(0)
    along = np.linspace(-0.5, 0.5, 4)
    strokes, groups = [], []
    for animal in range(ANIMALS):
        centre = complex(40 + 75 * (animal % 3) + 35 * (animal // 3), 60 + 105 * (animal // 3))
        count = shapes // ANIMALS
        for number, phase in enumerate(np.linspace(0, 1, count, endpoint=False)):
            if phase < 0.6:
                turn = 2 * np.pi * phase / 0.6 + 0.7 * along
                curve = 26 * np.cos(turn) + 15j * np.sin(turn)
            else:
                leg, down = divmod((phase - 0.6) / 0.2, 1)
                curve = 30 * leg - 15 + 1j * (20 + 28 * down + 16 * along)
            points = np.stack([(centre + curve).real, (centre + curve).imag], axis=1)
            contour = Contour.from_chain(points + random.normal(0, 0.8, (4, 2)))
            strokes.append(
                Shape(id=f"{animal}-{number}", contours=(contour,), stroke=Stroke(width=1.5))
            )
        own = tuple(stroke.id for stroke in strokes[-count:])
        groups.append(
            Group(id=f"g{animal}", name=f"Animal {animal}", shapes=own, keys=(Key(frame=71, x=30),))
        )
    project = Project(
        stage=Stage(width=256, height=256), shapes=tuple(strokes), groups=tuple(groups)
    )
    for group in groups:
        project = with_behaviour(project, group.id, Behaviour(kind="walk"))
    return project


def troupe(pictures: list[Path]) -> Project:
    """The traced figures in one scene, dancing."""
    project = reduce(add_drawing, (open_input(picture).project for picture in pictures))
    for group in project.groups:
        project = project.with_group(group.changed(keys=(Key(frame=71, x=5),)))
        project = with_behaviour(project, group.id, Behaviour(kind="dance"))
    return project


def show(page: Page, project: Project) -> None:
    page.evaluate(
        "p => (groupsketchEditor.open(p), bench.editor.seek(30))", project_to_data(project)
    )
    page.evaluate("bench.baked()")


def lag(page: Page, x: float, y: float) -> float:
    """The median time from a pointer's move to the end of the frame that shows it."""
    page.mouse.move(x, y)
    page.mouse.down()
    page.evaluate("bench.painted().then(() => (bench.lags.length = 0))")
    for step in range(MOVES):
        page.mouse.move(x + 8 * (step + 1), y)
        page.evaluate("bench.painted()")
    page.mouse.up()
    return statistics.median(page.evaluate("bench.lags"))


def drag_lag(page: Page) -> float:
    page.evaluate("bench.editor.seek(30), bench.editor.select({})")
    stage = page.get_by_role("application").bounding_box()
    assert stage
    place = "bench.editor.viewport.toScreen([...bench.editor.still.points.slice(0, 2)])"
    before = page.evaluate(place)
    result = lag(page, stage["x"] + before[0], stage["y"] + before[1])
    # By its key, since the point itself may be on a leg, whose stride changes with the drag.
    keys = page.evaluate("bench.editor.project.groups.flatMap((group) => group.keys)")
    if not any(key["frame"] == 30 and key["x"] > MOVES for key in keys):
        raise RuntimeError("The drawing did not follow the pointer.")
    page.evaluate("bench.editor.travel(-1), bench.editor.select({}), bench.baked()")
    return result


def scrub_lag(page: Page) -> float:
    ruler = page.get_by_role("slider", name="Frame").bounding_box()
    assert ruler
    return lag(page, ruler["x"] + 30, ruler["y"] + 10)


def preview_time(page: Page) -> float:
    """From an edit to the painted frame of its bake."""
    return statistics.median(page.evaluate("bench.edit()") for _ in range(EDITS))


def measure(page: Page, project: Project) -> dict[str, str]:
    # At 60 frames a second, every refresh of the display needs a new picture.
    show(page, project.changed(fps=60))
    display = page.evaluate("bench.rate(0.5, false)")
    playback = page.evaluate(f"bench.editor.play(), bench.rate({PLAY_SECONDS}, true)")
    show(page, project)
    figures = {
        "Playback, of the display's rate": f"{playback:.0f} of {display:.0f} fps",
        "Edit to full preview": f"{preview_time(page):.0f} ms",
    }
    network = page.context.new_cdp_session(page)
    network.send("Network.enable")
    for latency, suffix in [(0, ""), (ADDED_LATENCY_MS, f", {ADDED_LATENCY_MS} ms added latency")]:
        link = {"offline": False, "downloadThroughput": -1, "uploadThroughput": -1}
        network.send("Network.emulateNetworkConditions", link | {"latency": latency})
        figures[f"Drag to paint{suffix}"] = f"{drag_lag(page):.0f} ms"
        figures[f"Scrub to paint{suffix}"] = f"{scrub_lag(page):.0f} ms"
    network.detach()
    return figures


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--shapes", type=int, nargs="*", default=[100, 300, 3000])
    parser.add_argument("--figures", type=Path, nargs="+", help="pictures for one more scene")
    parser.add_argument("--no-refinement", action="store_true")
    asked = parser.parse_args()
    projects = [herd(count) for count in asked.shapes]
    titles = [f"{count:,} shapes" for count in asked.shapes]
    if asked.figures:
        projects.append(troupe(asked.figures))
        titles.append(f"{len(asked.figures)} traced figures")
    with running_copy() as (address, _), laptop_browser() as page:
        visit(page, address)
        page.evaluate(HELPERS)
        columns = [measure(page, project) for project in projects]
        if not asked.no_refinement:
            with closing(refine_remotely(*endless_refinement(), address)) as reports:
                next(report for report in reports if report.step)
                for project, column in zip(projects, columns, strict=True):
                    show(page, project)
                    column["Edit to full preview, while refining"] = f"{preview_time(page):.0f} ms"
                if next(reports).done:
                    raise RuntimeError("The refinement ended before the edits did.")
    print_table(
        ["", *titles],
        [[name, *(column[name] for column in columns)] for name in columns[0]],
    )


if __name__ == "__main__":
    main()
