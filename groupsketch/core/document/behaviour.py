"""A move that a group performs under its keys, and the facts about each kind of move."""

from dataclasses import dataclass
from typing import Annotated, Literal, Self

from pydantic import Field, model_validator

from groupsketch.core.document.skeleton import BodyPlan, LimbKind
from groupsketch.core.values import Amount, Frame, Id, Value

BehaviourKind = Literal[
    "dance", "disco", "jig", "walk", "run", "gallop", "jump", "fly", "swim", "wave", "cheer",
    "clap", "bow", "kick", "throw", "punch", "reach", "climb", "sit", "sleep", "fall", "eat",
    "speak", "wag", "nod", "shake", "look", "idle", "flap", "sway", "bounce", "spin", "roll",
    "breathe",
]  # fmt: skip


@dataclass(frozen=True)
class Contact:
    """When a move strikes, takes or lets go of something, and with which kind of limb."""

    moment: float  # as a share of the move
    limb: LimbKind


@dataclass(frozen=True)
class MoveFacts:
    """A "cycle" repeats. A "shot" is done once. A "hold" goes into a pose and stays there."""

    label: str
    plans: tuple[BodyPlan, ...]  # those that it suits best: it does something on any
    timing: Literal["cycle", "shot", "hold"]
    seconds: float  # of one cycle or shot, or of getting into a held pose
    pace: float = 0  # natural travel, in the figure's longer side each second
    contact: Contact | None = None

    @property
    def rigs(self) -> bool:
        """Whether it is worth looking for a skeleton to perform it with."""
        return self.plans != ("none",)


LEGGED: tuple[BodyPlan, ...] = ("biped", "quadruped", "bird")
CREATURES: tuple[BodyPlan, ...] = (*LEGGED, "fish")
ANYTHING: tuple[BodyPlan, ...] = (*CREATURES, "none")

MOVES: dict[BehaviourKind, MoveFacts] = {
    "dance": MoveFacts("Dance", ANYTHING, "cycle", 2.0),
    "disco": MoveFacts("Disco", CREATURES, "cycle", 2.0),
    "jig": MoveFacts("Jig", CREATURES, "cycle", 2.0),
    "walk": MoveFacts("Walk", LEGGED, "cycle", 1.0, pace=0.5),
    "run": MoveFacts("Run", LEGGED, "cycle", 0.62, pace=1.2),
    "gallop": MoveFacts("Gallop", ("quadruped",), "cycle", 0.6, pace=1.5),
    "jump": MoveFacts("Jump", ANYTHING, "shot", 1.2, pace=0.8),
    "fly": MoveFacts("Fly", ("bird",), "cycle", 0.6, pace=1.2),
    "swim": MoveFacts("Swim", ("fish",), "cycle", 0.9, pace=0.6),
    "wave": MoveFacts("Wave", LEGGED, "cycle", 0.6),
    "cheer": MoveFacts("Cheer", LEGGED, "cycle", 0.75),
    "clap": MoveFacts("Clap", ("biped",), "cycle", 0.42),
    "bow": MoveFacts("Bow", LEGGED, "shot", 1.8),
    "kick": MoveFacts("Kick", LEGGED, "shot", 1.1, contact=Contact(0.5, "leg")),
    "throw": MoveFacts("Throw", ("biped",), "shot", 1.2, contact=Contact(0.55, "arm")),
    "punch": MoveFacts("Punch", ("biped",), "shot", 0.9, contact=Contact(0.45, "arm")),
    "reach": MoveFacts("Reach", ("biped",), "shot", 1.2, contact=Contact(0.5, "arm")),
    "climb": MoveFacts("Climb", ("biped",), "cycle", 1.1, pace=0.35),
    "sit": MoveFacts("Sit", LEGGED, "hold", 0.7),
    "sleep": MoveFacts("Sleep", LEGGED, "hold", 1.1),
    "fall": MoveFacts("Fall over", LEGGED, "hold", 1.1),
    "eat": MoveFacts("Eat", CREATURES, "cycle", 1.4),
    "speak": MoveFacts("Speak", CREATURES, "cycle", 1.2),
    "wag": MoveFacts("Wag", ("quadruped", "fish"), "cycle", 0.4),
    "nod": MoveFacts("Nod", CREATURES, "cycle", 0.6),
    "shake": MoveFacts("Shake head", CREATURES, "cycle", 0.5),
    "look": MoveFacts("Look about", CREATURES, "cycle", 2.6),
    "idle": MoveFacts("Idle", ANYTHING, "cycle", 2.4),
    "flap": MoveFacts("Flap", ("bird",), "cycle", 0.6),
    "sway": MoveFacts("Sway", ("none",), "cycle", 2.0),
    "bounce": MoveFacts("Bounce", ("none",), "cycle", 0.77, pace=0.8),
    "spin": MoveFacts("Spin", ("none",), "cycle", 1.5),
    "roll": MoveFacts("Roll", ("none",), "cycle", 1.5, pace=2.0),
    "breathe": MoveFacts("Breathe", ("none",), "cycle", 2.0),
}
_FAVOURITES: dict[BodyPlan, tuple[BehaviourKind, ...]] = {
    "biped": ("dance", "walk", "run", "jump", "wave", "cheer"),
    "quadruped": ("walk", "gallop", "dance", "jump", "wag", "sit"),
    "bird": ("fly", "walk", "dance", "jump", "eat", "wave"),
    "fish": ("swim", "jump", "dance", "wag", "idle", "spin"),
    "none": ("dance", "walk", "jump", "bounce", "sway", "spin"),
}
# A jump is in the air between these shares of its length.
JUMP_TAKE_OFF, JUMP_LANDING = 0.3, 0.75


def suited_moves(plan: BodyPlan) -> list[BehaviourKind]:
    """Every kind, beginning with those that show such a body off."""
    rest = sorted(MOVES, key=lambda kind: plan not in MOVES[kind].plans)
    return list(dict.fromkeys([*_FAVOURITES[plan], *rest]))


class Behaviour(Value):
    """A move from frame `start` to `end` (None: to the last frame and on).

    A shot fills the frames up to its `end`, and with no end it repeats. The named `limbs` lead the
    move, or else those that suit it. A negative speed spins backwards.
    """

    kind: BehaviourKind
    amount: Amount = 1
    speed: Annotated[float, Field(ge=-8, le=8)] = 1
    start: Frame = 0
    end: Frame | None = None
    limbs: tuple[Id, ...] = ()

    @model_validator(mode="after")
    def _ends_after_it_starts(self) -> Self:
        if self.end is not None and self.end <= self.start:
            raise ValueError("a behaviour must end after it starts")
        return self
