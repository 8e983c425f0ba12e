"""Coloured scans as one scene in the editor: playback, drags and previews.

Each figure gets the skeleton that is found for it, and walks.
"""

import argparse
from pathlib import Path

from benchmarks.editor import HELPERS, measure
from benchmarks.serving import laptop_browser, running_copy, visit
from benchmarks.timing import print_table
from groupsketch.core.document.behaviour import Behaviour
from groupsketch.core.document.groups import Key
from groupsketch.core.document.project import Project
from groupsketch.core.errors import LimitError
from groupsketch.core.saving.link import project_to_fragment
from groupsketch.workflow.opening import add_drawing, blank_project, open_input
from groupsketch.workflow.requests.moves import with_behaviour


def scene_of(scans: list[Path]) -> Project:
    project = blank_project()
    for scan in scans:
        project = add_drawing(project, open_input(scan).project)
        group = project.groups[-1].changed(keys=[Key(frame=project.frames - 1, x=60)])
        project = with_behaviour(project.with_group(group), group.id, Behaviour(kind="walk"))
    return project


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("scans", type=Path, nargs="+")
    project = scene_of(parser.parse_args().scans)
    try:
        link = f"{len(project_to_fragment(project)):,} characters"
    except LimitError:
        link = "too large"
    with running_copy() as (address, _), laptop_browser() as page:
        visit(page, address)
        page.evaluate(HELPERS)
        figures = measure(page, project)
    size = f"{len(project.shapes):,} shapes, {project.point_count:,} points"
    print_table(("", size), [*figures.items(), ("Link", link)])


if __name__ == "__main__":
    main()
