/** Edits to a group's joints as they are drawn, and the templates that a skeleton can start from. */

import { apply, applyLinear, between, distance, handedness } from "../geometry/affine.js";
import { changeGroup, groupOf, inTurn, removeLimb } from "./groups.js";
import { namer, storedPoint } from "./schema.js";

/**
 * In a box of 100 by 100, facing right or the viewer. A limb is its id, kind and attachment, and
 * then its joints from the root to the tip.
 * @type {Record<string, { label: string, facing: string, spine: number[], limbs: [string, string, string, ...number[]][] }>}
 */
export const TEMPLATES = {
  biped: {
    label: "Person",
    facing: "front",
    spine: [50, 55, 50, 28],
    limbs: [
      ["head", "head", "chest", 50, 24, 50, 16, 50, 3],
      ["left arm", "arm", "chest", 36, 29, 21, 38, 6, 48],
      ["right arm", "arm", "chest", 64, 29, 79, 38, 94, 48],
      ["left leg", "leg", "hips", 43, 57, 40, 77, 37, 97],
      ["right leg", "leg", "hips", 57, 57, 60, 77, 63, 97],
    ],
  },
  quadruped: {
    label: "Animal",
    facing: "right",
    spine: [28, 44, 64, 44],
    limbs: [
      ["head", "head", "chest", 70, 38, 82, 18, 97, 28],
      ["near foreleg", "leg", "chest", 68, 54, 70, 76, 71, 97],
      ["far foreleg", "leg", "chest", 59, 54, 58, 76, 57, 97],
      ["near hind leg", "leg", "hips", 24, 54, 20, 76, 20, 97],
      ["far hind leg", "leg", "hips", 33, 54, 33, 76, 35, 97],
      ["tail", "tail", "hips", 17, 38, 9, 44, 3, 54],
    ],
  },
  bird: {
    label: "Bird",
    facing: "right",
    spine: [38, 62, 64, 56],
    limbs: [
      ["head", "head", "chest", 72, 54, 84, 48, 97, 52],
      ["near wing", "wing", "chest", 52, 52, 38, 28, 18, 5],
      ["far wing", "wing", "chest", 62, 50, 64, 28, 60, 5],
      ["near leg", "leg", "hips", 44, 70, 42, 84, 45, 97],
      ["far leg", "leg", "hips", 52, 70, 52, 84, 56, 97],
      ["tail", "tail", "hips", 28, 64, 15, 68, 3, 72],
    ],
  },
  fish: {
    label: "Fish",
    facing: "right",
    spine: [38, 50, 66, 50],
    limbs: [
      ["head", "head", "chest", 72, 50, 84, 50, 97, 50],
      ["tail", "tail", "hips", 30, 50, 17, 50, 3, 50],
    ],
  },
};

/** @typedef {Pick<GS.Group, "skeleton" | "limbs">} Rig */

/** @param {string} plan @param {GS.Box} box @returns {Rig} */
export function templateIn(plan, { low, high }) {
  const { facing, spine, limbs } = TEMPLATES[plan];
  const placed = (/** @type {number[]} */ flat) =>
    Array.from({ length: flat.length / 2 }, (_, at) =>
      storedPoint([
        low[0] + ((high[0] - low[0]) * flat[2 * at]) / 100,
        low[1] + ((high[1] - low[1]) * flat[2 * at + 1]) / 100,
      ]),
    );
  const [hips, chest] = placed(spine);
  return {
    skeleton: { plan, facing, hips, chest, keys: [] },
    limbs: limbs.map(([id, kind, attachment, ...flat]) => {
      const [root, joint, tip] = placed(flat);
      return {
        id,
        kind,
        root,
        joints: [joint],
        tip,
        attachment,
        far: id.startsWith("far"),
        keys: [],
      };
    }),
  };
}

// Of a limb's length: a free chain whose tip is this near to a new limb's is that limb again.
const SAME_TIP = 0.25;

/**
 * Replace a group's skeleton. Keys stay with the limbs that keep their names, and so do free chains.
 * @param {string} id @param {Rig} rig @returns {GS.Edit}
 */
