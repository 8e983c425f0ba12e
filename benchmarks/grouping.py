"""Grouping and naming on labelled scenes, from the drawing and its caption alone.

    python -m benchmarks.grouping SCENES [--fit]

Every third scene is set aside: no weight or threshold was fitted to those. With --fit it prints the
weights for planning/segmentation/merging.py, and stores the embeddings of the usual names anew.
"""

import argparse
from collections.abc import Sequence
from pathlib import Path

import numpy as np
from scipy.optimize import minimize
from scipy.special import log_expit

from benchmarks.planning import Scene
from benchmarks.timing import print_table
from groupsketch.core.curves.geometry import Floats
from groupsketch.core.document.sketch import Shape
from groupsketch.perception.naming import store_names
from groupsketch.planning.segmentation.appearance import Appearance
from groupsketch.planning.segmentation.grouping import find_objects
from groupsketch.planning.segmentation.merging import WEIGHTS, Region, Regions
from groupsketch.planning.sentence.casting.matching import match_by_looks
from groupsketch.planning.sentence.casting.nouns import wanted_nouns
from groupsketch.planning.sentence.english.clauses import read_clauses
from groupsketch.planning.sentence.english.lexicon import OBJECT_NAMES

_SET_ASIDE = 3
_RIDGE = 3.0  # on features of unit variance
_WRONG = 20  # log-odds


def scores(scene: Scene) -> list[float]:
    """With no model, with the naming model alone, and with the caption's nouns too."""
    nouns = wanted_nouns(read_clauses(scene.caption))
    ways: list[Sequence[Sequence[Shape]]] = [
        find_objects(scene.drawing),
        *([t.shapes for t in match_by_looks(scene.drawing, some, {})] for some in ([], nouns)),
    ]
    return [scene.score([shape.id for shape in shapes] for shapes in way) for way in ways]


def merges(scene: Scene) -> list[tuple[Floats, bool, float]]:
    """The features, truth and weight of each pair that is judged on the way to two trees: the one
    that the present weights give, and one with no mistakes."""
    nouns = [noun.noun for noun in wanted_nouns(read_clauses(scene.caption))]
    shapes = scene.drawing.shapes
    appearance = Appearance(shapes, scene.drawing.stage.paper, [*OBJECT_NAMES, *nouns])
    regions, rows = Regions(shapes, appearance, len(nouns)), {}

    def owner(region: Region) -> int:
        return int(np.argmax([sum(s.id in own for s in region.shapes) for own in scene.objects]))

    for penalty in (0, _WRONG):

        def judge(first: Region, second: Region, penalty: int = penalty) -> float:
            features, is_one = regions.features(first, second), owner(first) == owner(second)
            weight = np.sqrt(min(len(first.shapes), len(second.shapes)))
            rows[first.units.tobytes(), second.units.tobytes()] = features, is_one, weight
            return float(WEIGHTS @ features - penalty * (not is_one))

        regions.trees(judge)
    return [*rows.values()]


def fitted(scenes: list[Scene]) -> Floats:
    rows = [row for scene in scenes for row in merges(scene)]
    features, truths, weights = map(np.array, zip(*rows, strict=True))

    def loss(guess: Floats) -> float:
        likelihood = log_expit((features @ guess) * (2 * truths - 1)) @ weights / weights.mean()
        return float(_RIDGE * ((guess * features.std(axis=0)) ** 2).sum() - likelihood)

    return minimize(loss, WEIGHTS).x


def main() -> None:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("scenes", type=Path, help="a folder of MoSketch scene folders")
    parser.add_argument("--fit", action="store_true")
    arguments = parser.parse_args()
    scenes = [Scene.read(path) for path in sorted(arguments.scenes.iterdir()) if path.is_dir()]
    is_aside = np.arange(1, len(scenes) + 1) % _SET_ASIDE == 0
    if arguments.fit:
        store_names([*OBJECT_NAMES])
        print(fitted([s for s, aside in zip(scenes, is_aside, strict=True) if not aside]).round(2))
        return
    table = np.array([scores(scene) for scene in scenes])
    parts = {"Fitted to": table[~is_aside], "Set aside": table[is_aside], "All": table}
    print_table(
        ["Scenes", "No model", "Naming model", "With the caption"],
        [[f"{name}: {len(rows)}", *rows.mean(axis=0).round(3)] for name, rows in parts.items()],
    )


if __name__ == "__main__":
    main()
