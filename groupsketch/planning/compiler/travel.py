"""The paths of the travel verbs. Each step adds its own shift, so steps that overlap add up."""

import numpy as np

from groupsketch.core.easing import EASINGS, smoothstep
from groupsketch.core.geometry import Floats, linear_map
from groupsketch.core.values import Ease
from groupsketch.planning.compiler.state import SolverState
from groupsketch.planning.compiler.steps import FLIGHTS, Step

_GLIDES = ("move", "through", "leave")
_COAST_SECONDS = 0.4
_FOLLOW_LAG = 0.1  # of the action's length
_REBOUND = 0.6  # of the way in
_CLEARANCE = 2  # grid units
UP = np.array([0.0, -1.0])


class TranslationSolver:
    """One group's travel. `shifts` holds how far each step goes, and is improved in rounds."""

    def __init__(self, steps: list[Step]) -> None:
        self.steps = steps
        self.shifts = {step: step.offset * (not step.makes_contact) for step in steps}
        self._leaps = {step: 0.0 for step in steps if step.verb == "over"}

    def offsets(self, world: SolverState) -> Floats:
        """[F, 2]"""
        return sum((self._path(step, world) for step in self.steps), np.zeros((world.frames, 2)))

    def improve(self, world: SolverState, shared: set[Step]) -> None:
        """Correct each shift by what it missed. `shared` contacts are met halfway."""
        corrected = np.zeros((world.frames, 2))
        for step in sorted(self.steps, key=lambda step: step.arrival):
            miss = self._miss(step, world)
            if miss is not None:
                change = world.into_keys(step.group, step.arrival, miss) - corrected[step.arrival]
                change *= 0.5 if step in shared else 1
                self.shifts[step] = self.shifts[step] + change
                corrected += np.outer(step.progress(world.frames), change)

    def natural_ease(self, step: Step) -> Ease:
        """A run-up does not slow down before its leap, nor a landing start from rest."""
        if step.verb in (*FLIGHTS, "orbit", "through"):
            return "linear"
        flows_in, flows_out = (
            other is not None
            and other.verb in FLIGHTS
            and self.shifts[other][0] * self.shifts[step][0] > 0
            and not step.returns
            for other in self._neighbours(step)
        )
        if flows_out or step.verb == "leave":
            return "linear" if flows_in else "in"
        return "out" if flows_in else "in-out"

    def _miss(self, step: Step, world: SolverState) -> Floats | None:
        if step.makes_contact:
            return world.miss(step)
        if step.verb == "leave":
            return _way_off_stage(step, world)
        if step.verb == "over":
            self._leaps[step] = max(self._leaps[step] + lack_of_clearance(step, world), 0)
            return None if step.offset[0] else _way_past(step, world)
        if step.verb == "rebound" and not step.offset.any():
            way_in = next(s for s in self.steps if s.action is step.action)
            normal, shift = np.array(world.surface_normal(way_in)), self.shifts[way_in]
            # Off a wall it drops back to its old height. Off a floor it hops on.
            self.shifts[step] = shift * ([-_REBOUND, -1] if normal[0] else [_REBOUND, 0])
            if normal[1] > 0:
                self.shifts[step][1] = -shift[1]
        return None

    def _path(self, step: Step, world: SolverState) -> Floats:
        if step.verb in FLIGHTS:
            return self._flight(step, world)
        progress = step.progress(world.frames, self.natural_ease(step))
        if step.verb == "follow":
            return _following(step, world, progress)
        if step.verb == "orbit":
            return _orbit(step, world, progress)
        before, _ = self._neighbours(step)
        flows = step.verb == "through" or (before is not None and before.verb == "through")
        if flows and not step.returns:
            return self._flowing(step, world)
        bow = step.action.amount * world.unit * (step.verb == "move") * UP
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
        if after is None or after.verb not in _GLIDES:
            return self._speed(step)
        speeds = np.array([self._speed(step), self._speed(after)])
        # The slower side leads, so that the curve does not overshoot.
        weights = np.linalg.norm(speeds[::-1], axis=1) + 1e-12
        return weights @ speeds / weights.sum()

    def _flowing(self, step: Step, world: SolverState) -> Floats:
        """A Hermite curve that takes over the speed of the step before it."""
        (before, after), span = self._neighbours(step), step.end - step.start
        leaving = self._speed(step) * (before is not None or step.ease() == "linear")
        if before is not None and before.verb == "through":
            leaving = self._passing_speed(before)
        arriving = {
            "through": self._passing_speed(step),
            "leave": 2 * self._speed(step) - leaving,
        }.get(step.verb, self._speed(step) * (step.ease() in ("linear", "in")))
        u = step.legs(world.frames)[1][:, None]
        path = smoothstep(u) * self.shifts[step]
        path += span * u * (1 - u) * ((1 - u) * leaving - u * arriving)
        if step.verb == "through" and after is None:
            coast = max(round(_COAST_SECONDS * world.project.fps), 1)
            rest = np.clip((np.arange(world.frames) - step.end) / coast, 0, 1)
            path += np.outer(EASINGS["out"](rest), arriving * coast / 2)
        return path

    def _flight(self, step: Step, world: SolverState) -> Floats:
        leg, u = step.legs(world.frames)
        hops = len(step.knots) - 1
        shift = self.shifts[step] / hops
        if step.verb == "fall" and step.action.ease == "bounce":
            return np.stack([EASINGS["out"](u), EASINGS["bounce"](u)], axis=1) * shift
        height = self._height(step, world, shift)
        # Under gravity, the times up and down go as the roots of the heights.
        bulge = (np.sqrt(height) + np.sqrt(height + abs(shift[1]))) ** 2
        before, _ = self._neighbours(step)
        if step.verb == "fall" and before is not None:
            # What is already dropping, as through a hoop, does not start again from rest.
            dropping = np.diff(self._path(before, world)[:, 1])[step.start - 1]
            bulge = np.clip(bulge - dropping * (step.end - step.start), 0, bulge)
        return np.outer(leg + u, shift) + np.outer(u * (1 - u), bulge * UP)

    def _height(self, step: Step, world: SolverState, shift: Floats) -> float:
        """Of the top of a flight, above its higher end."""
        asked = step.action.amount * world.unit
        if step.verb == "over":
            return max(asked, self._leaps[step])
        if step.verb == "fall":
            return 0
        if asked:
            return asked * (_REBOUND if step.verb == "rebound" else 1)
        (_, top), (_, bottom) = world.box(step.group)[step.start]
        natural = 0.2 * abs(shift[0]) + 0.3 * (bottom - top) * (step.verb == "jump")
        if step.verb == "throw" and abs(shift[0]) < world.unit and abs(shift[1]) < world.unit:
            natural = 1.5 * (bottom - top)
        headroom = top + min(shift[1], 0) - world.unit
        return float(np.clip(headroom, 0, natural))


