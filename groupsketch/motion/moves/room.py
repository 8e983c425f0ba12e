"""Keeping a figure that performs on the spot within the stage."""

import numpy as np

from groupsketch.core.curves.geometry import Floats, affine, linear_map, transform
from groupsketch.motion.moves.additive import AdditiveLayer
from groupsketch.motion.moves.figure import Figure
from groupsketch.rig.plane import to_pairs
from groupsketch.rig.pose import forward_kinematics

# A leap that the stage has no room for keeps this much of its height.
LEAST_LEAP = 0.15
SMALLEST_SCALE = 0.8
CLEARANCE = 0.015  # of the figure's size


def within_stage(figure: Figure, heights: Floats, growth: Floats | float = 0) -> Floats:
    """Heights [F] in the drawing, scaled down so that its top stays on the stage."""
    motion = figure.motion
    scale = np.maximum(np.linalg.norm(motion.linear[:, :, 1], axis=1), 1e-9)
    room = motion.path[:, 1] / scale + figure.body.low[1] - motion.pivot[1]
    # Where its keys take it off the stage, there is nothing to keep.
    high = (heights > heights.max() / 2) & (heights > 0) & (room >= 0)
    share = ((room - growth)[high] / heights[high]).min(initial=1)
    return heights * max(share, LEAST_LEAP)


def step_back(figure: Figure, layer: AdditiveLayer, presence: Floats) -> None:
    """Where its limbs would cross an edge it moves inward, and if need be away from the viewer."""
    motion, body = figure.motion, figure.body
    is_cropped = body.low.min() < 0 or body.high[0] > motion.stage.width
    if motion.group.keys or motion.group.parents or is_cropped:
        return
    posed = forward_kinematics(figure.bones, layer.pose + motion.pose)
    owners = figure.ink_gaps.argmin(axis=1)
    ink = np.hstack([posed.carry(bone, figure.ink[owners == bone]) for bone in np.unique(owners)])
    reached = transform(layer.shape, to_pairs(ink))[presence > 0.5].reshape(-1, 2)
    if not len(reached):
        return
    margin = min(CLEARANCE * body.size, *body.low, motion.stage.width - body.high[0])
    (left, top), right = reached.min(axis=0) - body.base, reached[:, 0].max() - body.base[0]
    width, height = motion.stage.width - 2 * margin, body.base[1] - margin
    scale = np.clip(
        min(width / max(right - left, 1e-9), height / max(-top, 1e-9)), SMALLEST_SCALE, 1
    )
    least, most = margin - scale * left, margin + width - scale * right
    middle = np.clip(body.base[0], least, most) if least < most else (least + most) / 2
    scales = 1 + (scale - 1) * presence
    places = body.base + np.outer(presence, [middle - body.base[0], 0])
    layer.shape = affine(linear_map(0, scales, scales), body.base, places) @ layer.shape
