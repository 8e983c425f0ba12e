/** Move, turn and scale the drawing itself. No key is made, and motion goes along. */

import { arranging } from "../gestures/aims.js";
import { drawFrame, frameHandles } from "../gestures/frame.js";
import { grabbing, grabCursor, pickPart } from "../gestures/grab.js";

/** @param {GS.Editor} editor */
const handlesOf = (editor) => frameHandles(editor, arranging);

/** @type {GS.Tool} */
export const arrange = {
  label: "Arrange the drawing",
  key: "a",
  cursor: "default",
  still: true,
  hint: () => "Place things in the drawing. This makes no keys.",
  begin: (editor, pointer) => grabbing(editor, pointer, handlesOf(editor), arranging),
  doubleClick: pickPart,
  cursorAt: (editor, pointer) => grabCursor(editor, pointer, handlesOf(editor)),
  draw(editor, overlay) {
    drawFrame(editor, overlay);
    for (const handle of handlesOf(editor)) overlay.handle(handle);
  },
};
