"""How far each behaviour pulls touching lines apart, over every object of some drawings.

python -m benchmarks.motion SCENE_FOLDER_OR_SVG...
"""

import argparse
from pathlib import Path

import numpy as np
from scipy.spatial import KDTree

from benchmarks.timing import print_table
from groupsketch.core.animation import Animation
from groupsketch.core.behaviour import MOVES, Behaviour
from groupsketch.core.geometry import sample_cubics
from groupsketch.core.groups import Group, Key
from groupsketch.core.project import Project
from groupsketch.motion.bake import bake
from groupsketch.motion.hierarchy import Track
from groupsketch.rig.rest_geometry import RestGeometry
from groupsketch.workflow.moves import with_behaviour
from groupsketch.workflow.opening import open_input

TOUCHING = 0.01  # of the object's size
ON_THE_GROUND = 0.005  # of the object's size


def widest_tear(animation: Animation) -> float:
    """The most that two touching points part, as a share of the drawing's size."""
    size = RestGeometry(animation.layout.cubics).size
    curves = sample_cubics(animation.points[::3, animation.layout.cubic_points], 12)
    points = curves.reshape(len(curves), -1, 2)
    first, second = KDTree(points[0]).query_pairs(TOUCHING * size, output_type="ndarray").T
    gaps = np.linalg.norm(points[:, first] - points[:, second], axis=2)
    return float((gaps - gaps[0]).max(initial=0) / size)


def foot_slide(track: Track) -> float:
    """The speed of the feet that are on the ground, as a share of the body's."""
    bones, size = track.motion.bones, track.motion.body.size
    pace = np.linalg.norm(np.diff(track.path, axis=0), axis=1)
    slid = travelled = 0.0
    for leg in bones.of_kind("leg"):
        foot = track.carry(leg.last, (leg.tip.real, leg.tip.imag))[:-1]
        is_down = foot[:, 1] > np.percentile(foot[:, 1], 90) - ON_THE_GROUND * size
        stands = is_down[1:] & is_down[:-1]
        slid += abs(np.diff(foot[:, 0]))[stands].sum()
        travelled += pace[stands].sum()
    return slid / travelled


def objects_of(path: Path) -> list[Project]:
    """Each group alone on its way to the right, or the whole drawing if it has no groups."""
    project = open_input(path).project
    keys = (Key(frame=71, x=project.stage.width / 4),)
    return [
        Project(
            stage=project.stage,
            shapes=shapes,
            groups=(Group(id="g", name="g", shapes=tuple(s.id for s in shapes), keys=keys),),
        )
        for shapes in [project.shapes_of(group) for group in project.groups] or [project.shapes]
    ]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("inputs", nargs="+", type=Path)
    objects = [project for path in parser.parse_args().inputs for project in objects_of(path)]
    tears = np.array(
        [
            [widest_tear(bake(with_behaviour(project, "g", Behaviour(kind=k)))) for k in MOVES]
            for project in objects
        ]
    )
    print(f"{len(objects)} objects. The widest tear, as a share of the object's size:")
    print_table(
        ["Behaviour", "Median", "Worst"],
        [
            [kind, f"{np.median(column):.1%}", f"{column.max():.1%}"]
            for kind, column in zip(MOVES, tears.T, strict=True)
        ],
    )


if __name__ == "__main__":
    main()
