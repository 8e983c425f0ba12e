"""What the visitor is told once a file or a photo has become a drawing."""

from groupsketch.core.project import Project
from groupsketch.ui.status import Edit, Report
from groupsketch.workflow.opening import Imported, add_drawing, notes_on_adding


def imported_report(imported: Imported, scene: Project | None) -> Report:
    """It replaces the open drawing, unless there is a `scene` to add it to."""
    drawing = imported.project
    content = counted(len(drawing.shapes), "shape")
    if drawing.groups:
        content += f" in {counted(len(drawing.groups), 'group')}"
    if scene is None:
        message, edit = f"Opened {content}.", Edit("open", drawing, "Open a drawing")
    else:
        message = f"Added {content}. Drag the handles to place it."
        edit = Edit("place", add_drawing(scene, drawing), "Add a drawing")
    notes = imported.notes if scene is None else notes_on_adding(scene, imported)
    return Report(message, notes, edit=edit)


def counted(count: int, noun: str) -> str:
    return f"{count:,} {noun}{'' if count == 1 else 's'}"
