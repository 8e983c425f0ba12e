"""From mixed controls to a pose: the trunk, then the legs by inverse kinematics, then the rest."""

import numpy as np

from groupsketch.core.curves.easing import smoothstep
from groupsketch.core.curves.geometry import affine, linear_map, transform
from groupsketch.motion.moves.additive import AdditiveLayer
from groupsketch.motion.moves.controls import Controls
from groupsketch.motion.moves.figure import Figure, drawn_bend
from groupsketch.motion.moves.inertia import trail
from groupsketch.motion.moves.room import within_stage
from groupsketch.rig.bones import CHEST, HIPS, Chain
from groupsketch.rig.inverse_kinematics import reach
from groupsketch.rig.plane import Complexes, to_complex, to_pairs, turn
from groupsketch.rig.pose import Pose, forward_kinematics

# The share of the trunk's turn that the head takes back, to keep looking ahead.
HEAD_STEADYING = 0.45
GRAZING_RADIANS, MOST_GRAZING_TURN = np.radians(50), np.radians(95)  # below the horizontal
TAIL_LAG_SECONDS = 0.06  # at each joint
MOST_LEG_STRETCH = 1.08
# As shares of a leg: it is drawn straight with less slack, and bends in full with more.
STRAIGHT_SLACK, SOFT_SLACK = 0.06, 0.22
# In leg lengths: the most that hips sink to let a foot reach, and how low such a foot must be.
MOST_SINKING, NEAR_GROUND = 0.3, 0.2
MOST_STOOP = 0.33  # how far the shoulders sink below the hips, as a share of the back
FLESH = 0.16  # leg lengths between a joint and the ground that it lies on


def solve_pose(figure: Figure, controls: Controls, layer: AdditiveLayer) -> None:
    pose = _trunk(figure, controls)
    if figure.legs:
        _legs(figure, controls, pose)
    for arm in figure.arms:
        shoulder, elbow, stretch = controls.of_limb(arm, 3)
        pose.angles[:, arm.first] += shoulder
        pose.angles[:, arm.first + 1] += elbow
        pose.stretch[:, arm.bones] += stretch[:, None]
    _head_and_tail(figure, controls, pose)
    _whole_body(figure, controls, pose, layer)
    layer.pose += pose
    posed = forward_kinematics(figure.bones, pose)
    led = [*figure.legs, *figure.arms, *figure.heads]
    for chain in figure.bones.chains.values():
        if chain not in led:
            carried = to_pairs(posed.carry(chain.parent, [chain.tip]))
            places = to_complex(transform(layer.shape, carried))[:, 0]
            lag = trail(places, figure.motion.clock) / chain.span
            layer.swing(chain, np.outer(np.tanh(2 * lag.imag), [0.25, 0.25, 0.2]))


def _trunk(figure: Figure, controls: Controls) -> Pose:
    pose = figure.stance * controls["stand"].clip(0, 1)
    pose.shift += figure.leg_length * controls["x"]
    pose.angles[:, HIPS] += np.radians(controls["lean"])
    if figure.bones.plan != "none":
        pose.angles[:, CHEST] += np.radians(controls["bend"])
        pose.stretch[:, [HIPS, CHEST]] -= controls["fold"][:, None]
    stoop = -figure.leg_length * controls["front"]
    if figure.fore and figure.heads:
        # A short neck cannot reach the ground unless the shoulders help.
        nose = figure.heads[0].root.imag + abs(figure.heads[0].span) * np.sin(GRAZING_RADIANS)
        gap = np.clip((figure.ground - nose) / 2, 0, MOST_SINKING * figure.leg_length)
        stoop += gap * controls["graze"]
    crouch = -figure.leg_length * controls["y"]
    if figure.fore:
        # Long legs under a short back would stand it on its head.
        most = MOST_STOOP * abs(figure.fore[0].root - figure.hind[0].root)
        stoop = np.minimum(stoop, crouch + most)
    figure.sink(pose, crouch, stoop)
    if figure.plan == "biped" and figure.legs:
        # Lying down, it rests on its lower shoulder or hip.
        roots = forward_kinematics(figure.bones, pose).starts.imag
        lowest = roots[:, [limb.first for limb in figure.arms + figure.legs]].max(axis=1)
        limit = max(figure.ground - FLESH * figure.leg_length, lowest[0])
        pose.shift -= 1j * np.maximum(lowest - limit, 0)
    return pose


