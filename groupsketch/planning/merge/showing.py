"""The story's entrances, exits and camera, joined with those that the user has set by hand."""

from collections.abc import Collection, Iterable
from typing import Any

from groupsketch.core.document.authorship import digest
from groupsketch.core.document.project import Project
from groupsketch.core.document.story import Action
from groupsketch.core.document.verbs import VERBS
from groupsketch.planning.staging.presenting import Showing


class ShowingMerge:
    """The user's own setting stands, unless a row for that very thing is new or has changed."""

    def __init__(self, project: Project, showing: Showing, changed: Iterable[Action]) -> None:
        self._project, self._showing, self._changed = project, showing, [*changed]
        self._before = set(project.story.written)
        self._written: list[str] = []
        self.replaced: list[str] = []  # ids of groups, or "" for the picture and the camera

    def merged(self, editable: Collection[str]) -> Project:
        project, showing = self._project, self._showing
        groups = []
        for group in project.groups:
            own = {"entrance": group.entrance, "exit": group.exit}
            if group.id in editable:
                wanted = {"entrance": showing.entrances, "exit": showing.exits}
                own = {n: self._slot(n, group.id, own[n], wanted[n].get(group.id)) for n in own}
            else:
                self._written += self._before & {digest(n, group.id, own[n]) for n in own}
            groups.append(group.changed(**own))
        entrance = self._slot("entrance", "", project.entrance, showing.entrances.get(""))
        camera = project.camera.changed(
            follow=self._slot("follow", "", project.camera.follow, showing.follow),
            keys=self._camera_keys(),
        )
        story = project.story.changed(written=sorted(self._written))
        fields = {"groups": tuple(groups), "entrance": entrance, "camera": camera, "story": story}
        return project.model_copy(update=fields)

    def _slot(self, name: str, who: str, present: Any, wanted: Any) -> Any:
        family = {"entrance": "Come", "exit": "Vanish", "follow": "Camera"}[name]
        is_new = any((a.who, VERBS[a.do].family) == (who, family) for a in self._changed)
        if present not in (None, wanted) and digest(name, who, present) not in self._before:
            if wanted is None or not is_new:
                return present
            self.replaced.append(who)
        if wanted is not None:
            self._written.append(digest(name, who, wanted))
        return wanted

    def _camera_keys(self) -> list[Any]:
        showing = self._showing
        spans = [showing.frames_of(a) for a in self._changed if VERBS[a.do].family == "Camera"]
        users = [k for k in self._project.camera.keys if digest("camera", k) not in self._before]
        kept = [k for k in users if not any(start < k.frame <= end for start, end in spans)]
        if not showing.camera_keys:
            return users
        if kept != users:
            self.replaced.append("")
        self._written += (digest("camera", key) for key in showing.camera_keys.values())
        return [*(showing.camera_keys | {key.frame: key for key in kept}).values()]
