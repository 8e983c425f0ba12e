"""The table of formats, which the page and the command line both list."""

from dataclasses import dataclass
from pathlib import Path

from groupsketch.core.errors import InputError


@dataclass(frozen=True)
class Format:
    name: str
    label: str
    extension: str
    still: bool = False  # one frame


# Of the formats that share an extension, the first is the one that the extension picks.
FORMATS = {
    entry.name: entry
    for entry in (
        Format("mp4", "MP4 video", ".mp4"),
        Format("gif", "GIF", ".gif"),
        Format("webm", "WebM video", ".webm"),
        Format("webp", "Animated WebP", ".webp"),
        Format("svg", "Animated SVG", ".svg"),
        Format("html", "Web page that plays offline", ".html"),
        Format("project", "Project file", ".json"),
        Format("lottie", "Lottie", ".json"),
        Format("dotlottie", "dotLottie", ".lottie"),
        Format("png", "One frame as PNG", ".png", still=True),
        Format("svg-frame", "One frame as SVG", ".svg", still=True),
        Format("sprites", "Sprite sheet", ".png"),
        Format("png-frames", "ZIP of PNG frames", ".zip"),
        Format("svg-frames", "ZIP of SVG frames", ".zip"),
    )
}


def format_named(name: str) -> Format:
    if name.lower() not in FORMATS:
        raise InputError(f"There is no format {name[:40]!r}. Choose from {', '.join(FORMATS)}.")
    return FORMATS[name.lower()]


def format_for(path: Path, name: str | None = None, one_frame: bool = False) -> Format:
    """The named format, or else the one that the file's name asks for."""
    extension = path.suffix.lower()
    if name is not None:
        chosen = format_named(name)
        if chosen.extension != extension:
            raise InputError(f"The format {name} needs a file name ending in {chosen.extension}.")
        return chosen
    matches = [entry for entry in FORMATS.values() if entry.extension == extension]
    if not matches:
        known = ", ".join(dict.fromkeys(entry.extension for entry in FORMATS.values()))
        raise InputError(f"Cannot tell a format from the name {path.name!r}. Use one of {known}.")
    if path.name.lower().endswith(".lottie.json"):
        return FORMATS["lottie"]
    return next((entry for entry in matches if entry.still and one_frame), matches[0])
