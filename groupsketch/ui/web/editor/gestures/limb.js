/** Dragging a limb's tip keys it. */

import { angleBetween, distance, handedness, minus, plus } from "../geometry/affine.js";
import { setLimbKey } from "../model/keys.js";

/** @param {GS.Editor} editor @param {GS.Group} group @returns {GS.Handle[]} */
export function limbHandles(editor, group) {
  const { limbs, matrix } = editor.still.placement(group);
  return limbs.map(({ limb, pose, root, tip }) => ({
    at: tip,
    look: "tip",
    begin(from) {
      const shown = editor.frame;
      // Frame 0 takes no key, so a drag there poses the limb's first key, or else the end.
      const frame = shown || (limb.keys[0]?.frame ?? editor.project.frames - 1);
      return {
        move({ at }) {
          const aimed = plus(tip, minus(at, from.at));
          const turn = angleBetween(minus(tip, root), minus(aimed, root)) * handedness(matrix);
          const angle = ((pose.angle + turn + 540) % 360) - 180;
          const reach = (pose.reach * distance(aimed, root)) / (distance(tip, root) || 1);
          editor.seek(frame);
          editor.draft(setLimbKey(group.id, limb.id, frame, { angle, reach }));
        },
        commit() {
          editor.commit("Bend limb");
          editor.select({ groups: [group.id] }, [
            { group: group.id, lane: "limb", limb: limb.id, frame },
          ]);
        },
        click() {},
        cancel: () => editor.seek(shown),
      };
    },
  }));
}
