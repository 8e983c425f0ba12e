"""Whether the built-in planner acts sentences out, by a check of who moves where.

    python -m benchmarks.sentences DATA SENTENCES [--strips FOLDER] [--only TEXT ...] [--time]

SENTENCES has a line for each: a drawing's path under DATA, the sentence, and checks, with tabs
between them. A check is WHO RELATION [TARGET], and semicolons join checks. WHO and TARGET are a
scene's own labels, which the planner never sees, "*" for the whole drawing, or "any a,b".
A file of MoSketch captions will do too: then something must only move.
"""

import argparse
import re
import time
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

import numpy as np
from PIL import Image, ImageDraw

from benchmarks.timing import print_table
from groupsketch.core.animation import Animation
from groupsketch.core.curves.geometry import Floats
from groupsketch.core.document.project import Project
from groupsketch.core.errors import GroupSketchError
from groupsketch.exporters.strip import strip
from groupsketch.motion.bake import bake
from groupsketch.planning.compiler.places import grid_unit
from groupsketch.planning.proposal import words_of
from groupsketch.workflow.opening import open_input
from groupsketch.workflow.planning import plan

_CLEARLY = 8.0  # grid units
_A_LITTLE = 3.0
_VISIBLY = 0.05  # of a thing's size
_TURNED = 20  # degrees
_FRAMES, _FRAME_SIZE, _STRIPS_A_SHEET, _CAPTION_HEIGHT = 8, 150, 10, 26


@dataclass(frozen=True)
class Motion:
    points: Floats  # [F, P] complex, in grid units

    @property
    def path(self) -> Floats:
        """[F], of the middle of its box, which a limb's swing or a turn barely moves."""
        x, y = self.points.real, self.points.imag
        return (x.min(axis=1) + x.max(axis=1) + 1j * (y.min(axis=1) + y.max(axis=1))) / 2

    def travel(self, way: complex) -> float:
        """The furthest that it goes that way, between any two moments."""
        along = (self.path / way).real
        return float((along - np.minimum.accumulate(along)).max())

    @property
    def turn(self) -> float:
        """The most degrees, by a least-squares fit."""
        around = self.points - self.points.mean(axis=1, keepdims=True)
        return float(np.degrees(np.abs(np.angle(around @ around[0].conj())).max()))

    @property
    def change(self) -> float:
        """How far its most lively points move about its middle, unless it is only mirrored."""
        around = self.points - self.points.mean(axis=1, keepdims=True)
        moves = [
            np.percentile(abs(around - way), 97, axis=1) for way in (around[0], -around[0].conj())
        ]
        size = max(np.ptp(around[0].real), np.ptp(around[0].imag))
        # The frames in which it turns round are few.
        return float(np.percentile(np.minimum(*moves), 90) / size)


def _over(who: Motion, other: Motion) -> bool:
    apart = who.path - other.path
    crossings = np.flatnonzero(np.diff(np.sign(apart.real)))
    return any(who.path[at].imag < other.points[at].imag.min() for at in crossings)


def _distances(who: Motion, other: Motion) -> Floats:
    return abs(who.path - other.path[0])


RELATIONS: dict[str, Callable[[Motion, Motion], object]] = {
    "left": lambda who, _: who.travel(-1) > _CLEARLY,
    "right": lambda who, _: who.travel(1) > _CLEARLY,
    "up": lambda who, _: who.travel(-1j) > _CLEARLY,
    "down": lambda who, _: who.travel(1j) > _CLEARLY,
    "travels": lambda who, _: abs(who.path - who.path[0]).max() > _CLEARLY,
    "toward": lambda who, other: (d := _distances(who, other))[0] - d.min() > _CLEARLY,
    "away": lambda who, other: (d := _distances(who, other)).max() - d[0] > _CLEARLY,
    "over": _over,
    "around": lambda who, other: np.ptp(np.unwrap(np.angle(who.path - other.path))) > 1.5 * np.pi,
    "with": lambda who, other: np.ptp(abs(who.path - other.path)) < 2 * _A_LITTLE,
    "hops": lambda who, _: min(who.travel(-1j), who.travel(1j)) > 2 * _A_LITTLE,
    "spins": lambda who, _: who.turn >= _TURNED,
    "acts": lambda who, _: who.change > _VISIBLY,
    "still": lambda who, _: abs(who.path - who.path[0]).max() < _A_LITTLE,
}
_CHECK = re.compile(rf"(.+?) ({'|'.join(RELATIONS)})(?: (.+))?")


