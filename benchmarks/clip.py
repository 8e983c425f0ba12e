"""Following real clips of a drawing with the default settings and no keys.

python -m benchmarks.clip CLIP... [--spoil NAME...] [--strips FOLDER]

A clip's first frame is traced as the drawing. Times leave out loading the libraries and models.
"""

import argparse
import tempfile
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np
from PIL import Image

from benchmarks.known_motion import least_area
from benchmarks.spoiling import MOVING, SPOILERS, spoiled, write_mp4
from benchmarks.timing import print_table
from groupsketch.core.project import Project
from groupsketch.exporters.painting import paint
from groupsketch.importers.video import MAX_CLIP_FRAMES, Sampling, read_video
from groupsketch.motion.bake import bake
from groupsketch.workflow.opening import trace_picture
from groupsketch.workflow.refining import Progress, RefineOptions, preload, refine

SIDE = 256
INKED = 215  # a pixel with a channel under this is part of the figure
STRIP_FRAMES = 9


@dataclass(frozen=True)
class Case:
    project: Project
    frames: list[Image.Image]
    path: Path

    @classmethod
    def of(cls, path: Path) -> "Case":
        frames = read_video(path, Sampling(MAX_CLIP_FRAMES)).frames
        return cls(trace_picture(frames[0]).project, frames, path)

    def followed(self, **options: Any) -> Progress:
        preload(settings := RefineOptions(clip=self.path, **options))
        *_, report = refine(self.project, settings)
        return report


def painted(project: Project) -> list[Image.Image]:
    animation = bake(project)
    return [
        Image.fromarray(paint(animation, n, SIDE)).convert("RGB") for n in range(animation.frames)
    ]


def overlap(ours: list[Image.Image], theirs: list[Image.Image]) -> float:
    """The figures' intersection over union, as a mean of the later frames that show one."""
    shares = []
    for our, their in zip(ours[1:], theirs[1:], strict=True):
        small = their.resize(our.size, Image.Resampling.LANCZOS)
        first, second = (np.asarray(picture).min(axis=2) < INKED for picture in (our, small))
        if (either := (first | second).sum()) > SIDE:
            shares.append((first & second).sum() / either)
    return float(np.mean(shares))


def strip(*rows: list[Image.Image]) -> Image.Image:
    chosen = np.linspace(0, len(rows[0]) - 1, STRIP_FRAMES + 1).round().astype(int)[1:]
    size = rows[-1][0].size
    return Image.fromarray(
        np.vstack([np.hstack([row[n].resize(size) for n in chosen]) for row in rows])
    )


def measure(case: Case, spoiler: str | None, strips: Path | None) -> list[object]:
    shown = spoiled(case.frames, spoiler) if spoiler else case.frames
    with tempfile.TemporaryDirectory() as folder:
        path = write_mp4(shown, Path(folder, case.path.name)) if spoiler else case.path
        report = Case(case.project, shown, path).followed()
    ours = painted(report.project)
    if strips:
        strip(shown, ours).save(strips / f"{case.path.stem}-{spoiler or 'clean'}.png")
    score = overlap(ours, shown if spoiler in MOVING else case.frames)
    figures = f"{score:.3f}", f"{least_area(report.project):.2f}", f"{report.seconds:.1f}"
    return [case.path.stem, spoiler or "", len(shown), *figures, " ".join(report.notes)]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("clips", nargs="+", type=Path)
    parser.add_argument("--spoil", nargs="+", choices=SPOILERS, default=[None])
    parser.add_argument("--strips", type=Path, help="a folder for each clip above its result")
    arguments = parser.parse_args()
    cases = list(map(Case.of, arguments.clips))
    print_table(
        ["Clip", "Spoiled", "Frames", "Overlap", "Least area", "Seconds", "Notes"],
        (measure(case, name, arguments.strips) for case in cases for name in arguments.spoil),
    )


if __name__ == "__main__":
    main()
