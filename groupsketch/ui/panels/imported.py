"""What the visitor is told once a file or a photo has become a drawing."""

from groupsketch.core.document.project import Project
from groupsketch.ui.status import Edit, Report
from groupsketch.workflow.opening import Imported, add_drawing, notes_on_adding


def imported_report(imported: Imported, scene: Project | None) -> Report:
    """It replaces the open drawing, unless there is a `scene` to add it to."""
    drawing = imported.project
    if scene is None:
        message = f"Opened {_content(drawing, len(drawing.groups))}."
        return Report(message, imported.notes, edit=Edit("open", drawing, "Open a drawing"))
    joined = add_drawing(scene, drawing)
    content = _content(drawing, len(joined.groups) - len(scene.groups))
    message, edit = (
        f"Added {content}. Drag the handles to place it.",
        Edit("place", joined, "Add a drawing"),
    )
    return Report(message, notes_on_adding(scene, imported), edit=edit)


def _content(drawing: Project, groups: int) -> str:
    shapes = counted(len(drawing.shapes), "shape")
    return f"{shapes} in {counted(groups, 'group')}" if groups else shapes


def counted(count: int, noun: str) -> str:
    return f"{count:,} {noun}{'' if count == 1 else 's'}"
