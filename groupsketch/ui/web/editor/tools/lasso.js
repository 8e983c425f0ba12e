/** Pick the strokes inside a freehand loop. */

import { enclosing } from "../gestures/enclose.js";
import { pickPart } from "../gestures/grab.js";

/** @type {GS.Tool} */
export const lasso = {
  label: "Lasso",
  key: "l",
  cursor: "crosshair",
  hint: () => "Draw a loop around strokes. Shift adds to them.",
  begin(editor, pointer) {
    const gesture = enclosing(editor, pointer, (trail) => trail);
    return {
      ...gesture,
      commit() {
        gesture.commit();
        if (editor.selection.shapes.size && !pointer.shift) editor.setTool("select");
      },
    };
  },
  doubleClick: pickPart,
};
