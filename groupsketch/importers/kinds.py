"""Choosing the reader by what a file holds, since names are often wrong.

The readers are imported where they are used, so that opening a project waits for none of them.
"""

import codecs
import gzip
import io
import re
import zlib
from pathlib import PurePosixPath

from groupsketch.core.errors import InputError, LimitError
from groupsketch.core.limits import MAX_FILE_BYTES, check_limit
from groupsketch.core.saving.link import project_from_html
from groupsketch.core.saving.project_file import project_from_json
from groupsketch.importers.folders import Folder, folder_in_zip
from groupsketch.importers.imported import Imported
from groupsketch.importers.pictures import decode_picture, looks_like_picture

PICTURE_EXTENSIONS = (
    *(".png", ".jpg", ".jpeg", ".webp", ".heic", ".heif"),
    *(".avif", ".gif", ".bmp", ".tif", ".tiff"),
)
DRAWING_EXTENSIONS = (".svg", ".svgz", ".ndjson", ".json", *PICTURE_EXTENSIONS)
MAX_JSON_CONTAINERS = 1_000_000
MAX_JSON_VALUES = 4_000_000
_QUICKDRAW = re.compile(rb'"drawing"\s*:\s*\[')
_HTML = re.compile(rb"<!doctype html|<html|<script", re.IGNORECASE)


def read_content(content: bytes, name: str, sensitivity: float = 0.5) -> Imported:
    if content.startswith(b"PK"):
        return read_folder(folder_in_zip(content, name), sensitivity)
    return _read_drawing(content, name, sensitivity)


def read_folder(folder: Folder, sensitivity: float = 0.5) -> Imported:
    """A peer's scene, or else the one drawing in the folder."""
    from groupsketch.importers import authors_scene, mosketch

    paths = folder.paths()
    endings = (mosketch.GROUPS_SUFFIX, authors_scene.DRAWING)
    found = [path for path in paths if path.name.lower().endswith(endings)]
    if not found and (
        motion := [p for p in paths if p.name.lower().endswith(mosketch.MOTION_SUFFIX)]
    ):
        raise InputError(
            f"{folder.name} has {motion[0].name}, but no {mosketch.GROUPS_SUFFIX} file."
        )
    path = _only(found or [p for p in paths if p.suffix.lower() in DRAWING_EXTENSIONS], folder.name)
    folder = folder.at(path.parent)
    if path.name.lower().endswith(mosketch.GROUPS_SUFFIX):
        return mosketch.read_mosketch(folder, path.name)
    if path.name.lower() == authors_scene.DRAWING:
        return authors_scene.read_authors_scene(folder)
    return _read_drawing(folder.read(path.name), path.name, sensitivity)


def _only(paths: list[PurePosixPath], name: str) -> PurePosixPath:
    """The one nearest the top: peers keep copies in their output folders."""
    if not paths:
        raise InputError(f"{name} holds no scene and no drawing.")
    top = min(len(path.parts) for path in paths)
    paths = [path for path in paths if len(path.parts) == top]
    if len(paths) > 1:
        raise InputError(f"{name} holds {len(paths)} scenes or drawings. Please open one of them.")
    return paths[0]


def _read_drawing(content: bytes, name: str, sensitivity: float) -> Imported:
    if content.startswith(b"\x1f\x8b"):
        content = _gunzipped(content, name)
    if looks_like_picture(content):
        from groupsketch.importers.tracing.tracer import trace_picture

        return trace_picture(decode_picture(content, name)[0], sensitivity, name)
    start = content.removeprefix(codecs.BOM_UTF8).lstrip()[:2000]
    if _HTML.match(start):
        return Imported(project_from_html(content, name))
    if start.startswith((b"<", codecs.BOM_UTF16_LE + b"<", codecs.BOM_UTF16_BE + b"\0<")):
        from groupsketch.importers.svg.reader import read_svg

        svg = read_svg(content, name, sensitivity)
        return Imported(svg.project, svg.notes)
    if start.startswith((b"{", b"[")) and _QUICKDRAW.search(start):
        from groupsketch.importers.quickdraw import read_quickdraw

        return read_quickdraw(content, name)
    if start.startswith((b"{", b"[", codecs.BOM_UTF16_LE + b"{")):
        count = content.count(b"[") + content.count(b"{")
        check_limit(count, MAX_JSON_CONTAINERS, f"lists and objects in {name}")
        check_limit(content.count(b","), MAX_JSON_VALUES, f"values in {name}")
        return Imported(project_from_json(content, name))
    if not start:
        raise InputError(f"{name} is empty.")
    raise InputError(
        f"{name} is not a drawing: it is not SVG, a picture, QuickDraw, a project or a scene."
    )


def _gunzipped(content: bytes, name: str) -> bytes:
    check_limit(content.count(b"\x1f\x8b\x08"), 10_000, f"compressed parts in {name}")
    try:
        unpacked = gzip.GzipFile(fileobj=io.BytesIO(content)).read(MAX_FILE_BYTES + 1)
    except (OSError, EOFError, zlib.error):
        raise InputError(f"{name} is damaged or cut short: it cannot be unpacked.") from None
    if len(unpacked) > MAX_FILE_BYTES:
        raise LimitError(f"Too many unpacked bytes in {name}: the limit is {MAX_FILE_BYTES:,}.")
    return unpacked
