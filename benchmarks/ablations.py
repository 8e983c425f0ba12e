"""What each part of the method is worth on the known-answer task, with clip guidance.

python -m benchmarks.ablations SCENE_FOLDER... [--seeds 3] [--results FILE]

A seed chooses both the bend and the network's first weights. Runs that are already in the results
file are not repeated, so the command can be stopped and started again.
"""

import argparse
import json
import tempfile
from itertools import product
from pathlib import Path
from typing import get_args

import numpy as np

from benchmarks.known_motion import Filming, bent, film, point_error
from benchmarks.timing import print_table
from groupsketch.guidance.source import Ablation
from groupsketch.workflow.opening import open_input
from groupsketch.workflow.refining import RefineOptions, refine

FRAMES = 12
STEPS = 60


def measure(scene: Path, seed: int) -> dict[str, float]:
    """The mean point error of the coarse animation, the full method and each ablation."""
    project = open_input(scene).project
    truth = bent(project, seed=seed)
    errors = {"coarse animation": point_error(project, truth)}
    with tempfile.TemporaryDirectory() as folder:
        clip = film(truth, Path(folder), Filming(frames=FRAMES))
        for part in (None, *get_args(Ablation)):
            without = (part,) if part else ()
            options = RefineOptions(clip=clip, steps=STEPS, seed=seed, without=without)
            *_, report = refine(project, options)
            errors[f"no {part}" if part else "full"] = point_error(report.project, truth)
    return errors


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("scenes", nargs="+", type=Path)
    parser.add_argument("--seeds", type=int, default=3)
    parser.add_argument("--results", type=Path, help="a JSON Lines file to add to")
    arguments = parser.parse_args()
    results: Path | None = arguments.results
    lines = results.read_text().splitlines() if results and results.exists() else []
    known = {(run["scene"], run["seed"]): run["errors"] for run in map(json.loads, lines)}
    runs = []
    for seed, scene in product(range(arguments.seeds), arguments.scenes):
        runs.append(known.get((scene.name, seed)) or measure(scene, seed))
        if results and (scene.name, seed) not in known:
            with results.open("a") as file:
                print(
                    json.dumps({"scene": scene.name, "seed": seed, "errors": runs[-1]}), file=file
                )

    def row(setting: str) -> list[str]:
        errors, full = (np.array([run[name] for run in runs]) for name in (setting, "full"))
        worse = f"{(errors > full).sum()} of {len(runs)}" if setting != "full" else ""
        return [setting, f"{errors.mean():.2f}", f"{np.median(errors):.2f}", worse]

    print_table(["Setting", "Mean error (px)", "Median (px)", "Worse than full"], map(row, runs[0]))


if __name__ == "__main__":
    main()
