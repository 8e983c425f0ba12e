/** Picking shapes by drawing around them, and by clicking on them. */

import { boxOf, cornersOf } from "../geometry/curves.js";
import { ACCENT } from "../stage/overlay.js";
import { pick, shapesWithin, thingOf } from "../stage/picking.js";

// An object of this many shapes, and this share of all, may be several that the engine joined.
const [MANY_SHAPES, NEARLY_ALL] = [20, 0.9];

/** @param {GS.Point[]} trail */
export const asBox = (trail) => cornersOf(boxOf([trail[0], trail[trail.length - 1]]));

/**
 * @param {GS.Editor} editor @param {GS.Pointer} from
 * @param {(trail: GS.Point[]) => GS.Point[]} outline
 * @returns {GS.Gesture}
 */
export function enclosing(editor, from, outline) {
  const trail = [from.at];
  return {
    move({ at }) {
      if (editor.playing) editor.pause();
      trail.push(at);
    },
    commit() {
      const kept = from.shift ? editor.selection.shapes : [];
      editor.select({ shapes: [...kept, ...shapesWithin(editor.still, outline(trail))] });
    },
    click: () => clickToPick(editor, from),
    draw: (overlay) =>
      overlay.line(outline(trail), { closed: true, dashes: [4, 4], fill: `${ACCENT}14` }),
  };
}

/**
 * A shape stands for its group or object, unless Alt is held.
 * @param {GS.Editor} editor @param {GS.Pointer} pointer
 */
export function clickToPick(editor, pointer) {
  const item = pick(editor.still, pointer);
  if (!item) return pointer.shift ? undefined : editor.select({});
  editor.pause();
  if (editor.sheet !== "timeline") editor.openSheet("inspector");
  const shapes = pointer.alt ? [item.shape.id] : thingOf(editor.still, item);
  if (pointer.shift) editor.select(editor.selection.toggled(shapes));
  else editor.select(item.group && !pointer.alt ? { groups: [item.group] } : { shapes });
}

/**
 * Pick what a drag on this item means, unless it is picked already.
 * @param {GS.Editor} editor @param {import("../stage/scene.js").Item} item
 * @param {GS.Pointer} pointer
 */
export function takeHold(editor, item, pointer) {
  const { selection, still } = editor;
  if (selection.movable && selection.shapes.has(item.shape.id)) return;
  editor.select({ shapes: pointer.alt ? [item.shape.id] : thingOf(still, item) });
  const { loose, shapes } = editor.selection;
  if (loose && shapes.size > Math.max(NEARLY_ALL * editor.project.shapes.length, MANY_SHAPES)) {
    editor.messages.notify("These strokes move as one. To move a part, undo and lasso it.");
  }
}
