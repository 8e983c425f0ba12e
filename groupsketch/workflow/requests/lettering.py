"""The editor's request to set or change text."""

from pydantic import JsonValue

from groupsketch.core.document.project import Project
from groupsketch.core.document.text import FontName, Text, Words
from groupsketch.core.saving.project_file import project_to_data
from groupsketch.core.values import Id, Point, Value
from groupsketch.importers.text.lettering import Role, add_text, reword


class AddText(Value):
    """The project with a title, a label or a caption as its last group."""

    project: Project
    words: Words
    role: Role = "title"
    at: Point | None = None
    near: Id | None = None
    font: FontName | None = None

    def answer(self) -> JsonValue:
        lettered = add_text(self.project, self.words, self.role, self.at, self.near, self.font)
        return project_to_data(lettered)


class Reword(Value):
    """The project with a group's text changed."""

    project: Project
    group: Id
    text: Text

    def answer(self) -> JsonValue:
        return project_to_data(reword(self.project, self.group, self.text))
