/** Split the shapes that a straight cut crosses, and pick what it cuts off. */

import { covers, linesOf } from "../geometry/curves.js";
import { cutShape } from "../geometry/cutting.js";
import { lyingOn, smallerSide } from "../geometry/offcuts.js";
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
  const owners = ownersOf(project.groups);
  const groups = new Set([...pieces.keys()].map((id) => owners.get(id)));
  const uncut = project.shapes.filter(({ id }) => !pieces.has(id) && groups.has(owners.get(id)));
  // That would part a traced figure's flecks, and leave the paint beneath them whole.
  const stopsInside = uncut.some(
    (shape) =>
      owners.has(shape.id) && !shape.stroke && blade.some((end) => covers(linesOf(shape), end)),
  );
  if (!pieces.size || stopsInside) {
    return editor.messages.notify(
      "Start and end the cut outside the shape, so that it goes right across.",
    );
  }
  editor.commit("Cut", replaceShapes(pieces));
  const parted = smallerSide([...pieces.values()].flat(), blade);
  const offcut = [...parted, ...lyingOn(parted, uncut)];
  // A cut changes nothing in the picture, so this is what shows that it happened.
  editor.select({ shapes: offcut.map(({ id }) => id) });
}
