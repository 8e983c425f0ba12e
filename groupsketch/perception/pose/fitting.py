"""Fitting a body to the maps, as a pictorial structure (Felzenszwalb and Huttenlocher 2005).

Each joint has a few candidates. A chain of them scores for the heat at its joints and the fields
along its bones, and loses for implausible proportions. Lengths are in cells.
"""

from collections.abc import Iterable
from dataclasses import dataclass, replace

import numpy as np

from groupsketch.core.curves.geometry import Floats
from groupsketch.core.document.skeleton import BodyPlan
from groupsketch.perception.pose.anatomy import CHAIN_JOINTS, FACINGS
from groupsketch.perception.pose.maps import JointMaps, affinity, nearness, peaks, ridge, sampled
from groupsketch.perception.pose.silhouette import Silhouette
from groupsketch.rig.plane import Complexes, nearest_on_segments

_PEAKS = 7
_RIDGE_POINTS = 10  # an elbow or a knee that is drawn straight may have no peak of its own
_MIDDLES_KEPT = 2
PERFECT_SCORE = 4.6
_HEAT_WEIGHT = 0.6
_TIP_WEIGHT = 2.4  # against a root or a middle joint, which are seen less surely
_CLEAR_FLOW, _LONE_HEAT_SHARE = 0.3, 0.3
_UPPER_SHARES = np.array([0.2, 0.65, 0.35])  # lost by sharing the root, the middle and the tip
_LEAST_SHARED = 0.3  # so that even faint limbs prefer to lie apart
_SAME_JOINT, _SAME_WING_JOINT = 1.8, 6.0
_SHORTEST_BONE = 1.5
_SHORT_BONE_COST = 0.5
_UNEVEN_BONES_COST = 0.5  # for each squared unit of the log of their ratio
_UNEVEN_PAIR_COST = 1.0  # likewise, of two limbs' lengths
_ON_THE_HEAD_COST = 1.5  # for a tip, which is then more likely an ear or a beak
# An arm that is only guessed behind the trunk would take the trunk's lines with it.
_ON_THE_SPINE_COST, _TRUNK_RADIUS = 0.9, 2.0
_ASTRAY_COST = 1.2  # for a bone that lies wholly on blank paper
_END_GAIN, _MOST_END_GAIN = 2.0, 0.6  # for a tip at an extremity: a multiple of its evidence
# A limb's root lies within the first distance of its joint of the trunk, and each further cell
# costs the second.
_ROOT_RANGE, _ROOT_COST = 9.0, 0.08
_HEAD_RANGE, _HEAD_COST = 8.0, 0.03


@dataclass(frozen=True, eq=False)
class Candidates:
    """Ways to lay one limb."""

    joints: Complexes  # [N, 3]
    evidence: Floats  # [N, 2] for the upper and the lower bone
    scores: Floats  # [N]
    breadth: float  # within which two joints are the same one

    def pair_scores(self) -> Floats:
        """[N, N]. What two limbs share counts once."""
        lengths = np.log(abs(np.diff(self.joints)).sum(axis=1) + _SHORTEST_BONE)
        uneven = _UNEVEN_PAIR_COST * (lengths[:, None] - lengths) ** 2
        shared = self._shared(self.joints)
        return self.scores[:, None] + self.scores - np.minimum(shared, shared.T) - uneven

    def without(self, taken: Complexes) -> "Candidates":
        """As they score once the limbs [M, 3] are taken."""
        return replace(self, scores=self.scores - self._shared(taken).max(axis=1, initial=0))

    def _shared(self, others: Complexes) -> Floats:
        """[N, others]: the evidence of each that the other limb explains too."""
        gaps = abs(self.joints[:, None] - others)
        near = nearness(gaps, self.breadth)
        upper, lower = self.evidence.clip(_LEAST_SHARED).T[..., None]
        return upper * (near @ _UPPER_SHARES) + lower * near[..., 2]


def fit_trunk(maps: JointMaps, plan: BodyPlan) -> dict[str, complex]:
    """The hips, chest, neck, skull and the head's tip, by dynamic programming along them."""
    is_upright = plan == "biped" or (plan == "bird" and FACINGS[maps.facing.argmax()] == "front")
    names = ("hips", "chest", "neck", "skull", "crown" if is_upright else "nose")
    places = [peaks(maps.heat(name), _PEAKS) for name in names]
    steps = []
    for index, name in enumerate(names[1:], start=1):
        starts, ends = places[index - 1], places[index]
        lengths = abs(ends - starts[:, None])
        if name == "neck":
            links = -_ROOT_COST * (lengths - _HEAD_RANGE).clip(0)
        else:
            links = affinity(maps.field(names[index - 1], name), starts, ends)
            if name != "chest":
                links -= _HEAD_COST * (lengths - _HEAD_RANGE).clip(0) * (1 - links).clip(0)
            links -= _SHORT_BONE_COST * (lengths < 2 * _SHORTEST_BONE) * (name != "skull")
        # A raised paw looks much like a nose.
        steps.append(links + sampled(maps.heat(name) - maps.heat("fore tip"), ends))
    picks = viterbi(sampled(maps.heat(names[0]), places[0]), steps)
    return {
        name: complex(each[pick]) for name, each, pick in zip(names, places, picks, strict=True)
    }


