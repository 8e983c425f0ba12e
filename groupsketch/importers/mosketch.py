"""MoSketch's scenes: NAME.svg, NAME_semantic.txt, NAME_traj.txt and a caption.txt."""

import re

import numpy as np

from groupsketch.core.curves.geometry import Floats
from groupsketch.core.errors import InputError
from groupsketch.core.limits import MAX_GROUPS, MAX_NAME_LENGTH, MAX_PROMPT_LENGTH, check_limit
from groupsketch.importers.captions import read_captions
from groupsketch.importers.folders import CAPTIONS, Folder, match_key
from groupsketch.importers.imported import Imported
from groupsketch.importers.peer_groups import keys_over_timeline, with_groups
from groupsketch.importers.svg.reader import ImportedSvg, read_svg
from groupsketch.importers.svg.syntax.outlines import SHAPE_TAGS

GROUPS_SUFFIX = "_semantic.txt"
MOTION_SUFFIX = "_traj.txt"
# An object's name, then its data. Editors turn the tab into spaces.
_ROW = re.compile(r"([^\t]*)\t(.*)|(.{0,200}?\S) ++(\[.*|\d++(?: *+,.*)?)")


def read_mosketch(folder: Folder, groups_file: str) -> Imported:
    scene = groups_file[: -len(GROUPS_SUFFIX)]
    svg = read_svg(folder.read(f"{scene}.svg"), f"{scene}.svg")
    paths = _shapes_by_path(svg)
    groups: dict[str, dict] = {
        key: {"name": name, "shapes": _shapes(data, paths, f"{groups_file}: {name!r}")}
        for key, (name, data) in _rows(folder, groups_file).items()
    }
    notes, motion_file = list(svg.notes), scene + MOTION_SUFFIX
    motions = _rows(folder, motion_file) if folder.has(motion_file) else {}
    lengths = set()
    for key, (name, data) in motions.items():
        if key not in groups:
            raise InputError(f"{motion_file} moves an unknown group {name!r}.")
        boxes = _boxes(data, f"{motion_file}: {name!r}")
        lengths.add(len(boxes))
        centres, ratios = boxes[:, :2] + boxes[:, 2:] / 2, boxes[:, 2:] / boxes[0, 2:]
        poses = np.hstack([centres - centres[0], ratios])
        groups[key] |= {"pivot": centres[0].tolist(), "keys": keys_over_timeline(poses)}
    if not motions:
        notes.append(f"{motion_file} is missing or empty, so nothing moves yet.")
    if len(lengths) > 1:
        notes.append("The trajectories differ in length, and each is spread over the timeline.")
    drawn = [group for group in groups.values() if group["shapes"]]
    if empty := len(groups) - len(drawn):
        notes.append(f"Lines of {groups_file} that name no paths are left out ({empty}).")
    project = with_groups(svg.project, drawn, scene)
    return Imported(project.changed(prompt=_caption(folder, scene)), tuple(notes))


def _shapes_by_path(svg: ImportedSvg) -> list[list[str]]:
    """A path keeps its number even if it became several shapes, or none."""
    nodes = svg.root.walk() if svg.root else ()
    shapes: dict[object, list[str]] = {node: [] for node in nodes if node.tag in SHAPE_TAGS}
    for shape, trail in zip(svg.project.shapes, svg.trails, strict=False):
        shapes.get(trail[-1], []).append(shape.id)
    return list(shapes.values())


def _rows(folder: Folder, file: str) -> dict[str, tuple[str, str]]:
    """Each object's name and data, under a key that ignores case."""
    lines = folder.lines(file)
    check_limit(len(lines), MAX_GROUPS, f"groups in {file}")
    rows = {}
    for line in lines:
        row = _ROW.fullmatch(line.replace('"', ""))  # spreadsheets quote cells with commas
        name, data = (row[1] or row[3], (row[2] or row[4] or "").strip()) if row else (line, "")
        name = name.strip()
        check_limit(len(name), MAX_NAME_LENGTH, f"characters in a name in {file}")
        if match_key(name) in rows:
            raise InputError(f"{file} names the group {name!r} twice.")
        rows[match_key(name)] = name, data
    return rows


def _shapes(data: str, paths: list[list[str]], subject: str) -> list[str]:
    shapes: list[str] = []
    for word in dict.fromkeys(data.replace(",", " ").split()):
        if not (word.isdecimal() and len(word) < 9 and int(word) < len(paths)):
            raise InputError(
                f"{subject} names path {word[:20]!r}, but the paths are 0 to {len(paths) - 1}."
            )
        shapes += paths[int(word)]
    return shapes


def _boxes(data: str, subject: str) -> Floats:
    try:
        boxes = np.array([box.split(",") for box in re.findall(r"\[([^\[\]]*)\]", data)], float)
    except ValueError:
        boxes = np.empty(0)
    if boxes.shape[1:] != (4,) or not data.rstrip(", ").endswith("]"):
        raise InputError(f"{subject} needs a list of boxes, each as [x,y,w,h].")
    if not (np.abs(boxes) < 1e9).all() or (boxes[0, 2:] < 1e-9).any():
        raise InputError(f"{subject} has a box that is not finite, or a first box with no size.")
    return boxes


def _caption(folder: Folder, scene: str) -> str:
    for place in (folder, folder.at(folder.place.parent)):
        captions = read_captions(place.text(CAPTIONS), CAPTIONS) if place.has(CAPTIONS) else {}
        if match_key(scene) in captions:
            return captions[match_key(scene)]
    # In the scene's own folder, a lone sentence needs no name.
    lines = folder.lines(CAPTIONS) if folder.has(CAPTIONS) else []
    return lines[0][:MAX_PROMPT_LENGTH] if len(lines) == 1 and "\t" not in lines[0] else ""
