"""The verbs that say how the motion is shown: entrances, exits and the camera.

They come after the solver, since they move nothing and the camera must know where things are.
"""

from collections.abc import Callable
from dataclasses import dataclass, field
from typing import cast

import numpy as np

from groupsketch.core.curves.geometry import Floats
from groupsketch.core.document.presentation import CameraKey, Edge, Transition, TransitionKind
from groupsketch.core.document.story import SIDES, Action, read_spot
from groupsketch.core.values import Ease
from groupsketch.motion.presentation.camera import whole_view
from groupsketch.planning.compiler.cast import StagingError
from groupsketch.planning.compiler.places import centre_of
from groupsketch.planning.compiler.state import SolverState

_CLOSE_UP = 1.5  # the view, in multiples of the thing that it shows
_LEAST_ZOOM, _USUAL_ZOOM, _MOST_ZOOM = 1.25, 1.6, 4


@dataclass
class Showing:
    """What the story asks for so far. A group's id of "" stands for the whole picture."""

    state: SolverState
    entrances: dict[str, Transition] = field(default_factory=dict)
    exits: dict[str, Transition] = field(default_factory=dict)
    follow: str | None = None
    camera_keys: dict[int, CameraKey] = field(default_factory=dict)

    def frames_of(self, action: Action) -> tuple[int, int]:
        return self.state.frames_between(action.start, action.end)

    def view_at(self, frame: int) -> CameraKey:
        earlier = [key for key in self.camera_keys.values() if key.frame <= frame]
        return max(earlier, key=lambda key: key.frame, default=CameraKey(frame=0))


Presenting = Callable[[Action, Showing], None]


def entering(kind: TransitionKind) -> Presenting:
    return lambda action, showing: _set_once(showing.entrances, kind, action, showing)


def exiting(kind: TransitionKind) -> Presenting:
    return lambda action, showing: _set_once(showing.exits, kind, action, showing)


def _set_once(
    transitions: dict[str, Transition], kind: TransitionKind, action: Action, showing: Showing
) -> None:
    if action.who in transitions:
        raise StagingError("comes too late: a thing can come only once, and go only once.")
    start, end = showing.frames_of(action)
    edge = action.at if action.at in SIDES else "left"
    if kind == "slide" and action.at not in SIDES and action.who:
        box, size = showing.state.box(action.who)[start], showing.state.stage_size
        edge = "left" if centre_of(box)[0] < size[0] / 2 else "right"
    transitions[action.who] = Transition(
        kind=kind, frame=start, length=end - start, edge=cast(Edge, edge)
    )


def track(action: Action, showing: Showing) -> None:
    if showing.follow is not None:
        raise StagingError("comes too late: the camera can follow only one thing.")
    showing.follow = action.target


def zoom_in(action: Action, showing: Showing) -> None:
    zoom, end = action.amount or _USUAL_ZOOM, showing.frames_of(action)[1]
    if action.target and not action.amount and showing.follow is None:
        size = np.ptp(showing.state.box(action.target)[end], axis=0) + 1e-9
        fitting = (whole_view(showing.state.project) / (_CLOSE_UP * size)).min()
        zoom = float(np.clip(fitting, _LEAST_ZOOM, _MOST_ZOOM))
    _move_camera(action, showing, max(zoom, 1))


def zoom_out(action: Action, showing: Showing) -> None:
    start = showing.frames_of(action)[0]
    if showing.view_at(start).zoom == 1 and not showing.camera_keys:
        # With nothing to zoom out from, the animation opens close.
        showing.camera_keys[0] = _view(action, showing, 0, _USUAL_ZOOM)
    _move_camera(action.changed(target="", at=""), showing, 1)


def pan(action: Action, showing: Showing) -> None:
    if not showing.camera_keys:
        # The whole stage is in view, so there is nowhere to pan to unless the view starts closer.
        opposite = {"left": "right", "right": "left", "top": "bottom", "bottom": "top"}
        origin = action.changed(target="", at="" if action.target else opposite.get(action.at, ""))
        showing.camera_keys[0] = _view(origin, showing, 0, _USUAL_ZOOM)
    _move_camera(action, showing, showing.view_at(showing.frames_of(action)[0]).zoom)


def _move_camera(action: Action, showing: Showing, zoom: float) -> None:
    start, end = showing.frames_of(action)
    ease: Ease = "in-out" if action.ease == "auto" else action.ease
    showing.camera_keys.setdefault(start, showing.view_at(start).changed(frame=start))
    showing.camera_keys[end] = _view(action, showing, end, zoom).changed(ease=ease)


def _view(action: Action, showing: Showing, frame: int, zoom: float) -> CameraKey:
    """Centred on the action's target, as far as that keeps it within the stage."""
    state, middle = showing.state, showing.state.stage_size / 2
    aim: Floats = middle + np.multiply(SIDES.get(action.at, (0, 0)), middle)
    if action.target:
        aim = state.path(state.cast[action.target].part(action.at))[frame]
    elif spot := read_spot(action.at):
        aim = np.array(spot) * state.unit
    if showing.follow is not None:
        # The view is then centred on what it follows, and its keys count from there.
        is_elsewhere = action.target not in ("", showing.follow)
        x, y = aim - state.centre(showing.follow)[frame] if is_elsewhere else (0, 0)
    else:
        play = np.maximum(middle - whole_view(state.project) / zoom / 2, 0)
        x, y = np.clip(aim - middle, -play, play)
    return CameraKey(frame=frame, x=round(x, 2), y=round(y, 2), zoom=round(zoom, 3))
