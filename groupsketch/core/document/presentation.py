"""How the motion is shown: when things come and go, and what the camera sees."""

from typing import Annotated, Literal

from pydantic import AfterValidator, Field

from groupsketch.core.limits import MAX_FRAMES
from groupsketch.core.values import Coordinate, Ease, Frame, Id, Value, in_frame_order

TransitionKind = Literal["cut", "fade", "pop", "slide", "draw"]
Edge = Literal["left", "right", "top", "bottom"]
Aspect = Literal["stage", "16:9", "1:1", "4:5", "9:16"]


class Transition(Value):
    """An entrance or an exit, which begins at `frame`. A cut takes no time."""

    kind: TransitionKind = "fade"
    frame: Frame = 0
    length: Annotated[int, Field(ge=1, le=MAX_FRAMES)] = 12  # frames
    edge: Edge = "left"  # where a slide comes from or goes to


class CameraKey(Value):
    """The view's centre, from the middle of the stage or from the group that it follows."""

    frame: Frame
    x: Coordinate = 0
    y: Coordinate = 0
    zoom: Annotated[float, Field(ge=0.25, le=16)] = 1
    ease: Ease = "in-out"


class Camera(Value):
    """At rest it shows the whole stage, with more paper at the sides if its aspect needs that."""

    aspect: Aspect = "stage"
    follow: Id | None = None  # a group, framed closely. One that no longer exists is ignored.
    keys: Annotated[tuple[CameraKey, ...], AfterValidator(in_frame_order)] = ()
