"""Finding the scenes in a folder."""

from pathlib import Path

from groupsketch.importers.authors_scene import DRAWING
from groupsketch.importers.mosketch import GROUPS_SUFFIX

# What marks a folder as one scene in a peer's format.
_SCENE_MARKS = (f"*{GROUPS_SUFFIX}", DRAWING, f"input/{DRAWING}")
_DEPTH = 2


def scene_paths(path: Path, skip: Path, depth: int = _DEPTH) -> list[Path]:
    """A file or a scene folder is itself. Other folders give their projects, or else drawings."""
    if not path.is_dir() or any(any(path.glob(mark)) for mark in _SCENE_MARKS):
        return [path]
    found = sorted(path.glob("[!.]*.json")) or sorted(path.glob("[!.]*.svg"))
    for inner in sorted(path.glob("[!.]*")) if depth else ():
        if inner.is_dir() and inner.resolve() != skip.resolve():
            found += scene_paths(inner, skip, depth - 1)
    return found
