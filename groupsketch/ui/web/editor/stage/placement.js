/** Where a group and its limbs are at a frame: as baked, corrected for the keys changed since. */

import * as affine from "../geometry/affine.js";
import { centreOf } from "../geometry/curves.js";
import { entryAt } from "../model/keys.js";

const { about, apply, applyLinear, compose, handedness, IDENTITY, minus, rotation } = affine;

/** @type {GS.Pose} */
const REST = { x: 0, y: 0, rotation: 0, scale_x: 1, scale_y: 1, opacity: 1 };
/** @type {GS.LimbPose} */
const LIMB_REST = { angle: 0, reach: 1 };

/**
 * @typedef {object} LimbPlacement
 * @property {GS.Limb} limb
 * @property {GS.LimbPose} pose
 * @property {GS.Point} root on the stage
 * @property {GS.Point} tip
 * @property {GS.Point} bakedTip where the bake has it
 *
 * @typedef {object} Placement
 * @property {GS.Pose} pose
 * @property {GS.Point} pivot on the stage
 * @property {GS.Affine} basis takes a change of a key's x and y to the stage
 * @property {GS.Affine} matrix from the drawing to the stage
 * @property {GS.Affine} correction from the bake to the stage
 * @property {number} fade multiplies the bake's opacity
 * @property {LimbPlacement[]} limbs
 */

/**
 * @param {import("./scene.js").Scene} scene @param {GS.Group} group @param {number} frame
 * @param {(id: string) => Placement | undefined} placed another group at this frame
 * @returns {Placement}
 */
export function place(scene, group, frame, placed) {
  const track = scene.tracks.get(group.id);
  const then = scene.inBake(frame);
  const drawnPivot = () => group.pivot ?? centreOf(scene.boundsOf(group));
  const unbaked = { pose: REST, basis: IDENTITY, matrix: IDENTITY, limbs: [] };
  const baked = track?.at(then) ?? { ...unbaked, pivot: drawnPivot() };
  const pose = estimate(REST, group.keys, frame, baked.pose, track?.group.keys ?? [], then);

  const ride = group.parents.findLast((entry) => entry.frame < frame);
  const carrier = ride?.group ? placed(ride.group) : undefined;
  const carried = (!track && ride?.frame === 0 ? carrier?.matrix : carrier?.correction) ?? IDENTITY;
  const shift = applyLinear(baked.basis, [pose.x - baked.pose.x, pose.y - baked.pose.y]);
  const turn = rotation((pose.rotation - baked.pose.rotation) * handedness(baked.basis));
  const growth = affine.scaling(
    ratio(pose.scale_x, baked.pose.scale_x),
    ratio(pose.scale_y, baked.pose.scale_y),
  );
  const stretch = compose(baked.matrix, growth, affine.invert(baked.matrix));
  const own = compose(affine.translation(shift), about(baked.pivot, compose(turn, stretch)));
  const correction = compose(carried, own);
  const matrix = compose(correction, baked.matrix);
  const repivoted = track && String(track.group.pivot) !== String(group.pivot);

  const limbs = group.limbs.map((limb) => {
    const known = baked.limbs.find((each) => ends(each.limb) === ends(limb));
    const root = known ? apply(correction, known.root) : apply(matrix, limb.root);
    const bakedTip = known ? apply(correction, known.tip) : apply(matrix, limb.tip);
    const { angle, reach } = known ?? LIMB_REST;
    const bent = estimate(
      LIMB_REST,
      limb.keys,
      frame,
      { angle, reach },
      known?.limb.keys ?? [],
      then,
    );
    const swung = applyLinear(
      rotation((bent.angle - angle) * handedness(matrix)),
      minus(bakedTip, root),
    );
    const tip = affine.between(root, affine.plus(root, swung), bent.reach / reach);
    return { limb, pose: bent, root, tip, bakedTip };
  });
  return {
    pose,
    pivot: repivoted ? apply(matrix, drawnPivot()) : apply(correction, baked.pivot),
    basis: compose(carried, baked.basis),
    matrix,
    correction,
    fade: ratio(pose.opacity, baked.pose.opacity),
    limbs,
  };
}

/** @param {number} now @param {number} before */
const ratio = (now, before) => (Math.abs(before) > 1e-6 ? now / before : 1);

/** @param {GS.Limb} limb */
const ends = ({ root, tip }) => `${root} ${tip}`;

/**
 * A key's own values, or else the baked ones plus what a plain blend says has changed.
 * @template {object} Values
 * @param {Values} rest
 * @param {(Values & { frame: number })[]} keys @param {number} frame
 * @param {Values} baked
 * @param {(Values & { frame: number })[]} bakedKeys @param {number} bakedFrame
 * @returns {Values}
 */
function estimate(rest, keys, frame, baked, bakedKeys, bakedFrame) {
  const now = blend(rest, keys, frame);
  const before = blend(rest, bakedKeys, bakedFrame);
  const isKeyed = entryAt(keys, frame) || frame === 0;
  const old = /** @type {Record<string, number>} */ (baked);
  const values = Object.keys(rest).map((name) => [
    name,
    isKeyed ? now[name] : old[name] + (now[name] - before[name]),
  ]);
  return Object.fromEntries(values);
}

/**
 * Without easing or smoothing, which only the bake knows.
 * @param {object} rest @param {Record<string, any>[]} keys @param {number} frame
 * @returns {Record<string, number>}
 */
function blend(rest, keys, frame) {
  /** @type {Record<string, any>} */
  const from = keys.findLast((key) => key.frame <= frame) ?? { ...rest, frame: 0 };
  const to = keys.find((key) => key.frame > frame);
  if (!to) return from;
  const u = (frame - from.frame) / (to.frame - from.frame);
  /** @type {Record<string, number>} */
  const bend = { x: to.path === "arc" ? 0 : to.bend?.[0], y: to.bend?.[1] };
  const value = (/** @type {string} */ name) =>
    from[name] + (to[name] - from[name]) * u + 4 * u * (1 - u) * (bend[name] ?? 0);
  return Object.fromEntries(Object.keys(rest).map((name) => [name, value(name)]));
}