def viterbi(first: Floats, steps: Iterable[Floats]) -> list[int]:
    """The states that score most in all, given the first's scores and each step's [from, to]."""
    best, choices = first, []
    for step in steps:
        totals = best[:, None] + step
        best = totals.max(axis=0)
        choices.append(totals.argmax(axis=0))
    picks = [int(best.argmax())]
    for choice in reversed(choices):
        picks.insert(0, int(choice[picks[0]]))
    return picks


def limb_candidates(
    maps: JointMaps,
    plan: BodyPlan,
    kind: str,
    trunk: dict[str, complex],
    ink: Silhouette | None = None,
) -> Candidates:
    """A drawing has `ink` to go by as well. A frame of a video has not."""
    names = CHAIN_JOINTS[kind]
    heats = [maps.heat(name) for name in names]
    roots, middles, tips = (peaks(heat, _PEAKS) for heat in heats)
    roots = np.concatenate([roots, ridge(heats[0], _PEAKS // 2 + 1)[1:]])
    middles = np.concatenate([middles, ridge(heats[1], _RIDGE_POINTS)])
    if ink:
        tips = np.concatenate([tips, ink.ends[np.argsort(-sampled(heats[2], ink.ends))[:_PEAKS]]])
    joints = np.stack(np.meshgrid(roots, middles, tips, indexing="ij"), axis=-1)
    root, middle, tip = (sampled(heat, joints[..., k]) for k, heat in enumerate(heats))
    upper = _evidence(affinity(maps.field(*names[:2]), roots, middles)[..., None], root + middle)
    lower = _evidence(affinity(maps.field(*names[1:]), middles, tips), _TIP_WEIGHT * tip)
    scores = -_implausibility(joints, plan, kind, trunk)
    if ink:
        lower += ink.at_an_end(tips) * np.minimum(_END_GAIN * lower.clip(0), _MOST_END_GAIN)
        if plan == "biped" and kind == "fore":
            off_the_spine = abs(nearest_on_segments(joints, trunk["hips"], trunk["chest"]) - joints)
            scores -= _ON_THE_SPINE_COST * nearness(off_the_spine[..., 1:], _TRUNK_RADIUS).mean(
                axis=-1
            )
        scores -= _ASTRAY_COST * (ink.astray(roots, middles)[..., None] + ink.astray(middles, tips))
    evidence = np.stack([upper, lower], axis=-1)
    scores += evidence.mean(axis=-1) + evidence.min(axis=-1)  # half a limb is no limb
    # Every root stays with every tip, or a faint limb would lose to its partner's upper half.
    at_root, _, at_tip = np.indices((len(roots), _MIDDLES_KEPT, len(tips))).reshape(3, -1)
    kept = at_root, np.argsort(-scores, axis=1)[:, :_MIDDLES_KEPT].ravel(), at_tip
    return Candidates(
        joints[kept],
        evidence[kept],
        scores[kept],
        _SAME_WING_JOINT if (plan, kind) == ("bird", "fore") else _SAME_JOINT,
    )


def _implausibility(
    joints: Complexes, plan: BodyPlan, kind: str, trunk: dict[str, complex]
) -> Floats:
    lengths = abs(np.diff(joints))
    costs = _UNEVEN_BONES_COST * np.diff(np.log(lengths + _SHORTEST_BONE))[..., 0] ** 2
    costs += _SHORT_BONE_COST * (lengths < _SHORTEST_BONE).sum(axis=-1)
    *_, skull, head_tip = trunk.values()
    off_the_head = abs(nearest_on_segments(joints[..., 2], skull, head_tip) - joints[..., 2])
    costs += _ON_THE_HEAD_COST * nearness(off_the_head, _SAME_JOINT)
    own, opposite = (trunk["chest"], trunk["hips"])[:: 1 if kind == "fore" else -1]
    distances = abs(joints[..., 0] - own)
    if plan != "fish":
        costs += _ROOT_COST * (distances - _ROOT_RANGE).clip(0)
    if plan in ("biped", "quadruped"):  # and nearer to it than to the spine's other end
        costs += 2 * _ROOT_COST * (distances - abs(joints[..., 0] - opposite)).clip(0)
    return costs


def _evidence(flow: Floats, heat: Floats) -> Floats:
    """For one bone. The heat at its joints counts for little where no field runs between them."""
    return flow + _HEAT_WEIGHT * heat * np.interp(flow, [0, _CLEAR_FLOW], [_LONE_HEAT_SHARE, 1])


def best_pair(candidates: Candidates, least_score: float) -> Complexes:
    """[0 to 2, 3]: as many limbs as each add `least_score`."""
    totals = candidates.pair_scores()
    pair = np.unravel_index(totals.argmax(), totals.shape)
    if totals[pair] - candidates.scores.max() >= least_score:
        return candidates.joints[list(pair)]
    return best_limbs(candidates, least_score, most=1)


def best_limbs(candidates: Candidates, least_score: float, most: int) -> Complexes:
    """[0 to `most`, 3], taken greedily."""
    taken = candidates.joints[:0]
    while len(taken) < most and (left := candidates.without(taken).scores).max() >= least_score:
        taken = np.vstack([taken, candidates.joints[left.argmax()]])
    return taken
