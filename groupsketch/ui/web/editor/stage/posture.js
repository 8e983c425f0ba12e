/** Where a group's joints are at a frame: as baked, corrected for the keys changed since. */

import * as affine from "../geometry/affine.js";
import { estimate } from "./estimate.js";

const { about, angleBetween, apply, applyLinear, between, compose, distance, minus, plus } = affine;

/** @type {GS.LimbPose} */
const LIMB_REST = { angle: 0, reach: 1 };
/** @type {GS.TrunkPose} */
const TRUNK_REST = { x: 0, y: 0, lean: 0, bend: 0 };

/**
 * @typedef {{ pose: GS.TrunkPose, joints: GS.Point[] }} Trunk its hips, waist and chest
 *
 * @typedef {object} PlacedLimb
 * @property {GS.Limb} limb
 * @property {GS.LimbPose} pose its reach is the tip's distance, as a multiple of the drawn one
 * @property {number[]} bends
 * @property {GS.Point[]} joints on the stage
 * @property {GS.Point} anchor about which its keys turn it: a planted leg's ignore the trunk's
 */

/** As drawn. A limb with no inner joint bends in the middle. @param {GS.Limb} limb */
export const jointsOf = ({ root, joints, tip }) => [
  root,
  ...(joints.length ? joints : [between(root, tip, 0.5)]),
  tip,
];

/** @param {GS.Skeleton} skeleton */
export const spineOf = ({ hips, chest }) => [hips, between(hips, chest, 0.5), chest];

/** How far these bends leave the tip, as a multiple of the drawn distance. @param {GS.Limb} limb @param {number[]} bends */
export function reachAfter(limb, bends) {
  const joints = jointsOf(limb);
  let tip = limb.tip;
  for (let at = joints.length - 2; at > 0; at--) {
    tip = apply(about(joints[at], affine.rotation(bends[at - 1] ?? 0)), tip);
  }
  return distance(tip, limb.root) / (distance(limb.tip, limb.root) || 1) || 1;
}

/** @param {GS.Limb} [limb] */
const tipKeys = (limb) =>
  limb?.keys.map((key) => ({ ...key, reach: key.reach * reachAfter(limb, key.bends) })) ?? [];

/**
 * @param {GS.Group} group @param {number} frame
 * @param {{ track: ReturnType<GS.Motion["tracks"]["get"]>, frame: number }} bake
 * @param {GS.Affine} matrix from the drawing to the stage
 * @param {GS.Affine} correction from the bake to the stage
 */
export function posture(group, frame, bake, matrix, correction) {
  const baked = bake.track?.at(bake.frame);
  const hand = affine.handedness(matrix);
  /** @param {GS.Point[]} drawn @param {GS.Point[] | undefined} known */
  const staged = (drawn, known) =>
    known?.map((joint) => apply(correction, joint)) ?? drawn.map((joint) => apply(matrix, joint));

  const { skeleton } = group;
  /** @type {Trunk | undefined} */
  let trunk;
  let carry = affine.IDENTITY;
  if (skeleton) {
    const old = bake.track?.group.skeleton;
    const known = old && `${spineOf(old)}` === `${spineOf(skeleton)}` ? baked?.trunk : undefined;
    const before = known?.pose ?? TRUNK_REST;
    const oldKeys = (known && old?.keys) ?? [];
    const pose = estimate(TRUNK_REST, skeleton.keys, frame, before, oldKeys, bake.frame);
    const joints = staged(spineOf(skeleton), known?.joints);
    const turn = pose.lean - before.lean + (pose.bend - before.bend) / 2;
    const shift = applyLinear(matrix, [pose.x - before.x, pose.y - before.y]);
    carry = compose(affine.translation(shift), about(joints[0], affine.rotation(turn * hand)));
    trunk = { pose, joints: joints.map((joint) => apply(carry, joint)) };
  }
  const nearest = skeleton?.keys.find((key) => key.frame >= frame) ?? skeleton?.keys.at(-1);

  /** @type {Map<string | null, GS.Affine>} */
  const posing = new Map([[null, carry]]);
  /** @type {PlacedLimb[]} */
  const limbs = group.limbs.map((limb) => {
    const drawn = jointsOf(limb);
    const known = baked?.limbs.find((each) => `${jointsOf(each.limb)}` === `${drawn}`);
    const { angle, reach } = known ?? LIMB_REST;
    const [keys, oldKeys] = [tipKeys(limb), tipKeys(known?.limb)];
    const pose = estimate(LIMB_REST, keys, frame, { angle, reach }, oldKeys, bake.frame);
    const joints = staged(drawn, known?.joints);
    const [root, tip] = [joints[0], joints[joints.length - 1]];
    const isPlanted = limb.kind === "leg" && !!nearest?.planted;
    const anchor = isPlanted ? apply(matrix, limb.root) : apply(carry, root);
    const span = minus(isPlanted ? tip : apply(carry, tip), anchor);
    const swung = applyLinear(affine.rotation((pose.angle - angle) * hand), span);
    const aimed = between(anchor, plus(anchor, swung), pose.reach / (reach || 1));
    const change = stretching([root, tip], [apply(carry, root), aimed]);
    posing.set(limb.id, change);
    const bends = known?.bends ?? drawn.slice(2).map(() => 0);
    return { limb, pose, bends, anchor, joints: joints.map((joint) => apply(change, joint)) };
  });
  return { trunk, limbs, posing };
}

/** Takes one segment to another, and keeps widths. @param {GS.Point[]} from @param {GS.Point[]} to */
function stretching([start, end], [newStart, newEnd]) {
  const [before, after] = [minus(end, start), minus(newEnd, newStart)];
  const length = Math.hypot(...before);
  return compose(
    affine.translation(newStart),
    affine.rotation(angleBetween([1, 0], after)),
    affine.scaling(length ? Math.hypot(...after) / length : 1, 1),
    affine.rotation(-angleBetween([1, 0], before)),
    affine.translation(minus([0, 0], start)),
  );
}
