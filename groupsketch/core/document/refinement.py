"""What a refinement leaves in a project: displacement fields, and how they were made."""

import base64
from typing import Annotated, Any, Literal, Self

import numpy as np
from pydantic import Field, JsonValue, model_validator

from groupsketch.core.curves.geometry import Floats
from groupsketch.core.limits import MAX_COORDINATE, MAX_GROUPS, MAX_LIMBS, MAX_POINTS, check_limit
from groupsketch.core.values import Coordinate, Id, Name, Value

MAX_SAMPLES = 256
# One for each limb, the trunk and a pair of far legs, of each group and of the background.
MAX_FIELDS = (MAX_GROUPS + 1) * (MAX_LIMBS + 3)
VERTEX, STEP = np.dtype("<f4"), np.dtype("<i2")
# Finer steps would not show, and coarse ones compress well in a share link.
_STEPS_PER_STAGE = 8192

# As in SVG: x' = a x + c y + e and y' = b x + d y + f.
Affine = tuple[Coordinate, Coordinate, Coordinate, Coordinate, Coordinate, Coordinate]


class DisplacementField(Value):
    """Offsets at some places of the drawing, at `samples` moments spread evenly over the timeline.

    Whatever its group draws between those places moves by their blend. It names no shape, so it
    outlives cuts and new strokes.
    """

    group: Id | None  # None: the shapes that are in no group
    part: Id | None = None  # the limb whose ink it moves. None: the rest of the group.
    axes: Literal["group", "stage"] = "group"  # a group's turn, grow and flip with it
    placement: Affine = (1, 0, 0, 1, 0, 0)  # where the group has been redrawn since
    samples: Annotated[int, Field(ge=2, le=MAX_SAMPLES)]
    unit: Annotated[float, Field(gt=0, le=MAX_COORDINATE)]  # stage units per stored step
    vertices: str  # base64 of little-endian float32 [V, 2]
    offsets: str  # base64 of little-endian int16 [samples, V, 2]

    @model_validator(mode="after")
    def _decodes(self) -> Self:
        count, spare = divmod(len(base64.b64decode(self.vertices, validate=True)), 8)
        stored = len(base64.b64decode(self.offsets, validate=True))
        if spare or not count or stored != self.samples * count * 2 * STEP.itemsize:
            raise ValueError("a field's vertices or offsets are cut short")
        check_limit(count, MAX_POINTS, "vertices in a refinement")
        if not (np.abs(self.vertex_array) <= 2 * MAX_COORDINATE).all():
            raise ValueError("a field's vertices are out of range")
        return self

    @classmethod
    def of(cls, vertices: Floats, offsets: Floats, long_side: float, **fields: Any) -> Self:
        """From arrays [V, 2] and [samples, V, 2], on a stage of this size."""
        unit = max(long_side / _STEPS_PER_STAGE, np.abs(offsets).max() / np.iinfo(STEP).max)
        return cls(
            samples=len(offsets),
            unit=float(unit),
            vertices=encoded(vertices, VERTEX),
            offsets=encoded(np.rint(offsets / unit), STEP),
            **fields,
        )

    @property
    def vertex_array(self) -> Floats:
        return decoded(self.vertices, VERTEX).reshape(-1, 2).astype(float)

    @property
    def offset_array(self) -> Floats:
        """[samples, V, 2] in stage units."""
        return decoded(self.offsets, STEP).reshape(self.samples, -1, 2) * np.float32(self.unit)

    @property
    def matrix(self) -> Floats:
        """[3, 3]: its placement."""
        return np.vstack([np.reshape(self.placement, (3, 2)).T, [0, 0, 1]])

    def redrawn(self, matrix: Floats) -> Self:
        """For a group whose shapes have all been moved by this affine [3, 3]."""
        return self.changed(placement=(matrix @ self.matrix)[:2].T.ravel().tolist())


class Refinement(Value):
    fields: Annotated[tuple[DisplacementField, ...], Field(max_length=MAX_FIELDS)]
    fingerprint: Name  # of the project that was refined
    seed: int
    settings: dict[str, JsonValue]
    enabled: bool = True  # off: the project plays and exports its coarse animation


def encoded(values: np.ndarray, kind: np.dtype) -> str:
    return base64.b64encode(values.astype(kind).tobytes()).decode()


def decoded(text: str, kind: np.dtype) -> np.ndarray:
    return np.frombuffer(base64.b64decode(text, validate=True), dtype=kind)
