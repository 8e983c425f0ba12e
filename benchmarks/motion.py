"""How far standing feet slide, and how soon a scan becomes a dancing GIF.

python -m benchmarks.motion INPUT... [--scans PICTURE PICTURE...]

Each group with legs is measured as it is keyed, and then in every gait.
"""

import argparse
import tempfile
import time
from pathlib import Path

import numpy as np

from benchmarks.timing import print_table
from groupsketch import api
from groupsketch.core.document.behaviour import MOVES, BehaviourKind
from groupsketch.motion.hierarchy import Track, solve
from groupsketch.workflow.rigging import with_skeletons

ON_THE_GROUND = 0.005  # of the figure's size
GAITS: tuple[BehaviourKind, ...] = ("walk", "run", "gallop")
PACES = (0.4, 1, 1.6)  # of a gait's natural pace
FRAMES, FPS, GIF_PIXELS = 72, 24, 720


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


def _travelling(project: api.Project, track: Track, kind: BehaviourKind, pace: float) -> Track:
    motion = track.motion
    distance = motion.facing * pace * MOVES[kind].pace * motion.body.size * FRAMES / FPS
    group = motion.group.changed(
        keys=[api.Key(frame=FRAMES - 1, x=distance, ease="in-out")],
        parents=(),
        behaviours=[api.Behaviour(kind=kind)],
    )
    shapes = project.shapes_of(group)
    alone = api.Project(stage=project.stage, shapes=shapes, groups=[group], frames=FRAMES, fps=FPS)
    return solve(alone)[group.id]


def _print_slides(paths: list[Path]) -> None:
    slides: dict[str, list[float]] = {name: [] for name in ("as keyed", *GAITS)}
    for project in map(api.load, paths):
        project = with_skeletons(project, [group.id for group in project.groups if not group.limbs])
        for track in solve(project).values():
            if not track.motion.bones.of_kind("leg"):
                continue
            if any(move.kind in GAITS for move in track.motion.group.behaviours):
                slides["as keyed"].append(foot_slide(track))
            for kind in GAITS:
                slides[kind] += [foot_slide(_travelling(project, track, kind, p)) for p in PACES]
    print_table(
        ["Gait", "Takes", "Median slide", "Worst"],
        [[name, len(v), f"{np.median(v):.1%}", f"{max(v):.1%}"] for name, v in slides.items() if v],
    )


def _dance(scan: Path, output: Path) -> list[float]:
    """The seconds taken to trace it, to find its skeleton, and to pose and export it."""
    moments = [time.perf_counter()]
    project = api.load(scan).changed(frames=FRAMES, fps=FPS)
    moments.append(time.perf_counter())
    project = api.with_behaviour(project, project.groups[0].id, api.Behaviour(kind="dance"))
    moments.append(time.perf_counter())
    api.export(project, output, api.ExportOptions(size=GIF_PIXELS))
    return np.diff([*moments, time.perf_counter()]).tolist()


def _print_dances(scans: list[Path]) -> None:
    """Each is timed once, so that no cache of its own helps it. The first loads the models."""
    with tempfile.TemporaryDirectory() as folder:
        times = [_dance(scan, Path(folder, f"{index}.gif")) for index, scan in enumerate(scans)]
    print_table(
        ["Scan", "Trace", "Skeleton", "Pose and export", "In all"],
        [
            [scan.name, *(f"{seconds:.2f} s" for seconds in [*row, sum(row)])]
            for scan, row in zip(scans[1:], times[1:], strict=True)
        ],
    )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("projects", nargs="*", type=Path)
    parser.add_argument("--scans", nargs="+", type=Path, help="the first only warms up")
    arguments = parser.parse_args()
    if arguments.projects:
        _print_slides(arguments.projects)
    if arguments.scans:
        _print_dances(arguments.scans)


if __name__ == "__main__":
    main()
