"""The GroupSketch authors' scenes: postprocess.svg, and motion_data_i.txt for group_i."""

import re

import numpy as np

from groupsketch.core.curves.geometry import Floats
from groupsketch.core.errors import InputError
from groupsketch.core.limits import MAX_FRAMES, MAX_GROUPS, MAX_NAME_LENGTH, check_limit
from groupsketch.importers.folders import Folder
from groupsketch.importers.imported import Imported
from groupsketch.importers.peer_groups import keys_over_timeline, with_groups
from groupsketch.importers.svg.reader import read_svg
from groupsketch.importers.svg.syntax.node import Node
from groupsketch.importers.svg.syntax.units import NUMBER

DRAWING = "postprocess.svg"
_GROUP = re.compile(r"group_(\d{1,9})", re.IGNORECASE)
_MOTION_FILE = re.compile(r"motion_data_(\d{1,9})\.txt", re.IGNORECASE)
_LINE = re.compile(rf"frame(\d{{1,9}}):\(({NUMBER.pattern}),({NUMBER.pattern})\)", re.IGNORECASE)


def read_authors_scene(folder: Folder) -> Imported:
    svg = read_svg(folder.read(DRAWING), DRAWING)
    groups: dict[int, dict] = {}
    by_node: dict[Node, dict] = {}
    for node in svg.root.children if svg.root else ():
        if number := _GROUP.fullmatch(node.get("id")):
            name = (node.get("class") or node.get("id"))[:MAX_NAME_LENGTH]
            by_node[node] = groups.setdefault(int(number[1]), {"name": name, "shapes": []})
    check_limit(len(groups), MAX_GROUPS, f"groups in {DRAWING}")
    for shape, trail in zip(svg.project.shapes, svg.trails, strict=False):
        if trail[1] in by_node:
            by_node[trail[1]]["shapes"].append(shape.id)
    notes = svg.notes
    for path in folder.paths():
        if path.parent == folder.place and (number := _MOTION_FILE.fullmatch(path.name)):
            if int(number[1]) not in groups:
                raise InputError(f"{path.name} moves an unknown group 'group_{number[1]}'.")
            offsets = _offsets(folder.lines(path.name), path.name)
            if offsets[0].any():
                notes += (f"{path.name} starts away from the drawing, so it moves there first.",)
                offsets = np.vstack([(0, 0), offsets])
            groups[int(number[1])]["keys"] = keys_over_timeline(offsets * svg.scale)
    return Imported(with_groups(svg.project, list(groups.values()), folder.name), notes)


def _offsets(lines: list[str], file: str) -> Floats:
    """For frames 1 to the last that is listed. Those not listed lie between their neighbours."""
    listed: dict[int, tuple[float, float]] = {}
    for line in lines:
        match = _LINE.fullmatch("".join(line[:200].split()))
        if not match or not max(abs(float(match[2])), abs(float(match[3]))) < 1e9:
            raise InputError(f"{file} has a line that is not 'frame k: (dx, dy)': {line[:40]!r}.")
        listed[int(match[1])] = float(match[2]), float(match[3])
    listed = {1: (0, 0)} | listed
    frames = sorted(listed)
    check_limit(frames[-1], MAX_FRAMES, f"frames in {file}")
    wanted, known = np.arange(frames[0], frames[-1] + 1), np.array([listed[k] for k in frames])
    return np.column_stack([np.interp(wanted, frames, axis) for axis in known.T])
