"""Which points of a drawing belong to a limb, and how they follow its joints.

Belonging is a smooth field over the plane, so points that touch move together and nothing tears.
"""

from dataclasses import dataclass
from functools import lru_cache

import numpy as np

from groupsketch.core.easing import smoothstep
from groupsketch.core.geometry import Floats
from groupsketch.rig.plane import Complexes, to_complex, turn
from groupsketch.rig.rest_geometry import RestGeometry
from groupsketch.rig.silhouette import Silhouette, silhouette_of

Ends = tuple[tuple[float, float], tuple[float, float]]

# Along the limb, from 0 at the root to 1 at the tip: each joint, and the stretch that it bends.
JOINTS = np.array([0, 0.45, 0.72])
BENDING = np.array([(0, 0.28), (0.28, 0.62), (0.55, 0.92)])
_NEAR = 0.6  # of a limb's length: even a wide wing lies this close to its bone
_MOST_AFAR = 0.13  # of the group's ink, for what a limb holds


@dataclass(frozen=True, eq=False)
class Skin:
    silhouette: Silhouette
    field: Floats  # for each cell, how far along the limb it is; 0 off the limb
    joints: Complexes  # [3], the root first
    tip: complex

    @property
    def span(self) -> complex:
        return complex(self.tip - self.joints[0])

    def along(self, points: Floats) -> Floats:
        """From 0 at the root to exactly 1 at the tip."""
        values = self.silhouette.sample(
            self.field, np.vstack([points, [self.tip.real, self.tip.imag]])
        )
        return np.clip(values[:-1] / max(values[-1], 0.5), 0, 1)

    def bent(self, points: Complexes, along: Floats, angles: Floats, pull: Complexes) -> Complexes:
        """Turn points [F, N] by the joints' angles [F, 3], then draw the tip by `pull` [F]."""
        for joint in reversed(range(len(JOINTS))):
            start, end = BENDING[joint]
            weights = smoothstep((along - start) / (end - start))
            centre = np.complex64(self.joints[joint])
            points = centre + (points - centre) * turn(np.outer(angles[:, joint], weights))
        return points + np.outer(pull, along).astype(np.complex64)

    def tip_after(self, angles: Floats) -> Complexes:
        tips = np.full((len(angles), 1), self.tip)
        return self.bent(tips, np.ones(1), angles, np.zeros(len(angles), dtype=complex))[:, 0]


@lru_cache(maxsize=64)
def skins_of(body: RestGeometry, limbs: tuple[Ends, ...]) -> tuple[Skin, ...]:
    """A skin for each (root, tip). Limbs that share a trunk each leave the other's branch alone."""
    alone = [_skin_alone(body, ends) for ends in limbs]
    tips = np.array([tip for _, tip in limbs])
    reaches = np.array([skin.along(tips) for skin in alone])
    # A limb within another, such as a hand on an arm, must follow it.
    nested = np.maximum(reaches, reaches.T) > 0.85
    skins = []
    for skin, related in zip(alone, nested, strict=True):
        rivals = [other.field for other, kin in zip(alone, related, strict=True) if not kin]
        lead = np.max([skin.field, *rivals], axis=0) - skin.field
        field = skin.silhouette.smoothed(skin.field * (1 - smoothstep(lead / 0.4)), cells=1.2)
        skins.append(Skin(skin.silhouette, field * (field > 1e-3), skin.joints, skin.tip))
    return tuple(skins)


@lru_cache(maxsize=256)
def _skin_alone(body: RestGeometry, ends: Ends) -> Skin:
    silhouette = silhouette_of(body)
    root, tip = map(silhouette.inside_cell, ends)
    routes = silhouette.routes_from(root)
    from_root, from_tip = routes.distance, silhouette.routes_from(tip).distance
    length = max(from_root[tip], 1)
    spine = routes.to(tip)

    def seen_from(anchor: np.intp) -> Floats:
        """Where the way from an anchor to each cell leaves the spine. Side branches go by that."""
        from_anchor = silhouette.routes_from(int(anchor)).distance
        leaves = (from_anchor + from_anchor[tip] - from_tip) / 2
        return np.clip((leaves - leaves[root]) / max(leaves[tip] - leaves[root], 1), 0, 1)

    # The first anchor is as far behind the root as the tip is before it.
    field = seen_from(np.argmax(from_tip - from_root - 0.15 * abs(from_root - length)))
    # A body that lies along its limb, as under a hanging arm, would pass for a side branch.
    # It is too far from the tip or too thick for one, and gets anchors of its own.
    places = silhouette.point_at(np.arange(field.size))
    too_far = np.linalg.norm(places - ends[1], axis=1) > 1.3 * length * silhouette.cell
    too_thick = silhouette.thickness > 1.5 * silhouette.thickness[spine].max() + 1
    too_thick &= from_tip > length
    for _ in range(3):
        caught = field * ((too_far | too_thick) & silhouette.mask.ravel() & (field < 0.7))
        if caught.max() < 0.03:
            break
        field = np.minimum(field, seen_from(np.argmax(caught)))
    # Evened out along the spine, so that no stretch of it bends more sharply than the rest.
    levels = np.unique([0, *np.maximum.accumulate(field[spine]), 1])
    field = np.interp(field, levels, np.linspace(0, 1, len(levels)))
    along, aside = _beside_bone(to_complex(places), *(complex(*end) for end in ends))
    # One that is drawn across its body, or rests on something, can catch all that the group stands
    # on. It then moves only what is near, or it would swing the whole drawing.
    afar = ((field > BENDING[0, 1]) & (aside > _NEAR))[ink := silhouette.ink.ravel()]
    if afar.mean() > _MOST_AFAR and places[ink][afar, 1].max() > body.high[1] - 0.1 * body.height:
        field = along * (1 - smoothstep(aside / _NEAR))
    at_joints = np.abs(field[spine, None] - JOINTS).argmin(axis=0)
    joints = to_complex(silhouette.point_at(spine[at_joints]))
    joints[0] = complex(*ends[0])
    return Skin(silhouette, field, joints, complex(*ends[1]))


def _beside_bone(places: Complexes, root: complex, tip: complex) -> tuple[Floats, Floats]:
    """How far along the straight line from root to tip, and how far from it, in its lengths."""
    relative = (places - root) / (tip - root or 1e-9)
    along = relative.real.clip(0, 1)
    return along, abs(relative - along)
