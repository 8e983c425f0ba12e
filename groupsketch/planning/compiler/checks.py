"""What can go wrong in a compiled plan, in words that a model can act on."""

from collections.abc import Iterator

import numpy as np

from groupsketch.core.geometry import Floats
from groupsketch.planning.compiler.places import SIDES
from groupsketch.planning.compiler.state import SolverState
from groupsketch.planning.compiler.steps import Step
from groupsketch.planning.compiler.travel import lack_of_clearance

CONTACT_TOLERANCE = 0.3  # grid units: 0.77 px at 256
_LEAST_ON_STAGE = 0.5
_TOP_SPEED = 600  # grid units a second


def motion_problems(world: SolverState, steps: list[Step], names: dict[str, str]) -> Iterator[str]:
    for step in steps:
        if step.makes_contact:
            yield from _contact_problems(world, step)
        elif step.verb == "over":
            yield from _leap_problems(world, step)
    # What the user set in motion is the user's affair.
    planned = {step.group for step in steps if step.verb not in ("carry", "release")}
    planned |= {s.target.group for s in steps if s.verb == "carry" and s.target and s.target.group}
    for group in filter(planned.__contains__, names):
        seen = world.tracks[group].opacity[: world.frames] > 0.1
        yield from _stage_problems(
            world, group, names[group], seen & ~_leaving(world, group, steps)
        )
        yield from _speed_problems(world, group, names[group], seen)


def _contact_problems(world: SolverState, step: Step) -> Iterator[str]:
    miss = world.miss(step) / world.unit
    if np.linalg.norm(miss) > CONTACT_TOLERANCE:
        advice = (
            "The limb cannot reach: bring the two to a suitable distance first."
            if step.verb == "reach"
            else "Its target must not ride on it, and it cannot be in two places at once."
        )
        yield f"{step.label} misses {step.action.target!r} by {miss[0]:.1f},{miss[1]:.1f}. {advice}"


def _leap_problems(world: SolverState, step: Step) -> Iterator[str]:
    assert step.target is not None and step.target.group is not None
    ahead = (world.centre(step.target.group) - world.centre(step.group))[[step.start, step.end], 0]
    if ahead.prod() > 0 or lack_of_clearance(step, world) > world.unit:
        yield f"{step.label} does not get over {step.action.target!r}. Leave out dx, or retime it."


def _leaving(world: SolverState, group: str, steps: list[Step]) -> np.ndarray:
    """[F]: from when it, its carrier or its leader is told to leave."""
    leaders = {s.target.group for s in steps if (s.group, s.verb) == (group, "follow") and s.target}
    starts = [
        step.start
        for step in steps
        if step.verb == "leave"
        and (
            step.group in leaders or any(step.group in world.carriers(group, f) for f in step.knots)
        )
    ]
    return np.arange(world.frames) >= min(starts, default=world.frames)


def _stage_problems(
    world: SolverState, group: str, name: str, checked: np.ndarray
) -> Iterator[str]:
    box = world.box(group)
    shown = _share_on_stage(box, world.stage_size)
    lost = checked & (shown < _LEAST_ON_STAGE * shown[0])
    if lost.any():
        beyond = np.hstack([-box[:, 0], box[:, 1] - world.stage_size])[:, [1, 3, 0, 2]]
        beyond = np.where(lost[:, None], beyond, -np.inf) / world.unit
        frame, side = np.unravel_index(beyond.argmax(), beyond.shape)
        yield (
            f"{name!r} is {beyond[frame, side]:.0f} beyond the stage's {[*SIDES][side]} edge at "
            f'{frame / (world.frames - 1):.2f}. Keep it on the stage, or use "leave".'
        )


def _share_on_stage(box: Floats, size: Floats) -> Floats:
    padded = box + np.array([[-1e-6], [1e-6]]) * size
    return (np.ptp(padded.clip(0, size), axis=1) / np.ptp(padded, axis=1)).prod(axis=1)


def _speed_problems(world: SolverState, group: str, name: str, seen: np.ndarray) -> Iterator[str]:
    # Its own travel alone: a rider is whisked along when its carrier turns round.
    steps = np.diff(world.tracks[group].pose[: world.frames, :2], axis=0)
    distances = np.linalg.norm(steps, axis=1) / world.unit * (seen[1:] & seen[:-1])
    if distances.max() * world.project.fps > _TOP_SPEED:
        yield (
            f"{name!r} jumps by {distances.max():.0f} in one frame at "
            f"{distances.argmax() / (world.frames - 1):.2f}. Give that action more time."
        )
