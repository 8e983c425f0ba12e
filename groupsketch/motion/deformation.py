"""How a group bends within its own drawing: its limbs, then the warps of its whole body."""

from dataclasses import dataclass
from typing import TYPE_CHECKING, Self

import numpy as np

from groupsketch.core.geometry import Floats
from groupsketch.core.skeleton import Limb
from groupsketch.motion.keys.interpolation import interpolate_limb
from groupsketch.motion.moves.additive import AdditiveLayer, KeyedMotion, Warp, span_of
from groupsketch.rig.plane import Complexes, to_complex, to_pairs

if TYPE_CHECKING:
    from groupsketch.rig.skin import Skin

# The share of a keyed angle by which the outer joints curl, so that a limb is not a stiff lever.
CURL = np.array([0, 0.3, 0.2])


@dataclass(frozen=True, eq=False)
class LimbBend:
    skin: "Skin"
    angles: Floats  # [F, 3] radians
    pull: Complexes  # [F]

    @classmethod
    def of(cls, limb: Limb, skin: "Skin", actor: KeyedMotion, gesture: AdditiveLayer) -> Self:
        degrees, reach = actor.clock.closed(interpolate_limb(limb.keys, actor.clock.ticks)).T
        root, angle = skin.joints[0], np.radians(degrees)
        angles = np.outer(angle, CURL)
        # Drawn in, it folds at the middle joint, the way that it is already bent.
        crook = ((skin.tip - skin.joints[1]) * np.conj(skin.joints[1] - root)).imag
        angles[:, 1] += np.copysign(2.2, crook) * np.clip(1 - reach, 0, 0.6)
        # The root's angle and the pull then put the tip exactly where its key says.
        angles[:, 0] = angle - np.angle((skin.tip_after(angles) - root) * np.conj(skin.span))
        pull = root + reach * np.exp(1j * angle) * skin.span - skin.tip_after(angles)
        swing = gesture.swings.get(limb.id, np.zeros_like(angles))
        angles += swing
        shrink = np.minimum(gesture.shrinks.get(limb.id, 0), 0.85)
        pull = pull * np.exp(1j * swing[:, 0]) - shrink * (skin.tip_after(angles) - root)
        return cls(skin, angles, pull)


@dataclass(frozen=True, eq=False)
class Deformation:
    ticks: int
    bends: dict[str, LimbBend]  # a limb within another comes first
    warps: list[Warp]

    @classmethod
    def of(cls, actor: KeyedMotion, gesture: AdditiveLayer) -> Self:
        limbs = sorted(actor.group.limbs, key=lambda limb: abs(span_of(limb)))
        moving = {limb.id for limb in limbs if limb.keys or limb.id in gesture.swings}
        bends = {}
        if moving:
            # SciPy is slow to import, and only limbs need it.
            from groupsketch.rig.skin import skins_of

            skins = skins_of(actor.body, tuple((limb.root, limb.tip) for limb in limbs))
            for limb, skin in zip(limbs, skins, strict=True):
                if limb.id in moving:
                    bends[limb.id] = LimbBend.of(limb, skin, actor, gesture)
        return cls(len(actor.clock.ticks), bends, gesture.warps)

    @property
    def is_rigid(self) -> bool:
        return not self.bends and not self.warps

    def apply(self, points: Floats, with_limbs: bool = True) -> Floats:
        """[F, N, 2]: where points [N, 2] of the drawing go."""
        rest = to_complex(points)
        moved = np.tile(rest.astype(np.complex64), (self.ticks, 1))
        for bend in self.bends.values() if with_limbs else ():
            along = bend.skin.along(points)
            on_limb = np.flatnonzero(along)
            moved[:, on_limb] = bend.skin.bent(
                moved[:, on_limb], along[on_limb], bend.angles, bend.pull
            )
        for warp in self.warps:
            moved += warp(rest)
        return to_pairs(moved)