def lack_of_clearance(step: Step, world: SolverState) -> float:
    """How much higher a leap must peak to pass above its obstacle. Negative if it has room."""
    assert step.target is not None and step.target.group is not None
    own, obstacle = world.box(step.group), world.box(step.target.group)
    u = step.legs(world.frames)[1]
    # Only the middle of the leaper counts, for its nose and tail pass as it rises and falls.
    middle, width = own[:, :, 0].mean(axis=1), np.ptp(own[:, :, 0], axis=1)
    above = (middle + width / 4 > obstacle[:, 0, 0]) & (middle - width / 4 < obstacle[:, 1, 0])
    above &= (u > 0.15) & (u < 0.85)
    above[(step.start + step.end) // 2] |= not above.any()
    lack = own[:, 1, 1] - obstacle[:, 0, 1] + _CLEARANCE * world.unit
    return float((lack[above] / (4 * u * (1 - u))[above].clip(0.5)).max())


def _way_past(step: Step, world: SolverState) -> Floats:
    assert step.target is not None and step.target.group is not None
    own, obstacle = world.box(step.group)[:, :, 0], world.box(step.target.group)[:, :, 0]
    way = 1 if obstacle[step.start].mean() >= own[step.start].mean() else -1
    beyond = (
        (way * obstacle[step.end]).max() + _CLEARANCE * world.unit - (way * own[step.end]).min()
    )
    # An obstacle that passes by itself must not draw the leaper backward.
    onward = way * (own[step.start].mean() - own[step.end].mean()) + _CLEARANCE * world.unit
    return np.array([way * max(beyond, onward), 0])


def _way_off_stage(step: Step, world: SolverState) -> Floats:
    heading = step.offset
    if step.target is not None and not heading.any():
        heading = (world.path(step.target) - world.centre(step.group))[step.start]
    heading = heading / (np.linalg.norm(heading) or 1)
    party = [name for name in world.outlines if step.group in world.carriers(name, step.end)]
    corners = np.concatenate([world.box(name)[step.end] for name in party])
    margin = _CLEARANCE * world.unit
    needed = np.where(
        heading > 0, world.stage_size + margin - corners.min(axis=0), corners.max(axis=0) + margin
    )
    moving = abs(heading) > 1e-3
    return heading * min(needed[moving] / abs(heading[moving]), default=0)


def _following(step: Step, world: SolverState, progress: Floats) -> Floats:
    assert step.target is not None and step.target.group is not None
    leader, own = world.tracks[step.target.group].path, world.centre(step.group)
    u = step.legs(world.frames)[1]
    times = step.start + (step.end - step.start) * (u - _FOLLOW_LAG * 4 * u * (1 - u))
    trail = np.stack([np.interp(times, np.arange(len(leader)), axis) for axis in leader.T], axis=1)
    gap = (world.path(step.target) - own)[step.start]
    return trail - leader[step.start] + np.outer(progress, step.action.amount * gap + step.offset)


def _orbit(step: Step, world: SolverState, progress: Floats) -> Floats:
    assert step.target is not None
    hub = world.path(step.target)[np.arange(world.frames).clip(step.start, step.end)]
    start = world.tracks[step.group].path[step.start]
    return hub + linear_map((step.action.amount or 360) * progress) @ (start - hub[0]) - start
