"""Clip guidance with its default settings on the known-answer task.

python -m benchmarks.clip SCENE_FOLDER... [--filming NAME...]
"""

import argparse
import tempfile
from pathlib import Path

import numpy as np

from benchmarks.known_motion import Filming, bent, film, point_error
from benchmarks.timing import print_table
from groupsketch.workflow.opening import open_input
from groupsketch.workflow.refining import RefineOptions, preload, refine

FILMINGS = {
    "plain": Filming("gif", 24, (256, 256)),
    "letterboxed": Filming("mp4", 60, (640, 360), "#e8dcc0", "#334", line_weight=2, bars="#000"),
    "chalk": Filming("gif", 10, (180, 300), "#203020", "#eee", line_weight=0.6),
}


def measure(scene: Path, filming: Filming, seed: int) -> tuple[int, float, float, float]:
    """The strokes, the error before and after, and the seconds once the models are loaded."""
    project = open_input(scene).project
    truth = bent(project, seed=seed)
    with tempfile.TemporaryDirectory() as folder:
        options = RefineOptions(clip=film(truth, Path(folder), filming))
        preload(options)
        *_, report = refine(project, options)
    errors = (point_error(each, truth) for each in (project, report.project))
    return len(project.shapes), next(errors), next(errors), report.seconds


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("scenes", nargs="+", type=Path)
    parser.add_argument(
        "--filming", nargs="+", choices=FILMINGS, default=list(FILMINGS), help="taken in turn"
    )
    arguments, cuts = parser.parse_args(), []

    def row(number: int, scene: Path) -> list[object]:
        name = arguments.filming[number % len(arguments.filming)]
        strokes, before, after, seconds = measure(scene, FILMINGS[name], seed=number)
        cuts.append(1 - after / before)
        errors = [f"{before:.2f}", f"{after:.2f}", f"{cuts[-1]:.0%}"]
        return [scene.name, strokes, name, *errors, f"{seconds:.1f}"]

    print_table(
        ["Scene", "Strokes", "Clip", "Error before (px)", "After (px)", "Cut", "Seconds"],
        (row(number, scene) for number, scene in enumerate(arguments.scenes)),
    )
    print(f"\nMean cut {np.mean(cuts):.0%}, least {min(cuts):.0%}")


if __name__ == "__main__":
    main()
