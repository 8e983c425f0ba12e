"""What can go wrong in a compiled story, in words that a person or a model can act on."""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from groupsketch.core.curves.geometry import Floats
from groupsketch.core.document.story import SIDES
from groupsketch.planning.compiler.state import SolverState
from groupsketch.planning.compiler.steps import Step
from groupsketch.planning.compiler.travel import lack_of_clearance

CONTACT_TOLERANCE = 0.3  # grid units: 0.77 px at 256
_BESIDE_TOLERANCE = 4  # grid units, for stopping beside a thing
_LEAST_ON_STAGE = 0.5
_LEAST_SEEN_OPACITY = 0.1
_TOP_SPEED = 600  # grid units a second


@dataclass(frozen=True)
class Problem:
    row: int
    text: str  # it goes on from the row's words: "misses its target."
    advice: str = ""  # for a model, in the terms of its plan


def motion_problems(state: SolverState, steps: list[Step], pins: set[str]) -> Iterator[Problem]:
    """`pins` are the groups whose travel the user has keyed, which is then the user's affair."""
    for step in steps:
        if step.row is None:
            continue
        if step.makes_contact:
            yield from _contact_problems(state, step, step.row, step.group in pins)
        elif step.kind == "over":
            yield from _leap_problems(state, step, step.row)
    for group in dict.fromkeys(step.owner for step in steps if step.row is not None):
        if group not in pins:
            seen = state.tracks[group].opacity[: state.frames] > _LEAST_SEEN_OPACITY
            yield from _stage_problems(state, group, steps, seen & ~_leaving(state, group, steps))
            yield from _speed_problems(state, group, steps, seen)


def _contact_problems(state: SolverState, step: Step, row: int, pinned: bool) -> Iterator[Problem]:
    miss = state.miss(step) / state.unit
    if np.linalg.norm(miss) <= (_BESIDE_TOLERANCE if step.level else CONTACT_TOLERANCE):
        return
    by = f"It is off by {miss[0]:.1f},{miss[1]:.1f}."
    if step.kind == "reach":
        yield Problem(row, "cannot reach that far.", f"{by} Bring the two nearer first.")
    elif pinned:
        yield Problem(row, "misses, because a key that was set by hand stays.", by)
    else:
        yield Problem(row, "misses: its target rides on it, or another action pulls it away.", by)


def _leap_problems(state: SolverState, step: Step, row: int) -> Iterator[Problem]:
    assert step.target is not None and step.target.group is not None
    ahead = (state.centre(step.target.group) - state.centre(step.group))[[step.start, step.end], 0]
    if ahead.prod() > 0 or lack_of_clearance(step, state) > state.unit:
        yield Problem(row, "does not get over it.", "Leave out dx, or retime it.")


def _leaving(state: SolverState, group: str, steps: list[Step]) -> np.ndarray:
    """[F]: from when it, its carrier or its leader is told to leave."""
    leaders = {s.target.group for s in steps if s.group == group and s.target}
    starts = [
        step.start
        for step in steps
        if step.kind == "leave"
        and (
            step.group in leaders or any(step.group in state.carriers(group, f) for f in step.knots)
        )
    ]
    return np.arange(state.frames) >= min(starts, default=state.frames)


def _blamed(state: SolverState, group: str, steps: list[Step], frame: int) -> int | None:
    """The row that moved it, or its carrier, last before this frame."""
    movers = state.carriers(group, frame)
    before = [s for s in steps if s.channel and s.group in movers and s.start < frame]
    return max(before, key=lambda s: (s.channel == "place", s.start)).row if before else None


def _stage_problems(
    state: SolverState, group: str, steps: list[Step], checked: np.ndarray
) -> Iterator[Problem]:
    box, size = state.box(group) - state.view[0], np.ptp(state.view, axis=0)
    shown = _share_on_stage(box, size)
    lost = checked & (shown < _LEAST_ON_STAGE * shown[0])
    if not lost.any():
        return
    (left, top), (right, bottom) = -box[:, 0].T, (box[:, 1] - size).T
    beyond = np.where(lost, [top, bottom, left, right], -np.inf) / state.unit
    side, frame = map(int, np.unravel_index(beyond.argmax(), beyond.shape))
    if (row := _blamed(state, group, steps, frame)) is not None:
        yield Problem(
            row,
            f"takes {state.cast[group].group.name} beyond the stage's {[*SIDES][side]} edge.",
            f"It is {beyond[side, frame]:.0f} beyond it at {frame / (state.frames - 1):.2f}. "
            'Keep it on the stage, or use "leave".',
        )


def _share_on_stage(box: Floats, size: Floats) -> Floats:
    padded = box + np.array([[-1e-6], [1e-6]]) * size
    return (np.ptp(padded.clip(0, size), axis=1) / np.ptp(padded, axis=1)).prod(axis=1)


def _speed_problems(
    state: SolverState, group: str, steps: list[Step], seen: np.ndarray
) -> Iterator[Problem]:
    # Its own travel alone: a rider is whisked along when its carrier turns round.
    strides = np.diff(state.tracks[group].pose[: state.frames, :2], axis=0)
    distances = np.where(seen[1:] & seen[:-1], np.linalg.norm(strides, axis=1) / state.unit, 0)
    row = _blamed(state, group, steps, int(distances.argmax()) + 1)
    if row is not None and distances.max() * state.project.fps > _TOP_SPEED:
        advice = f"It jumps by {distances.max():.0f} in one frame."
        yield Problem(row, "is too quick to be seen: give it more time.", advice)
