"""MP4 and GIF of 72 frames at 720 px, beside rsvg-convert on each frame and then ffmpeg.

    python -m benchmarks.export [INPUT ...]

With no input it makes a small and a large drawing. The peer is given its SVG frames ready-made and
outside the clock, while our time includes working out the motion.
"""

import os
import subprocess
import sys
import tempfile
import zipfile
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from pathlib import Path

import numpy as np

from benchmarks.timing import best_seconds, print_table
from groupsketch.core.document.groups import Group, Key
from groupsketch.core.document.project import Project
from groupsketch.core.document.sketch import Contour, Shape, Stage, Stroke
from groupsketch.workflow.exporting import ExportOptions, export
from groupsketch.workflow.opening import open_input

FRAMES, FPS, SIZE = 72, 24, 720
PEER_ENCODING = {
    "mp4": ["-vf", "pad=ceil(iw/2)*2:ceil(ih/2)*2", "-pix_fmt", "yuv420p", "-crf", "18"],
    "gif": ["-lavfi", "split[a][b];[a]palettegen[p];[b][p]paletteuse"],
}


def scribbles(count: int, cubics: int, width: float) -> Project:
    """Three clouds of wandering strokes, side by side."""
    chance = np.random.default_rng(0)
    shapes = []
    for index in range(count):
        start = chance.normal((110 + 146 * (3 * index // count), 300), (35, 60))
        chain = start + chance.normal(0, 12 / cubics**0.5, (3 * cubics + 1, 2)).cumsum(axis=0)
        contours = (Contour.from_chain(chain),)
        shapes.append(Shape(id=f"s{index}", contours=contours, stroke=Stroke(width=width)))
    return Project(stage=Stage(width=512, height=512), shapes=tuple(shapes))


def in_motion(project: Project) -> Project:
    """If nothing moves yet, each third of the shapes travels and turns, so none stays still."""
    if any(group.keys or group.behaviours for group in project.groups):
        return project
    reach = project.stage.long_side / 8
    groups = [
        Group(
            id=f"g{index}",
            name=f"g{index}",
            shapes=tuple(ids.tolist()),
            keys=(Key(frame=FRAMES - 1, x=reach * (1 - index), y=-reach, rotation=30),),
        )
        for index, ids in enumerate(np.array_split([shape.id for shape in project.shapes], 3))
    ]
    return project.changed(groups=groups, frames=FRAMES, fps=FPS)


def run(*command: object) -> None:
    subprocess.run(list(map(str, command)), check=True, capture_output=True)


def peer_paints(frames: list[Path], jobs: int) -> None:
    with ThreadPoolExecutor(jobs) as pool:
        list(pool.map(lambda svg: run("rsvg-convert", svg, "-o", svg.with_suffix(".png")), frames))


def compare(name: str, project: Project, folder: Path) -> list[list[object]]:
    options = ExportOptions(size=SIZE)
    source = export(project, folder / "project.json")
    with zipfile.ZipFile(
        export(project, folder / "frames.zip", ExportOptions(size=SIZE, format="svg-frames"))
    ) as archive:
        frames = [Path(archive.extract(member, folder)) for member in archive.namelist()]
    in_turn = best_seconds(partial(peer_paints, frames, 1), 1)
    at_once = best_seconds(partial(peer_paints, frames, os.cpu_count() or 1), 1)
    reading = ["ffmpeg", "-y", "-v", "error", "-framerate", FPS, "-i", folder / "frame-%04d.png"]
    rows: list[list[object]] = []
    for extension, encoding in PEER_ENCODING.items():
        ours, theirs = folder / f"ours.{extension}", folder / f"peer.{extension}"
        encoded = best_seconds(partial(run, *reading, *encoding, theirs), 2)
        call = best_seconds(partial(export, project, ours, options), 3)
        arguments = ["export", source, "-o", ours, "--size", SIZE]
        command = best_seconds(partial(run, sys.executable, "-m", "groupsketch", *arguments), 3)
        peer = in_turn + encoded
        rows.append(
            [
                f"{name} ({len(project.shapes):,} shapes, {project.point_count:,} points)",
                extension.upper(),
                f"{peer:.2f}",
                f"{at_once + encoded:.2f}",
                f"{call:.2f} ({peer / call:.1f}x)",
                f"{command:.2f} ({peer / command:.1f}x)",
                f"{theirs.stat().st_size // 1000:,} / {ours.stat().st_size // 1000:,}",
            ]
        )
    return rows


def main() -> None:
    drawings = {path.name: open_input(path).project for path in map(Path, sys.argv[1:])}
    drawings = drawings or {"small": scribbles(100, 1, 5), "large": scribbles(2_000, 5, 1)}
    rows = []
    for name, project in drawings.items():
        with tempfile.TemporaryDirectory() as folder:
            rows += compare(name, in_motion(project), Path(folder))
    header = ["Drawing", "Format", "Peer (s)", "Peer, rsvg on all cores (s)", "`export()` (s)"]
    print_table([*header, "Whole command (s)", "kB, peer / ours"], rows)


if __name__ == "__main__":
    main()
