"""A project as bytes that compress well, with nothing lost.

Nearly all of a project is coordinates and displacements. They leave its JSON and become one run of
small differences, stored as byte planes so that the empty high bytes lie together.
"""

import json
import struct
from typing import Any

import numpy as np
from numpy.typing import NDArray

from groupsketch.core.document.project import Project
from groupsketch.core.document.refinement import STEP, decoded, encoded
from groupsketch.core.errors import InputError, LimitError
from groupsketch.core.saving.project_file import project_from_data

Numbers = NDArray[np.int64]

MAX_OUTLINE_BYTES = 2_000_000
MAX_NUMBERS = 1_000_000
_HEADER = struct.Struct("<I")
MAX_PACKED_BYTES = _HEADER.size + MAX_OUTLINE_BYTES + 8 * MAX_NUMBERS

TOO_LARGE = (
    "This project is too large for a link. Export it as a web page (.html), which plays offline "
    "and can be opened again."
)
DAMAGED = "This link is damaged: some of its characters have changed. Ask for it again."

_MOST_DECIMALS = 9
_RAW_BITS = -1  # in place of a count of decimals
_ORDERS = (1, 2)  # of differences: the second suits straight and smooth runs


def pack(project: Project) -> bytes:
    outline = project.model_dump(mode="json", exclude_defaults=True)
    outline["format"] = project.format
    runs = [np.zeros(0, np.int64)]
    for shape in outline["shapes"]:
        for contour in shape["contours"]:
            decimals, whole = _whole_numbers(np.reshape(contour["points"], (-1, 2)))
            order, steps = _smallest_differences(whole)
            contour["points"] = [len(whole), decimals, order]
            runs.append(steps.ravel())
    for field in outline.get("refinement", {}).get("fields", []):
        whole = decoded(field["offsets"], STEP).astype(np.int64).reshape(field["samples"], -1, 2)
        order, steps = _smallest_differences(np.diff(whole, axis=1, prepend=0))
        field["offsets"] = [whole.shape[1], order]
        runs.append(steps.ravel())
    numbers, text = np.concatenate(runs), json.dumps(outline, separators=(",", ":")).encode()
    if len(numbers) > MAX_NUMBERS or len(text) > MAX_OUTLINE_BYTES:
        raise LimitError(TOO_LARGE)
    folded = ((numbers << 1) ^ (numbers >> 63)).astype("<i8")  # the sign moves to the lowest bit
    return _HEADER.pack(len(text)) + text + folded.view(np.uint8).reshape(-1, 8).T.tobytes()


def unpack(packed: bytes) -> Project:
    try:
        outline = _unpacked(packed)
    except (ValueError, TypeError, LookupError, AttributeError, RecursionError, struct.error):
        raise InputError(DAMAGED) from None
    return project_from_data(outline, "This link")


def _unpacked(packed: bytes) -> Any:
    [length] = _HEADER.unpack_from(packed)
    if length > MAX_OUTLINE_BYTES:
        raise ValueError("the outline is too long")
    text, planes = packed[_HEADER.size :][:length], packed[_HEADER.size + length :]
    outline = json.loads(text)
    folded = np.frombuffer(planes, np.uint8).reshape(8, -1).T.copy().view("<u8").ravel()
    numbers = (folded >> 1).astype(np.int64) ^ -(folded & 1).astype(np.int64)

    def summed(rows: int, columns: int, order: int) -> Numbers:
        nonlocal numbers
        if rows < 1 or columns < 0 or order not in _ORDERS or rows * columns > len(numbers):
            raise ValueError("the outline does not fit the numbers")
        run, numbers = np.split(numbers, [rows * columns])
        for _ in range(order):
            run = run.reshape(rows, columns).cumsum(axis=0)
        return run

    for shape in outline["shapes"]:
        for contour in shape["contours"]:
            count, decimals, order = contour["points"]
            if decimals not in range(_RAW_BITS, _MOST_DECIMALS + 1):
                raise ValueError("no such precision")
            whole = summed(count, 2, order).ravel()
            points = whole.view(np.float64) if decimals == _RAW_BITS else whole / 10**decimals
            contour["points"] = points.tolist()

    def offsets(samples: int, count: int, order: int) -> str:
        whole = summed(samples, 2 * count, order).reshape(samples, count, 2)
        return encoded(whole.cumsum(axis=1), STEP)

    refinement = outline.get("refinement") or {}
    for field in refinement.get("fields", []):
        field["offsets"] = offsets(field["samples"], *field["offsets"])
    for shape, packing in refinement.get("displacements", {}).items():  # of format 1
        refinement["displacements"][shape] = offsets(refinement["samples"], *packing)
    return outline


def _whole_numbers(points: NDArray[np.float64]) -> tuple[int, Numbers]:
    """The fewest decimals that give these numbers back exactly, or else their bits."""
    for decimals in range(_MOST_DECIMALS + 1):
        whole = np.rint(points * 10**decimals)
        if (whole / 10**decimals == points).all():
            return decimals, whole.astype(np.int64)
    return _RAW_BITS, points.view(np.int64)


def _smallest_differences(whole: Numbers) -> tuple[int, Numbers]:
    """Differences down the first axis, of the order that takes the fewest bits."""
    first = np.diff(whole, axis=0, prepend=0)
    second = np.diff(first, axis=0, prepend=0)
    first_bits, second_bits = (np.log1p(np.abs(run.astype(float))).sum() for run in (first, second))
    return (1, first) if first_bits <= second_bits else (2, second)
