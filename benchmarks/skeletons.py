"""The skeleton of every figure: a sheet to judge by eye, and the time for each.

python -m benchmarks.skeletons DRAWING_OR_SCENE... [--sheet sheet.png]
"""

import argparse
import time
from collections import Counter
from collections.abc import Iterator, Sequence
from pathlib import Path

import numpy as np
from PIL import Image, ImageDraw

from benchmarks.timing import print_table
from groupsketch.core.document.sketch import Shape
from groupsketch.core.values import Point
from groupsketch.perception.pose.bodies import Body
from groupsketch.perception.skeletons import find_body, portraits
from groupsketch.workflow.opening import open_input

TILE, COLUMNS = 300, 7
COLOURS = {"head": "magenta", "tail": "orange", "chest": "blue", "hips": "red"}


def figures(path: Path) -> Iterator[tuple[str, Sequence[Shape], str]]:
    """Each group's label, shapes and paper. A drawing with no groups is one figure."""
    project = open_input(path).project
    for group in project.groups:
        yield f"{path.stem}: {group.name}", project.shapes_of(group), project.stage.paper
    if not project.groups:
        yield path.stem, project.shapes, project.stage.paper


def tile(label: str, shapes: Sequence[Shape], paper: str, body: Body) -> Image.Image:
    """Far limbs are thin."""
    (picture, _), view = portraits(shapes, paper)
    faded = Image.new("RGB", (TILE, TILE), "white")
    faded.paste(picture.point(lambda level: 150 + level * 105 // 255))
    canvas, corner = ImageDraw.Draw(faded), (view.corner.real, view.corner.imag)

    def draw(joints: Sequence[Point], colour: str, width: int) -> None:
        points = ((np.array(joints) - corner) * view.scale).tolist()
        canvas.line([tuple(point) for point in points], colour, width)
        for point in points:
            canvas.circle(point, 3, colour)

    skeleton = body.skeleton
    draw([skeleton.hips, skeleton.chest], "black", 4)
    for limb in body.limbs:
        colour = COLOURS.get(limb.kind, COLOURS[limb.attachment])
        draw([limb.root, *limb.joints, limb.tip], colour, 1 if limb.far else 3)
    canvas.text((2, TILE - 14), f"{label}, {skeleton.plan}, {skeleton.facing}", "black")
    return faded


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("drawings", nargs="+", type=Path)
    parser.add_argument("--sheet", type=Path)
    arguments = parser.parse_args()
    drawn = [figure for path in arguments.drawings for figure in figures(path)]
    find_body(*drawn[0][1:])  # loads the models
    bodies, seconds = [], []
    for _, shapes, paper in drawn:
        started = time.perf_counter()
        bodies.append(find_body(shapes, paper))
        seconds.append(time.perf_counter() - started)
    plans = Counter(body.skeleton.plan for body in bodies)
    found = ", ".join(f"{count} {plan}" for plan, count in plans.most_common())
    print_table(
        ["Groups", "Plans found", "Median (s)", "Slowest (s)"],
        [[len(drawn), found, f"{np.median(seconds):.2f}", f"{max(seconds):.2f}"]],
    )
    if arguments.sheet:
        sheet = Image.new("RGB", (TILE * COLUMNS, TILE * -(-len(drawn) // COLUMNS)), "white")
        for index, (figure, body) in enumerate(zip(drawn, bodies, strict=True)):
            sheet.paste(tile(*figure, body), (index % COLUMNS * TILE, index // COLUMNS * TILE))
        sheet.save(arguments.sheet)


if __name__ == "__main__":
    main()
