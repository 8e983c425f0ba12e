"""The scenes that come with the project."""

from dataclasses import dataclass
from pathlib import Path

_PACKAGE = Path(__file__).resolve().parents[1]
# A wheel holds them inside the package, and a checkout beside it.
_FOLDER = (
    _PACKAGE / "examples" if (_PACKAGE / "examples").is_dir() else _PACKAGE.parent / "examples"
)
_NAMES = (
    "basketball",
    "dancer",
    "pony",
    "water-cycle",
    "sticker",
    "cat-and-fish",
    "fetch",
    "sailing",
    "rocket",
    "jellyfish",
)


@dataclass(frozen=True)
class Example:
    name: str

    @property
    def title(self) -> str:
        return self.name.replace("-", " ").capitalize()

    @property
    def project_path(self) -> Path:
        return _FOLDER / self.name / "project.json"

    @property
    def drawing_path(self) -> Path:
        return _FOLDER / self.name / "drawing.svg"

    @property
    def clip_path(self) -> Path | None:
        """A flipbook of the scene, which refinement can follow on any machine."""
        path = _FOLDER / self.name / "clip.gif"
        return path if path.exists() else None


def examples() -> tuple[Example, ...]:
    return tuple(map(Example, _NAMES))
