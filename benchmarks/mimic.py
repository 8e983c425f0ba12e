"""Copying a video's move to each drawing: the time, and their frames under the video's.

python -m benchmarks.mimic VIDEO DRAWING... [--sheet sheet.png]
"""

import argparse
import time
from pathlib import Path

from PIL import Image, ImageOps

from benchmarks.timing import print_table
from groupsketch.exporters.painting import paint
from groupsketch.importers.video import Sampling, read_video
from groupsketch.motion.bake import bake
from groupsketch.motion.performing import LEAD_IN_SECONDS
from groupsketch.perception.skeletons import find_body
from groupsketch.workflow.mimic import mimic
from groupsketch.workflow.opening import open_input

TILE, COLUMNS = 200, 10


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("video", type=Path)
    parser.add_argument("drawings", nargs="+", type=Path)
    parser.add_argument("--sheet", type=Path)
    arguments = parser.parse_args()
    video = read_video(arguments.video, Sampling(COLUMNS))
    projects = [open_input(path).project for path in arguments.drawings]
    find_body(projects[0].shapes)  # loads the models
    strips, rows = [video.frames], []
    for path, project in zip(arguments.drawings, projects, strict=True):
        started = time.perf_counter()
        *_, report = mimic(project, arguments.video)
        seconds = time.perf_counter() - started
        rows.append([path.name, f"{video.count / video.fps:.1f}", f"{seconds:.1f}"])
        assert report.project
        animation = bake(report.project)
        frames = (video.numbers / video.fps + LEAD_IN_SECONDS) * animation.fps
        strips.append([Image.fromarray(paint(animation, frame, 2 * TILE)) for frame in frames])
    print_table(["Drawing", "Video (s)", "Copied in (s)"], rows)
    if arguments.sheet:
        sheet = Image.new("RGB", (TILE * COLUMNS, TILE * len(strips)), "white")
        for row, strip in enumerate(strips):
            for column, picture in enumerate(strip):
                sheet.paste(ImageOps.contain(picture, (TILE, TILE)), (column * TILE, row * TILE))
        sheet.save(arguments.sheet)


if __name__ == "__main__":
    main()
