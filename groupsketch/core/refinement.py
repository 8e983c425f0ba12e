"""What a refinement leaves in a project: displacements, and how they were made."""

import base64
from typing import Annotated, Self

import numpy as np
from pydantic import Field, JsonValue, model_validator

from groupsketch.core.geometry import Floats
from groupsketch.core.limits import MAX_COORDINATE
from groupsketch.core.values import Id, Name, Value

_STORED = np.dtype("<i2")
# Finer steps would not show, and coarse ones compress well in a share link.
_STEPS_PER_STAGE = 8192


class Refinement(Value):
    """Offsets from the coarse animation at `samples` moments spread evenly over it.

    They are kept by shape, so that they outlive edits to the rest of the project.
    """

    samples: Annotated[int, Field(ge=2, le=256)]
    unit: Annotated[float, Field(gt=0, le=MAX_COORDINATE)]  # stage units per stored step
    displacements: dict[Id, str]  # base64 of little-endian int16 [samples, points, 2]
    fingerprint: Name  # of the project that was refined
    seed: int
    settings: dict[str, JsonValue]
    enabled: bool = True  # off: the project plays and exports its coarse animation

    @model_validator(mode="after")
    def _displacements_decode(self) -> Self:
        for shape, text in self.displacements.items():
            if len(base64.b64decode(text, validate=True)) % (self.samples * 2 * _STORED.itemsize):
                raise ValueError(f"the displacements of shape {shape!r} are cut short")
        return self

    def offsets(self, shape: str) -> Floats:
        """[samples, points, 2] in stage units."""
        steps = np.frombuffer(base64.b64decode(self.displacements[shape]), dtype=_STORED)
        return steps.reshape(self.samples, len(steps) // (2 * self.samples), 2) * self.unit


def storage_unit(offsets: Floats, long_side: float) -> float:
    largest = float(np.abs(offsets).max(initial=0))
    return max(long_side / _STEPS_PER_STAGE, largest / np.iinfo(_STORED).max)


def encode_offsets(offsets: Floats, unit: float) -> str:
    return base64.b64encode(np.rint(offsets / unit).astype(_STORED).tobytes()).decode()
