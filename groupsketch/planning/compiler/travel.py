"""The paths of the travel steps. Each step adds its own shift, so steps that overlap add up."""

import numpy as np

from groupsketch.core.curves.easing import EASINGS, smoothstep
from groupsketch.core.curves.geometry import Floats, linear_map
from groupsketch.core.values import Ease
from groupsketch.planning.compiler.state import SolverState
from groupsketch.planning.compiler.steps import FLIGHTS, Step

_GLIDES = ("move", "through", "leave")
_COAST_SECONDS = 0.4
_FOLLOW_LAG = 0.1  # of the action's length
_REBOUND = 0.6  # of the way in
SETTLED = 0.02  # grid units: a miss or a change that is too small to see
CLEARANCE = 2  # grid units
# A flight's natural height: shares of its length, of a hopper's height, and of a thing tossed up.
_RISE_PER_LENGTH, _HOP_HEIGHT, _TOSS_HEIGHT = 0.2, 0.4, 1.5
_LEAST_HOP = 0.3  # of the natural height, even with no room above
_AIRBORNE = (0.15, 0.85)  # the share of a leap in which it can clear anything
UP = np.array([0.0, -1.0])


class TranslationSolver:
    """One group's travel. `shifts` holds how far each step goes, and is improved in rounds."""

    def __init__(self, steps: list[Step], shared: set[Step]) -> None:
        """`shared` contacts are met halfway."""
        self.steps, self._shared = steps, shared
        self.shifts = {step: np.zeros(2) if step in shared else step.estimate for step in steps}
        self._leaps = {step: 0.0 for step in steps if step.kind == "over"}

    def offsets(self, state: SolverState) -> Floats:
        """[F, 2]"""
        return sum((self._path(step, state) for step in self.steps), np.zeros((state.frames, 2)))

    def improve(self, state: SolverState, pinned: set[int]) -> None:
        """Correct each shift by what it missed, unless it ends at a key that the user `pinned`."""
        corrected = np.zeros((state.frames, 2))
        for step in sorted(self.steps, key=lambda step: step.arrival):
            miss = self._miss(step, state)
            if miss is not None and step.arrival not in pinned:
                change = state.into_keys(step.group, step.arrival, miss) - corrected[step.arrival]
                if abs(change).max() < SETTLED * state.unit:
                    continue
                change *= 0.5 if step in self._shared else 1
                self.shifts[step] = self.shifts[step] + change
                corrected += np.outer(step.progress(state.frames), change)

    def natural_ease(self, step: Step) -> Ease:
        """A run-up does not slow down before its leap, nor a landing start from rest."""
        if step.kind in (*FLIGHTS, "orbit", "through"):
            return "linear"
        flows_in, flows_out = (
            other is not None
            and other.kind in FLIGHTS
            and self.shifts[other][0] * self.shifts[step][0] > 0
            and not step.returns
            for other in self._neighbours(step)
        )
        if flows_out or step.kind == "leave":
            return "linear" if flows_in else "in"
        return "out" if flows_in else "in-out"

    def _miss(self, step: Step, state: SolverState) -> Floats | None:
        if step.makes_contact:
            return state.miss(step)
        if step.kind == "leave":
            return _way_off_stage(step, state)
        if step.kind == "over":
            self._leaps[step] = max(self._leaps[step] + lack_of_clearance(step, state), 0)
            return None if step.offset[0] else _way_past(step, state)
        if step.kind == "rebound" and not step.offset.any():
            way_in = next(s for s in self.steps if (s.row, s.end) == (step.row, step.start))
            normal, shift = np.array(state.surface_normal(way_in)), self.shifts[way_in]
            # Off a wall it drops back to its old height. Off a floor it hops on.
            self.shifts[step] = shift * ([-_REBOUND, -1] if normal[0] else [_REBOUND, 0])
            if normal[1] > 0:
                self.shifts[step][1] = -shift[1]
        return None

    def _path(self, step: Step, state: SolverState) -> Floats:
        if step.kind in FLIGHTS:
            return self._flight(step, state)
        progress = step.progress(state.frames, self.natural_ease(step))
        if step.kind == "follow":
            return _following(step, state, progress)
        if step.kind == "orbit":
            return _orbit(step, state, progress)
        before, _ = self._neighbours(step)
        flows = step.kind == "through" or (before is not None and before.kind == "through")
        if flows and not step.returns:
            return self._flowing(step, state)
        bow = step.amount * state.unit * UP if step.kind == "move" else np.zeros(2)
        return np.outer(progress, self.shifts[step]) + np.outer(4 * progress * (1 - progress), bow)

    def _neighbours(self, step: Step) -> tuple[Step | None, Step | None]:
        return (
            next((other for other in self.steps if other.end == step.start), None),
            next((other for other in self.steps if other.start == step.end), None),
        )

    def _speed(self, step: Step) -> Floats:
        return self.shifts[step] / (step.end - step.start)

    def _passing_speed(self, step: Step) -> Floats:
        _, after = self._neighbours(step)
        if after is None or after.kind not in _GLIDES:
            return self._speed(step)
        speeds = np.array([self._speed(step), self._speed(after)])
        # The slower side leads, so that the curve does not overshoot.
        weights = np.linalg.norm(speeds[::-1], axis=1) + 1e-12
        return weights @ speeds / weights.sum()

    def _flowing(self, step: Step, state: SolverState) -> Floats:
        """A Hermite curve that takes over the speed of the step before it."""
        (before, after), span = self._neighbours(step), step.end - step.start
        is_under_way = before is not None or step.ease() == "linear"
        leaving = self._speed(step) if is_under_way else np.zeros(2)
        if before is not None and before.kind == "through":
            leaving = self._passing_speed(before)
        if step.kind == "through":
            arriving = self._passing_speed(step)
        elif step.kind == "leave":
            arriving = 2 * self._speed(step) - leaving
        else:
            arriving = self._speed(step) if step.ease() in ("linear", "in") else np.zeros(2)
        u = step.legs(state.frames)[1][:, None]
        path = smoothstep(u) * self.shifts[step]
        path += span * u * (1 - u) * ((1 - u) * leaving - u * arriving)
        if step.kind == "through" and after is None:
            coast = max(round(_COAST_SECONDS * state.project.fps), 1)
            rest = np.clip((np.arange(state.frames) - step.end) / coast, 0, 1)
            path += np.outer(EASINGS["out"](rest), arriving * coast / 2)
        return path

    def _flight(self, step: Step, state: SolverState) -> Floats:
        leg, u = step.legs(state.frames)
        hops = len(step.knots) - 1
        shift = self.shifts[step] / hops
        if step.kind == "fall" and step.pacing == "bounce":
            return np.stack([EASINGS["out"](u), EASINGS["bounce"](u)], axis=1) * shift
        height = self._height(step, state, shift)
        # Under gravity, the times up and down go as the roots of the heights.
        bulge = (np.sqrt(height) + np.sqrt(height + abs(shift[1]))) ** 2
        before, _ = self._neighbours(step)
        if step.kind == "fall" and before is not None:
            # What is already dropping, as through a hoop, does not start again from rest.
            dropping = np.diff(self._path(before, state)[:, 1])[step.start - 1]
            bulge = np.clip(bulge - dropping * (step.end - step.start), 0, bulge)
        return np.outer(leg + u, shift) + np.outer(u * (1 - u), bulge * UP)

    def _height(self, step: Step, state: SolverState, shift: Floats) -> float:
        """Of the top of a flight, above its higher end."""
        asked = step.amount * state.unit
        if step.kind == "over":
            return max(asked, self._leaps[step])
        if step.kind == "fall":
            return 0
        if asked:
            return asked * (_REBOUND if step.kind == "rebound" else 1)
        (_, top), (_, bottom) = state.box(step.group)[step.start]
        natural = _RISE_PER_LENGTH * abs(shift[0])
        if step.kind == "hop":
            natural += _HOP_HEIGHT * (bottom - top)
        elif step.kind == "arc" and abs(shift).max() < state.unit:
            natural = _TOSS_HEIGHT * (bottom - top)
        headroom = top - state.view[0, 1] + min(shift[1], 0) - state.unit
        least = _LEAST_HOP * natural if step.kind == "hop" else 0
        return float(np.clip(headroom, least, natural))


