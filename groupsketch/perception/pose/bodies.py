"""What each body plan is made of, and its fitted joints as a skeleton with named limbs."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np
from PIL.Image import Image

from groupsketch.core.document.skeleton import (
    Attachment,
    BodyPlan,
    Facing,
    Limb,
    LimbKind,
    Skeleton,
)
from groupsketch.core.values import Point
from groupsketch.perception.pose.anatomy import CHAIN_JOINTS, FACINGS, PLANS
from groupsketch.perception.pose.fitting import best_limbs, best_pair, fit_trunk, limb_candidates
from groupsketch.perception.pose.maps import JointMaps
from groupsketch.perception.pose.silhouette import Silhouette
from groupsketch.rig.plane import Complexes

ALWAYS = -np.inf
# The scores, out of `PERFECT_SCORE`, at which a limb counts as drawn.
_FAINT, _CLEAR = 0.3, 0.7
_PAIRS: dict[BodyPlan, dict[str, float]] = {
    "biped": {"fore": _FAINT, "hind": ALWAYS},
    "quadruped": {"fore": _FAINT, "hind": _FAINT},
    "bird": {"fore": _FAINT, "hind": _CLEAR},
}
_TAILS: dict[BodyPlan, float] = {"biped": 2.2, "quadruped": _FAINT, "bird": _FAINT, "fish": ALWAYS}
_MOST_FINS = 4
_SURE_FACING = 0.6  # the probability from which a thing with no body is given a side to face
_SURE_BIPED, _SURE_FRONT = 0.6, 0.8  # probabilities
_DECIMALS = 3


class Body(NamedTuple):
    skeleton: Skeleton
    limbs: tuple[Limb, ...] = ()


def likeliest_plan(maps: JointMaps, expected: BodyPlan | None = None) -> BodyPlan:
    """What is `expected` stands, except for an animal that is plainly drawn like a person."""
    is_upright = maps.plan[PLANS.index("biped")] > _SURE_BIPED
    if expected != "none" and is_upright and maps.facing[FACINGS.index("front")] > _SURE_FRONT:
        return "biped"
    return expected or PLANS[maps.plan.argmax()]


def fit_body(maps: JointMaps, plan: BodyPlan, picture: Image | None = None) -> Body:
    """`picture` is the drawing alone on white, in the view of the maps."""
    if plan == "none":
        _, rows, columns = maps.maps.shape
        [centre] = _points(maps, [complex(columns, rows) / 2])
        facing = FACINGS[maps.facing.argmax()] if maps.facing.max() > _SURE_FACING else "front"
        return Body(Skeleton(plan=plan, facing=facing, hips=centre, chest=centre))
    trunk = fit_trunk(maps, plan)
    hips, chest, neck, skull, tip = trunk.values()
    facing = facing_of(maps, trunk)
    ink = Silhouette.of(picture, hips, chest) if picture else None
    if plan == "quadruped" and abs(tip - neck) < abs(neck - chest):
        neck = (chest + skull) / 2  # a face that looks at us hides the neck's base
    head = [neck, tip] if plan in ("biped", "fish") else [neck, skull, tip]
    limbs = [_limb(maps, "head", "head", "chest", head), *_limbs(maps, plan, facing, trunk, ink)]
    spine = _points(maps, [hips, chest])
    return Body(Skeleton(plan=plan, facing=facing, hips=spine[0], chest=spine[1]), tuple(limbs))


def facing_of(maps: JointMaps, trunk: dict[str, complex]) -> Facing:
    if "crown" in trunk:
        return FACINGS[maps.facing.argmax()]
    return "right" if (trunk["chest"] + trunk["nose"]).real / 2 > trunk["hips"].real else "left"


def _limbs(
    maps: JointMaps,
    plan: BodyPlan,
    facing: Facing,
    trunk: dict[str, complex],
    ink: Silhouette | None,
) -> Iterator[Limb]:
    ways = {kind: limb_candidates(maps, plan, kind, trunk, ink) for kind in CHAIN_JOINTS}
    taken = np.zeros((0, 3), complex)
    pairs = {}
    # Legs go first: they are seen most surely, and a foreleg must not take a hind one's foot.
    for kind, least_score in reversed(_PAIRS.get(plan, {}).items()):
        candidates = ways[kind].without(taken)
        pairs[kind] = best_pair(candidates, least_score)
        if plan != "bird" and not len(pairs[kind]):
            pairs[kind] = best_limbs(candidates, ALWAYS, most=1)
        taken = np.vstack([taken, pairs[kind]])
    for kind, pair in sorted(pairs.items()):
        yield from _named_pair(maps, plan, facing, kind, pair)
    for tail in best_limbs(ways["tail"].without(taken), _TAILS[plan], most=1):
        yield _limb(maps, "tail", "tail", "hips", tail)
    if plan == "fish":
        for number, (root, _, tip) in enumerate(
            best_limbs(ways["fore"], _CLEAR, _MOST_FINS), start=1
        ):
            is_forward = abs(root - trunk["chest"]) < abs(root - trunk["hips"])
            yield _limb(
                maps, f"fin {number}", "limb", "chest" if is_forward else "hips", [root, tip]
            )


def _named_pair(
    maps: JointMaps, plan: BodyPlan, facing: Facing, kind: str, pair: Complexes
) -> Iterator[Limb]:
    pair = pair[np.argsort(pair.real @ [2, 1, 0.5])]
    farthest = (
        maps.farness(pair).sum(axis=1).argmax() if len(pair) > 1 and facing != "front" else -1
    )
    for index, joints in enumerate(pair):
        far = bool(index == farthest)
        limb_kind: LimbKind = "leg"
        if kind == "fore" and plan != "quadruped":
            limb_kind = "wing" if plan == "bird" else "arm"
        if plan == "quadruped":
            name = f"{'far' if far else 'near'} {'foreleg' if kind == 'fore' else 'hind leg'}"
        else:
            name = f"{'right' if index else 'left'} {limb_kind}"
        yield _limb(maps, name, limb_kind, "chest" if kind == "fore" else "hips", joints, far)


def _limb(
    maps: JointMaps,
    name: str,
    kind: LimbKind,
    attachment: Attachment,
    joints: Sequence[complex] | Complexes,
    far: bool = False,
) -> Limb:
    root, *inner, tip = _points(maps, joints)
    return Limb(
        id=name, kind=kind, root=root, joints=tuple(inner), tip=tip, attachment=attachment, far=far
    )


def _points(maps: JointMaps, cells: Sequence[complex] | Complexes) -> list[Point]:
    return [(z.real, z.imag) for z in maps.in_source(np.array(cells)).round(_DECIMALS).tolist()]
