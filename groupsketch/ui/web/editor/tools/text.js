/** Click to put a label there. Text that is there already is picked, placed and sized. */

import { addText } from "../actions/text.js";
import { arranging } from "../gestures/aims.js";
import { drawFrame, frameHandles, handleAt, isInFrame } from "../gestures/frame.js";
import { sliding } from "../gestures/transform.js";
import { pick } from "../stage/picking.js";

/** @param {GS.Editor} editor */
const handlesOf = (editor) => (editor.selection.group?.text ? frameHandles(editor, arranging) : []);

/** @param {GS.Editor} editor @param {GS.Pointer} pointer */
function textAt(editor, pointer) {
  const { group } = editor.selection;
  if (group?.text && isInFrame(editor, pointer.at)) return group;
  const hit = editor.scene.groups.get(pick(editor.still, pointer)?.group ?? "");
  return hit?.text ? hit : undefined;
}

/** @type {GS.Tool} */
export const text = {
  label: "Text",
  key: "t",
  cursor: "text",
  hint: () => "Click to put a label there. Drag text to place it.",
  begin(editor, pointer) {
    editor.pause();
    const handle = handleAt(handlesOf(editor), pointer);
    if (handle) return handle.begin(pointer);
    const group = textAt(editor, pointer);
    if (!group) return { move() {}, commit: () => void addText(editor, "label", pointer.at) };
    editor.select({ groups: [group.id] });
    return sliding(editor, arranging, pointer);
  },
  cursorAt(editor, pointer) {
    if (handleAt(handlesOf(editor), pointer)) return "pointer";
    return textAt(editor, pointer) ? "move" : null;
  },
  draw(editor, overlay) {
    if (editor.selection.group?.text) drawFrame(editor, overlay);
    for (const handle of handlesOf(editor)) overlay.handle(handle);
  },
};
