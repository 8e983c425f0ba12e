"""The joints and bones that the network reports, and the order of its maps.

All body plans share them: "fore" is an arm, a foreleg, a wing or a fin, and "hind" is a leg. The
two limbs of a pair share their maps too, since a drawing seldom says which is which.
"""

from itertools import pairwise
from typing import get_args

from groupsketch.core.document.skeleton import BodyPlan, Facing

PLANS: tuple[BodyPlan, ...] = get_args(BodyPlan)
FACINGS: tuple[Facing, ...] = get_args(Facing)

CHAIN_JOINTS = {
    kind: (f"{kind} root", f"{kind} middle", f"{kind} tip") for kind in ("fore", "hind", "tail")
}
JOINTS = ("hips", "chest", "neck", "skull", "nose", "crown", *sum(CHAIN_JOINTS.values(), ()))
BONES = (
    ("hips", "chest"),
    ("neck", "skull"),
    ("skull", "nose"),
    ("skull", "crown"),
    *(bone for joints in CHAIN_JOINTS.values() for bone in pairwise(joints)),
)

HEAT = slice(0, len(JOINTS))  # how likely each joint is to be here
FAR = HEAT.stop  # how likely a limb of the far side is to be here
FIELDS = slice(FAR + 1, FAR + 1 + 2 * len(BONES))  # each bone's direction, as x and y, along it
MAPS = FIELDS.stop
