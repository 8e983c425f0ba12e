/** Collecting every shape that a round tip passes over. */

import { between, distance } from "../geometry/affine.js";
import { ACCENT } from "../stage/overlay.js";
import { isBackdrop, itemsAt } from "../stage/picking.js";

/** The tip's radius, in a pointer's tolerances. */
export const TIP_TOLERANCES = 1.4;

/**
 * @param {GS.Editor} editor @param {GS.Pointer} from @param {string} label
 * @param {(ids: Set<string>) => GS.Edit} edit
 * @returns {GS.Gesture}
 */
export function sweeping(editor, from, label, edit) {
  editor.pause();
  // As it was at the press: what the sweep uncovers is not swept too.
  const { still } = editor;
  const radius = TIP_TOLERANCES * from.tolerance;
  /** @type {Set<string>} */
  const swept = new Set();
  let last = from.at;
  const move = (/** @type {GS.Pointer} */ { at }) => {
    const count = swept.size;
    const steps = Math.ceil(distance(last, at) / radius) || 1;
    for (let step = 1; step <= steps; step++) {
      for (const item of itemsAt(still, between(last, at, step / steps), radius)) {
        if (!(isBackdrop(item) && item.shape.fill)) swept.add(item.shape.id);
      }
    }
    last = at;
    if (swept.size > count) editor.draft(edit(new Set(swept)));
  };
  move(from);
  return {
    move,
    commit: () => void editor.commit(label),
    draw: (overlay) => overlay.dot(last, radius / overlay.pixel, `${ACCENT}22`, ACCENT),
  };
}
