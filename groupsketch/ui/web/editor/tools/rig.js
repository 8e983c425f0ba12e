/** Fit a group's skeleton to its drawing, draw free chains on it, and set its pivot. */

import { distance, minus, plus, translation } from "../geometry/affine.js";
import { nearestOnLine } from "../geometry/curves.js";
import { handleAt } from "../gestures/frame.js";
import { changeGroup, changeLimb, removeLimb } from "../model/groups.js";
import { storedPoint } from "../model/schema.js";
import { addChain, movedRig } from "../model/skeletons.js";
import { pick } from "../stage/picking.js";
import { jointsOf } from "../stage/posture.js";

// In multiples of the pointer's reach: a shorter drag is a slip, and not a chain.
const SHORTEST_CHAIN = 2;

/** @param {GS.Group} group */
const spineOf = ({ skeleton }) =>
  skeleton && skeleton.plan !== "none" ? [skeleton.hips, skeleton.chest] : [];

/** @param {GS.Editor} editor @returns {GS.Handle[]} */
function handlesOf(editor) {
  const { group, movable } = editor.selection;
  if (!group || !movable) return [];
  /**
   * @param {GS.Point} at @param {GS.Handle["look"]} look @param {(to: GS.Point) => GS.Edit} edit
   * @param {GS.Limb} [limb]
   * @returns {GS.Handle}
   */
  const handle = (at, look, edit, limb) => ({
    at,
    look,
    begin: (from) => ({
      move: (pointer) => editor.draft(edit(storedPoint(plus(at, minus(pointer.at, from.at))))),
      commit: () => void editor.commit(look === "pivot" ? "Move pivot" : "Move joint"),
      click() {
        if (limb && from.alt) editor.commit("Remove limb", removeLimb(group.id, limb.id));
      },
    }),
  });
  const limbs = group.limbs.flatMap((limb) =>
    jointsOf(limb).map((joint, at, joints) => {
      const last = joints.length - 1;
      const moved = (/** @type {GS.Point} */ to) => {
        const [root, tip] = [at ? limb.root : to, at === last ? to : limb.tip];
        const inner = at % last ? joints.with(at, to).slice(1, -1) : limb.joints;
        // A limb of no length has no direction to turn.
        return distance(root, tip) ? { root, joints: inner, tip } : {};
      };
      const look = at === last ? "tip" : at ? "joint" : "root";
      return handle(joint, look, (to) => changeLimb(group.id, limb.id, () => moved(to)), limb);
    }),
  );
  const spine = spineOf(group).map((joint, at) =>
    handle(joint, "hips", (to) =>
      changeGroup(group.id, ({ skeleton }) => ({
        skeleton: skeleton && { ...skeleton, [at ? "chest" : "hips"]: to },
      })),
    ),
  );
  const { pivot } = editor.still.placement(group);
  return [handle(pivot, "pivot", (to) => changeGroup(group.id, { pivot: to })), ...spine, ...limbs];
}

/** @param {GS.Editor} editor @param {GS.Pointer} pointer */
function isOnSpine({ selection: { group, movable } }, { at, tolerance }) {
  const spine = group && movable ? spineOf(group) : [];
  return spine.length > 0 && distance(at, nearestOnLine(at, spine)) < tolerance;
}

/** @param {GS.Editor} editor @param {GS.Group} group @param {GS.Pointer} from @returns {GS.Gesture} */
const movingSkeleton = (editor, group, from) => ({
  move: ({ at }) =>
    editor.draft(changeGroup(group.id, movedRig(group, translation(minus(at, from.at))))),
  commit: () => void editor.commit("Move skeleton"),
  click() {},
});

/** @type {GS.Tool} */
export const rig = {
  label: "Skeleton and pivot",
  key: "j",
  cursor: "crosshair",
  still: true,
  hint: ({ selection }) =>
    selection.group
      ? "Drag the dots onto the joints. To add a tail or a branch, draw along it from its root."
      : "Click a group to edit its skeleton and pivot.",
  begin(editor, pointer) {
    const handle = handleAt(handlesOf(editor), pointer);
    if (handle) return handle.begin(pointer);
    const { group, movable } = editor.selection;
    if (group && isOnSpine(editor, pointer)) return movingSkeleton(editor, group, pointer);
    const trail = [pointer.at];
    const click = () => {
      const other = pick(editor.still, pointer)?.group;
      editor.select({ groups: other ? [other] : [] });
    };
    if (!group || !movable) return { move() {}, commit: click };
    return {
      move: ({ at }) => void trail.push(at),
      commit() {
        if (distance(pointer.at, trail[trail.length - 1]) < SHORTEST_CHAIN * pointer.tolerance)
          return;
        editor.commit("Add limb", addChain(group.id, trail));
      },
      click,
      draw: (overlay) => overlay.bones(trail),
    };
  },
  cursorAt: (editor, pointer) =>
    handleAt(handlesOf(editor), pointer) || isOnSpine(editor, pointer) ? "move" : null,
  draw(editor, overlay) {
    const { group } = editor.selection;
    for (const joints of group ? [spineOf(group), ...group.limbs.map(jointsOf)] : []) {
      overlay.bones(joints);
    }
    for (const handle of handlesOf(editor)) overlay.handle(handle);
  },
};
