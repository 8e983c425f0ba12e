"""The rows written so far, and a beat: one doer's part in one clause."""

from dataclasses import dataclass, field
from typing import Any

import numpy as np

from groupsketch.core.curves.geometry import Floats
from groupsketch.core.document.project import Project
from groupsketch.core.document.story import MAX_ACTIONS, Action, Role
from groupsketch.core.document.verbs import VERBS
from groupsketch.motion.presentation.camera import whole_view
from groupsketch.planning.compiler.cast import cast_of
from groupsketch.planning.compiler.compile import compile_draft
from groupsketch.planning.compiler.places import grid_unit
from groupsketch.planning.compiler.state import SolverState
from groupsketch.planning.draft import Draft
from groupsketch.planning.segmentation.grouping import is_backdrop
from groupsketch.planning.sentence.casting.figures import Figure
from groupsketch.planning.sentence.english.clauses import Clause

LEFT, RIGHT, UP, DOWN = (np.array(way) for way in ((-1, 0), (1, 0), (0, -1), (0, 1)))
MARGIN = 2.0  # grid units that things keep from the stage's edge, and from each other
_AMPLE_ROOM = 22.0  # grid units
_LONG_STAGE = 1.5  # times its other side
_TIMES = (0.2, 20.0)  # the shortest and the longest row, in seconds
_MOST_REPEATS, _TOP_SPEED, _FURTHEST = 12, 4, 200


class Script:
    def __init__(self, project: Project, figures: list[Figure], rows: list[Action]) -> None:
        self.project, self.figures, self.rows = project, figures, rows
        self.actors = cast_of(project)
        self.stage = np.array([project.stage.width, project.stage.height]) / grid_unit(
            project.stage
        )
        self.traits: dict[str, dict[str, Any]] = {}  # for the roles
        self.elastic: set[Action] = set()  # rows that may go on while something else does
        self._played: tuple[list[Action], SolverState] | None = None

    @property
    def surround(self) -> Floats:
        """[2]: how much paper the camera shows beyond each side of the stage."""
        return (whole_view(self.project) / grid_unit(self.project.stage) - self.stage) / 2

    def make_room(self, way: Floats) -> None:
        """Show more paper along that axis, if there is no ground or scenery that would end."""
        project = self.project
        is_set = len(self.figures) > 1 and any(figure.is_scenery for figure in self.figures)
        sizes = np.array([figure.size for figure in self.figures])
        is_set |= (sizes > sizes.max() / 3).sum() > (
            2 if way[0] else 1
        )  # a whole scene would become too small
        is_set |= any(is_backdrop(shape, project.stage) for shape in project.shapes)
        is_long = self.stage @ np.abs(way) > _LONG_STAGE * self.stage.min()
        if project.camera.aspect == "stage" and not is_set and not is_long:
            camera = project.camera.changed(aspect="16:9" if way[0] else "9:16")
            self.project = project.changed(camera=camera)

    @property
    def end(self) -> float:
        return max((row.end for row in self.rows), default=0)

    @property
    def repeats(self) -> bool:
        """Whether it may loop with no seam. What has fallen would have to spring up again."""
        return all(r in self.elastic and r.start == 0 and r.do != "topple" for r in self.rows)

    @property
    def roles(self) -> tuple[Role, ...]:
        return tuple(Role(group=group, **traits) for group, traits in self.traits.items())

    def set_traits(self, figure: Figure, **traits: Any) -> None:
        self.traits.setdefault(figure.id, {}).update(traits)

    def track(self, figure: Figure) -> Floats:
        """[F, 2, 2]: its box in grid units, as the compiler plays the rows so far."""
        if not any(figure.id in row.groups for row in self.rows):
            return figure.box[None]
        if self._played is None or self._played[0] != self.rows:
            draft = Draft(self.project, tuple(self.rows[:MAX_ACTIONS]), self.roles)
            played = compile_draft(draft).project
            self._played = [*self.rows], SolverState(played, cast_of(played))
        return self._played[1].box(figure.id) / figure.unit

    def box(self, figure: Figure, time: float) -> Floats:
        if not any(figure.id in row.groups and row.start < time for row in self.rows):
            return figure.box
        track = self.track(figure)
        return track[min(round(time * self.project.fps), len(track) - 1)]


@dataclass(frozen=True)
class Where:
    """A preposition and its noun."""

    link: str
    noun: str
    figure: Figure | None = None
    side: str = ""


@dataclass
class Event:
    """A clause with its figures."""

    clause: Clause
    subjects: list[Figure]
    things: list[Figure] = field(default_factory=list)
    places: list[Where] = field(default_factory=list)
    directions: list[str] = field(default_factory=list)
    limb: str = ""
    oncoming: list[Figure] = field(default_factory=list)

    @property
    def figures(self) -> list[Figure]:
        named = [*self.subjects, *self.things, *(place.figure for place in self.places)]
        return [figure for figure in named if figure]


