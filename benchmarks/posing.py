"""How well posed figures keep their shape, and how long cutting and previewing them takes.

python -m benchmarks.posing [--speed] INPUT...

An input is a project whose figures have skeletons, or any drawing, in which they are then found.
"""

import argparse
import time
from dataclasses import replace
from pathlib import Path

import numpy as np

from benchmarks.timing import best_seconds, print_table
from groupsketch.core.animation import Animation
from groupsketch.core.document.behaviour import Behaviour
from groupsketch.core.document.project import Project
from groupsketch.core.document.skeleton import LimbKey
from groupsketch.core.document.sketch import Shape, Stage
from groupsketch.exporters.painting import paint
from groupsketch.motion.bake import bake, coarse_with_tracks
from groupsketch.rig.bones import Bones
from groupsketch.rig.plane import to_pairs
from groupsketch.rig.rest_geometry import RestGeometry
from groupsketch.rig.silhouette import silhouette_of
from groupsketch.ui.editor.preview import encode_preview
from groupsketch.workflow.opening import open_input
from groupsketch.workflow.rigging import with_skeletons

TURN_DEGREES = 150
PIXELS = 600
WRONG = 64  # of 255


def turned(figure: Project, limb_id: str) -> Project:
    """Three frames: as drawn, and with one limb turned each way."""
    [group] = figure.groups
    keys = [LimbKey(frame=1, angle=TURN_DEGREES), LimbKey(frame=2, angle=-TURN_DEGREES)]
    limbs = [limb.changed(keys=keys if limb.id == limb_id else ()) for limb in group.limbs]
    return figure.changed(frames=3, groups=[group.changed(limbs=limbs)])


def framed(animation: Animation, body: RestGeometry, margin: float) -> Animation:
    """On a stage that is `margin` times the figure's size."""
    side = margin * body.size
    points = (animation.points - body.centre + side / 2).astype(np.float32)
    return replace(animation, stage=Stage(width=side, height=side), points=points)


def limb_measures(figure: Project, limb_id: str) -> tuple[float, float]:
    """At worst: the share by which its painted area changes, and by which the trunk moves."""
    animation, tracks = coarse_with_tracks(turned(figure, limb_id))
    [track], body = tracks.values(), RestGeometry.of(figure.shapes)
    is_own = np.array([part == limb_id for part in animation.shape_parts])
    alone = framed(replace(animation, opacity=animation.opacity * is_own), body, 2.5)
    areas = np.array([paint(alone, n, PIXELS, "transparent")[..., 3].sum() for n in range(3)])
    flesh = trunk_points(figure)
    moved = np.linalg.norm(track.move(flesh) - flesh, axis=-1).max() / body.size
    return float(abs(areas / max(areas[0], 1) - 1).max() * (areas[0] > 0)), float(moved)


def trunk_points(figure: Project) -> np.ndarray:
    """Along the middle of the spine, and halfway out to the silhouette on each side of it."""
    bones, silhouette = Bones.of(figure.groups[0]), silhouette_of(RestGeometry.of(figure.shapes))
    spine = np.linspace(bones.hips, bones.chest, 7)[1:-1]
    radii = silhouette.thickness[silhouette.cell_at(to_pairs(spine))] * silhouette.cell
    across = 1j * np.exp(1j * np.angle(bones.chest - bones.hips)) * radii / 2
    return to_pairs(np.concatenate([spine - across, spine, spine + across]))


def wrong_at_rest(figure: Project) -> float:
    """The share of its inked pixels that cutting changes."""
    body = RestGeometry.of(figure.shapes)
    drawn, cut = (
        paint(framed(bake(project, [0]), body, 1.1), 0, PIXELS).astype(int)
        for project in (figure, turned(figure, figure.groups[0].limbs[0].id))
    )
    return float((abs(cut - drawn).max(axis=2) > WRONG).sum() / (drawn.min(axis=2) < 250).sum())


def figures_in(path: Path) -> list[Project]:
    """Each group with limbs, alone and still."""
    project = open_input(path).project
    project = with_skeletons(project, [group.id for group in project.groups])
    return [
        Project(
            stage=project.stage,
            shapes=project.shapes_of(group),
            groups=(group.changed(keys=(), parents=(), behaviours=(), follow_through=0),),
        )
        for group in project.groups
        if group.limbs
    ]


def print_quality(figures: list[Project]) -> None:
    rows = []
    for name, filled in (("Colour", True), ("Line art", False)):
        own = [f for f in figures if any(shape.fill for shape in f.shapes) == filled]
        if own:
            limbs = [limb_measures(f, limb.id) for f in own for limb in f.groups[0].limbs]
            (areas, moves), wrong = np.transpose(limbs), [wrong_at_rest(f) for f in own]
            rows.append(
                [
                    f"{name} ({len(own)})",
                    f"{(areas < 0.2).sum()} of {len(areas)}",
                    f"{np.median(areas):.1%} / {areas.max():.0%}",
                    f"{(moves < 0.02).sum()} of {len(moves)}",
                    f"{np.median(wrong):.2%} / {max(wrong):.2%}",
                ]
            )
    header = ["Figures", "Area within a fifth", "Area change", "Trunk within 2%", "Wrong at rest"]
    print_table(header, rows)


def print_speed(figures: list[Project]) -> None:
    """The first figure only warms up. The next three dance in one scene."""
    shapes: list[Shape] = []
    groups, cuts = [], []
    for number, figure in enumerate(figures[:4]):
        own = tuple(shape.changed(id=f"{number}:{shape.id}") for shape in figure.shapes)
        fields = {"id": str(number), "shapes": [shape.id for shape in own]}
        group = figure.groups[0].changed(behaviours=[Behaviour(kind="dance")], **fields)
        start = time.perf_counter()
        bake(figure.changed(shapes=own, groups=[group]))
        if number:
            cuts.append(time.perf_counter() - start)
            shapes += own
            groups.append(group)
    scene = figures[0].changed(shapes=shapes, groups=groups)
    first = encode_preview(scene, (), {})
    held = _Everything()
    print_table(
        ["Step", "Time", "Sent"],
        [
            ["Cut and bake one figure, 72 frames", f"{1000 * max(cuts):.0f} ms", ""],
            ["First preview of three", "", f"{len(first) / 1e6:.1f} MB"],
            [
                "Later previews of three",
                f"{1000 * best_seconds(lambda: encode_preview(scene, held, {})):.0f} ms",
                f"{len(encode_preview(scene, held, {})) / 1e3:.0f} kB, and what changed",
            ],
        ],
    )


class _Everything(frozenset[str]):
    def __contains__(self, _: object) -> bool:
        return True


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("inputs", nargs="+", type=Path)
    parser.add_argument("--speed", action="store_true")
    arguments = parser.parse_args()
    figures = [figure for path in arguments.inputs for figure in figures_in(path)]
    (print_speed if arguments.speed else print_quality)(figures)


if __name__ == "__main__":
    main()
