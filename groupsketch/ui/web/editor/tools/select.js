/** Pick things, and key them by dragging them, their handles, their paths or their limbs. */

import { animating } from "../gestures/aims.js";
import { drawFrame, frameHandles } from "../gestures/frame.js";
import { grabbing, grabCursor, pickPart } from "../gestures/grab.js";
import { drawSkeleton, jointHandles } from "../gestures/limb.js";
import { drawPath, pathHandles } from "../gestures/path.js";

/** @param {GS.Editor} editor */
function handlesOf(editor) {
  const { group, movable } = editor.selection;
  if (editor.playing || !movable) return [];
  const own = group ? [...pathHandles(editor, group), ...jointHandles(editor, group)] : [];
  return [...frameHandles(editor, animating), ...own];
}

/** @type {GS.Tool} */
export const select = {
  label: "Move",
  key: "v",
  cursor: "default",
  hint({ selection: { group, locked, loose }, frame, playing, project }) {
    if (!project.shapes.length) return "Take the pen and draw something.";
    if (locked) return "This is locked.";
    if (loose) return "Drag it to animate it. Double-click picks a part.";
    if (playing || !group) return "Drag anything to where it should go.";
    if (frame) return `Drag to set its pose at frame ${frame}.`;
    return group.keys.length
      ? "Drag to change where it starts."
      : "Drag it to where it should end.";
  },
  begin(editor, pointer) {
    const wasPlaying = editor.playing;
    return grabbing(editor, pointer, handlesOf(editor), () => animating(editor, wasPlaying));
  },
  doubleClick: pickPart,
  cursorAt: (editor, pointer) => grabCursor(editor, pointer, handlesOf(editor)),
  draw(editor, overlay) {
    const { group, movable } = editor.selection;
    drawFrame(editor, overlay);
    if (group && movable) {
      const { pivot } = editor.still.placement(group);
      drawPath(editor, group, overlay);
      drawSkeleton(editor, group, overlay);
      overlay.handle({ at: pivot, look: "pivot" });
    }
    for (const handle of handlesOf(editor)) overlay.handle(handle);
  },
};
