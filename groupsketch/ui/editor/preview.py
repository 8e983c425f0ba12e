"""A baked project as the bytes that the browser plays. `web/editor/server/motion.js` reads them.

They are a header's length as uint32, the header as JSON, and little-endian arrays that the header
names by byte offset and length. Painted shapes are dealt into *parts*. A part's points at a frame
are an affine, applied to one of:
- its shapes as drawn;
- a skin, in which each point is a fixed blend of a few controls that move;
- a grid of 16-bit points, where nothing simpler fits.

Whatever is bulky is a *blob*, named by its digest. One that the browser holds is not resent.
"""

import hashlib
import json
from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass
from typing import Any
from weakref import WeakKeyDictionary

import numpy as np

from groupsketch.core.curves.geometry import Floats, Ints, transform
from groupsketch.core.document.project import Project
from groupsketch.core.document.sketch import Shape
from groupsketch.motion.bake import Baker
from groupsketch.motion.deformation import Skinned
from groupsketch.motion.hierarchy import Track
from groupsketch.motion.paint_order import Painted
from groupsketch.motion.presentation.camera import camera_poses, whole_view

# As a share of the stage: a twentieth of a pixel at 1,000.
_UNSEEN = 5e-5
_GRID = np.iinfo(np.uint16).max
_FITTED_POINTS = 200


@dataclass(frozen=True)
class _Blob:
    data: bytes
    digest: str

    @classmethod
    def of(cls, data: bytes) -> "_Blob":
        return cls(data, hashlib.sha256(data).hexdigest()[:24])


# For each mesh: its shapes, and its weights by their number of controls.
_encoded: WeakKeyDictionary[object, dict[object, _Blob]] = WeakKeyDictionary()


class _Writer:
    def __init__(self, project: Project, held: Collection[str]) -> None:
        self.project, self._held = project, held
        self.chunks: list[bytes] = []
        self.blobs: dict[str, tuple[int, int]] = {}
        self._size = 0

    def floats(self, values: Floats) -> tuple[int, int]:
        return self._add(values.astype("<f4").tobytes())

    def blob(self, blob: _Blob) -> str:
        if blob.digest not in self._held and blob.digest not in self.blobs:
            self.blobs[blob.digest] = self._add(blob.data)
        return blob.digest

    def _add(self, data: bytes) -> tuple[int, int]:
        self.chunks.append(data)
        self._size += len(data)
        return self._size - len(data), len(data)

    def shapes(self, entries: Sequence[Painted], skinned: Skinned | None) -> str | None:
        """Those that the bake has made or changed. A piece goes by its whole shape's id."""
        cache = _encoded.setdefault(skinned.mesh, {}) if skinned else {}
        if "shapes" not in cache:
            own = self.project.shapes
            made = [
                _shape_data(entry.shape, entry.shape if entry.source is None else own[entry.source])
                | {"limb": entry.part}
                for entry in entries
                if skinned or entry.source is None or entry.shape is not own[entry.source]
            ]
            if not made:
                return None
            cache["shapes"] = _Blob.of(json.dumps(made, separators=(",", ":")).encode())
        return self.blob(cache["shapes"])

    def skin(self, skinned: Skinned, frames: Ints) -> dict[str, str]:
        weights, cache = skinned.weights, _encoded.setdefault(skinned.mesh, {})
        if weights.shape not in cache:
            arrays = (weights.shape, weights.indptr, weights.indices)
            numbers = np.concatenate(arrays).astype("<u4").tobytes()
            cache[weights.shape] = _Blob.of(numbers + weights.data.astype("<f4").tobytes())
        controls = _Blob.of(skinned.controls[frames].astype("<c8").tobytes())
        return {"weights": self.blob(cache[weights.shape]), "controls": self.blob(controls)}


def _shape_data(shape: Shape, named: Shape) -> dict[str, Any]:
    contours = [
        {"points": np.round(contour.points, 4).tolist(), "closed": contour.closed}
        for contour in shape.contours
    ]
    return shape.model_dump(mode="json", exclude={"contours"}) | {
        "id": named.id,
        "contours": contours,
    }


@dataclass(frozen=True, eq=False)
class _Part:
    members: list[int]  # of the painted shapes
    skinned: Skinned | None
    affines: Floats  # [F, 2, 3]
    looks: Floats  # [1 or members, F, 2]: opacity and width scale
    grid: Ints | None = None


