"""The calls that fetch a drawing to start from: an example, or the project in a link."""

from pydantic import JsonValue

from groupsketch.core.errors import InputError
from groupsketch.core.saving.link import is_fragment, project_from_fragment
from groupsketch.core.saving.project_file import project_from_json, project_to_data
from groupsketch.core.values import Name, Value
from groupsketch.workflow.examples import examples


class ReadExample(Value):
    name: Name

    def answer(self) -> JsonValue:
        for example in examples():
            if example.name == self.name:
                return project_to_data(project_from_json(example.project_path.read_bytes()))
        raise InputError(f"There is no example {self.name!r}.")


class ReadLink(Value):
    """Null for a fragment that does not claim to hold a project."""

    fragment: str

    def answer(self) -> JsonValue:
        if not is_fragment(self.fragment):
            return None
        return project_to_data(project_from_fragment(self.fragment))
