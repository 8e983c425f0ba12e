"""Skeletons for the figures that will move, with what their nouns say of their bodies."""

from collections.abc import Generator, Sequence

from groupsketch.core.project import Project
from groupsketch.planning.sentence.casting.figures import Company, Figure


def with_bodies(
    company: Company, doers: Sequence[Figure]
) -> Generator[str, None, tuple[Project, list[str]]]:
    yield from ()
    return company.project, []
