"""A project as JSON, for files, links and the browser."""

import json
from typing import Any

from groupsketch.core.document.project import FORMAT, Project
from groupsketch.core.errors import InputError
from groupsketch.core.saving.format_1 import from_format_1
from groupsketch.core.saving.story_migration import with_story_from_plan


def project_from_data(data: Any, name: str = "The project") -> Project:
    """The one door for a project from outside, and so the place for format migrations."""
    if not isinstance(data, dict) or type(data.get("format")) is not int:
        raise InputError(f"{name} is not a GroupSketch project: it has no format number.")
    if data["format"] > FORMAT:
        raise InputError(
            f"{name} has project format {data['format']}, which is newer than this version of "
            f"GroupSketch reads ({FORMAT}). Please upgrade."
        )
    subject = f"{name} is not a valid project"
    if data["format"] != 1:
        return Project.checked(data, subject)
    rest = {name: value for name, value in data.items() if name != "plan"}
    return with_story_from_plan(Project.checked(from_format_1(rest, subject), subject), data)


def project_from_json(text: str | bytes, name: str = "The project") -> Project:
    try:
        data = json.loads(text)
    except (ValueError, RecursionError):
        raise InputError(f"{name} is damaged or cut short: it is not JSON.") from None
    return project_from_data(data, name)


def project_to_data(project: Project) -> dict[str, Any]:
    """Every field is spelled out, so that the browser and scripts need not know the defaults."""
    return {"format": FORMAT} | project.model_dump(mode="json")


def project_to_json(project: Project) -> str:
    return json.dumps(project_to_data(project), ensure_ascii=False, separators=(",", ":"))
