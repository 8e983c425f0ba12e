"""A figure's joints as they are drawn: a spine, and the limbs that grow from it."""

from typing import Annotated, Literal

from pydantic import AfterValidator, Field

from groupsketch.core.values import Coordinate, Ease, Id, KeyFrame, Point, Value, in_frame_order

BodyPlan = Literal["biped", "quadruped", "bird", "fish", "none"]
Facing = Literal["left", "right", "front"]
LimbKind = Literal["limb", "leg", "arm", "wing", "tail", "head"]
# A free chain, such as a branch or a boom, follows whatever it grows from.
Attachment = Literal["hips", "chest", "free"]

MAX_INNER_JOINTS = 3
MAX_TURN_DEGREES = 3600

Turn = Annotated[float, Field(ge=-MAX_TURN_DEGREES, le=MAX_TURN_DEGREES)]


class LimbKey(Value):
    """A limb's pose. Its inner joints turn by `bends` degrees. Its tip then points `angle` degrees
    from where it is drawn, and lies at `reach` times the distance that the bends leave it.
    """

    frame: KeyFrame
    angle: Turn = 0
    reach: Annotated[float, Field(ge=0.25, le=2)] = 1
    bends: Annotated[tuple[Turn, ...], Field(max_length=MAX_INNER_JOINTS)] = ()
    ease: Ease = "in-out"


class TrunkKey(Value):
    """The hips, moved by `x` and `y`. The trunk leans about them, and bends at the waist."""

    frame: KeyFrame
    x: Coordinate = 0
    y: Coordinate = 0
    lean: Turn = 0
    bend: Turn = 0
    planted: bool = True  # the feet stay where they would be without this key
    ease: Ease = "in-out"


class Limb(Value):
    """A chain of bones from `root` through `joints` to `tip`. All are points of the drawing."""

    id: Id
    kind: LimbKind = "limb"
    root: Point
    joints: Annotated[tuple[Point, ...], Field(max_length=MAX_INNER_JOINTS)] = ()
    tip: Point
    attachment: Attachment = "free"
    far: bool = False  # on the side away from the viewer, and so behind the trunk
    keys: Annotated[tuple[LimbKey, ...], AfterValidator(in_frame_order)] = ()


class Skeleton(Value):
    """The trunk. A thing with no body has the plan "none", and may still have a facing."""

    plan: BodyPlan
    facing: Facing = "front"
    hips: Point
    chest: Point
    keys: Annotated[tuple[TrunkKey, ...], AfterValidator(in_frame_order)] = ()
