"""A scene's files."""

from pathlib import Path

from groupsketch.core.files import read_bytes


class Folder:
    def __init__(self, path: Path) -> None:
        self.path = path

    def has(self, name: str) -> bool:
        return (self.path / name).is_file()

    def read(self, name: str) -> bytes:
        return read_bytes(self.path / name)

    def lines(self, name: str) -> list[str]:
        text = self.read(name).decode("utf-8-sig", "replace")
        return [line.strip() for line in text.splitlines() if line.strip()]