def lack_of_clearance(step: Step, state: SolverState) -> float:
    """How much higher a leap must peak to pass above its obstacle. Negative if it has room."""
    assert step.target is not None and step.target.group is not None
    own, obstacle = state.box(step.group), state.box(step.target.group)
    u = step.legs(state.frames)[1]
    # Only the middle of the leaper counts, for its nose and tail pass as it rises and falls.
    middle, width = own[:, :, 0].mean(axis=1), np.ptp(own[:, :, 0], axis=1)
    above = (middle + width / 4 > obstacle[:, 0, 0]) & (middle - width / 4 < obstacle[:, 1, 0])
    above &= (u > _AIRBORNE[0]) & (u < _AIRBORNE[1])
    above[(step.start + step.end) // 2] |= not above.any()
    lack = own[:, 1, 1] - obstacle[:, 0, 1] + CLEARANCE * state.unit
    return float((lack[above] / (4 * u * (1 - u))[above].clip(0.5)).max())


def _way_past(step: Step, state: SolverState) -> Floats:
    assert step.target is not None and step.target.group is not None
    own, obstacle = state.box(step.group)[:, :, 0], state.box(step.target.group)[:, :, 0]
    way = 1 if obstacle[step.start].mean() >= own[step.start].mean() else -1
    beyond = (way * obstacle[step.end]).max() + CLEARANCE * state.unit - (way * own[step.end]).min()
    # An obstacle that passes by itself must not draw the leaper backward.
    onward = way * (own[step.start].mean() - own[step.end].mean()) + CLEARANCE * state.unit
    return np.array([way * max(beyond, onward), 0])


def _way_off_stage(step: Step, state: SolverState) -> Floats:
    heading = step.offset
    if step.target is not None and not heading.any():
        heading = (state.path(step.target) - state.centre(step.group))[step.start]
    heading = heading / (np.linalg.norm(heading) or 1)
    party = state.party(step.group, step.end)
    corners = np.concatenate([state.box(name)[step.end] for name in party])
    margin = CLEARANCE * state.unit
    needed = np.where(
        heading > 0,
        state.view[1] + margin - corners.min(axis=0),
        corners.max(axis=0) + margin - state.view[0],
    )
    moving = abs(heading) > 1e-3
    return heading * min(needed[moving] / abs(heading[moving]), default=0)


def _following(step: Step, state: SolverState, progress: Floats) -> Floats:
    assert step.target is not None and step.target.group is not None
    leader, own = state.tracks[step.target.group].path, state.centre(step.group)
    u = step.legs(state.frames)[1]
    times = step.start + (step.end - step.start) * (u - _FOLLOW_LAG * 4 * u * (1 - u))
    trail = np.stack([np.interp(times, np.arange(len(leader)), axis) for axis in leader.T], axis=1)
    gap = (state.path(step.target) - own)[step.start]
    return trail - leader[step.start] + np.outer(progress, step.amount * gap + step.offset)


def _orbit(step: Step, state: SolverState, progress: Floats) -> Floats:
    assert step.target is not None
    hub = state.path(step.target)[np.arange(state.frames).clip(step.start, step.end)]
    start = state.tracks[step.group].path[step.start]
    path = hub + linear_map((step.amount or 360) * progress) @ (start - hub[0]) - start
    # A circle that would leave the stage is flattened on that side.
    low, high = state.box(step.group)[step.start]
    before, after = np.maximum(low - state.view[0], 0), np.maximum(state.view[1] - high, 0)
    shrink_low = np.minimum(before / np.maximum(-path.min(axis=0), 1e-9), 1)
    shrink_high = np.minimum(after / np.maximum(path.max(axis=0), 1e-9), 1)
    return path * np.where(path < 0, shrink_low, shrink_high)
