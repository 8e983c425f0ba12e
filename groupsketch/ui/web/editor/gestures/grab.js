/** What the Move and Arrange tools share: a press is on a handle, on a thing, or on nothing. */

import { findObjects } from "../server/objects.js";
import { isBackdrop, itemsAt, pick, thingOf } from "../stage/picking.js";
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
  const item = hit && !isBackdrop(hit) ? hit : undefined;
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
  const [item] = itemsAt(editor.still, pointer.at, pointer.tolerance);
  return item && !isBackdrop(item) ? "grab" : null;
}

/**
 * One level down: the part of a group or object that is under the pointer, or else the one shape.
 * For text, that is its words.
 * @param {GS.Editor} editor @param {GS.Pointer} pointer
 */
export async function pickPart(editor, pointer) {
  const { project, still, selection } = editor;
  const item = pick(still, pointer);
  if (!item) return;
  if (editor.scene.groups.get(item.group ?? "")?.text) {
    editor.wantsFocus = "textarea.words";
    return editor.setTool("text");
  }
  const whole = new Set(thingOf(still, item));
  const shapes = project.shapes.filter(({ id }) => whole.has(id));
  editor.asking++;
  const { objects } = await findObjects(project.stage, shapes).finally(() => editor.asking--);
  // The user may have gone on meanwhile.
  if (editor.selection.picked !== selection.picked || editor.gesture) return editor.refresh();
  const part = objects.find((ids) => ids.includes(item.shape.id) && ids.length < whole.size);
  const kept = pointer.shift ? [...selection.shapes].filter((id) => !whole.has(id)) : [];
  editor.select({ shapes: [...kept, ...(part ?? [item.shape.id])] });
}
