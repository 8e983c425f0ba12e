"""Keeping the story, and who wrote what, when the editor stretches all motion to a new length."""

from collections.abc import Iterator, Sequence
from typing import Any

from groupsketch.core.document.authorship import CHANNEL_FIELDS, digest, key_digest
from groupsketch.core.document.groups import Group
from groupsketch.core.document.project import Project


def stretched_story(before: Project, after: Project) -> Project:
    """`after` has the motion of `before` at another length or rate, and still its story."""
    stretch = (after.frames - 1) / (before.frames - 1)
    was = {group.id: group for group in before.groups}
    pairs = [(was[group.id], group) for group in after.groups if group.id in was]
    renamed = dict(pair for old, new in pairs for pair in _digest_pairs(old, new, stretch))
    renamed[digest("entrance", "", before.entrance)] = digest("entrance", "", after.entrance)
    for old, new in _matched(before.camera.keys, after.camera.keys, stretch):
        renamed[digest("camera", old)] = digest("camera", new)

    def seconds(time: float) -> float:
        return min(round(time * before.fps * stretch), after.frames) / after.fps

    def rewritten(written: Sequence[str]) -> list[str]:
        return [renamed.get(code, code) for code in written]

    story = after.story
    return after.changed(
        story=story.changed(
            actions=[a.changed(start=seconds(a.start), end=seconds(a.end)) for a in story.actions],
            roles=[role.changed(written=rewritten(role.written)) for role in story.roles],
            written=rewritten(story.written),
        )
    )


def _digest_pairs(old: Group, new: Group, stretch: float) -> Iterator[tuple[str, str]]:
    for first, second in _matched(old.keys, new.keys, stretch):
        yield from ((key_digest(first, c), key_digest(second, c)) for c in CHANNEL_FIELDS)
    behaviours = zip(old.behaviours, new.behaviours, strict=False)
    for first, second in (*behaviours, *_matched(old.parents, new.parents, stretch)):
        yield digest(first), digest(second)
    for limb, stretched in zip(old.limbs, new.limbs, strict=False):
        for first, second in _matched(limb.keys, stretched.keys, stretch):
            yield digest(limb.id, first), digest(limb.id, second)
    for name in ("entrance", "exit"):
        yield digest(name, old.id, getattr(old, name)), digest(name, new.id, getattr(new, name))


def _matched(old: Sequence[Any], new: Sequence[Any], stretch: float) -> Iterator[tuple[Any, Any]]:
    """Where a shorter length has put two on one frame, the later is the one that is left."""
    for entry in new if old else ():
        near = [each for each in old if abs(each.frame * stretch - entry.frame) <= 0.5]
        yield (near[-1] if near else old[0]), entry