def encode_preview(project: Project, held: Collection[str], tokens: Mapping[Any, str]) -> bytes:
    baker, writer = Baker(project), _Writer(project, held)
    entries, parts = _posed_parts(baker) if baker.is_only_posed else _fitted_parts(baker)
    painted: list[Any] = [None] * len(entries)
    described = []
    for number, part in enumerate(parts):
        own = [entries[member] for member in part.members]
        keys = [look.tobytes() for look in part.looks]
        looks = dict(zip(keys, part.looks, strict=True))
        numbers = {key: index for index, key in enumerate(looks)}
        for index, (member, entry) in enumerate(zip(part.members, own, strict=True)):
            source = entry.source
            is_drawn = (
                not part.skinned and source is not None and entry.shape is project.shapes[source]
            )
            painted[member] = number, numbers[keys[index % len(keys)]], source, int(is_drawn)
        description = {
            "group": own[0].group,
            "shapes": writer.shapes(own, part.skinned),
            "affines": writer.floats(_columns(part.affines)),
            "looks": [writer.floats(look) for look in looks.values()],
        }
        if part.grid is not None:
            description["grid"] = writer.blob(_Blob.of(part.grid.astype("<u2").tobytes()))
        elif part.skinned:
            description |= writer.skin(part.skinned, baker.played)
        described.append(description)
    header = {
        "tokens": tokens,
        "frames": len(baker.played),
        "moves": project.moves,
        "stale": project.refinement_is_stale,
        "views": writer.floats(baker.views[baker.played]),
        "camera_poses": writer.floats(camera_poses(project)[baker.played]),
        "whole_view": whole_view(project).tolist(),
        # Its part and look, the project's shape that it shows, and whether it is just that shape.
        "painted": painted,
        "parts": described,
        "tracks": [
            {"group": group, "rows": writer.floats(_track_rows(track))}
            for group, track in baker.tracks.items()
        ],
        "blobs": writer.blobs,
    }
    text = json.dumps(header, separators=(",", ":")).encode()
    return b"".join([len(text).to_bytes(4, "little"), text, *writer.chunks])


def _posed_parts(baker: Baker) -> tuple[list[Painted], list[_Part]]:
    """Straight from the tracks, without working out a single point."""
    frames, parts = baker.played, []
    for group, members in baker.painted.members.items():
        affines: Floats = np.tile(np.eye(2, 3), (len(frames), 1, 1))
        looks: Floats = np.ones((len(frames), 2))
        if group is not None:
            track = baker.tracks[group]
            affines = track.matrix[frames, :2]
            looks = np.column_stack([track.opacity, track.scale])[frames]
        parts.append(_Part(members, baker.painted.skinned.get(group or ""), affines, looks[None]))
    return baker.painted.entries, parts


def _fitted_parts(baker: Baker) -> tuple[list[Painted], list[_Part]]:
    """From the whole animation. The shapes that its last passes add are parts of their own."""
    animation = baker.on_stage(baker.played)
    known = {id(entry.shape): entry for entry in baker.painted.entries}
    entries: list[Painted] = []
    members: dict[tuple[str | None, bool], list[int]] = {}
    for shape, group in zip(animation.shapes, animation.shape_groups, strict=True):
        members.setdefault((group, id(shape) in known), []).append(len(entries))
        entries.append(known.get(id(shape), Painted(shape, group)))
    parts = []
    for (group, is_known), shapes in members.items():
        skinned = baker.painted.skinned.get(group or "") if is_known else None
        own = animation.layout.points_in(shapes)
        points = animation.points[:, own]
        base = skinned.points(baker.played) if skinned else animation.layout.rest[None, own]
        affines, grid = _fitted_affines(base, points, _UNSEEN * animation.stage.long_side), None
        if affines is None:
            affines, grid = _on_grid(points)
        looks = np.stack([animation.opacity[:, shapes].T, animation.width_scale[:, shapes].T], -1)
        parts.append(_Part(shapes, skinned, affines, looks, grid))
    return entries, parts


def _fitted_affines(base: Floats, points: Floats, tolerance: float) -> Floats | None:
    """[F, 2, 3] that take `base` [1 or F, N, 2] to `points` [F, N, 2], if any do."""
    some = slice(None, None, points.shape[1] // _FITTED_POINTS + 1)
    sample = np.pad(base[:, some].astype(float), ((0, 0), (0, 0), (0, 1)), constant_values=1)
    affines = (np.linalg.pinv(sample, rcond=1e-7) @ points[:, some]).swapaxes(1, 2)
    for chosen in (some, slice(None)):
        moved = transform(affines.astype(np.float32), base[:, chosen].astype(np.float32))
        if np.abs(moved - points[:, chosen]).max() > tolerance:
            return None
    return affines


def _on_grid(points: Floats) -> tuple[Floats, Ints]:
    """Affines [F, 2, 3] and whole numbers [F, 2, N]. Each frame has its own bounds."""
    # NumPy reduces quickly only along a long last axis.
    rows = np.ascontiguousarray(points.swapaxes(1, 2))
    low = rows.min(axis=2, keepdims=True)
    step = np.maximum(rows.max(axis=2, keepdims=True) - low, 1e-9) / _GRID
    grid = np.rint((rows - low) / step).astype(np.uint16)
    return np.concatenate([step * np.eye(2), low], axis=2), grid


def _track_rows(track: Track) -> Floats:
    columns = [track.pose, track.path, _columns(track.basis), _columns(track.matrix[:, :2])]
    group = track.motion.group
    if group.skeleton:
        columns += [track.trunk, track.spine.reshape(len(track.path), -1)]
    for limb in track.limbs.values():
        columns += [limb.angle, limb.reach, limb.bends, limb.joints.reshape(len(limb.joints), -1)]
    return np.column_stack(columns)


def _columns(matrices: Floats) -> Floats:
    """Each matrix column by column, which is a canvas's a, b, c, d, e, f."""
    return matrices.swapaxes(1, 2).reshape(len(matrices), -1)
