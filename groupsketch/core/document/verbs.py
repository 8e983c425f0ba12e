"""What each verb of a story means. The model's guide, the summary, a row's words and the compiler
all read this table. `planning/staging` has the function that acts each verb out."""

from dataclasses import dataclass
from typing import Literal

from groupsketch.core.document.behaviour import MOVES, BehaviourKind

Family = Literal["Go", "With another", "Body", "In place", "Come", "Vanish", "Camera", "Fine"]
# A "place" is an object, a part of one, a spot on the stage or a direction.
Slot = Literal["none", "direction", "optional place", "place", "optional object", "object"]

STRENGTH = (0.0, 4.0)  # multiples of a move's usual size
HEIGHT = (0.0, 100.0)  # grid units
SHARE = (0.0, 1.0)
FACTOR = (-20.0, 20.0)
CYCLE_SECONDS = 2.0


@dataclass(frozen=True)
class Verb:
    family: Family
    words: str  # in a row: "runs"
    guide: str  # what a model is told. Verbs that are told the same share a line.
    target: Slot = "none"
    link: str = ""  # the word before the target: "to"
    item: Slot = "none"  # a second object, which the doer moves: "kicks [ball] to"
    seconds: float = 1.0  # its natural length
    amounts: tuple[float, float] = (-3600, 3600)
    usual: float = 0  # the amount with which a new row starts
    measure: str = ""  # what a row calls the amount. Empty: it has none.
    move: BehaviourKind | None = None  # what the doer's body performs
    with_gait: bool = False  # a figure walks, runs, flies or swims on the way, as suits it

    @property
    def is_showing(self) -> bool:
        """It says how the motion is shown, and moves nothing."""
        return self.family in ("Come", "Vanish", "Camera")

    @property
    def uses_body(self) -> bool:
        """It looks better if the doer has a skeleton."""
        if self.move:
            return MOVES[self.move].plans != ("none",)
        return self.family == "With another" or self.with_gait


def _gait(move: BehaviourKind, words: str) -> Verb:
    guide = "goes there with that gait. With no target, dx or dy, it does so on the spot."
    return Verb("Go", words, guide, "optional place", "to", "none", CYCLE_SECONDS, STRENGTH,
                measure="Strength", move=move)  # fmt: skip


def _body(move: BehaviourKind, words: str, link: str = "", family: Family = "Body") -> Verb:
    facts = MOVES[move]
    seconds = facts.seconds if facts.timing == "shot" else max(facts.seconds, CYCLE_SECONDS)
    guide = {
        "cycle": "repeats from `start` to `end`.",
        "shot": "is done once, and takes one or two seconds.",
        "hold": "goes into that pose, and holds it until `end`.",
    }[facts.timing] + " It first turns to face a `target`." * bool(link)
    return Verb(family, words, guide, "optional object" if link else "none", link, "none", seconds,
                STRENGTH, measure="Strength", move=move)  # fmt: skip


_ENTRANCE = (
    'it is hidden until `start`, and has come by `end`, to where it is drawn. With `who` "", this '
    'is for the whole picture. "draw" draws it stroke by stroke. "slide_in" takes a direction.'
)
_EXIT = 'it is gone from `end` on. "slide_out" takes a direction.'

