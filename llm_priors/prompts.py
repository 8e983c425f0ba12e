"""The words of the three requests: plan, repair and review. The guide is guide.txt, with the
verbs of the story's table."""

import json
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from importlib.resources import files

from groupsketch.core.document.verbs import VERBS
from llm_priors.schema import Plan

Box = tuple[float, float, float, float]  # left, top, right, bottom


@dataclass(frozen=True)
class KnownObject:
    """A group that the project already has."""

    name: str
    pieces: tuple[int, ...]
    limbs: tuple[str, ...]
    users_own: bool
    locked: bool
    users_motion: tuple[str, ...]
    words: str = ""  # if it is a text


@dataclass(frozen=True)
class Scene:
    """All that a model is told about a project, in grid units."""

    width: float
    height: float
    seconds: float
    pieces: tuple[Box, ...]
    code: str  # it changes when the pieces do
    objects: tuple[KnownObject, ...] = ()
    earlier_requests: tuple[str, ...] = ()
    earlier_plan: Plan | None = None


_EXISTING = (
    "# Objects that exist already\n"
    "Use them by name. Pieces that you do not mention stay where they are, and an object that "
    "you neither list nor give an action keeps its motion. For one that you do list or give an "
    "action, write ALL its actions, copying exactly those that should stay; its pieces, points "
    "and limbs may be left out. What the user set by hand is kept, unless a new or changed "
    'action of yours drives the same thing at the same time; the verb "reset" clears all of an '
    "object's motion. "
    "Leave alone whatever the request is not about. Change which pieces the user's own objects "
    'have only if the request cannot be met otherwise, and then set "regroup" to true. A locked'
    " object cannot change at all."
)


def guide() -> str:
    families: dict[str, dict[str, list[str]]] = {}
    for name, verb in VERBS.items():
        families.setdefault(verb.family, {}).setdefault(verb.guide, []).append(name)
    verbs = "\n".join(
        f"{family}:\n" + _listed(f"{', '.join(names)}: {text}" for text, names in lines.items())
        for family, lines in families.items()
    )
    text = files("llm_priors").joinpath("guide.txt").read_text(encoding="utf-8")
    return text.replace("<verbs>", verbs).strip()


def plan_request(scene: Scene, request: str) -> str:
    boxes = (
        f"{number}: x {left:.0f}-{right:.0f}, y {top:.0f}-{bottom:.0f}"
        for number, (left, top, right, bottom) in enumerate(scene.pieces, 1)
    )
    sections = [
        guide(),
        f"# This drawing\nThe stage is {scene.width:.0f} wide and {scene.height:.0f} high, "
        f"and the animation is {scene.seconds:.3g} seconds long at present.\n"
        f"Its {len(scene.pieces)} pieces: {'; '.join(boxes)}.\n"
        f'Its code is "{scene.code}".',
    ]
    if scene.objects:
        sections.append(f"{_EXISTING}\n{_listed(map(_described, scene.objects))}")
    if scene.earlier_plan or scene.earlier_requests:
        requests = ", then ".join(map(_quoted, scene.earlier_requests)) or "the user's own choices"
        earlier = scene.earlier_plan or Plan(actions=())
        sections.append(
            f"# The plan so far\nIt answered: {requests}."
            " The request below may amend it or replace it.\n"
            + earlier.model_dump_json(exclude_defaults=True)
        )
    return "\n\n".join([*sections, f"# The request\n{_quoted(request)}\n"])


def repair_request(problems: Sequence[str]) -> str:
    return (
        f"That plan was not applied, because it failed these checks:\n{_listed(problems)}\n"
        "Mend them, keep the rest, and reply with the whole corrected JSON object."
    )


def review_request() -> str:
    return (
        "The picture shows evenly spaced frames of your plan, in reading order. Would someone who "
        "sees them tell the story that was asked for? Look for pieces that stay behind or move "
        "with the wrong object, motion that is too small or goes the wrong way, and things that "
        "float, collide or come apart. Reply with the whole JSON object again: improved, or as it "
        "was if all is well."
    )


def _described(known: KnownObject) -> str:
    facts = [f"pieces {list(known.pieces)}"]
    if known.words:
        facts.append(f"the text {_quoted(known.words)}")
    if known.users_own:
        facts.append("the user's own")
    if known.locked:
        facts.append("LOCKED")
    if known.limbs:
        facts.append(f"limbs: {', '.join(known.limbs)}")
    if known.users_motion:
        facts.append(f"set by hand: {'; '.join(known.users_motion)}")
    return f"{_quoted(known.name)}: {'. '.join(facts)}."


def _listed(lines: Iterable[str]) -> str:
    return "\n".join(f"- {line}" for line in lines)


def _quoted(text: str) -> str:
    return json.dumps(text, ensure_ascii=False)
