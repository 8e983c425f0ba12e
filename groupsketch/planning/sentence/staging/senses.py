"""The function that acts out each sense of `english/verbs.txt`."""

from collections.abc import Callable
from functools import partial

from groupsketch.planning.sentence.staging import encounters, handling, leaps, poses, travel
from groupsketch.planning.sentence.staging.script import DOWN, Beat

_GAITS = ("walk", "run", "gallop", "fly", "swim", "climb", "roll")
_MOVES = (
    "dance", "disco", "jig", "cheer", "clap", "bow", "sit", "sleep", "eat", "speak", "nod", "look",
    "flap", "wag", "idle",
)  # fmt: skip
# With an object, these happen to the object: "spins the ball".
ERGATIVE = (
    "spin", "twirl", "flip", "tilt", "swing", "sway", "tremble", "grow", "shrink", "explode",
    "rise", "sink", "stretch", "collapse", "wave", "turn", "stop",
)  # fmt: skip
# "It rolls" is said of the ball and not of the dog that has pushed it.
FOR_THINGS = ("roll", "bounce", "fall", "spin", "explode", "swing", "land", "fly", "sink", "go")

STAGINGS: dict[str, Callable[[Beat], object]] = {
    "go": travel.go,
    **{gait: partial(travel.go, gait=gait) for gait in _GAITS},
    "rise": partial(travel.toward, direction="up"),
    "sink": partial(travel.toward, direction="down"),
    "leave": partial(travel.toward, direction="away"),
    "return": partial(travel.toward, direction="back"),
    "reverse": partial(travel.toward, direction="backward"),
    "approach": travel.approach,
    "cross": partial(travel.by_way_of, link="past"),
    "pass": partial(travel.by_way_of, link="past"),
    "orbit": partial(travel.by_way_of, link="around"),
    "hide": partial(travel.by_way_of, link="behind"),
    "jump": leaps.jump,
    "hop": partial(leaps.jump, hops=3),
    "fall": leaps.fall,
    "land": leaps.land,
    "dive": leaps.dive,
    "chase": encounters.chase,
    "follow": partial(encounters.chase, do="follow"),
    "flee": partial(encounters.chase, do="flee"),
    "lead": encounters.lead,
    "scare": encounters.scare,
    "crash": encounters.crash,
    "meet": travel.meet,
    "swap": encounters.swap,
    "bounce": handling.bounce,
    "mount": handling.mount,
    "throw": handling.throw,
    "kick": partial(handling.strike, do="kick"),
    "punch": partial(handling.strike, do="punch"),
    "shoot": handling.shoot,
    "catch": handling.catch,
    "take": handling.catch,
    "carry": handling.carry,
    "give": handling.give,
    "lift": partial(handling.hoist, direction="up"),
    "lower": partial(handling.hoist, direction="down"),
    "drop": handling.drop,
    "push": partial(handling.shove, do="push"),
    "pull": partial(handling.shove, do="pull"),
    "juggle": handling.juggle,
    "dribble": partial(handling.juggle, way=DOWN),
    "play": handling.play,
    "pour": handling.pour,
    **{move: partial(poses.perform, do=move) for move in _MOVES},
    "collapse": partial(poses.perform, do="topple"),
    "refuse": partial(poses.perform, do="shake"),
    "point": lambda beat: poses.pose_of_limb(beat, beat.limb or "arm", beat.ahead()),
    **{do: partial(poses.wiggle, do=do) for do in ("wave", "sway", "tremble")},
    "hover": poses.hover,
    "spin": poses.spin,
    "twirl": poses.twirl,
    "flip": poses.flip,
    "turn": poses.turn,
    "tilt": poses.tilt,
    "swing": poses.swing,
    "grow": partial(poses.resize, grows=True),
    "shrink": partial(poses.resize, grows=False),
    "stretch": partial(poses.stretch, factor=1.3),
    "squat": partial(poses.stretch, factor=0.65),
    "pulse": partial(poses.throb, do="scale", amount=1.25),
    "blink": partial(poses.throb, do="fade", amount=0),
    "enter": travel.approach,
    "explode": poses.explode,
    "dig": poses.dig,
    "stop": lambda beat: setattr(beat, "time", beat.time + 0.6),
}
