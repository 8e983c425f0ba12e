"""Following scenes of several things from the bare drawing, with no groups and no keys.

python -m benchmarks.clip_scenes SCENE_FOLDER... [--strips FOLDER] [--steps N]

Each scene's own trajectories are the truth. They are filmed as 3 s of MP4.
"""

import argparse
import tempfile
from pathlib import Path

import numpy as np

from benchmarks.clip import painted, strip
from benchmarks.known_motion import Filming, film, point_error
from benchmarks.timing import print_table
from groupsketch.importers.video import MAX_CLIP_FRAMES, Sampling, read_video
from groupsketch.motion.bake import bake_coarse
from groupsketch.workflow.opening import open_input
from groupsketch.workflow.refining import RefineOptions, preload, refine

FILMING = Filming("mp4", 36, (512, 512))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("scenes", nargs="+", type=Path)
    parser.add_argument("--strips", type=Path, help="a folder for each clip above its result")
    parser.add_argument("--steps", type=int, help="of the GDN")
    arguments, errors = parser.parse_args(), []

    def row(scene: Path) -> list[object]:
        keyed = open_input(scene).project
        truth, bare = bake_coarse(keyed), keyed.changed(groups=())
        with tempfile.TemporaryDirectory() as folder:
            clip = film(truth, Path(folder), FILMING)
            preload(options := RefineOptions(clip=clip, steps=arguments.steps))
            *_, report = refine(bare, options)
            if arguments.strips:
                shown = read_video(clip, Sampling(MAX_CLIP_FRAMES)).frames
                strip(shown, painted(report.project)).save(arguments.strips / f"{scene.name}.png")
        errors.append(point_error(report.project, truth))
        groups = sum(bool(group.keys) for group in keyed.groups), len(report.project.groups)
        figures = f"{point_error(bare, truth):.1f}", f"{errors[-1]:.2f}", f"{report.seconds:.1f}"
        return [scene.name, *groups, *figures, len(report.notes)]

    header = ["Scene", "Things that move", "Groups made", "Still (px)", "Followed (px)", "Seconds"]
    print_table([*header, "Notes"], map(row, arguments.scenes))
    near = sum(error < 1 for error in errors)
    print(f"\nMedian {np.median(errors):.2f} px; within a pixel: {near} of {len(errors)}")


if __name__ == "__main__":
    main()
