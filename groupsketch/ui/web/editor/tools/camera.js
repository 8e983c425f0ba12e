/** Pan and zoom the camera by dragging its frame. That keys it at the playhead. */

import { distance, minus, plus } from "../geometry/affine.js";
import { centreOf, cornersOf } from "../geometry/curves.js";
import { handleAt } from "../gestures/frame.js";
import { setCameraKey } from "../model/presentation.js";

/**
 * @param {GS.Editor} editor @param {(at: GS.Point) => Partial<GS.CameraPose>} change
 * @returns {GS.Gesture}
 */
function keying(editor, change) {
  const { frame, view } = editor;
  return {
    move: ({ at }) => editor.draft(setCameraKey(frame, { ...view.pose, ...change(at) })),
    commit: () => void editor.commit("Camera"),
    click() {},
  };
}

/** @param {GS.Editor} editor @returns {GS.Handle[]} */
function handlesOf(editor) {
  const { box, pose } = editor.view;
  const radius = (/** @type {GS.Point} */ point) => distance(point, centreOf(box));
  return cornersOf(box).map((corner) => ({
    at: corner,
    look: "corner",
    begin: (from) => keying(editor, (at) => ({ zoom: (pose.zoom * radius(from.at)) / radius(at) })),
  }));
}

/** @type {GS.Tool} */
export const camera = {
  label: "Camera",
  key: "f",
  cursor: "move",
  hint: ({ frame }) =>
    frame
      ? `Drag the frame or a corner to set the view at frame ${frame}.`
      : "Drag the frame or a corner. Then pick a later frame, and drag again.",
  begin(editor, from) {
    editor.pause();
    const { x, y } = editor.view.pose;
    const panned = (/** @type {GS.Point} */ at) => {
      const [toX, toY] = plus([x, y], minus(at, from.at));
      return { x: toX, y: toY };
    };
    return handleAt(handlesOf(editor), from)?.begin(from) ?? keying(editor, panned);
  },
  cursorAt: (editor, pointer) => (handleAt(handlesOf(editor), pointer) ? "pointer" : null),
  draw(editor, overlay) {
    overlay.line(cornersOf(editor.view.box), { closed: true, width: 1.5 });
    for (const handle of handlesOf(editor)) overlay.handle(handle);
  },
};
