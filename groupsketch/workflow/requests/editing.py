"""What the editor asks of the engine, besides the bake. Each request checks its own input."""

from typing import Annotated, Any

import numpy as np
from pydantic import Field, JsonValue

from groupsketch.core.curves.fitting import fit_chain
from groupsketch.core.curves.geometry import cubic_lengths, cubics_of, subdivide
from groupsketch.core.document.sketch import Contour, Side
from groupsketch.core.limits import MAX_FRAMES, MAX_POINTS, check_limit
from groupsketch.core.saving.project_file import project_from_data, project_to_data
from groupsketch.core.values import Frame, Point, Value
from groupsketch.motion.keys.recording import keys_from_recording
from groupsketch.workflow.requests.erasing import RubOut
from groupsketch.workflow.requests.introducing import Introduce
from groupsketch.workflow.requests.lettering import AddText, Reword
from groupsketch.workflow.requests.moves import FindSkeleton, PreviewMoves
from groupsketch.workflow.requests.objects import FindObjects
from groupsketch.workflow.requests.retelling import Retell, RetellRigged

MAX_PEN_POINTS = 2_000
_MOST_SAMPLES = 240


class SmoothStroke(Value):
    """The pen's trail as a contour that can bend: no cubic is much longer than `longest`."""

    points: Annotated[tuple[Point, ...], Field(min_length=1, max_length=MAX_PEN_POINTS)]
    tolerance: Annotated[float, Field(gt=0)]
    longest: Side

    def answer(self) -> JsonValue:
        chain = fit_chain(np.array(self.points), self.tolerance)
        check_limit(3 * cubic_lengths(cubics_of(chain)).sum() / self.longest, MAX_POINTS, "points")
        return Contour.from_chain(subdivide(chain, self.longest)).model_dump(mode="json")


class SimplifyRecording(Value):
    """The few keys, as frame, x and y, that follow offsets recorded at each frame from `start`."""

    start: Frame
    offsets: Annotated[tuple[Point, ...], Field(min_length=2, max_length=MAX_FRAMES)]
    tolerance: Annotated[float, Field(gt=0)]

    def answer(self) -> JsonValue:
        check_limit(self.start + len(self.offsets), MAX_FRAMES, "frames")
        # Picking costs the square of the keys picked, so a long recording is played quicker for it.
        kept = np.unique(np.linspace(0, len(self.offsets) - 1, _MOST_SAMPLES).round().astype(int))
        ticks = range(self.start, self.start + len(kept))
        keys = keys_from_recording(ticks, np.array(self.offsets)[kept], self.tolerance)
        return [[self.start + int(kept[tick - self.start]), x, y] for tick, x, y in keys]


class Upgrade(Value):
    """A project that the browser saved in an earlier format, in the present one."""

    saved: dict[str, Any]

    def answer(self) -> JsonValue:
        return project_to_data(project_from_data(self.saved))


REQUESTS: dict[str, Any] = {
    "upgrade": Upgrade,
    "erase": RubOut,
    "text": AddText,
    "reword": Reword,
    "objects": FindObjects,
    "introduce": Introduce,
    "retell": Retell,
    "retellRigged": RetellRigged,
    "stroke": SmoothStroke,
    "recording": SimplifyRecording,
    "skeleton": FindSkeleton,
    "previews": PreviewMoves,
}
