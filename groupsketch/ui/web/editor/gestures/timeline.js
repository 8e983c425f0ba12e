/** Drags on the timeline: the playhead, keys, and the order of rows. Points are the window's. */

import { distance } from "../geometry/affine.js";
import { frontToBack, restack } from "../model/groups.js";
import * as keys from "../model/keys.js";
import { clamp } from "../model/schema.js";

const [SLOP_PIXELS, FINGER_SLOP_PIXELS] = [3, 10];

/**
 * Follow a press anywhere in the window: its element may be drawn anew meanwhile.
 * @param {GS.Editor} editor @param {PointerEvent} press @param {GS.Gesture} gesture
 */
export function follow(editor, press, gesture) {
  const listening = new AbortController();
  let moved = false;
  // A finger that goes up or down is about to scroll the rows.
  const isDrag = (/** @type {GS.Point} */ at) =>
    press.pointerType === "touch"
      ? Math.abs(at[0] - press.clientX) >
        Math.max(FINGER_SLOP_PIXELS, Math.abs(at[1] - press.clientY))
      : distance(at, [press.clientX, press.clientY]) > SLOP_PIXELS;
  /** @param {PointerEvent} event */
  const onPointer = (event) => {
    if (event.pointerId !== press.pointerId) return;
    if (event.type !== "pointermove") listening.abort();
    if (editor.gesture !== gesture) return;
    /** @type {GS.Point} */
    const at = [event.clientX, event.clientY];
    if (event.type === "pointercancel") editor.cancelGesture();
    else if (event.type === "pointerup") editor.endGesture(moved);
    else if ((moved ||= isDrag(at))) {
      gesture.move({ at, tolerance: SLOP_PIXELS, shift: event.shiftKey, alt: event.altKey });
    }
  };
  for (const type of /** @type {const} */ (["pointermove", "pointerup", "pointercancel"])) {
    addEventListener(type, onPointer, { signal: listening.signal });
  }
  editor.cancelGesture();
  editor.begin(gesture);
}

/**
 * The frame, with its fraction, at each x of the pressed lane.
 * @param {GS.Editor} editor @param {PointerEvent} press
 */
export function rulerOf(editor, press) {
  const lane = /** @type {Element} */ (
    /** @type {Element} */ (press.currentTarget).closest(".lane")
  );
  const { left, width } = lane.children[0].getBoundingClientRect();
  return (/** @type {number} */ x) => ((x - left) / width) * (editor.project.frames - 1);
}

/**
 * A press in a group's row picks that group too.
 * @param {GS.Editor} editor @param {PointerEvent} press @param {string} [group]
 */
export function scrub(editor, press, group) {
  if (press.button) return;
  const frameAt = rulerOf(editor, press);
  const go = (/** @type {number} */ x) => {
    if (group) editor.select({ groups: [group] });
    editor.seek(frameAt(x));
  };
  follow(editor, press, {
    move: ({ at }) => go(at[0]),
    commit() {},
    click: () => go(press.clientX),
  });
  if (press.pointerType !== "touch") go(press.clientX);
}

/** @param {GS.Editor} editor @param {GS.Mark} mark @param {boolean} adding */
export function pickMark(editor, mark, adding) {
  const others = editor.marks.filter((each) => !keys.sameMark(each, mark));
  const wasPicked = others.length < editor.marks.length;
  const marks = !adding ? [mark] : wasPicked ? others : [...others, mark];
  editor.select({ groups: marks.map(({ group }) => group) }, marks);
  if (mark.lane === "camera") editor.setTool("camera");
  editor.seek(mark.frame);
}

/**
 * With Alt, a copy is dragged. It stops beside another key, which it would otherwise replace.
 * @param {GS.Editor} editor @param {PointerEvent} press @param {GS.Mark} mark
 */
export function dragMark(editor, press, mark) {
  press.stopPropagation();
  if (press.button) return;
  const frameAt = rulerOf(editor, press);
  const marks = editor.marks.some((each) => keys.sameMark(each, mark)) ? editor.marks : [mark];
  const [{ project }, picked] = [editor, { groups: marks.map(({ group }) => group) }];
  const moving = keys.withPins(project, marks);
  const freeToMove = keys.freeShifts(keys.deleteMarks(moving)(project), moving);
  const freeToCopy = [0, ...keys.freeShifts(project, moving)];
  let [shift, copying] = [0, false];
  const shifted = (/** @type {GS.Mark} */ each) => keys.shifted(each, shift);
  follow(editor, press, {
    move({ at, alt }) {
      copying = alt;
      const wanted = frameAt(at[0]) - frameAt(press.clientX);
      shift = keys.nearestShift(copying ? freeToCopy : freeToMove, wanted);
      editor.draft(
        copying ? keys.copyMarks(project, moving, shifted) : keys.moveMarks(moving, shift),
      );
      editor.select(picked, marks.map(shifted));
      editor.seek(mark.frame + shift);
    },
    commit: () => void (shift && editor.commit(copying ? "Copy key" : "Move key")),
    click: () => pickMark(editor, mark, press.shiftKey),
    cancel: () => editor.select(picked, marks),
  });
}

/** @param {GS.Editor} editor @param {PointerEvent} press @param {GS.Group} group */
export function dragRow(editor, press, group) {
  // A finger scrolls the list instead.
  if (press.button || press.pointerType === "touch" || group.locked) return;
  const order = frontToBack(editor.project);
  const from = order.indexOf(group);
  const { height } = /** @type {Element} */ (press.currentTarget).getBoundingClientRect();
  follow(editor, press, {
    move({ at }) {
      const to = clamp(from + Math.round((at[1] - press.clientY) / height), 0, order.length - 1);
      editor.draft(
        to === from ? null : restack(group.id, to < from ? "front" : "back", order[to].id),
      );
    },
    commit: () => void editor.commit("Reorder"),
    click() {},
  });
}
