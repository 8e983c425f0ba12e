"""The story in Chromium: from an edit of a row, or a move of its target, to the new motion.

python -m benchmarks.story [--shapes 300 3000] [--project FILE ...]
"""

import argparse
import statistics
from pathlib import Path

from playwright.sync_api import Page

from benchmarks.editor import herd
from benchmarks.serving import laptop_browser, running_copy, visit
from benchmarks.timing import print_table
from groupsketch.core.document.project import Project
from groupsketch.core.document.story import Action
from groupsketch.core.saving.project_file import project_to_data
from groupsketch.planning.compiler.compile import compile_draft
from groupsketch.planning.draft import Draft
from groupsketch.workflow.examples import Example
from groupsketch.workflow.opening import open_input

EDITS = 5
_EXAMPLES = [Example(name).project_path for name in ("basketball", "dancer")]
_TIMED = """async ([kind, serial]) => {
  const { editor } = groupsketchEditor.internals;
  const start = performance.now();
  editor.commit("Edit", (project) => {
    const { story, groups } = project;
    const row = story.actions.findLast((action) => action.target) ?? story.actions[0];
    const shorter = { ...row, end: row.end - 1 / project.fps };
    const actions = story.actions.map((action) => (action === row ? shorter : action));
    if (kind === "row") return { ...project, story: { ...story, actions } };
    const key = { ...groups.flatMap(({ keys }) => keys)[0], frame: 2, x: serial, y: 0 };
    const keyed = (group) => ({ ...group, keys: [key, ...group.keys.filter((k) => k.frame > 2)] });
    return { ...project, groups: groups.map((g) => (g.id === row.target ? keyed(g) : g)) };
  });
  while (editor.asking || !editor.baker.hasBaked(editor.project)) {
    if (editor.baker.problem) throw new Error(editor.baker.problem);
    await new Promise(requestAnimationFrame);
  }
  await new Promise(requestAnimationFrame);
  return performance.now() - start;
}"""


def herd_story(shapes: int) -> Project:
    """Five rows, in which each of five animals moves or is a target."""
    project = herd(shapes)
    project = project.changed(groups=[g.changed(keys=(), behaviours=()) for g in project.groups])
    a, b, c, d, e = (group.id for group in project.groups)
    actions = (
        Action(who=a, do="chase", target=b, end=2.5),
        Action(who=c, do="dance", end=4),
        Action(who=d, do="jump", end=1.2),
        Action(who=a, do="sit", start=2.5, end=4),
        Action(who=d, do="run", target=e, start=1.2, end=4),
    )
    return compile_draft(Draft(project, actions)).project


def milliseconds(page: Page, project: Project) -> list[str]:
    page.evaluate("(project) => groupsketchEditor.open(project)", project_to_data(project))
    page.evaluate("groupsketchEditor.internals.editor.seek(0)")
    # The first edit loads the compiler, and cuts the figures into parts.
    page.evaluate(_TIMED, ["row", 0])

    def median(kind: str) -> str:
        times = [page.evaluate(_TIMED, [kind, n + 1]) for n in range(EDITS)]
        return f"{statistics.median(times):.0f}"

    has_target = any(action.target for action in project.story.actions)
    return [median("row"), median("key") if has_target else "no target"]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--shapes", type=int, nargs="*", default=[300])
    parser.add_argument("--project", type=Path, nargs="*", default=_EXAMPLES, help="with a story")
    arguments = parser.parse_args()
    projects = {f"{count} strokes": herd_story(count) for count in arguments.shapes}
    projects |= {
        f"{path.parent.name}/{path.name}": open_input(path).project for path in arguments.project
    }
    with running_copy() as (address, _), laptop_browser() as page:
        page.emulate_media(reduced_motion="reduce")
        visit(page, address)
        rows = [
            [name, len(p.story.actions), *milliseconds(page, p)] for name, p in projects.items()
        ]
    print_table(["Drawing", "Rows", "Edit a row, ms", "Move its target, ms"], rows)


if __name__ == "__main__":
    main()