def failures(checks: str, labelled: Project, animation: Animation) -> list[str]:
    # The bake's own pieces of a shape have ids that begin or end with the shape's.
    origins = [set(re.split(r"[:/~#]", shape.id)) for shape in animation.shapes]
    points = animation.points @ np.array([1, 1j]) / grid_unit(labelled.stage)

    def motion(label: str) -> Motion:
        own = labelled.shapes if label == "*" else labelled.shapes_of(labelled.group(label))
        ids = {shape.id for shape in own}
        is_own = np.array([not ids.isdisjoint(origin) for origin in origins])
        return Motion(points[:, is_own[animation.layout.point_shape]])

    def passes(check: str) -> bool:
        match = _CHECK.fullmatch(check)
        assert match, f"{check!r} is not a check"
        whos, targets = (
            str(m).removeprefix("any ").split(",") for m in (match[1], match[3] or "*")
        )
        relation = RELATIONS[match[2]]
        return any(relation(motion(who), motion(target)) for who in whos for target in targets)

    if not checks:
        return [] if np.abs(points - points[0]).max() > _CLEARLY else ["little moves"]
    return [check for check in map(str.strip, checks.split(";")) if not passes(check)]


def acted(path: Path, sentence: str) -> tuple[Project, Project | None, str, float]:
    """The labelled drawing, its animation if there is one, what the planner said, and seconds."""
    labelled = open_input(path).project
    drawing = Project(stage=labelled.stage, shapes=labelled.shapes) if path.is_dir() else labelled
    started = time.perf_counter()
    try:
        *_, last = plan(drawing, sentence, "builtin")
    except GroupSketchError as error:
        return labelled, None, str(error), 0
    said = " ".join(last.notes) if last.project else last.message
    return labelled, last.project, said, time.perf_counter() - started


def told(project: Project) -> str:
    rows = (row for row in project.story.actions if row.do != "idle")
    return "; ".join(f"{project.group(row.who).name} {words_of(row, project)}" for row in rows)


def save_sheets(strips: list[tuple[str, Image.Image]], folder: Path) -> None:
    folder.mkdir(parents=True, exist_ok=True)
    for first in range(0, len(strips), _STRIPS_A_SHEET):
        some, top = strips[first : first + _STRIPS_A_SHEET], 0
        height = sum(picture.height + _CAPTION_HEIGHT for _, picture in some)
        sheet = Image.new("RGB", (_FRAMES * (_FRAME_SIZE + 1), height), "#eeeeee")
        for caption, picture in some:
            ImageDraw.Draw(sheet).text((4, top), caption, "black", spacing=1)
            sheet.paste(picture, (0, top + _CAPTION_HEIGHT))
            top += picture.height + _CAPTION_HEIGHT
        sheet.save(folder / f"strips{first // _STRIPS_A_SHEET}.png")


def main() -> None:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("data", type=Path)
    parser.add_argument("sentences", type=Path)
    parser.add_argument("--strips", type=Path, help="a folder for sheets of frames")
    parser.add_argument("--only", nargs="+", metavar="TEXT", help="lines that have one of these")
    parser.add_argument(
        "--time", action="store_true", help="time them. The first loads the models."
    )
    arguments = parser.parse_args()
    lines = arguments.sentences.read_text(encoding="utf-8").splitlines()
    lines = [line for line in lines if any(text in line for text in arguments.only or ["\t"])]
    cases = [[*line.split("\t"), ""][:3] for line in lines]
    if arguments.time:
        drawing, sentence, _ = cases.pop(0)
        labelled, project, *_ = acted(arguments.data / drawing, sentence)
        bake(project or labelled)
    rows, strips, times = [], [], []
    for drawing, sentence, checks in cases:
        labelled, project, said, seconds = acted(arguments.data / drawing, sentence)
        failed = ["nothing moves"]
        if project:
            started = time.perf_counter()
            animation = bake(project)
            times.append(seconds + time.perf_counter() - started)
            failed = failures(checks, labelled, animation)
            if arguments.strips:
                picture = strip(animation, _FRAMES, _FRAME_SIZE)
                strips.append((f"{sentence}\n{told(project)}", picture))
        rows.append([drawing, sentence[:50], "; ".join(failed) or "yes", said])
    print_table(["Drawing", "Sentence", "Acted out, or the checks that fail", "Notes"], rows)
    print(f"\n{sum(row[2] == 'yes' for row in rows)} of {len(rows)} acted out.")
    if arguments.time:
        print("Seconds:", *np.round(times, 2))
        print(f"Planned and baked in {np.median(times):.2f} s, and at most {max(times):.2f} s.")
    if arguments.strips:
        save_sheets(strips, arguments.strips)


if __name__ == "__main__":
    main()
