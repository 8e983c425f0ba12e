"""A plan's actions merged with the last plan's, and which of them may overwrite the project.

Each action drives one channel of one group. The planner rewrites every channel that it wrote
itself. One that the user has touched is rewritten only if its actions are new or changed, which is
the sign that the request is about it.
"""

from collections import defaultdict
from collections.abc import Iterable
from contextlib import suppress
from typing import NamedTuple

from groupsketch.core.plan_record import Aspect
from groupsketch.planning.compiler.cast import Cast
from groupsketch.planning.compiler.places import SIDES
from groupsketch.planning.merge.membership import reject
from llm_priors.errors import InvalidReplyError
from llm_priors.schema import CYCLE_VERBS, TRAVEL_VERBS, Action, Plan

POSE_CHANNELS = {
    **dict.fromkeys(TRAVEL_VERBS, "place"),
    **dict.fromkeys(("turn", "aim", "swing"), "rotation"),
    **dict.fromkeys(("face", "scale", "stretch", "widen"), "size"),
    "fade": "opacity",
}


class Channel(NamedTuple):
    group: str
    aspect: Aspect
    detail: str = ""


def label_of(action: Action) -> str:
    return f"The {action.do} of {action.who!r} at {action.start:g}-{action.end:g}"


class Script:
    def __init__(self, cast: Cast, plan: Plan) -> None:
        self.cast = cast
        stated = self._spelled(plan.actions)
        self.reset = {cast.id_of(action.who) for action in stated if action.do == "reset"}
        earlier = []
        for action in cast.briefing.earlier.actions if cast.briefing.earlier else ():
            # It may name what this plan has dissolved.
            with suppress(InvalidReplyError):
                earlier += self._spelled([action]) if action.do != "reset" else []
        restated = {cast.id_of(thing.name) for thing in plan.objects}
        restated |= {cast.id_of(action.who) for action in stated}
        self.actions = [action for action in earlier if cast.id_of(action.who) not in restated]
        self.actions += [action for action in stated if action.do != "reset"]
        self.actions.sort(key=lambda action: (action.start, action.end))
        old, new = self._by_channel(earlier), self._by_channel(self.actions)
        self.changed = {key for key in new if new[key] != old[key] or key.group in self.reset}
        reject(
            f"{cast.names[group]!r} is locked, so its motion cannot change."
            for group in sorted({channel.group for channel in self.changed} | self.reset)
            if cast.groups[group].locked
        )
        self.written = [action for action in self.actions if self.writes(self.channel(action))]

    def is_users(self, group: str, aspect: Aspect) -> bool:
        edited = self.cast.briefing.edited.get(group, ())
        return aspect in edited or self.cast.groups[group].locked

    def writes(self, channel: Channel) -> bool:
        if channel.group in self.reset or channel in self.changed:
            return True
        return not self.is_users(channel.group, channel.aspect)

    def channel(self, action: Action) -> Channel:
        who = self.cast.id_of(action.who)
        if action.do in ("carry", "release"):
            return Channel(self.cast.id_of(action.target), "parents")
        if action.do == "reach":
            return Channel(who, "limbs", action.part)
        if action.do in CYCLE_VERBS:
            return Channel(who, "behaviours", action.do)
        return Channel(who, "keys", POSE_CHANNELS[action.do])

    def _by_channel(self, actions: Iterable[Action]) -> dict[Channel, set[Action]]:
        channels = defaultdict(set)
        for action in actions:
            channels[self.channel(action)].add(action)
        return channels

    def _spelled(self, actions: Iterable[Action]) -> list[Action]:
        """With every name checked, and in the one spelling that can be compared and kept."""
        spelled, problems = [], []
        for action in actions:
            try:
                spelled.append(self._respell(action))
            except InvalidReplyError as error:
                problems.append(f"{label_of(action)}: {error}")
        reject(problems)
        return spelled

    def _respell(self, action: Action) -> Action:
        cast, target = self.cast, action.target
        who = cast.id_of(action.who)
        several = action.do in CYCLE_VERBS and action.part
        parts = action.part.split(",") if several else [action.part]
        part = ",".join(cast.part(who, each.strip())[1] for each in parts)
        if action.do in ("face", "leave") and target.casefold() in SIDES:
            target = target.casefold()
        elif action.do in ("carry", "release"):
            if not target or (rider := cast.place(target)[0].group) in (None, who):
                raise InvalidReplyError("Its target must be another object.")
            target = cast.names[rider]
        elif target:
            target = cast.place(target)[1]
        return action.model_copy(update={"who": cast.names[who], "part": part, "target": target})
