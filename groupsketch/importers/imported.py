"""What every reader returns."""

from dataclasses import dataclass

from groupsketch.core.project import Project


@dataclass(frozen=True)
class Imported:
    project: Project
    notes: tuple[str, ...] = ()  # one line for each kind of thing approximated or left out