# fmt: off
VERBS: dict[str, Verb] = {
    "move": Verb(
        "Go", "goes", "goes there and stops, with the gait that suits its body. `amount` bows the "
        "path upward by that much (negative: downward).",
        "optional place", "to", seconds=1.5, amounts=(-100, 100), measure="Curve",
        with_gait=True),
    "walk": _gait("walk", "walks"),
    "run": _gait("run", "runs"),
    "gallop": _gait("gallop", "gallops"),
    "fly": _gait("fly", "flies"),
    "swim": _gait("swim", "swims"),
    "climb": _gait("climb", "climbs"),
    "roll": _gait("roll", "rolls"),
    "bounce": _gait("bounce", "bounces"),
    "jump": Verb(
        "Go", "jumps", "crouches, leaps there (onto a whole object) or straight up, and lands. It "
        "peaks `amount` above the higher end (0: a natural height). `repeat` makes that many hops.",
        "optional place", "onto", seconds=1.2, amounts=HEIGHT, measure="Height", move="jump"),
    "over": Verb(
        "Go", "jumps", "leaps the `target` object, high enough to clear it, and lands beyond it "
        "(or dx from where it took off). Start it a little before the two would meet.",
        "object", "over", seconds=1.6, amounts=HEIGHT, measure="Height", move="jump"),
    "arc": Verb(
        "Go", "is tossed", "flies there like a thrown stone, peaking `amount` above the higher end "
        "(0: a natural height).",
        "optional place", "to", amounts=HEIGHT, measure="Height"),
    "fall": Verb(
        "Go", "falls", "drops there, gathering speed, or with no target, dx or dy to the ground. "
        'With "ease": "bounce" it bounces to rest.',
        "optional place", "to", seconds=0.8),
    "through": Verb(
        "Go", "passes", "passes there at speed and curves smoothly on into its next move, through "
        "or leave. Chain these for winding routes.",
        "optional place", "through"),
    "bounce_off": Verb(
        "Go", "bounces", "flies to `target`, hits it halfway through the action, and rebounds by "
        "dx, dy (0, 0: naturally).",
        "place", "off", seconds=1.4, amounts=HEIGHT, measure="Height"),
    "orbit": Verb(
        "Go", "circles", "circles `target` by `amount` degrees, clockwise (0: once round).",
        "place", seconds=2.5, measure="Degrees"),
    "leave": Verb(
        "Go", "leaves", "goes right off the stage, toward `target` or dx, dy. All else must stay "
        "on the stage.",
        "optional place", "toward", seconds=1.5, with_gait=True),

    "chase": Verb(
        "With another", "chases", "runs after the `target` object, which flees unless it has "
        "travel of its own.",
        "object", seconds=2.5),
    "flee": Verb(
        "With another", "flees", "runs away from the `target` object, as far as the stage allows.",
        "object", "from", seconds=1.5),
    "follow": Verb(
        "With another", "follows", "copies the travel of the `target` object, and closes the "
        "fraction `amount` of the gap.",
        "object", seconds=2, amounts=SHARE, measure="Catch up"),
    "throw": Verb(
        "With another", "throws", "takes the object `item`, winds up and throws it to `target` (or "
        "by dx, dy, or ahead). The action includes the flight, which peaks at `amount`.",
        "optional place", "to", "object", seconds=2.2, amounts=HEIGHT, measure="Height",
        move="throw"),
    "kick": Verb(
        "With another", "kicks", "steps up to the object `item` and strikes it, so that it flies "
        "to `target` (or by dx, dy, or ahead). With no item it strikes the air.",
        "optional place", "to", "optional object", seconds=2.2, amounts=HEIGHT, measure="Height",
        move="kick"),
    "punch": Verb(
        "With another", "hits", "steps up to the object `item` and strikes it, so that it flies "
        "to `target` (or by dx, dy, or ahead). With no item it strikes the air.",
        "optional place", "to", "optional object", seconds=2, amounts=HEIGHT, measure="Height",
        move="punch"),
    "push": Verb(
        "With another", "pushes", "steps up to the object `item` and moves it along to `target` "
        "(or by dx, dy).",
        "optional place", "to", "object", seconds=2.5),
    "pull": Verb(
        "With another", "pulls", "steps up to the object `item` and moves it along to `target` "
        "(or by dx, dy).",
        "optional place", "to", "object", seconds=2.5),
    "give": Verb(
        "With another", "gives", "takes the object `item` to the object `target`, which keeps it.",
        "object", "to", "object", seconds=2.5),
    "catch": Verb(
        "With another", "catches", "has the `target` object in its hand or mouth at `end`, going "
        "to it if need be, and keeps it. Also for picking up.",
        "object", seconds=1.5),
    "eat": Verb(
        "With another", "eats", "eats or drinks, going to the `target` object first. A small one "
        "is eaten up.",
        "optional object", seconds=2.5, amounts=STRENGTH, measure="Strength", move="eat"),
    "carry": Verb(
        "With another", "carries", "the `target` object stays on `who`, or on the tip of its limb "
        "`part`, from `start` until `end`. It keeps its distance. Carry whatever is drawn held, "
        "worn or towed, or it stays behind.",
        "object", seconds=3),
    "ride": Verb(
        "With another", "rides", "stays on the `target` object from `start` until `end`, and jumps "
        "on first if it is not drawn there.",
        "object", seconds=3),
    "release": Verb("With another", "lets go", "lets go of `target` at `start`.", "object", "of",
                    seconds=0.2),

    "dance": _body("dance", "dances"),
    "disco": _body("disco", "dances disco"),
    "jig": _body("jig", "dances a jig"),
    "wave": _body("wave", "waves", "to"),
    "cheer": _body("cheer", "cheers"),
    "clap": _body("clap", "claps"),
    "bow": _body("bow", "bows", "to"),
    "sit": _body("sit", "sits"),
    "sleep": _body("sleep", "lies down"),
    "topple": _body("fall", "falls over"),
    "speak": _body("speak", "speaks", "to"),
    "look": _body("look", "looks", "at"),
    "nod": _body("nod", "nods"),
    "shake": _body("shake", "shakes its head"),
    "wag": _body("wag", "wags its tail"),
    "flap": _body("flap", "flaps"),
    "idle": _body("idle", "idles"),

    "sway": _body("sway", "sways", family="In place"),
    "spin": _body("spin", "spins", family="In place"),
    "breathe": _body("breathe", "breathes", family="In place"),
    "swing": Verb(
        "In place", "swings", "like a pendulum about its pivot, `amount` degrees at first, "
        "`repeat` times, dying away. Positive sends the end below the pivot left first.",
        seconds=2, amounts=(-180, 180), usual=20, measure="Degrees"),
    "turn": Verb(
        "In place", "rotates", "by `amount` degrees about its pivot. Positive is clockwise, which "
        "dips the nose of a thing that faces right.",
        usual=90, measure="Degrees"),
    "face": Verb("In place", "turns", "at `start`, turns round to face `target`.", "place",
                 "to face", seconds=0.2),
    "scale": Verb(
        "In place", "changes size", "to `amount` times its drawn size. Things shrink as they go "
        "into the distance, and grow as they come near.",
        amounts=(0, 20), usual=1.5, measure="Size"),
    "fade": Verb("In place", "fades", "to the opacity `amount`, from 0 to 1.", amounts=SHARE,
                 measure="Opacity"),

    "draw": Verb("Come", "draws itself", _ENTRANCE, seconds=2),
    "appear": Verb("Come", "appears", _ENTRANCE, seconds=0.2),
    "fade_in": Verb("Come", "fades in", _ENTRANCE, seconds=0.6),
    "pop": Verb("Come", "pops in", _ENTRANCE, seconds=0.5),
    "slide_in": Verb("Come", "slides in", _ENTRANCE, "direction", "from", seconds=0.7),
    "vanish": Verb("Vanish", "fades out", _EXIT, seconds=0.6),
    "pop_out": Verb("Vanish", "pops out", _EXIT, seconds=0.4),
    "slide_out": Verb("Vanish", "slides out", _EXIT, "direction", "to", seconds=0.7),

    "track": Verb(
        "Camera", "follows", "stays close on the `target` object, for the whole animation.",
        "object", seconds=3),
    "zoom_in": Verb(
        "Camera", "zooms in", "closes in on `target`, to `amount` times the size (0: to fit it).",
        "optional place", "on", amounts=(0, 16), measure="Zoom"),
    "zoom_out": Verb(
        "Camera", "zooms out", "goes back to the whole stage. As the camera's first action, it "
        "starts from a close view of `target`.",
        "optional place", "from"),
    "pan": Verb("Camera", "pans", "moves a close view to `target`.", "place", "to", seconds=1.5),

    "reach": Verb(
        "Fine", "reaches", "the tip of its limb `part` (default: a hand) goes to `target`, and the "
        "body leans in if the limb is a little short. With no target, the tip goes to dx, dy from "
        "where it is drawn, so 0, 0 brings it back.",
        "optional place", "for", seconds=0.6),
    "aim": Verb("Fine", "aims", "turns until its `part` points at `target`.", "place", "at",
                seconds=0.6),
    "stretch": Verb(
        "Fine", "stretches", "only its height, to `amount` times the drawn one, about its pivot. "
        "Negative flips it over.",
        seconds=0.6, amounts=FACTOR, usual=1.4, measure="Height"),
    "widen": Verb("Fine", "widens", "likewise, only its width.", seconds=0.6, amounts=FACTOR,
                  usual=1.4, measure="Width"),
}
# fmt: on
