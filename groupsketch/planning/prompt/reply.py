"""From a model's reply to a checked story: its names become groups, and its times seconds."""

import math
import re
from collections.abc import Callable, Mapping
from typing import cast

import numpy as np

from groupsketch.core.curves.geometry import Floats
from groupsketch.core.document.behaviour import MOVES
from groupsketch.core.document.groups import Group, Parent
from groupsketch.core.document.project import Project
from groupsketch.core.document.skeleton import BodyPlan, Limb
from groupsketch.core.document.story import (
    MAX_POINTS,
    SIDES,
    Action,
    Role,
    read_spot,
    split_place,
    write_spot,
)
from groupsketch.core.document.verbs import VERBS
from groupsketch.core.errors import InputError, UnavailableError
from groupsketch.importers.text.lettering import add_text, reword
from groupsketch.planning.compiler.cast import CENTRES, StagingError, cast_of
from groupsketch.planning.compiler.compile import compile_draft
from groupsketch.planning.compiler.places import Place, ink_of, outline_of
from groupsketch.planning.draft import Draft
from groupsketch.planning.merge.ownership import claimed
from groupsketch.planning.merge.spots import up_to_date
from groupsketch.planning.prompt.context import PromptContext
from groupsketch.planning.prompt.membership import assign_pieces, reject
from groupsketch.planning.proposal import Proposal, proposal_of
from llm_priors.errors import InvalidReplyError
from llm_priors.reply import read_plan
from llm_priors.schema import RESET, Plan, PlannedAction, PlannedLimb, Thing

# Gives these groups skeletons, of the body plan where that is known.
Rigger = Callable[[Project, Mapping[str, BodyPlan | None]], Project]

_PIECE = re.compile(r"(?:piece )?(\d{1,4})(?:\.([a-z]+))?")
_TRAITS = {"faces", "body", "steers"}
_SHORTEST_LIMB = 0.5  # grid units


def propose(context: PromptContext, request: str, reply: str, rig: Rigger) -> Proposal:
    """Raises InvalidReplyError with the problems that the model should mend."""
    plan = read_plan(reply)
    if plan.drawing and plan.drawing != context.code:
        raise InvalidReplyError(
            f'The reply is for the drawing "{plan.drawing}", but this one is "{context.code}": '
            "it has changed, or the reply answers another request."
        )
    try:
        reader = _Reader(context, plan, rig)
        draft = reader.draft(request)
        if not draft.actions and not reader.reset and not context.groups:
            raise InvalidReplyError("The plan has no actions, so nothing would move.")
        compiled = compile_draft(draft)
    except InputError as error:
        raise InvalidReplyError(str(error)) from None
    # What the model did not write, it cannot be asked to mend.
    reject(
        f"{_label(reader.stated[action])} {problem.text} {problem.advice}".strip()
        for problem in compiled.problems
        if (action := compiled.project.story.actions[problem.row]) in reader.stated
    )
    return proposal_of(context.project, draft, compiled, request, plan.story, reader.reset)


def _label(action: PlannedAction) -> str:
    return f"The {action.do} of {action.who or 'the scene'!r} at {action.start:g}-{action.end:g}"


def _verb_of(action: PlannedAction) -> str:
    """A throw with nothing to throw is the flight of the thing itself."""
    return "arc" if action.do == "throw" and not action.item else action.do


