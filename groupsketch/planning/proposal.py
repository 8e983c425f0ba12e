"""A compiled draft as it is offered: the project, and what it does in a few plain lines."""

from collections.abc import Collection
from dataclasses import dataclass

from groupsketch.core.document.project import Project
from groupsketch.core.document.story import MAX_REQUESTS, SIDES, Action
from groupsketch.core.document.verbs import VERBS
from groupsketch.planning.compiler.compile import Compiled
from groupsketch.planning.draft import Draft
from groupsketch.planning.merge.ownership import has_users_motion, is_users

_MOST_DOERS, _MOST_DEEDS, _MOST_NAMES = 6, 4, 8


@dataclass(frozen=True)
class Proposal:
    project: Project
    summary: tuple[str, ...]  # the story, for a reader who does not see its rows
    notes: tuple[str, ...] = ()  # what every reader must be told
    misses: tuple[float, ...] = ()  # of each stated contact, in grid units
    is_partial: bool = False  # some of the request was not understood


def proposal_of(
    before: Project,
    draft: Draft,
    compiled: Compiled,
    request: str = "",
    title: str = "",
    cleared: Collection[str] = (),
) -> Proposal:
    """The `request` is remembered for follow-ups. `cleared` groups have lost all their motion."""
    project = compiled.project
    if request:
        earlier = project.story.requests if draft.follows_up else ()
        requests = (*earlier, request)[-MAX_REQUESTS:]
        project = project.changed(story=project.story.changed(requests=requests))
    after = {group.id: set(group.shapes) for group in project.groups}
    changes = {
        "Regrouped": [
            group.name
            for group in before.groups
            if after.get(group.id) != set(group.shapes) and is_users(before, group, "shapes")
        ],
        "Replaced motion that you had set for": [
            group.name
            for group in before.groups
            if group.id in compiled.replaced
            or (group.id in cleared and has_users_motion(before, group))
        ],
    }
    if "" in compiled.replaced:
        changes["Replaced motion that you had set for"].append("the camera or the whole picture")
    notes = [f"{what}: {_some(names, _MOST_NAMES)}." for what, names in changes.items() if names]
    summary = [title] if title else []
    summary += _deeds(project)
    if project.frames != before.frames:
        summary.append(f"The animation is now {project.frames / project.fps:.3g} seconds long.")
    is_partial = bool(draft.unread)
    return Proposal(project, tuple(summary), (*draft.unread, *notes), compiled.misses, is_partial)


def words_of(action: Action, project: Project) -> str:
    """A row without its doer: "kicks ball to goal"."""
    verb, names = VERBS[action.do], {group.id: group.name for group in project.groups}
    words = [verb.words, names.get(action.item, "")]
    if verb.target != "none" and action.target not in ("", action.who):
        words += [verb.link, names[action.target]]
    elif verb.target != "none" and action.at in SIDES:
        words.append({"top": "up", "bottom": "down"}.get(action.at, action.at))
    return " ".join(filter(None, words))


def doer_of(action: Action, project: Project) -> str:
    if VERBS[action.do].family == "Camera":
        return "camera"
    return project.group(action.who).name if action.who else "picture"


def _deeds(project: Project) -> list[str]:
    deeds: dict[str, dict[str, None]] = {}
    actions = project.story.actions
    for action in sorted(
        actions, key=lambda action: VERBS[action.do].family in ("In place", "Fine")
    ):
        deeds.setdefault(doer_of(action, project), {})[words_of(action, project)] = None
    doers = [*deeds]
    lines = [f"{who}: {_some([*deeds[who]], _MOST_DEEDS)}." for who in doers[:_MOST_DOERS]]
    if rest := doers[_MOST_DOERS:]:
        lines.append(f"Also moving: {_some(rest, _MOST_NAMES)}.")
    still = [
        group.name
        for group in project.groups
        if not (group.name in deeds or group.hidden or group.last_frame)
        and not (group.behaviours or group.parents)
    ]
    return [*lines, f"Still: {_some(still, _MOST_NAMES)}."] if still else lines


def _some(words: list[str], most: int) -> str:
    return ", ".join(words[:most]) + (" and more" if len(words) > most else "")