export const setRig = (id, rig) => (project) => {
  const old = groupOf(project, id);
  if (!old) return project;
  const fresh = rig.limbs.map((limb) => {
    const near = SAME_TIP * distance(limb.root, limb.tip);
    const isSame = (/** @type {GS.Limb} */ each) =>
      each.id === limb.id || (each.attachment === "free" && distance(each.tip, limb.tip) < near);
    const known = old.limbs.find(({ id }) => id === limb.id) ?? old.limbs.find(isSame);
    return { limb, known };
  });
  // Of two that claim one old limb, the first gets it.
  const limbs = fresh.map(({ limb, known }, at) =>
    known && fresh.findIndex((other) => other.known === known) === at
      ? { ...limb, id: known.id, keys: known.keys }
      : limb,
  );
  const others = old.limbs.filter((each) => !limbs.some(({ id }) => id === each.id));
  const isFree = (/** @type {GS.Limb} */ limb) => limb.attachment === "free";
  const skeleton = rig.skeleton && { ...rig.skeleton, keys: old.skeleton?.keys ?? [] };
  return inTurn([
    ...others.filter((limb) => !isFree(limb)).map((limb) => removeLimb(id, limb.id)),
    changeGroup(id, { skeleton, limbs: [...limbs, ...others.filter(isFree)] }),
  ])(project);
};

/** @param {GS.Limb} limb @param {GS.Affine} matrix @returns {GS.Limb} */
export function movedLimb(limb, matrix) {
  const moved = (/** @type {GS.Point} */ point) => storedPoint(apply(matrix, point));
  const hand = handedness(matrix);
  const keys = limb.keys.map((key) => ({
    ...key,
    angle: key.angle * hand,
    bends: key.bends.map((bend) => bend * hand),
  }));
  return {
    ...limb,
    root: moved(limb.root),
    joints: limb.joints.map(moved),
    tip: moved(limb.tip),
    keys,
  };
}

/** @type {Record<string, string>} */
const OPPOSITES = { left: "right", right: "left", front: "front" };

/** For a drawing that is moved by this matrix. @param {Rig} rig @param {GS.Affine} matrix @returns {Rig} */
export function movedRig({ skeleton, limbs }, matrix) {
  const hand = handedness(matrix);
  const movedKey = (/** @type {GS.TrunkKey} */ key) => {
    const [x, y] = storedPoint(applyLinear(matrix, [key.x, key.y]));
    return { ...key, x, y, lean: key.lean * hand, bend: key.bend * hand };
  };
  return {
    skeleton: skeleton && {
      ...skeleton,
      facing: matrix[0] < 0 ? OPPOSITES[skeleton.facing] : skeleton.facing,
      hips: storedPoint(apply(matrix, skeleton.hips)),
      chest: storedPoint(apply(matrix, skeleton.chest)),
      keys: skeleton.keys.map(movedKey),
    },
    limbs: limbs.map((limb) => movedLimb(limb, matrix)),
  };
}

/** A free chain along a trail, with joints at its thirds. @param {string} id @param {GS.Point[]} trail */
export const addChain = (id, trail) =>
  changeGroup(id, ({ limbs }) => {
    let gone = 0;
    const lengths = trail.map((point, at) => (gone += distance(point, trail[at - 1] ?? point)));
    const [root, first, second, tip] = [0, 1 / 3, 2 / 3, 1].map((share) => {
      const at = Math.max(
        lengths.findIndex((length) => length >= share * gone),
        1,
      );
      const t = (share * gone - lengths[at - 1]) / (lengths[at] - lengths[at - 1] || 1);
      return storedPoint(between(trail[at - 1], trail[at], t));
    });
    const name = namer(
      "limb",
      limbs.map((limb) => limb.id),
    )();
    const chain = { root, joints: [first, second], tip, attachment: "free", far: false, keys: [] };
    return { limbs: [...limbs, { id: name, kind: "limb", ...chain }] };
  });
