/** Set a group's pivot, and add, move and remove its limbs. */

import { distance, minus, plus } from "../geometry/affine.js";
import { handleAt } from "../gestures/frame.js";
import { addLimbs } from "../actions/limbs.js";
import { changeGroup, changeLimb, removeLimb } from "../model/groups.js";
import { storedPoint } from "../model/schema.js";
import { itemsAt, pick } from "../stage/picking.js";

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
      commit: () => void editor.commit(limb ? "Move limb" : "Move pivot"),
      click() {
        if (limb && from.alt) editor.commit("Remove limb", removeLimb(group.id, limb.id));
      },
    }),
  });
  const ends = group.limbs.flatMap((limb) =>
    /** @type {const} */ (["root", "tip"]).map((end) => {
      const other = limb[end === "root" ? "tip" : "root"];
      // A limb of no length has no direction to turn.
      const moved = (/** @type {GS.Point} */ to) => (distance(to, other) ? { [end]: to } : {});
      return handle(limb[end], end, (to) => changeLimb(group.id, limb.id, () => moved(to)), limb);
    }),
  );
  const { pivot } = editor.still.placement(group);
  return [handle(pivot, "pivot", (to) => changeGroup(group.id, { pivot: to })), ...ends];
}

/** @type {GS.Tool} */
export const rig = {
  label: "Pivot and limbs",
  key: "j",
  cursor: "crosshair",
  still: true,
  hint: ({ selection }) =>
    selection.group
      ? "Click the tip of a leg, wing or tail to add it. Drag the dots to adjust."
      : "Click a group to set its pivot and limbs.",
  begin(editor, pointer) {
    const handle = handleAt(handlesOf(editor), pointer);
    if (handle) return handle.begin(pointer);
    const { group, movable } = editor.selection;
    const near = itemsAt(editor.still, pointer.at, 2 * pointer.reach);
    const commit = () => {
      if (group && movable && near.some((item) => item.group === group.id)) {
        return void addLimbs(editor, group.id, pointer.at);
      }
      const other = pick(editor.still, pointer)?.group;
      editor.select({ groups: other ? [other] : [] });
    };
    return { move() {}, commit };
  },
  cursorAt: (editor, pointer) => (handleAt(handlesOf(editor), pointer) ? "move" : null),
  draw(editor, overlay) {
    for (const { root, tip } of editor.selection.group?.limbs ?? []) overlay.bone(root, tip);
    for (const handle of handlesOf(editor)) overlay.handle(handle);
  },
};
