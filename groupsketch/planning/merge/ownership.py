"""Which groups, names and settings are the planner's to change."""

from groupsketch.core.document.authorship import (
    Aspect,
    aspect_digest,
    digest,
    key_digests,
    limb_key_digests,
)
from groupsketch.core.document.groups import Group
from groupsketch.core.document.project import Project
from groupsketch.core.document.story import Role

_BLANK = Group(id="blank", name="", shapes=())
# What a planner gives to things that nobody has said anything about.
IDLE_VERBS = ("idle", "breathe", "sway", "wag")


def is_users(project: Project, group: Group, aspect: Aspect) -> bool:
    """Imported groups and settings count as the user's. A setting at its default is nobody's."""
    code, role = aspect_digest(group, aspect), project.story.role(group.id)
    return code not in role.written and code != aspect_digest(_BLANK, aspect)


def has_users_motion(project: Project, group: Group) -> bool:
    entries = map(digest, (*group.behaviours, *group.parents))
    present = {*key_digests(group.keys), *limb_key_digests(group), *entries}
    is_posed = bool(group.skeleton and group.skeleton.keys)
    return is_posed or not present.issubset(project.story.role(group.id).written)


def claimed(before: Project, after: Project) -> Project:
    """`after`, with the groups, names and skeletons that it changed marked as the planner's."""
    was = {group.id: group for group in before.groups}

    def role(group: Group) -> Role:
        # A new group may have been given the id of one that is gone.
        known = after.story.role(group.id) if group.id in was else Role(group=group.id)
        written = set(known.written)
        for aspect in ("shapes", "name", "rig"):
            old, new = (aspect_digest(each, aspect) for each in (was.get(group.id, _BLANK), group))
            if new != old:
                written = written - {old} | {new}
                known = known.changed(bounds=None) if aspect == "shapes" else known
        return known.changed(written=sorted(written))

    roles = [role for role in map(role, after.groups) if role != Role(group=role.group)]
    return after.changed(story=after.story.changed(roles=roles))


def without_guesses(project: Project) -> Project:
    """Automatic groups that nobody has used are only a guess, and make way for a new one."""
    story = project.story
    if story.requests or not story.roles:
        return project
    used = {
        parent.group
        for group in project.groups
        for parent in group.parents
        if digest(parent) not in story.role(group.id).written
    }
    used.update(*(action.groups for action in story.actions if action.do not in IDLE_VERBS))
    aspects: tuple[Aspect, ...] = ("shapes", "name", "rig", "pivot", "feel")

    def is_guess(group: Group) -> bool:
        if group.id in used or group.locked or group.hidden or has_users_motion(project, group):
            return False
        return not any(is_users(project, group, aspect) for aspect in aspects)

    guesses = {group.id for group in project.groups if is_guess(group)}
    return project.changed(
        groups=[
            group.changed(parents=[p for p in group.parents if p.group not in guesses])
            for group in project.groups
            if group.id not in guesses
        ],
        story=story.changed(
            actions=[action for action in story.actions if not action.groups & guesses],
            roles=[role for role in story.roles if role.group not in guesses],
        ),
    )
