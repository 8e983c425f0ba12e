/** Split the shapes that a straight cut crosses, and pick the smaller parts. */

import { cross, minus } from "../geometry/affine.js";
import { boundsOf, covers, linesOf, longSideOf, overlaps, thinned } from "../geometry/curves.js";
import { cutShape } from "../geometry/cutting.js";
import { longestCubic, replaceShapes, shapeNamer } from "../model/drawing.js";
import { ownersOf } from "../model/groups.js";
import { ALERT } from "../stage/overlay.js";

const INK_SAMPLES = 40;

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
  editor.select({ shapes: offcut(editor.project, [...pieces.values()], blade) });
}

/**
 * The smaller side of a cut. Where that is an area, all the paint that lies on it goes with it.
 * @param {GS.Project} project @param {GS.Shape[][]} cuts each cut shape's pieces
 * @param {[GS.Point, GS.Point]} blade
 */
function offcut(project, cuts, [start, end]) {
  const size = (/** @type {GS.Shape[]} */ shapes) => longSideOf(boundsOf(shapes));
  const smallestOf = (/** @type {GS.Shape[]} */ pieces) =>
    pieces.toSorted((a, b) => size([a]) - size([b]))[0];
  const [largest] = cuts.toSorted((a, b) => size(b) - size(a));
  if (!largest[0].fill) return cuts.map((pieces) => smallestOf(pieces).id);

  const inkOf = (/** @type {GS.Shape} */ shape) => thinned(linesOf(shape).flat(), INK_SAMPLES);
  /** @param {GS.Shape} shape @param {(point: GS.Point) => boolean} test */
  const mostly = (shape, test) => 2 * inkOf(shape).filter(test).length > inkOf(shape).length;
  const isLeft = (/** @type {GS.Shape} */ shape) =>
    mostly(shape, (point) => cross(minus(end, start), minus(point, start)) > 0);
  const base = smallestOf(largest);
  const pieces = new Set(cuts.flat());
  const parted = [...pieces].filter((piece) => isLeft(piece) === isLeft(base));
  const [box, owners] = [boundsOf(parted), ownersOf(project.groups)];
  const lyingOn = project.shapes.filter(
    (shape) =>
      !pieces.has(shape) &&
      owners.get(shape.id) === owners.get(base.id) &&
      overlaps(boundsOf([shape]), box) &&
      mostly(shape, (point) => parted.some((piece) => piece.fill && covers(linesOf(piece), point))),
  );
  return [...parted, ...lyingOn].map(({ id }) => id);
}