class _Reader:
    def __init__(self, context: PromptContext, plan: Plan, rig: Rigger) -> None:
        self.context, self.plan = context, plan
        groups, self.ids = assign_pieces(context, plan)
        self.project = claimed(context.project, _regrouped(context, groups))
        self.project = claimed(self.project, self._lettered())
        self.notes: list[str] = []
        try:
            self.project = claimed(self.project, rig(self.project, self._figures()))
        except UnavailableError as error:
            # The plan may have been paid for, and still plays with whole bodies.
            self.notes.append(f"No skeletons were found, so limbs do not move. {error}")
        self.project = up_to_date(self.project)
        problems = []
        for thing in plan.objects:
            try:
                self._declare(thing)
            except (InvalidReplyError, StagingError) as error:
                problems.append(f"In the object {thing.name!r}: {error}")
        reject(problems)
        wanted = round(max(plan.seconds, 1) * self.project.fps)
        self.last_frame = max((wanted if plan.seconds else self.project.frames) - 1, 1)
        self.stated: dict[Action, PlannedAction] = {}
        self.reset: set[str] = set()
        for planned in plan.actions:
            try:
                self._state(planned)
            except InvalidReplyError as error:
                problems.append(f"{_label(planned)}: {error}")
        reject(problems)

    def draft(self, request: str) -> Draft:
        project, plan = self.project, self.plan
        earlier = [*map(self._retimed, project.story.actions)]
        restated = {self._id(thing.name) for thing in plan.objects} | self.reset
        restated |= {action.who for action in self.stated}
        actions = [*(action for action in earlier if action.who not in restated), *self.stated]
        project = project.changed(
            groups=[_cleared(g) if g.id in self.reset else g for g in project.groups],
            story=project.story.changed(actions=[a for a in earlier if a.who not in self.reset]),
        )
        follows_up = bool(self.context.earlier_requests) and request != project.prompt
        return Draft(
            project,
            tuple(sorted(actions, key=lambda action: (action.start, action.end))),
            seconds=plan.seconds,
            loop=None if plan.loop == "keep" else plan.loop,
            # Refinement reads the prompt as a caption, which "make the jump higher" is not.
            caption=plan.story if follows_up else request,
            follows_up=follows_up,
            unread=tuple(self.notes),
        )

    def _lettered(self) -> Project:
        """A text with the name of one that exists is that text, in its new words."""
        project = self.project
        for text in self.plan.texts:
            if (name := text.name.casefold()) not in self.ids:
                near = self._id(text.near) if text.near else None
                project = add_text(project, text.words, text.kind, near=near)
                project = project.with_group(project.groups[-1].changed(name=text.name))
                self.ids[name] = project.groups[-1].id
            elif (group := project.group(self.ids[name])).text is None:
                raise InvalidReplyError(f"The text {text.name!r} has the name of an object.")
            elif group.text.words != text.words and not group.locked:
                project = reword(project, group.id, group.text.changed(words=text.words))
        return project

    def _figures(self) -> dict[str, BodyPlan | None]:
        """Those that say what they are, and those that walk or wave with no limbs of their own."""
        things = {self._id(thing.name): thing for thing in self.plan.objects}
        movers = {
            self.ids.get(action.who.casefold())
            for action in self.plan.actions
            if (move := _verb_of(action) in VERBS and VERBS[_verb_of(action)].move)
            and "none" not in MOVES[move].plans
        }
        figures: dict[str, BodyPlan | None] = {}
        for group in self.project.groups:
            thing = things.get(group.id, Thing(name="unlisted"))
            if group.locked or group.skeleton or thing.figure == "none":
                continue
            if thing.figure or (group.id in movers and not thing.limbs and not group.limbs):
                figures[group.id] = cast(BodyPlan, thing.figure) or None
        return figures

    def _declare(self, thing: Thing) -> None:
        """What a follow-up leaves out of an object stays as it was."""
        name = self._id(thing.name)
        role = self.project.story.role(name)
        # Points come first, so that limbs and the pivot can name them.
        points = {point.name.casefold(): self._spot(name, point.at) for point in thing.points}
        role = self._recast(role, points, thing.model_dump(include=_TRAITS, exclude_unset=True))
        for limb in thing.limbs:
            role = self._with_limb(role, limb)
        if thing.pivot:
            self._recast(role, {}, {"pivot": tuple(self._spot(name, thing.pivot))})

    def _recast(
        self, role: Role, points: Mapping[str, Floats], traits: Mapping[str, object]
    ) -> Role:
        every = [*(role.points | {name: tuple(point) for name, point in points.items()}).items()]
        role = role.changed(points=dict(every[-MAX_POINTS:]), **traits)
        self.project = self.project.model_copy(
            update={"story": self.project.story.with_roles([role])}
        )
        return role

    def _with_limb(self, role: Role, planned: PlannedLimb) -> Role:
        """A limb that the group has already stands, and this becomes another name for it."""
        group, unit = self.project.group(role.group), self.context.unit
        ink, name = ink_of(self.project.shapes_of(group)), planned.name.casefold()
        tip = ink[np.linalg.norm(ink - self._spot(group.id, planned.tip) * unit, axis=1).argmin()]
        if group.locked or any(limb.id.casefold() == name for limb in group.limbs):
            return role
        if group.skeleton and group.skeleton.plan != "none":
            named = self._recast(role, {name: (tip / unit).round(1)}, {})
            if cast_of(self.project)[group.id].limb(name):
                return named
            self._recast(role, {}, {})
        middle = (tip + ink.mean(axis=0)) / 2
        root = self._spot(group.id, planned.root) * unit if planned.root else middle
        if math.dist(root, tip) < _SHORTEST_LIMB * unit:
            raise InvalidReplyError(
                f"The limb {planned.name!r} has no length: its tip must be on that object's own "
                "pieces, away from its root."
            )
        ends = {"root": root.round(4).tolist(), "tip": tip.round(4).tolist()}
        limb = Limb.checked({"id": name, "kind": planned.kind, **ends}, f"The limb {name!r}")
        limbed = self.project.with_group(group.changed(limbs=(*group.limbs, limb)))
        self.project = claimed(self.project, limbed)
        return self.project.story.role(group.id)

    def _state(self, planned: PlannedAction) -> None:
        verb = VERBS.get(planned.do)
        is_scenes = verb and (
            verb.family == "Camera" or (verb.family == "Come" and not planned.who)
        )
        who = "" if is_scenes else self._id(planned.who)
        if planned.do == RESET:
            if self.project.group(who).locked:
                raise InvalidReplyError(f"{planned.who!r} is locked, so its motion cannot change.")
            self.reset.add(who)
            return
        target, at = self._place(planned.target) if planned.target else ("", "")
        fields = {
            "who": who,
            "do": _verb_of(planned),
            "start": self._seconds(planned.start),
            "end": self._seconds(planned.end),
            "part": self._own_part(who, planned.part) if who else "",
            "item": self._id(planned.item) if planned.item else "",
            "target": target,
            "at": at,
        }
        if planned.end > planned.start and fields["end"] == fields["start"]:
            fields["end"] = self._seconds(planned.start + 1 / self.last_frame)
        self.stated[Action.model_validate(planned.model_dump() | fields)] = planned

    def _seconds(self, share: float) -> float:
        return round(share * self.last_frame) / self.project.fps

    def _retimed(self, action: Action) -> Action:
        """As the model saw it: in shares of a length that it may now have changed."""
        seconds = (self.project.frames - 1) / self.project.fps
        start, end = (self._seconds(min(time / seconds, 1)) for time in (action.start, action.end))
        return action.changed(start=start, end=end)

    def _id(self, name: str) -> str:
        if name.casefold() not in self.ids:
            raise self._unknown(f"There is no object {name!r}.")
        return self.ids[name.casefold()]

    def _unknown(self, problem: str) -> InvalidReplyError:
        return InvalidReplyError(f"{problem} The objects are: {', '.join(self.ids)[:400]}.")

    def _place(self, text: str) -> tuple[str, str]:
        """A group's id or none, and a part. A piece's number holds for one picture only."""
        name, part = split_place(text, self.ids)
        if name is not None:
            return self.ids[name], self._own_part(self.ids[name], part)
        if spot := read_spot(part):
            return "", write_spot(spot)
        if part in SIDES:
            return "", part
        if piece := self._piece(part):
            return piece.group or "", write_spot(piece.drawn / self.context.unit)
        raise self._unknown(f"{text!r} is not a place.")

    def _own_part(self, group: str, text: str) -> str:
        name, part = split_place(text, self.ids)
        word = part if name is not None and self.ids[name] == group and part else text.casefold()
        if spot := read_spot(word.removeprefix("@")):
            return write_spot(spot)
        if piece := self._piece(word):
            return write_spot(piece.drawn / self.context.unit)
        return "" if name is not None and self.ids[name] == group and not part else word

    def _piece(self, word: str) -> Place | None:
        match, pieces = _PIECE.fullmatch(word), self.context.pieces
        if not match or not 1 <= int(match[1]) <= len(pieces):
            return None
        if match[2] and match[2] not in (*SIDES, *CENTRES):
            return None
        piece = pieces[int(match[1]) - 1]
        owner = next((g.id for g in self.project.groups if piece[0].id in g.shapes), None)
        return Place(owner, outline_of(piece), SIDES.get(match[2]))

    def _spot(self, group: str, text: str) -> Floats:
        """In grid units. A hinge may lie on another object."""
        name, _ = split_place(text, self.ids)
        is_own = name is None or text.casefold() in self.project.story.role(group).points
        owner, part = (group, self._own_part(group, text)) if is_own else self._place(text)
        return (cast_of(self.project)[owner].part(part).drawn / self.context.unit).round(1)


def _regrouped(context: PromptContext, groups: Mapping[str, Group]) -> Project:
    """Hidden groups stay. Whatever rode on a group that is dissolved rides on nothing."""
    unseen = {group.id: group for group in context.project.groups if group.id not in context.names}
    order = dict.fromkeys([*(group.id for group in context.project.groups), *groups])
    every = {**unseen, **groups}

    def known(parent: Parent) -> Parent:
        return parent if parent.group in every else parent.changed(group=None, limb=None)

    kept = (every[name] for name in order if name in every)
    return context.project.changed(
        groups=[g.changed(parents=[*map(known, g.parents)]) for g in kept]
    )


def _cleared(group: Group) -> Group:
    limbs = [limb.changed(keys=()) for limb in group.limbs]
    skeleton = group.skeleton and group.skeleton.changed(keys=())
    return group.changed(keys=(), behaviours=(), parents=(), limbs=limbs, skeleton=skeleton)
