/** Drags on the timeline: the playhead, keys, and the order of rows. Points are the window's. */

import { shifted } from "../actions/commands.js";
import { distance } from "../geometry/affine.js";
import { frontToBack, restack } from "../model/groups.js";
import { allowedShift, copyMarks, moveMarks, sameMark } from "../model/keys.js";
import { clamp } from "../model/schema.js";

const SLOP = 3;

/**
 * Follow a press anywhere in the window: its element may be drawn anew meanwhile.
 * @param {GS.Editor} editor @param {PointerEvent} press @param {GS.Gesture} gesture
 */
function follow(editor, press, gesture) {
  const listening = new AbortController();
  let moved = false;
  /** @param {PointerEvent} event */
  const onPointer = (event) => {
    if (event.pointerId !== press.pointerId) return;
    if (event.type !== "pointermove") listening.abort();
    if (editor.gesture !== gesture) return;
    /** @type {GS.Point} */
    const at = [event.clientX, event.clientY];
    if (event.type === "pointercancel") editor.cancelGesture();
    else if (event.type === "pointerup") editor.endGesture(moved);
    else if ((moved ||= distance(at, [press.clientX, press.clientY]) > SLOP)) {
      gesture.move({ at, reach: SLOP, shift: event.shiftKey, alt: event.altKey });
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
function rulerOf(editor, press) {
  const lane = /** @type {Element} */ (
    /** @type {Element} */ (press.currentTarget).closest(".lane")
  );
  const { left, width } = lane.children[0].getBoundingClientRect();
  return (/** @type {number} */ x) => ((x - left) / width) * (editor.project.frames - 1);
}

/** @param {GS.Editor} editor @param {PointerEvent} press */
export function scrub(editor, press) {
  if (press.button) return;
  const frameAt = rulerOf(editor, press);
  follow(editor, press, { move: ({ at }) => editor.seek(frameAt(at[0])), commit() {} });
  editor.seek(frameAt(press.clientX));
}

/** @param {GS.Editor} editor @param {GS.Mark} mark @param {boolean} adding */
export function pickMark(editor, mark, adding) {
  const others = editor.marks.filter((each) => !sameMark(each, mark));
  const wasPicked = others.length < editor.marks.length;
  const marks = !adding ? [mark] : wasPicked ? others : [...others, mark];
  editor.select({ groups: marks.map(({ group }) => group) }, marks);
  editor.seek(mark.frame);
}

/**
 * With Alt, a copy is dragged.
 * @param {GS.Editor} editor @param {PointerEvent} press @param {GS.Mark} mark
 */
export function dragMark(editor, press, mark) {
  press.stopPropagation();
  if (press.button) return;
  const frameAt = rulerOf(editor, press);
  const marks = editor.marks.some((each) => sameMark(each, mark)) ? editor.marks : [mark];
  const [{ project }, picked] = [editor, { groups: marks.map(({ group }) => group) }];
  let [shift, copying] = [0, false];
  follow(editor, press, {
    move({ at, alt }) {
      shift = allowedShift(project, marks, Math.round(frameAt(at[0]) - frameAt(press.clientX)));
      copying = alt;
      editor.draft(alt ? copyMarks(project, marks, shift) : moveMarks(marks, shift));
      editor.select(
        picked,
        marks.map((each) => shifted(each, shift)),
      );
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
