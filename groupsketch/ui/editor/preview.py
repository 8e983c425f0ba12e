"""A baked project as the bytes that the browser plays. `web/editor/server/motion.js` reads them.

They are a header's length as uint32, the header as JSON, and little-endian arrays that the header
names by byte offset and length. Each group's points are an affine for every frame, applied to its
drawing or, if it bends, to a grid of 16-bit points. A grid that the browser holds is not resent.
"""

import hashlib
import json
from collections.abc import Collection, Mapping
from typing import Any

import numpy as np

from groupsketch.core.animation import Animation
from groupsketch.core.geometry import Floats, Ints
from groupsketch.core.project import Project
from groupsketch.motion.bake import bake_on_stage
from groupsketch.motion.hierarchy import Track

# As a share of the stage: a twentieth of a pixel at 1,000.
_UNSEEN = 5e-5
_GRID = np.iinfo(np.uint16).max


class _Arrays:
    def __init__(self) -> None:
        self.chunks: list[bytes] = []
        self._size = 0

    def add(self, values: np.ndarray, dtype: str) -> tuple[int, int]:
        # Rows of float32 and pairs of uint16 both keep the next array aligned.
        self.chunks.append(values.astype(dtype, copy=False).tobytes())
        self._size += len(self.chunks[-1])
        return self._size - len(self.chunks[-1]), values.size


def encode_preview(project: Project, held: Collection[str], tokens: Mapping[str, str]) -> bytes:
    animation, tracks, views = bake_on_stage(project)
    arrays = _Arrays()
    numbers = {shape.id: number for number, shape in enumerate(project.shapes)}
    members: dict[str | None, list[int]] = {}
    for index, group in enumerate(animation.shape_groups):
        members.setdefault(group, []).append(index)
    header = {
        "tokens": tokens,
        "frames": animation.frames,
        "views": arrays.add(views, "<f4"),
        "moves": project.moves,
        "stale": project.refinement_is_stale,
        # A shape's number in the project, or a shape that the bake added.
        "painted": [
            numbers[shape.id]
            if shape.id in numbers
            else {"group": group, "shape": shape.model_dump(mode="json")}
            for shape, group in zip(animation.shapes, animation.shape_groups, strict=True)
        ],
        "parts": [
            {"group": group} | _part(animation, np.array(shapes), held, arrays)
            for group, shapes in members.items()
        ],
        "tracks": [
            {"group": group, "rows": arrays.add(_track_rows(track), "<f4")}
            for group, track in tracks.items()
        ],
    }
    text = json.dumps(header, separators=(",", ":")).encode()
    text += b" " * (-len(text) % 4)
    return b"".join([len(text).to_bytes(4, "little"), text, *arrays.chunks])


def _part(
    animation: Animation, shapes: Ints, held: Collection[str], arrays: _Arrays
) -> dict[str, Any]:
    own = np.flatnonzero(np.isin(animation.layout.point_shape, shapes))
    # [F, 2, N]: NumPy reduces quickly only along a long last axis.
    points = np.ascontiguousarray(animation.points.take(own, axis=1).swapaxes(1, 2))
    rest = np.vstack([animation.layout.rest[own].T, np.ones(len(own))])
    affines: Floats = points @ np.linalg.pinv(rest, rcond=1e-7)
    error = np.abs(affines.astype(np.float32) @ rest.astype(np.float32) - points).max()
    part: dict[str, Any] = {}
    if error > _UNSEEN * animation.stage.long_side:
        affines, grid = _on_grid(points)
        part["digest"] = hashlib.sha256(grid.data).hexdigest()[:24]
        if part["digest"] not in held:
            part["grid"] = arrays.add(grid, "<u2")
    looks = animation.opacity[:, shapes[0]], animation.width_scale[:, shapes[0]]
    return part | {"rows": arrays.add(np.column_stack([_columns(affines), *looks]), "<f4")}


def _on_grid(points: Floats) -> tuple[Floats, Ints]:
    """Affines [F, 2, 3] and whole numbers [F, 2, N]. Each frame has its own bounds."""
    low = points.min(axis=2, keepdims=True)
    step = np.maximum(points.max(axis=2, keepdims=True) - low, 1e-9) / _GRID
    grid = np.rint((points - low) / step).astype(np.uint16)
    return np.concatenate([step * np.eye(2), low], axis=2), grid


def _track_rows(track: Track) -> Floats:
    limbs = [(limb.root, limb.tip, limb.angle, limb.reach) for limb in track.limbs.values()]
    columns = [track.pose, track.path, _columns(track.basis), _columns(track.matrix[:, :2])]
    return np.column_stack(columns + [column for limb in limbs for column in limb])


def _columns(matrices: Floats) -> Floats:
    """Each matrix column by column, which is a canvas's a, b, c, d, e, f."""
    return matrices.swapaxes(1, 2).reshape(len(matrices), -1)
