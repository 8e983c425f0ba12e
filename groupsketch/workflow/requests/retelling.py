"""Compiling the story again after an edit in the browser: of a row, or of what a row names."""

import logging
from collections.abc import Iterable
from typing import Annotated, Any, ClassVar, Literal

from pydantic import Field, JsonValue

from groupsketch.core.document.project import Project
from groupsketch.core.document.story import MAX_ACTIONS, Action
from groupsketch.core.document.verbs import VERBS
from groupsketch.core.limits import MAX_GROUPS
from groupsketch.core.values import Id, Value
from groupsketch.planning.draft import Draft
from groupsketch.workflow.rigging import with_skeletons

_ANSWERED = {"groups", "story", "frames", "entrance", "camera"}


class Retell(Value):
    """The fields of the project that follow from its story. It needs no model."""

    project: Project  # with the actions that were compiled last
    actions: Annotated[tuple[Action, ...], Field(max_length=MAX_ACTIONS)] | None = None  # new ones
    keep: Annotated[tuple[Id, ...], Field(max_length=MAX_GROUPS)] = ()  # groups just keyed by hand
    # If the user has changed the length or the rate: those fields of the project as they were.
    stretched_from: dict[Literal["frames", "fps", "groups", "entrance", "camera"], Any] | None = (
        None
    )

    def answer(self) -> JsonValue:
        # The compiler loads SciPy, which the page's start need not wait for.
        from groupsketch.planning.compiler.compile import compile_draft
        from groupsketch.planning.merge.stretching import stretched_story

        project = self.project
        if self.stretched_from:
            project = stretched_story(project.changed(**self.stretched_from), project)
        actions = project.story.actions if self.actions is None else self.actions
        compiled = compile_draft(Draft(project, actions), self.keep)
        return {
            "fields": compiled.project.model_dump(mode="json", include=_ANSWERED),
            "problems": [[problem.row, problem.text] for problem in compiled.problems],
            "replaced": [*compiled.replaced],
            "unrigged": [*_unrigged(compiled.project)],
        }


class RetellRigged(Retell):
    """The same, once the doers have skeletons. The browser asks for this after the quick answer."""

    uses_models: ClassVar[bool] = True

    def answer(self) -> JsonValue:
        from groupsketch.planning.merge.ownership import claimed

        rigged = with_skeletons(self.project, _unrigged(self.project))
        return Retell(project=claimed(self.project, rigged)).answer()


def with_story(project: Project, actions: Iterable[Action]) -> Project:
    """Compile these rows as the whole story. They may call a group by its id or by its name."""
    from groupsketch.planning.compiler.compile import compile_draft
    from groupsketch.planning.merge.ownership import claimed

    rows = tuple(_by_id(project, action) for action in actions)
    doers = _unrigged(project.changed(story=project.story.changed(actions=rows)))
    compiled = compile_draft(Draft(claimed(project, with_skeletons(project, doers)), rows))
    for problem in compiled.problems:
        logging.getLogger("groupsketch").warning(f"Row {problem.row + 1} {problem.text}")
    return compiled.project


def _by_id(project: Project, action: Action) -> Action:
    named = {"who": action.who, "item": action.item, "target": action.target}
    return action.changed(**{role: project.group(name).id for role, name in named.items() if name})


def _unrigged(project: Project) -> list[str]:
    """The doers that would move better with a skeleton, and that nothing has looked at yet."""
    doers = {action.who for action in project.story.actions if VERBS[action.do].uses_body}
    return [
        group.id
        for group in project.groups
        if group.id in doers and not (group.skeleton or group.limbs or group.locked)
    ]