@dataclass
class Beat:
    script: Script
    clause: Clause
    who: Figure
    time: float  # at which its next row starts
    fellows: list[Figure] = field(default_factory=list)  # the clause's other subjects
    thing: Figure | None = None  # the clause's object
    limb: str = ""  # the kind of limb that the clause names
    places: list[Where] = field(default_factory=list)
    directions: list[str] = field(default_factory=list)

    @property
    def box(self) -> Floats:
        return self.script.box(self.who, self.time)

    def box_of(self, figure: Figure) -> Floats:
        return self.script.box(figure, self.time)

    def place(self, *links: str) -> Where | None:
        """The first with a figure, trying the links in order."""
        found = (p for link in links for p in self.places if p.link == link and p.figure)
        return next(found, None)

    def figure_at(self, *links: str) -> Figure | None:
        place = self.place(*links)
        return place.figure if place else None

    def says(self, *directions: str) -> bool:
        return any(direction in self.directions for direction in directions)

    def way_to(self, figure: Figure) -> Floats:
        return RIGHT if self.box_of(figure)[:, 0].mean() >= self.box[:, 0].mean() else LEFT

    def room(self, way: Floats) -> float:
        """How far it can go along one axis, and stay on the stage."""
        edge = max(self.script.stage @ way, 0) + self.script.surround @ np.abs(way)
        return max(float(edge - (self.box @ way).max() - MARGIN), 0)

    def make_room(self, way: Floats) -> None:
        if self.room(way) < min(float(self.who.extent @ np.abs(way)) / 2, _AMPLE_ROOM):
            self.script.make_room(way)

    def ahead(self) -> Floats:
        """The way that it last went or that it faces, unless there is far more room behind it."""
        moved = float((self.box - self.who.box)[:, 0].mean())
        facing = np.sign(moved) if abs(moved) > MARGIN else self.script.actors[self.who.id].facing
        if self.fellows and abs(moved) <= MARGIN:  # they all go one way
            facings = (self.script.actors[each.id].facing for each in (self.who, *self.fellows))
            return LEFT if sum(facings) < 0 else RIGHT
        rooms = [self.room(LEFT), self.room(RIGHT)]
        if facing and rooms[int(facing > 0)] >= max(rooms) / 4:
            return RIGHT * int(facing)
        return RIGHT if rooms[1] >= rooms[0] else LEFT

    def nearest(self, *kinds: str) -> Figure | None:
        """Another figure, for a clause that leaves its object out."""
        others = [f for f in self.script.figures if f is not self.who and f.kind in kinds]
        centre = self.box.mean(axis=0)
        return min(others, key=lambda f: np.hypot(*(f.box.mean(axis=0) - centre)), default=None)

    def of(self, who: Figure) -> "Beat":
        """The same clause, done by another figure and to nothing."""
        places = [place for place in self.places if place.figure is not who]
        return Beat(self.script, self.clause, who, self.time, [], None, "", places, self.directions)

    def act(self, do: str, seconds: float = 0, **fields: Any) -> Action:
        """A row, after which the beat goes on. The clause's manner sets its pace."""
        row = self.meanwhile(do, seconds, **fields)
        self.time = row.end
        return row

    def meanwhile(self, do: str, seconds: float = 0, **fields: Any) -> Action:
        """A row that the beat does not wait for. A figure stands for its id, `by` for dx, dy."""
        natural = (seconds or VERBS[do].seconds) / self.clause.speed
        length = float(np.clip(self.clause.seconds or natural, *_TIMES))
        fields = {name: v.id if isinstance(v, Figure) else v for name, v in fields.items()}
        if "by" in fields:
            shift = np.clip(fields.pop("by"), -_FURTHEST, _FURTHEST)
            fields["dx"], fields["dy"] = shift.round(1).tolist()
        if "amount" in fields:
            fields["amount"] = round(float(np.clip(fields["amount"], *VERBS[do].amounts)), 2)
        if "speed" in fields:
            fields["speed"] = round(float(np.clip(fields["speed"], -_TOP_SPEED, _TOP_SPEED)), 2)
        if "repeat" in fields:
            fields["repeat"] = min(fields["repeat"], _MOST_REPEATS)
        times = {"start": round(self.time, 2), "end": round(self.time + length, 2)}
        stated = {name: value for name, value in fields.items() if value is not None}
        row = Action(**{"who": self.who.id, "do": do} | times | stated)
        self.script.rows.append(row)
        return row


def side_of(way: Floats) -> str:
    """The side of the stage that a direction along one axis leads to."""
    return {(-1, 0): "left", (1, 0): "right", (0, -1): "top", (0, 1): "bottom"}[way[0], way[1]]


def gap_between(first: Floats, second: Floats) -> float:
    """Of two boxes."""
    return float(np.hypot(*np.maximum(np.maximum(first[0] - second[1], second[0] - first[1]), 0)))
