"""The objects of a plan as groups, and the places that its words name."""

import re
from collections.abc import Sequence
from functools import cached_property

import numpy as np

from groupsketch.core.geometry import Floats
from groupsketch.core.sketch import Shape
from groupsketch.planning.compiler.places import COORDINATES, SIDES, Place, ink_of, outline_of
from groupsketch.planning.merge.membership import assign_pieces, reject
from groupsketch.planning.merge.recall import as_coordinates, split_place
from groupsketch.planning.prompt.context import PromptContext
from llm_priors.errors import InvalidReplyError
from llm_priors.schema import MAX_PARTS, NamedPoint, Plan, PlannedLimb, Thing

_MAX_LIMBS = 96  # each takes a while to fit to its drawing
_CENTRES = ("", "centre", "center", "middle")
_PIECE = re.compile(r"(?:piece )?(\d{1,4})(?:\.([a-z]+))?")
_TIP = re.compile(r"t(\d{1,3})")


class Cast:
    def __init__(self, briefing: PromptContext, plan: Plan) -> None:
        self.briefing = briefing
        self.groups, self.ids = assign_pieces(briefing, plan)
        self.names = {name: briefing.names.get(name, g.name) for name, g in self.groups.items()}
        earlier = briefing.earlier.objects if briefing.earlier else ()
        self.earlier_things = {self.ids.get(thing.name.casefold()): thing for thing in earlier}
        # By group id, with every place as coordinates.
        self.things = {
            group: self.earlier_things.get(group, Thing(name=name))
            for group, name in self.names.items()
        }
        if sum(len(thing.limbs) for thing in plan.objects) > _MAX_LIMBS:
            raise InvalidReplyError(f"The plan has too many limbs. The limit is {_MAX_LIMBS}.")
        problems: list[str] = []
        for thing in plan.objects:
            try:
                self._declare(thing)
            except InvalidReplyError as error:
                problems.append(f"In the object {thing.name!r}: {error}")
        reject(problems)

    @cached_property
    def shapes(self) -> dict[str, tuple[Shape, ...]]:
        project = self.briefing.project
        return {name: project.shapes_of(group) for name, group in self.groups.items()}

    @cached_property
    def outlines(self) -> dict[str, Floats]:
        return {name: outline_of(shapes) for name, shapes in self.shapes.items()}

    def id_of(self, name: str) -> str:
        if name.casefold() not in self.ids:
            raise self._unknown(f"There is no object {name!r}.")
        return self.ids[name.casefold()]

    def whole(self, group: str) -> Place:
        return Place(group, self.outlines[group])

    def point_at(self, coordinates: str) -> Floats:
        return np.array(coordinates.strip("()[]").split(","), dtype=float) * self.briefing.unit

    def place(self, text: str) -> tuple[Place, str]:
        """With its lasting spelling: piece and tip numbers hold only for one picture."""
        name, rest = split_place(text, self.ids)
        if name is not None:
            group = self.ids[name]
            place, part = self.part(group, rest[1:].strip())
            separator = "@" if COORDINATES.fullmatch(part) else "."
            return place, self.names[group] + (separator + part if part else "")
        numbered = self._numbered(rest)
        if numbered is None:
            raise self._unknown(f"{text!r} is not a place.")
        spelling = as_coordinates(numbered.drawn / self.briefing.unit)
        return (
            Place.point(numbered.group, self.point_at(spelling)),
            f"{self.names[numbered.group]}@{spelling}" if numbered.group else spelling,
        )

    def part(self, group: str, text: str) -> tuple[Place, str]:
        """A place of this group itself, with its lasting spelling."""
        word, named = text.casefold(), self._named_points(group)
        name, rest = split_place(text, self.ids)
        if word in named:
            return Place.point(group, named[word]), word
        if word in SIDES or word in _CENTRES:
            return Place(group, self.outlines[group], SIDES.get(word)), word * (word in SIDES)
        if place := self._numbered(word.removeprefix("@")):
            spelling = as_coordinates(place.drawn / self.briefing.unit)
            return Place.point(group, self.point_at(spelling)), spelling
        if name is not None and self.ids[name] == group:
            return self.part(group, rest[1:])
        known = ", ".join([*named, *SIDES])
        raise InvalidReplyError(f"{self.names[group]!r} has no part {text!r}. It has: {known}.")

    def _unknown(self, problem: str) -> InvalidReplyError:
        known = ", ".join(self.names.values())[:400]
        return InvalidReplyError(f"{problem} The objects are: {known}.")

    def _named_points(self, group: str) -> dict[str, Floats]:
        thing, limbs = self.things[group], self.groups[group].limbs
        declared = {limb.name.casefold(): self.point_at(limb.tip) for limb in thing.limbs}
        rigged = {limb.id.casefold(): np.array(limb.tip) for limb in limbs}
        points = {point.name.casefold(): self.point_at(point.at) for point in thing.points}
        return points | declared | rigged

    def _numbered(self, word: str) -> Place | None:
        pieces = self.briefing.pieces
        if match := COORDINATES.fullmatch(word):
            return Place.point(None, self.point_at(",".join(match.groups())))
        if (match := _TIP.fullmatch(word)) and 1 <= int(match[1]) <= len(self.briefing.tips):
            tip = self.briefing.tips[int(match[1]) - 1]
            return Place.point(self._owner(self.briefing.piece_near(tip)), tip)
        match = _PIECE.fullmatch(word)
        if match and 1 <= int(match[1]) <= len(pieces) and (match[2] or "") in (*SIDES, *_CENTRES):
            piece = pieces[int(match[1]) - 1]
            return Place(self._owner(piece), outline_of(piece), SIDES.get(match[2]))
        return None

    def _owner(self, piece: tuple[Shape, ...]) -> str | None:
        return next((name for name, g in self.groups.items() if piece[0].id in g.shapes), None)

    def _declare(self, thing: Thing) -> None:
        """What a follow-up leaves out of an object stays as it was."""
        group = self.id_of(thing.name)
        known = self.things[group]

        def coordinates(text: str) -> str:
            if not text:
                return ""
            # A hinge may lie on another object.
            elsewhere = self.ids.get(split_place(text, self.ids)[0] or "", group) != group
            is_own = not elsewhere or text.casefold() in self._named_points(group)
            place, _ = self.part(group, text) if is_own else self.place(text)
            return as_coordinates(place.drawn / self.briefing.unit)

        def on_ink(text: str) -> str:
            ink = ink_of(self.shapes[group])
            nearest = np.linalg.norm(ink - self.point_at(coordinates(text)), axis=1).argmin()
            return as_coordinates(ink[nearest] / self.briefing.unit)

        # Points come first, so that limbs and the pivot can name them.
        points = [point.model_copy(update={"at": coordinates(point.at)}) for point in thing.points]
        known = self.things[group] = _merged(known, "points", points)
        limbs = [
            limb.model_copy(update={"root": coordinates(limb.root), "tip": on_ink(limb.tip)})
            for limb in thing.limbs
            if limb not in known.limbs
        ]
        known = self.things[group] = _merged(known, "limbs", limbs)
        stated = thing.model_dump(include={"faces", "body", "steers"}, exclude_unset=True)
        pivot = coordinates(thing.pivot) or known.pivot
        self.things[group] = known.model_copy(update=stated | {"pivot": pivot})


def _merged(thing: Thing, field: str, entries: Sequence[NamedPoint | PlannedLimb]) -> Thing:
    by_name = {entry.name.casefold(): entry for entry in (*getattr(thing, field), *entries)}
    return thing.model_copy(update={field: tuple(by_name.values())[-MAX_PARTS:]})
