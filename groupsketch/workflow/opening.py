"""Opening whatever a person brings."""

from pathlib import Path

from groupsketch.core.errors import InputError
from groupsketch.core.files import read_bytes
from groupsketch.core.project_file import project_from_json
from groupsketch.importers.folders import Folder
from groupsketch.importers.imported import Imported
from groupsketch.importers.mosketch import read_mosketch
from groupsketch.importers.svg.reader import read_svg


def open_input(path: Path | str) -> Imported:
    path = Path(path)
    if path.is_dir():
        for groups in path.glob("*_semantic.txt"):
            return read_mosketch(Folder(path), groups.name)
        raise InputError(f"{path.name} is not a scene folder.")
    content = read_bytes(path)
    if content.lstrip().startswith(b"{"):
        return Imported(project_from_json(content, path.name))
    return read_svg(content, path.name)
