"""What every reader returns."""

from dataclasses import dataclass

from groupsketch.core.document.project import Project

DARKENED_PAPER = "The page is clear and the ink is light, so the paper is darkened."


@dataclass(frozen=True)
class Imported:
    project: Project
    notes: tuple[str, ...] = ()  # one line for each kind of thing approximated or left out
