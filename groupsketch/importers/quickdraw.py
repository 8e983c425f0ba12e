"""Quick, Draw! lines: a JSON object for each drawing, with strokes as [xs, ys] or [xs, ys, ts]."""

import json

import numpy as np

from groupsketch.core.curves.geometry import Floats
from groupsketch.core.document.sketch import Stage, Stroke
from groupsketch.core.errors import InputError
from groupsketch.core.limits import MAX_COORDINATE, MAX_NAME_LENGTH, check_limit
from groupsketch.importers.imported import Imported
from groupsketch.importers.marks import Mark, project_of
from groupsketch.importers.smoothing import smooth_curves

MAX_DRAWING_BYTES = 1_000_000
MAX_SAMPLES = 8_000
STAGE = Stage(width=512, height=512)
TOLERANCE = 1.5  # in stage units
CORNER_DEGREES = 60
DRAWING_SIZE = 360
PEN = Stroke(width=4)


def read_quickdraw(content: bytes, name: str) -> Imported:
    """The first drawing in the file, centred on the stage."""
    text = content[:MAX_DRAWING_BYTES].decode("utf-8-sig", "replace").lstrip("[ \t\r\n")
    try:
        record, _ = json.JSONDecoder().raw_decode(text)
        strokes = [np.array(stroke[:2], dtype=float).T for stroke in record["drawing"]]
    except (ValueError, TypeError, KeyError, OverflowError, RecursionError):
        raise InputError(f"{name} is damaged or cut short: it is not a QuickDraw line.") from None
    strokes = [stroke for stroke in strokes if stroke.size]
    if not all(s.shape[1:] == (2,) and (np.abs(s) <= MAX_COORDINATE).all() for s in strokes):
        raise InputError(f"{name} has a stroke that is not a list of finite x and one of y.")
    check_limit(sum(map(len, strokes)), MAX_SAMPLES, f"points in {name}")
    marks = [
        Mark([curve], PEN) for curve in smooth_curves(_centred(strokes), TOLERANCE, CORNER_DEGREES)
    ]
    word = record.get("word")
    title = word[:MAX_NAME_LENGTH] if isinstance(word, str) else ""
    count = content.count(b'"drawing"')
    notes = (f"The file holds {count:,} drawings, and this is the first.",) * (count > 1)
    return Imported(project_of(marks, STAGE, name).changed(title=title), notes)


def _centred(strokes: list[Floats]) -> list[Floats]:
    if not strokes:
        return []
    points = np.concatenate(strokes)
    low, high = points.min(axis=0), points.max(axis=0)
    scale = DRAWING_SIZE / max((high - low).max(), 1e-6)
    return [(stroke - (low + high) / 2) * scale + STAGE.width / 2 for stroke in strokes]
