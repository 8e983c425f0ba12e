"""What each part of the method is worth when real clips of a drawing are followed.

python -m benchmarks.ablations CLIP...

Without the trajectory there is no tracker, and the GDN starts from the still drawing. Grouping is
not among the settings, since each of these clips shows one figure.
"""

import argparse
from dataclasses import replace
from pathlib import Path
from typing import Any

from benchmarks.clip import Case, overlap, painted
from benchmarks.timing import print_table
from groupsketch.workflow.rigging import with_skeletons

SETTINGS: dict[str, dict[str, Any]] = {
    "full": {},
    "no GDN": {"steps": 0},
    "no trajectory": {"without": ("trajectory",)},
    "no context": {"without": ("context",)},
    "no frame-encoding": {"without": ("frame-encoding",)},
}


def _rigged(case: Case) -> Case:
    """Beforehand, since a run without the context finds no skeletons."""
    groups = [group.id for group in case.project.groups]
    return replace(case, project=with_skeletons(case.project, groups))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("clips", nargs="+", type=Path)
    parser.add_argument("--settings", nargs="+", choices=SETTINGS, default=list(SETTINGS))
    arguments = parser.parse_args()
    cases = [_rigged(Case.of(path)) for path in arguments.clips]

    def row(name: str) -> list[str]:
        results = [case.followed(**SETTINGS[name]).project for case in cases]
        scores = [overlap(painted(r), case.frames) for r, case in zip(results, cases, strict=True)]
        return [name, *(f"{score:.3f}" for score in scores)]

    print_table(["Overlap", *(case.path.stem for case in cases)], map(row, arguments.settings))


if __name__ == "__main__":
    main()
