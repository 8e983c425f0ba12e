"""What every planner hands to the compiler, and what it may say or ask on the way."""

from dataclasses import dataclass

from groupsketch.core.document.project import Loop, Project
from groupsketch.core.document.story import Action, Role


@dataclass(frozen=True)
class Question:
    noun: str
    text: str  # "Which one is the dog?"


@dataclass(frozen=True)
class Draft:
    """With a `question` there is no story yet: plan again with the answer."""

    project: Project  # with the groups that the actions name, and still with its old story
    actions: tuple[Action, ...] = ()  # the whole story
    roles: tuple[Role, ...] = ()  # only those that are new or change
    seconds: float = 0  # 0 keeps the length, unless an action ends later
    loop: Loop | None = None
    caption: str = ""  # the project's prompt from now on. Empty keeps it.
    follows_up: bool = False
    unread: tuple[str, ...] = ()  # sentences that say what was not understood
    question: Question | None = None
