/** What the Move and Arrange tools share: a press is on a handle, on a thing, or on nothing. */

import { objectAround } from "../geometry/objects.js";
import { isBackdrop, itemsAt, pick } from "../stage/picking.js";
import { asBox, clickToPick, enclosing, takeHold } from "./enclose.js";
import { handleAt, isInFrame } from "./frame.js";
import { sliding } from "./transform.js";

/**
 * @param {GS.Editor} editor @param {GS.Pointer} pointer @param {GS.Handle[]} handles
 * @param {import("./transform.js").Aim} aim
 * @returns {GS.Gesture}
 */
export function grabbing(editor, pointer, handles, aim) {
  const handle = handleAt(handles, pointer);
  if (handle) return handle.begin(pointer);
  const { still, selection } = editor;
  const hit = pick(still, pointer);
  const item = hit && !isBackdrop(still, hit) ? hit : undefined;
  const isHeld = item
    ? selection.shapes.has(item.shape.id)
    : !editor.playing && isInFrame(editor, pointer.at);
  if (!isHeld && (!item || pointer.shift)) return enclosing(editor, pointer, asBox);
  editor.pause();
  const slide = sliding(
    editor,
    () => {
      if (item) takeHold(editor, item, pointer);
      return aim(editor);
    },
    pointer,
  );
  return { ...slide, click: () => clickToPick(editor, pointer) };
}

/** @param {GS.Editor} editor @param {GS.Pointer} pointer @param {GS.Handle[]} handles */
export function grabCursor(editor, pointer, handles) {
  if (handleAt(handles, pointer)) return "pointer";
  const [item] = itemsAt(editor.still, pointer.at, pointer.reach);
  return item && !isBackdrop(editor.still, item) ? "grab" : null;
}

/** @param {GS.Editor} editor @param {GS.Pointer} pointer */
export function pickObject(editor, pointer) {
  const item = pick(editor.still, pointer);
  if (!item) return;
  const kept = pointer.shift ? editor.selection.shapes : [];
  const object = objectAround(editor.project, item.shape, false).map(({ id }) => id);
  editor.select({ shapes: [...kept, ...object] });
}
