"""How closely a folder of coloured scans is traced, and how large the results are.

A pixel is inked if a channel is more than 32 of 255 from white in the scan or in the trace, and
wrong if a channel differs by more than 64, at the tracer's 900 pixels a side.
"""

import argparse
from pathlib import Path

import numpy as np
from PIL import Image

from benchmarks.timing import print_table
from groupsketch.core.document.project import Project
from groupsketch.core.saving.link import project_to_fragment
from groupsketch.exporters.painting import paint
from groupsketch.importers.tracing.tracer import LONG_SIDE
from groupsketch.motion.bake import bake
from groupsketch.workflow.opening import is_picture, read_picture, trace_picture

INK = 32
WRONG = 64


def side_by_side(picture: Image.Image, project: Project) -> np.ndarray:
    """[2, H, W, 3]: the scan, and the trace without the margin that it may have gained."""
    width, height = (round(side * LONG_SIDE / max(picture.size)) for side in picture.size)
    scan = np.asarray(picture.convert("RGB").resize((width, height), Image.Resampling.LANCZOS))
    trace = paint(bake(project, [0]), 0, round(project.stage.long_side))
    top, left = (np.array(trace.shape[:2]) - (height, width)) // 2
    return np.stack([scan, trace[top : top + height, left : left + width, :3]]).astype(int)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path)
    parser.add_argument("--pictures", type=Path, help="a folder for both pictures, side by side")
    arguments = parser.parse_args()
    names, rows = [], []
    for path in filter(is_picture, sorted(arguments.folder.iterdir())):
        project = trace_picture(picture := read_picture(path)).project
        pair = side_by_side(picture, project)
        if arguments.pictures:
            both = Image.fromarray(np.hstack(list(pair)).astype(np.uint8))
            both.save(arguments.pictures / f"{path.stem}.png")
        inked = (pair < 255 - INK).any(axis=(0, 3))
        wrong = np.abs(pair[0] - pair[1]).max(axis=2)[inked] > WRONG
        sizes = len(project.groups), len(project.shapes), project.point_count
        names.append(path.name)
        rows.append((round(100 * wrong.mean(), 2), *sizes, len(project_to_fragment(project))))
    rows += [np.mean(rows, axis=0).round(2).tolist(), np.max(rows, axis=0).tolist()]
    print_table(
        ("Picture", "Wrong %", "Groups", "Shapes", "Points", "Link characters"),
        ((name, *row) for name, row in zip([*names, "mean", "most"], rows, strict=True)),
    )


if __name__ == "__main__":
    main()
