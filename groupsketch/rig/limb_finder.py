"""Limbs for a drawing, each with a guess at what it is."""

from collections.abc import Iterable, Sequence

from groupsketch.core.geometry import Floats
from groupsketch.core.skeleton import Limb, LimbKind
from groupsketch.core.sketch import Shape
from groupsketch.core.values import Point, unused_id
from groupsketch.rig.rest_geometry import RestGeometry
from groupsketch.rig.skeleton import Branch, Skeleton


def find_limbs(shapes: Sequence[Shape], flies: bool = False) -> tuple[Limb, ...]:
    """Shape alone barely tells a wing from a tail, so say if the thing is known to fly."""
    body = RestGeometry.of(shapes)
    skeleton = Skeleton(body, winged=flies)
    branches = [skeleton.branch(tip) for tip in skeleton.tips]
    kinds = _kinds(branches, body, skeleton.core, flies)
    return tuple(
        Limb(
            id=f"limb{number}", kind=kinds[branch], root=_point(branch.root), tip=_point(branch.tip)
        )
        for number, branch in enumerate(branches, start=1)
    )


def limb_at(shapes: Sequence[Shape], tip: Point, taken_ids: Iterable[str] = ()) -> Limb:
    """The limb that ends at a point which the user picked."""
    body = RestGeometry.of(shapes)
    skeleton = Skeleton(body)
    branch = skeleton.branch_at(tip)
    kind: LimbKind = "leg" if _is_leg(branch, body, skeleton.core) else "limb"
    return Limb(id=unused_id("limb", taken_ids), kind=kind, root=_point(branch.root), tip=tip)


def _kinds(
    branches: list[Branch], body: RestGeometry, core: Floats, flies: bool
) -> dict[Branch, LimbKind]:
    kinds: dict[Branch, LimbKind] = dict.fromkeys(_wings(branches, core) if flies else (), "wing")
    kinds |= {b: "leg" for b in branches if b not in kinds and _is_leg(b, body, core)}

    def headness(branch: Branch) -> float:
        return branch.end_radius + 0.1 * (core[1] - branch.tip[1]) / body.size

    blunt = [b for b in branches if b not in kinds and b.length < 7 * b.end_radius]
    head = max(blunt, key=headness, default=None)
    if head is not None:
        kinds[head] = "head"
    upright = abs(body.axis.imag) > 0.75 and not flies
    for branch in branches:
        if upright:
            is_high = branch.root[1] < core[1] + 0.1 * body.height
            kinds.setdefault(branch, "arm" if is_high else "tail")
        else:
            is_behind = head is not None and (branch.tip - core)[0] * (head.tip - core)[0] < 0
            kinds.setdefault(branch, "tail" if is_behind else "limb")
    return kinds


def _is_leg(branch: Branch, body: RestGeometry, core: Floats) -> bool:
    across, down = branch.tip - branch.root
    low = branch.tip[1] > max(body.high[1] - 0.3 * body.height, core[1])
    return bool(low and down > 0.45 * abs(across) and branch.end_radius < 0.3 * branch.length)


def _wings(branches: list[Branch], core: Floats) -> list[Branch]:
    """The two largest branches, with a liking for those that point up."""

    def wingness(branch: Branch) -> float:
        across, down = branch.tip - core
        return (
            branch.length * branch.radius**0.5 * (1 - 0.6 * down / (abs(across + 1j * down) or 1))
        )

    ranked = sorted(branches, key=wingness, reverse=True)
    return [branch for branch in ranked[:2] if wingness(branch) > 0.3 * wingness(ranked[0])]


def _point(place: Floats) -> Point:
    return round(float(place[0]), 3), round(float(place[1]), 3)
