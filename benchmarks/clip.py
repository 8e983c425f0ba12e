"""Following real clips of a drawing with the default settings and no keys.

python -m benchmarks.clip CLIP... [--drawing FILE] [--spoil NAME...] [--strips FOLDER]

Without a drawing, the clip's first frame is traced. Times leave out loading the models.
"""

import argparse
import tempfile
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np
from PIL import Image
from scipy.ndimage import distance_transform_edt

from benchmarks.known_motion import least_area
from benchmarks.spoiling import MOVING, SPOILERS, spoiled, write_mp4
from benchmarks.timing import print_table
from groupsketch.core.document.project import Project
from groupsketch.exporters.painting import paint
from groupsketch.importers.video import MAX_CLIP_FRAMES, Sampling, read_video
from groupsketch.motion.bake import bake
from groupsketch.workflow.opening import open_input, trace_picture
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
    def of(cls, path: Path, drawing: Path | None = None) -> "Case":
        frames = read_video(path, Sampling(MAX_CLIP_FRAMES)).frames
        return cls(
            (open_input(drawing) if drawing else trace_picture(frames[0])).project, frames, path
        )

    def followed(self, **options: Any) -> Progress:
        preload(settings := RefineOptions(clip=self.path, **options))
        *_, report = refine(self.project, settings)
        return report


def painted(project: Project) -> list[Image.Image]:
    animation = bake(project)
    return [
        Image.fromarray(paint(animation, n, SIDE)).convert("RGB") for n in range(animation.frames)
    ]


def figures(ours: list[Image.Image], theirs: list[Image.Image]) -> list[np.ndarray]:
    """Both masks [2, H, W], for each later frame that shows a figure."""
    pairs = zip(ours[1:], theirs[1:], strict=True)
    masks = (
        np.array([our, their.resize(our.size, Image.Resampling.LANCZOS)]).min(axis=3) < INKED
        for our, their in pairs
    )
    return [pair for pair in masks if pair.any(axis=0).sum() > SIDE]


def overlap(ours: list[Image.Image], theirs: list[Image.Image]) -> float:
    """The figures' mean intersection over union."""
    return float(
        np.mean([p.all(axis=0).sum() / p.any(axis=0).sum() for p in figures(ours, theirs)])
    )


def worst_distance(ours: list[Image.Image], theirs: list[Image.Image]) -> float:
    """In the worst frame, the pixels within which 99% of either one's ink has ink of the other."""
    distances = (
        np.append(distance_transform_edt(~first)[second], distance_transform_edt(~second)[first])
        for first, second in figures(ours, theirs)
    )
    return float(max(np.percentile(frame, 99) for frame in distances))


def strip(*rows: list[Image.Image]) -> Image.Image:
    chosen = np.linspace(0, len(rows[0]) - 1, STRIP_FRAMES + 1).round().astype(int)[1:]
    size = rows[-1][0].size
    return Image.fromarray(
        np.vstack([np.hstack([np.asarray(row[n].resize(size)) for n in chosen]) for row in rows])
    )


def measure(case: Case, spoiler: str | None, strips: Path | None) -> list[object]:
    shown = spoiled(case.frames, spoiler) if spoiler else case.frames
    with tempfile.TemporaryDirectory() as folder:
        path = write_mp4(shown, Path(folder, case.path.name)) if spoiler else case.path
        report = Case(case.project, shown, path).followed()
    ours = painted(report.project)
    if strips:
        strip(shown, ours).save(strips / f"{case.path.stem}-{spoiler or 'clean'}.png")
    wanted = shown if spoiler in MOVING else case.frames
    return [
        case.path.stem,
        spoiler or "",
        f"{overlap(ours, wanted):.3f}",
        f"{worst_distance(ours, wanted):.1f}",
        f"{least_area(report.project):.2f}",
        f"{report.seconds:.1f}",
        " ".join(report.notes),
    ]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("clips", nargs="+", type=Path)
    parser.add_argument("--drawing", type=Path)
    parser.add_argument("--spoil", nargs="+", choices=SPOILERS, default=[None])
    parser.add_argument("--strips", type=Path, help="a folder for each clip above its result")
    arguments = parser.parse_args()
    cases = [Case.of(clip, arguments.drawing) for clip in arguments.clips]
    print_table(
        ["Clip", "Spoiled", "Overlap", "Worst (px)", "Least area", "Seconds", "Notes"],
        (measure(case, name, arguments.strips) for case in cases for name in arguments.spoil),
    )


if __name__ == "__main__":
    main()