def _legs(figure: Figure, controls: Controls, pose: Pose) -> None:
    bones = figure.bones
    # At once, since a leg that is half turned is as thin as a thread.
    pose.toes[:] = controls["toes"].round().clip(-1, 1)
    standing = forward_kinematics(bones, figure.stance * controls["stand"].clip(0, 1))
    wishes = {leg: controls.of_limb(leg, 5) for leg in figure.legs}
    targets = {leg: leg.tip + x + 1j * y for leg, (x, y, *_) in wishes.items()}
    roots = forward_kinematics(bones, pose).starts
    lengths = {leg: leg.length * np.exp(pose.stretch[:, leg.first]) for leg in figure.legs}
    sinking = {}
    for leg, target in targets.items():
        span = target - roots[:, leg.first]
        height = np.sqrt(np.maximum(lengths[leg] ** 2 - span.real**2, 0))
        is_down = 1 - smoothstep((figure.floor(leg) - target.imag) / (NEAR_GROUND * leg.length))
        needed = (span.imag - height).clip(0, MOST_SINKING * leg.length)
        sinking[leg] = needed * is_down * (1 - wishes[leg][2].clip(0, 1))
    hind, fore = (
        np.max([sinking[leg] for leg in legs] or [0], axis=0) for legs in (figure.hind, figure.fore)
    )
    figure.sink(pose, hind, fore)
    posed = forward_kinematics(bones, pose)
    for leg, (_, _, loose, knee, taken) in wishes.items():
        leaning = np.exp(1j * (posed.turns[:, HIPS] - standing.turns[:, HIPS]))
        hanging = (targets[leg] - standing.starts[:, leg.first]) * leaning
        target = targets[leg] + loose * (posed.starts[:, leg.first] + hanging - targets[leg])
        side = (np.copysign(1, drawn_bend(leg)) + knee).clip(-1, 1)
        # A straight leg would snap into a deep bend at the least dip, so at first it shortens.
        slack = 1 - abs(target - posed.starts[:, leg.first]) / lengths[leg]
        is_straight = 1 - smoothstep((1 - abs(leg.span) / leg.length) / STRAIGHT_SLACK)
        softness = np.maximum(taken * is_straight, controls["stand"].clip(0, 1))
        side *= 1 - softness * (1 - (slack / SOFT_SLACK).clip(0, 1) ** 0.6)
        reach(bones, pose, leg, target, side, MOST_LEG_STRETCH)


def _head_and_tail(figure: Figure, controls: Controls, pose: Pose) -> None:
    trunk = pose.angles[:, HIPS] + pose.angles[:, CHEST]
    leaning = trunk - figure.stance.angles[0, HIPS] * controls["stand"].clip(0, 1)
    for head in figure.heads:
        drawn = np.arctan2(head.span.imag, figure.forward * head.span.real)
        down = np.clip(GRAZING_RADIANS - drawn, 0.2, MOST_GRAZING_TURN)
        angle = np.radians(controls["head"]) + figure.forward * down * controls["graze"]
        pose.angles[:, head.first] += angle - HEAD_STEADYING * leaning.clip(-1, 1)
        pose.stretch[:, head.first] -= 2 * controls["duck"]
        if figure.fore:
            _keep_above_ground(figure, pose, head)
    clock = figure.motion.clock
    for tail in figure.tails:
        count = len(tail.joints) - 1
        lags = np.arange(count) * TAIL_LAG_SECONDS * clock.fps
        angles = np.interp(np.subtract.outer(clock.ticks, lags), clock.ticks, controls["tail"])
        shares = np.append(0.7, np.full(count - 1, 0.6 / (count - 1)))
        pose.angles[:, tail.bones] += figure.forward * clock.closed(np.radians(angles)) * shares


def _keep_above_ground(figure: Figure, pose: Pose, head: Chain) -> None:
    posed = forward_kinematics(figure.bones, pose)
    root = posed.starts[:, head.first]
    span = posed.tip(head) - root
    lowest = max(figure.ground - FLESH * figure.leg_length, head.tip.imag)
    length = np.maximum(abs(span), 1e-9)
    most = np.arcsin(((lowest - root.imag) / length).clip(-1, 1))
    excess = np.arcsin((span.imag / length).clip(-1, 1)) - most
    pose.angles[:, head.first] -= figure.forward * np.maximum(excess, 0)


def _whole_body(figure: Figure, controls: Controls, pose: Pose, layer: AdditiveLayer) -> None:
    body = figure.body
    if figure.plan == "fish":
        # It stands on nothing, so it leans whole.
        controls.add("tilt", controls["tilt"] / 2 + controls.channels.pop("curve", 0) * 0.7)
    if controls["curve"].any():

        def curve(points: Complexes) -> Complexes:
            arms = points - to_complex(body.base)
            height = (-arms.imag / body.height).clip(0, 1.2)
            # A wide thing bends less, or its ends would swing into the ground.
            angles = np.outer(np.radians(controls["curve"]) * body.height / body.size, height)
            spine = 1j * arms.imag * (turn(0.6 * angles) - 1)
            return spine + arms.real * (turn(angles) - 1)

        layer.warps.append(curve)
    tallness = np.exp(controls["squash"])
    layer.reshape(linear_map(0, tallness**-0.7, tallness), about=body.base)
    tilt = linear_map(controls["tilt"])
    layer.reshape(tilt, about=body.centre)
    rise = np.zeros(len(tilt))
    if figure.plan != "fish" and controls["tilt"].any():
        # It rocks on whatever is lowest.
        ink = to_pairs(figure.ink) - body.centre
        rise = (ink @ tilt[:, 1].T).max(axis=0) - ink[:, 1].max()
    joints = forward_kinematics(figure.bones, pose).ends.imag
    top = np.minimum(joints.min(axis=1) - figure.bones.ends.imag.min(), 0) - rise
    air = controls["air"] * max(body.height, 0.6 * body.size)
    rise += within_stage(figure, air, body.height * (tallness - 1) - top)
    shift = np.column_stack([controls["slide"] * body.size, -rise])
    layer.shape = affine(linear_map(0 * rise), (0, 0), shift) @ layer.shape
