/** Dragging a joint keys it: a hand or a foot, an elbow or a knee, the hips, the waist or the chest. */

import * as affine from "../geometry/affine.js";
import { setLimbKey, setTrunkKey } from "../model/keys.js";
import { jointsOf, reachAfter } from "../stage/posture.js";

const { angleBetween, applyLinear, distance, handedness, invert, minus, plus } = affine;

/** @typedef {import("../stage/posture.js").PlacedLimb} PlacedLimb */

/** @param {GS.Editor} editor @param {GS.Group} group @returns {GS.Handle[]} */
export function jointHandles(editor, group) {
  const { trunk, limbs, matrix } = editor.still.placement(group);
  const handles = limbs.flatMap((placed) => limbHandles(editor, group, placed, handedness(matrix)));
  const hasBody = trunk && group.skeleton?.plan !== "none";
  return hasBody ? [...trunkHandles(editor, group, trunk, matrix), ...handles] : handles;
}

/** @param {GS.Editor} editor @param {GS.Group} group @param {GS.Overlay} overlay */
export function drawSkeleton(editor, group, overlay) {
  const { trunk, limbs } = editor.still.placement(group);
  if (trunk && group.skeleton?.plan !== "none") overlay.bones(trunk.joints);
  for (const { joints } of limbs) overlay.bones(joints);
}

/**
 * @param {GS.Editor} editor @param {GS.Point} at @param {GS.Handle["look"]} look
 * @param {Omit<GS.Mark, "frame">} lane @param {{ frame: number }[]} keys
 * @param {() => (to: GS.Point, frame: number) => GS.Edit} start
 * @returns {GS.Handle}
 */
const keying = (editor, at, look, lane, keys, start) => ({
  at,
  look,
  begin(from) {
    const [shown, edit] = [editor.frame, start()];
    // Frame 0 takes no key, so a drag there poses the first key, or else the end.
    const frame = shown || (keys[0]?.frame ?? editor.project.frames - 1);
    return {
      move(pointer) {
        editor.seek(frame);
        editor.draft(edit(plus(at, minus(pointer.at, from.at)), frame));
      },
      commit() {
        editor.commit(lane.lane === "limb" ? "Bend limb" : "Pose body");
        editor.select({ groups: [lane.group] }, [{ ...lane, frame }]);
      },
      click() {},
      cancel: () => editor.seek(shown),
    };
  },
});

/** Degrees about a centre since `from`, counting whole turns. @param {GS.Point} centre @param {GS.Point} from */
function winding(centre, from) {
  let [last, degrees] = [from, 0];
  return (/** @type {GS.Point} */ to) => {
    degrees += angleBetween(minus(last, centre), minus(to, centre));
    last = to;
    return degrees;
  };
}

/** @param {GS.Editor} editor @param {GS.Group} group @param {PlacedLimb} placed @param {number} hand */
function limbHandles(editor, group, { limb, pose, bends, joints, anchor }, hand) {
  const lane = /** @type {const} */ ({ group: group.id, lane: "limb", limb: limb.id });
  const tip = joints[joints.length - 1];
  /** @param {number} frame @param {Partial<GS.LimbKey>} key */
  const keyed = (frame, key) => setLimbKey(group.id, limb.id, frame, key);

  const reaching = () => {
    const turned = winding(anchor, tip);
    // Bends say which way it folds. With none, that is left to the bake.
    const kept = limb.keys.some((key) => key.bends.length) ? bends : [];
    // A body's bones keep their length. A free chain may be drawn out.
    const longest = limb.attachment === "free" ? Infinity : lengthOf(limb);
    return (/** @type {GS.Point} */ to, /** @type {number} */ frame) => {
      const wanted = (pose.reach * distance(to, anchor)) / (distance(tip, anchor) || 1);
      const reach = Math.min(wanted, longest) / reachAfter(limb, kept);
      return keyed(frame, { angle: pose.angle + turned(to) * hand, reach, bends: kept });
    };
  };

  /** The bone before the joint swings to it, and the rest points at where the tip was. @param {number} at */
  const swinging = (at) => () => (/** @type {GS.Point} */ to, /** @type {number} */ frame) => {
    const swung = turnedToward(joints, at - 1, joints[at], to);
    const moved = turnedToward(swung, at, swung[swung.length - 1], tip);
    const [before, after] = [joints, moved].map(bendsOf);
    const turn = angleBetween(minus(tip, joints[0]), minus(moved[moved.length - 1], joints[0]));
    const changed = bends.map((bend, each) => bend + (after[each] - before[each]) * hand);
    return keyed(frame, { angle: pose.angle + turn * hand, reach: 1, bends: changed });
  };

  // The bend that a limb with no inner joint is given would only crowd its tip.
  const inner = limb.joints.map((_, at) =>
    keying(editor, joints[at + 1], "joint", lane, limb.keys, swinging(at + 1)),
  );
  return [...inner, keying(editor, tip, "tip", lane, limb.keys, reaching)];
}

/** Along its bones, as a multiple of the distance from its root to its tip. @param {GS.Limb} limb */
function lengthOf(limb) {
  const joints = jointsOf(limb);
  const length = joints.slice(1).reduce((sum, joint, at) => sum + distance(joint, joints[at]), 0);
  return length / (distance(limb.root, limb.tip) || 1);
}

/** Degrees at each inner joint. @param {GS.Point[]} joints */
const bendsOf = (joints) =>
  joints
    .slice(2)
    .map((end, at) => angleBetween(minus(joints[at + 1], joints[at]), minus(end, joints[at + 1])));

/**
 * With all beyond one joint turned about it, as from one point toward another.
 * @param {GS.Point[]} joints @param {number} pivot @param {GS.Point} from @param {GS.Point} to
 */
function turnedToward(joints, pivot, from, to) {
  const centre = joints[pivot];
  const turn = affine.rotation(angleBetween(minus(from, centre), minus(to, centre)));
  return joints.map((joint, at) =>
    at > pivot ? affine.apply(affine.about(centre, turn), joint) : joint,
  );
}

/**
 * @param {GS.Editor} editor @param {GS.Group} group
 * @param {import("../stage/posture.js").Trunk} trunk @param {GS.Affine} matrix
 */
function trunkHandles(editor, group, { pose, joints: [hips, waist, chest] }, matrix) {
  const lane = /** @type {const} */ ({ group: group.id, lane: "trunk" });
  /** @param {GS.Point} at @param {GS.Handle["look"]} look @param {(to: GS.Point) => Partial<GS.TrunkKey>} change */
  const handle = (at, look, change) =>
    keying(
      editor,
      at,
      look,
      lane,
      group.skeleton?.keys ?? [],
      () => (to, frame) => setTrunkKey(group.id, frame, { ...pose, ...change(to) }),
    );
  /** @param {GS.Point} centre @param {GS.Point} from @param {GS.Point} to */
  const turn = (centre, from, to) =>
    angleBetween(minus(from, centre), minus(to, centre)) * handedness(matrix);
  return [
    handle(waist, "joint", (to) => ({ lean: pose.lean + turn(hips, waist, to) })),
    handle(chest, "joint", (to) => ({ bend: pose.bend + turn(waist, chest, to) })),
    handle(hips, "hips", (to) => {
      const [x, y] = plus([pose.x, pose.y], applyLinear(invert(matrix), minus(to, hips)));
      return { x, y };
    }),
  ];
}
