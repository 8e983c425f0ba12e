/** Split the shapes that a straight cut crosses, and pick the smaller parts. */

import { boundsOf, longSideOf } from "../geometry/curves.js";
import { cutShape } from "../geometry/cutting.js";
import { longestCubic, replaceShapes, shapeNamer } from "../model/drawing.js";
import { ownersOf } from "../model/groups.js";
import { ALERT } from "../stage/overlay.js";

/** @type {GS.Tool} */
export const knife = {
  label: "Knife",
  key: "c",
  cursor: "crosshair",
  still: true,
  hint: () => "Drag right across a stroke or a fill to split it.",
  begin(editor, from) {
    let to = from.at;
    return {
      move: ({ at }) => void (to = at),
      commit: () => cut(editor, [from.at, to]),
      click() {},
      draw: (overlay) => overlay.line([from.at, to], { colour: ALERT, width: 1.5, dashes: [6, 4] }),
    };
  },
};

/** @param {GS.Editor} editor @param {[GS.Point, GS.Point]} blade */
function cut(editor, blade) {
  const { project } = editor;
  const name = shapeNamer(project);
  /** @type {Map<string, GS.Shape[]>} */
  const pieces = new Map();
  for (const shape of project.shapes) {
    const group = ownersOf(project.groups).get(shape.id);
    if (group?.locked || group?.hidden) continue;
    const parts = cutShape(shape, blade, longestCubic(project)).map((p) => ({ ...p, id: name() }));
    if (parts.length) pieces.set(shape.id, parts);
  }
  if (!pieces.size)
    return editor.messages.notify("The knife must cross a shape from side to side.");
  editor.commit("Cut", replaceShapes(pieces));
  // A cut changes nothing in the picture, so this is what shows that it happened.
  const size = (/** @type {GS.Shape} */ shape) => longSideOf(boundsOf([shape]));
  const smallest = [...pieces.values()].map((parts) => parts.toSorted((a, b) => size(a) - size(b)));
  editor.select({ shapes: smallest.map(([part]) => part.id) });
}
