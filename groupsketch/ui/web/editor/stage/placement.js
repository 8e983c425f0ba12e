/** Where a group and its limbs are at a frame: as baked, corrected for the keys changed since. */

import * as affine from "../geometry/affine.js";
import { centreOf } from "../geometry/curves.js";
import { estimate } from "./estimate.js";
import { posture } from "./posture.js";

const { about, apply, applyLinear, compose, handedness, IDENTITY, rotation } = affine;

/** @type {GS.Pose} */
const REST = { x: 0, y: 0, rotation: 0, scale_x: 1, scale_y: 1, opacity: 1 };

/**
 * @typedef {object} Placement
 * @property {GS.Pose} pose
 * @property {GS.Point} pivot on the stage
 * @property {GS.Affine} basis takes a change of a key's x and y to the stage
 * @property {GS.Affine} matrix from the drawing to the stage
 * @property {GS.Affine} correction from the bake to the stage
 * @property {number} fade multiplies the bake's opacity
 * @property {import("./posture.js").Trunk | undefined} trunk
 * @property {import("./posture.js").PlacedLimb[]} limbs
 * @property {Map<string | null, GS.Affine>} posing moves a limb's baked ink, or the trunk's (null)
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
  const unbaked = { pose: REST, basis: IDENTITY, matrix: IDENTITY };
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

  return {
    pose,
    pivot: repivoted ? apply(matrix, drawnPivot()) : apply(correction, baked.pivot),
    basis: compose(carried, baked.basis),
    matrix,
    correction,
    fade: ratio(pose.opacity, baked.pose.opacity),
    ...posture(group, frame, { track, frame: then }, matrix, correction),
  };
}

/** @param {number} now @param {number} before */
const ratio = (now, before) => (Math.abs(before) > 1e-6 ? now / before : 1);
